"""Several predictors on the same labelled sites: overall, by class of gene and by region."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from m6aflow.learning.bootstrap import resampled
from m6aflow.learning.metrics import FIGURES, measure

INTERVAL = {"low": 0.025, "high": 0.975}


class Verdict(NamedTuple):
    """One predictor's view of each labelled site."""

    score: np.ndarray
    called: np.ndarray
    unscored: np.ndarray


def compare(truth: pd.DataFrame, verdicts: Mapping[str, Verdict], draws: int, seed: int) -> pd.DataFrame:
    """A row for each group and predictor. `truth` has label, weight and gene, and perhaps class and region."""
    rows, genes = [], pd.factorize(truth["gene"], sort=True, use_na_sentinel=False)[0]
    for group, inside in _groups(truth):
        label, weight, gene = truth["label"].to_numpy()[inside], truth["weight"].to_numpy()[inside], genes[inside]
        first = None
        for name, verdict in verdicts.items():
            score, called, unscored = (column[inside] for column in verdict)
            counts = {"sites": len(label), "known": int(label.sum()), "unscored": int(unscored.sum())}
            row: dict[str, Any] = {"model": name, **group, **counts, "prevalence": np.average(label, weights=weight)}
            rows.append(row)
            if 0 < label.sum() < len(label):
                row |= measure(label, score, weight, called)
                if draws and len(np.unique(gene[label > 0])) > 1:
                    samples = resampled(label, score, weight, called, gene, draws, seed)
                    row |= _intervals(samples)
                    if first is not None:  # on the same draws, so that the interval is of the difference
                        row |= _intervals((samples - first)[["auroc", "auprc"]].add_suffix("_gain"))
                    first = samples if first is None else first
    return pd.DataFrame(rows).round(dict.fromkeys(FIGURES, 4) | {"prevalence": 6})


def _intervals(samples: pd.DataFrame) -> dict[str, float]:
    return {f"{name}_{end}": round(samples[name].quantile(q), 4) for name in samples for end, q in INTERVAL.items()}


def _groups(truth: pd.DataFrame) -> Iterator[tuple[dict[str, str], np.ndarray]]:
    whole = {"class": "all", "region": "all"}
    yield whole, np.ones(len(truth), bool)
    for column in whole:
        values = sorted(truth[column].dropna().unique()) if column in truth else []
        if "intron" in values and len(values) > 2:  # exon against intron alone would flatter any predictor
            yield whole | {column: "not intron"}, (truth[column] != "intron").to_numpy()
        for value in values if len(values) > 1 else []:
            yield whole | {column: value}, (truth[column] == value).to_numpy()
