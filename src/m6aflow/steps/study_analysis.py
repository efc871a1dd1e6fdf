"""One analysis of a study, from the genome to its tables. The protocols share its scan, labels and features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from m6aflow.errors import log
from m6aflow.features.catalogue import Catalogue
from m6aflow.features.neighbours import NEIGHBOUR_FEATURES, leaking_neighbours
from m6aflow.formats.presets import read_preset
from m6aflow.formats.site_lists import CallThresholds
from m6aflow.formats.tables import read_batches, read_table
from m6aflow.learning.labelling import Labelling
from m6aflow.learning.study import Experiment, Row
from m6aflow.learning.study_design import TEST_FRACTION, TOO_FEW, Analysis, Design, as_in_papers, draw
from m6aflow.steps.describe import features_of
from m6aflow.steps.features import FeatureOptions, open_catalogue, preset_features
from m6aflow.steps.label import label
from m6aflow.steps.reference import Inputs, Reference, Selection
from m6aflow.steps.scan import scan


@dataclass(frozen=True)
class Describer:
    reference: Reference
    catalogue: Catalogue
    features: list[str]

    def rows(self, path: Path, wanted: np.ndarray) -> Iterator[pd.DataFrame]:
        """The table's rows with these ascending numbers, and their features, batch by batch."""
        first = 0
        for batch in read_batches(path):
            numbers = wanted[(first <= wanted) & (wanted < first + len(batch))]
            sites, first = batch.take(numbers - first), first + len(batch)
            matrix = features_of(sites, self.reference, self.catalogue, self.features, "the scan")
            yield sites.to_pandas().set_axis(numbers).join(pd.DataFrame(matrix.T, numbers, self.features))


def analyse(
    analysis: Analysis,
    protocols: Sequence[str],
    inputs: Inputs,
    sites: Sequence[Path],
    options: FeatureOptions,
    design: Design,
    threads: int,
) -> dict[str, dict[str, list[Row]]]:
    """The tables of each protocol."""
    assert inputs.genome
    reference, options = Reference.open(inputs, threads), replace(options, preset=analysis.preset)
    with open_catalogue(options, reference, threads) as catalogue, TemporaryDirectory(prefix="m6aflow-") as folder:
        features = preset_features(options, catalogue, NEIGHBOUR_FEATURES)
        safe = [name for name in features if name not in NEIGHBOUR_FEATURES]
        describer = Describer(reference, catalogue, safe)

        candidates, labelled = Path(folder, "candidates.parquet"), Path(folder, "labelled.parquet")
        scan(inputs, Selection(analysis.mode, primary="longest"), design.motif, candidates, threads)
        rules = Labelling(design.min_support, "all", test_fraction=TEST_FRACTION, folds=design.folds, seed=design.seed)
        label(candidates, sites, inputs.genome, inputs.aliases, CallThresholds(), rules, labelled)
        known = read_table([labelled], ["label"])["label"].to_numpy()
        drawn = draw(_sets_of(labelled, analysis), known, design, design.negatives if "strict" in protocols else 1)
        log.info(f"Computing {len(safe)} features for {len(drawn):,} sites")
        rows = pd.concat(describer.rows(labelled, drawn.index.to_numpy())).drop(columns="weight").join(drawn)

        experiments, results = {}, {}
        for protocol in protocols:
            log.info(f"{analysis.title}, protocol '{protocol}'")
            strict = protocol == "strict"
            own, used = (rows, safe) if strict else (as_in_papers(rows, design), features)
            experiments[protocol] = Experiment(analysis, strict, own, used, design)
            results[protocol] = experiments[protocol].run(threads)
            listed = catalogue.expand(read_preset(analysis.preset).features)
            results[protocol]["features"] = [{"feature": name, "used": name in used} for name in listed]
        for protocol, row in _scan_counts(candidates, analysis, describer, experiments, design).items():
            results[protocol]["scan"] = [row]
    return results


def _sets_of(path: Path, analysis: Analysis) -> np.ndarray:
    return np.concatenate([analysis.set_of(batch.to_pandas()) for batch in read_batches(path, ["class", "region"])])


def _scan_counts(
    candidates: Path, analysis: Analysis, describer: Describer, experiments: Mapping[str, Experiment], design: Design
) -> dict[str, dict[str, Any]]:
    """How many candidates of the paper's subject its own predictor calls, in all genes."""
    subject = np.flatnonzero(_sets_of(candidates, analysis) == 0)
    counts = {
        protocol: {"set": analysis.sets[0], "method": experiment.best[1], "candidates": len(subject), "note": TOO_FEW}
        for protocol, experiment in experiments.items()
    }
    predictors = {protocol: e.predictors[e.best] for protocol, e in experiments.items() if e.best in e.predictors}
    if not predictors:
        return counts
    scored = np.sort(np.random.default_rng(design.seed).permutation(subject)[: design.max_scan])
    log.info(f"Scoring {len(scored):,} of {len(subject):,} {analysis.sets[0]} candidates")
    leaking = pd.DataFrame()
    if any(set(predictor.features) & set(NEIGHBOUR_FEATURES) for predictor in predictors.values()):
        # The table is now the scan, so every candidate is a neighbour.
        places = read_table([candidates], ["#chrom", "start", "strand"]).take(subject).to_pandas()
        leaking = pd.DataFrame(leaking_neighbours(places), subject)
    called = dict.fromkeys(predictors, 0)
    for rows in describer.rows(candidates, scored):
        for protocol, predictor in predictors.items():
            called[protocol] += int((predictor.probability(rows.join(leaking)) > predictor.threshold).sum())
    for protocol, count in called.items():
        share = count / len(scored)
        figures = {"scored": len(scored), "called": round(share * len(subject)), "share": round(share, 4)}
        counts[protocol] |= figures | {"note": "estimated from a sample" if len(scored) < len(subject) else None}
    return counts
