"""The figures of `measure` again and again, on genes drawn with replacement. Sites of a gene are not independent."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from m6aflow.learning.metrics import FIGURES

DRAWS_AT_ONCE = 50


def draw_genes(genes: int, draws: int, generator: np.random.Generator) -> np.ndarray:
    """How often each gene (row) is in each draw (column)."""
    return np.array([np.bincount(row, minlength=genes) for row in generator.integers(genes, size=(draws, genes))]).T


def resampled(
    label: np.ndarray,
    score: np.ndarray,
    weight: np.ndarray,
    called: np.ndarray,
    gene: np.ndarray,
    draws: int,
    seed: int,
) -> pd.DataFrame:
    """A row of figures for each draw, NaN if it lacks a class. The same genes and seed give the same draws."""
    gene, names = pd.factorize(gene, sort=True)
    known = label > 0
    # Only the scores of known sites are steps of the curves, so the sites are binned once: above a step, or on it.
    steps = np.unique(-score[known])
    place = np.searchsorted(steps, -score, "left") + np.searchsorted(steps, -score, "right")

    def by_gene(rows: np.ndarray, bins: np.ndarray, count: int) -> csr_array:
        return csr_array((weight[rows].astype(float), (bins[rows], gene[rows])), (count, len(names)))

    positives, negatives = by_gene(known, place // 2, len(steps)), by_gene(~known, place, 2 * len(steps) + 1)
    outcomes = by_gene(np.ones_like(known), 2 * known + called, 4)
    generator, parts = np.random.default_rng(seed), []
    for done in range(0, draws, DRAWS_AT_ONCE):
        times = draw_genes(len(names), min(DRAWS_AT_ONCE, draws - done), generator).astype(float)
        parts.append(_figures(positives @ times, negatives @ times, *(outcomes @ times)))
    return pd.DataFrame(np.concatenate(parts), columns=FIGURES)


def _figures(
    positives: np.ndarray, negatives: np.ndarray, tn: np.ndarray, fp: np.ndarray, fn: np.ndarray, tp: np.ndarray
) -> np.ndarray:
    found, mistaken = positives.cumsum(axis=0), negatives.cumsum(axis=0)[1::2]
    known, others = tp + fn, tn + fp
    with np.errstate(divide="ignore", invalid="ignore"):
        figures = np.column_stack(
            [
                tp / known,
                tn / others,
                (tp + tn) / (known + others),
                np.nan_to_num((tp * tn - fp * fn) / np.sqrt(known * others * (tp + fp) * (tn + fn))),
                1 - (positives * (mistaken - negatives[1::2] / 2)).sum(axis=0) / (known * others),
                np.nansum(positives * found / (found + mistaken), axis=0) / known,
            ]
        )
    figures[known * others == 0] = np.nan
    return figures
