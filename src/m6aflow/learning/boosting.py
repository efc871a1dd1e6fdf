"""The default learner: boosted trees averaged with a small network, which make different mistakes.

Introns have too few known sites to learn their sequence from. Their network learns it from the exonic sites, and
shallow trees add what is particular to introns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from m6aflow.features.splicing import IN_INTRON, NEAREST_JUNCTION
from m6aflow.learning.blends import ExonsAndIntrons, NetworkAndTrees
from m6aflow.learning.gene_effects import GeneEffects
from m6aflow.learning.network_training import fit_network
from m6aflow.learning.scorer import Scorer
from m6aflow.learning.trees import Trees

SCORERS: list[type[Scorer]] = [NetworkAndTrees, ExonsAndIntrons]

UNITS, INTRON_UNITS = 96, 16
FEWEST_TREES, MOST_TREES, INTRON_TREES = 60, 600, 150
TREES = {"eta": 0.05, "max_depth": 5, "subsample": 0.8, "lambda": 20, "alpha": 2, "min_child_weight": 10}
SHALLOW_TREES = {"eta": 0.05, "max_depth": 2, "subsample": 0.8, "lambda": 10, "min_child_weight": 3}
FEATURES_A_TREE = 32
NETWORK_FIRMNESS, TREE_FIRMNESS, NO_GENE_EFFECT = 4.0, 1.2, 1e9
SHIELDED = 100  # nt beside a splice junction


@dataclass(frozen=True)
class Examples:
    """The table's weights are not here: thinning negatives only shifts the log-odds, which calibration undoes."""

    matrix: np.ndarray
    label: np.ndarray
    support: np.ndarray
    gene: np.ndarray

    def take(self, sites: np.ndarray) -> Self:
        return type(self)(self.matrix.compress(sites, axis=1), self.label[sites], self.support[sites], self.gene[sites])

    def varying(self) -> np.ndarray:
        missing = np.isnan(self.matrix)
        differs = np.fmin.reduce(self.matrix, axis=1) < np.fmax.reduce(self.matrix, axis=1)
        return np.flatnonzero(differs | (missing.any(axis=1) & ~missing.all(axis=1)))

    def loss(self, firmness: float) -> GeneEffects:
        """A site that more data sets report counts for more."""
        weight = 1 + 0.75 * self.label * np.maximum(self.support - 1, 0)
        return GeneEffects(self.gene, self.label, weight, firmness)


def fit_boosted(table: pd.DataFrame, features: Sequence[str], seed: int, threads: int) -> Scorer:
    matrix = np.ascontiguousarray(table[list(features)].to_numpy(np.float32).T)
    examples = Examples(matrix, table["label"].to_numpy(), table["support"].to_numpy(), pd.factorize(table["gene"])[0])
    if {IN_INTRON, NEAREST_JUNCTION} <= set(features):
        flag = list(features).index(IN_INTRON)
        intronic = matrix[flag] > 0
        # An intron has no junction to shield it, so it is most like the middle of a long exon.
        unshielded = ~intronic & (table[NEAREST_JUNCTION] > SHIELDED).to_numpy()
        if intronic.any() and len(np.unique(examples.label[unshielded])) == 2:
            exons = _fit_both(examples.take(~intronic), seed, threads)
            introns = _fit_introns(examples.take(unshielded), examples.take(intronic), seed, threads)
            return ExonsAndIntrons(np.array(flag, np.int32), exons, introns)
    return _fit_both(examples, seed, threads)


def _fit_both(examples: Examples, seed: int, threads: int) -> NetworkAndTrees:
    rows, loss = examples.varying(), examples.loss(TREE_FIRMNESS)
    count = int(np.clip(7 * np.sqrt(examples.label.sum()), FEWEST_TREES, MOST_TREES))
    trees = _fit_trees(examples, rows, loss, loss.prior_log_odds, TREES | {"seed": seed, "nthread": threads}, count)
    network = fit_network(examples.matrix, rows, examples.loss(NETWORK_FIRMNESS), UNITS, seed)
    return NetworkAndTrees(network, replace(trees, bias=np.array(loss.prior_log_odds)))


def _fit_introns(exons: Examples, introns: Examples, seed: int, threads: int) -> NetworkAndTrees:
    rows, loss = introns.varying(), replace(introns, support=introns.label).loss(NO_GENE_EFFECT)
    shared = np.intersect1d(exons.varying(), rows)
    network = fit_network(exons.matrix, shared, exons.loss(NETWORK_FIRMNESS), INTRON_UNITS, seed)
    borrowed = network.log_odds(introns.matrix)
    shift = loss.prior_log_odds - np.log(np.exp(borrowed).mean())
    settings = SHALLOW_TREES | {"seed": seed, "nthread": threads}
    trees = _fit_trees(introns, rows, loss, borrowed + shift, settings, INTRON_TREES)
    # These two add up, where the scorer takes a mean.
    return NetworkAndTrees(
        replace(network, output=2 * network.output, bias=np.array(2 * network.bias)),
        replace(trees, value=2 * trees.value, bias=np.array(2 * shift)),
    )


def _fit_trees(
    examples: Examples,
    rows: np.ndarray,
    loss: GeneEffects,
    start: np.ndarray | float,
    settings: dict[str, Any],
    count: int,
) -> Trees:
    """Trees whose sum is to be added to the log-odds `start`."""
    import xgboost

    def objective(total: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        derivatives = loss.derivatives(total + np.float32(start))
        loss.update(*derivatives, rate=0.3)
        return derivatives

    rows = rows if len(rows) else np.array([0])
    bins, share = 64, min(FEATURES_A_TREE / len(rows), 0.8)
    data = xgboost.QuantileDMatrix(
        np.ascontiguousarray(examples.matrix[rows].T), max_bin=bins, nthread=settings["nthread"]
    )
    fixed = {"objective": "binary:logistic", "base_score": 0.5, "max_bin": bins, "colsample_bytree": share}
    trees = Trees.from_xgboost(xgboost.train(settings | fixed, data, count, obj=objective))
    return replace(trees, feature=np.where(trees.feature < 0, trees.feature, rows[trees.feature]).astype(np.int32))
