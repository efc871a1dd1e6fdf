"""Fitting a model to labelled rows, calibrated on its own out-of-fold scores.

A labelled table has the columns label, weight, fold, support, region, gene and class, and the features.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from m6aflow.errors import InputError, require_choice
from m6aflow.learning.calibration import calibrated, fit_calibration, fit_thresholds
from m6aflow.learning.classifiers import check_size
from m6aflow.learning.learners import LEARNERS
from m6aflow.learning.metrics import measure
from m6aflow.learning.model import Member, Model
from m6aflow.learning.scorer import Scorer
from m6aflow.transcripts.motif import Motif


@dataclass(frozen=True)
class Recipe:
    learner: str
    features: list[str]
    genes: str = "all"
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("learner", self.learner, LEARNERS)

    def fit(self, table: pd.DataFrame, threads: int) -> Scorer:
        require_both_classes(table, "the training rows of a fold")
        return LEARNERS[self.learner](table, self.features, self.seed, threads)


def of_class(table: pd.DataFrame, genes: str) -> pd.DataFrame:
    return table if genes == "all" else table[table["class"] == genes]


def require_both_classes(table: pd.DataFrame, what: str) -> None:
    known = int(table["label"].sum())
    if known in (0, len(table)):
        raise InputError(
            f"{what} hold {known:,} known sites and {len(table) - known:,} others: both classes are needed"
        )


def matrix_of(table: pd.DataFrame, features: Sequence[str]) -> np.ndarray:
    return table[list(features)].to_numpy(np.float32).T


def is_intronic(table: pd.DataFrame) -> np.ndarray:
    return (table["region"] == "intron").to_numpy()


def truth_of(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Label, weight and whether intronic."""
    return table["label"].to_numpy(), table["weight"].to_numpy(), is_intronic(table)


def checksums(genes: pd.Series) -> np.ndarray:
    codes, names = pd.factorize(genes)
    return np.array([zlib.crc32(name.encode()) for name in names], np.uint32)[codes]


def fingerprint(table: pd.DataFrame) -> str:
    """Recognises the same labelled rows again, without saying where they are."""
    columns = checksums(table["gene"]), table["label"].to_numpy(np.int8), table["fold"].to_numpy(np.int32)
    return f"{zlib.crc32(b''.join(column.tobytes() for column in columns)):08x}"


def out_of_fold(recipe: Recipe, table: pd.DataFrame, scored: pd.DataFrame, threads: int) -> np.ndarray:
    """Log-odds for the rows of `scored`, each from a fit to the other folds of `table`."""
    log_odds = np.empty(len(scored))
    for fold in np.unique(scored["fold"]):
        held = (scored["fold"] == fold).to_numpy()
        scorer = recipe.fit(table[table["fold"] != fold], threads)
        log_odds[held] = scorer.log_odds(matrix_of(scored[held], recipe.features))
    return log_odds


def train(recipe: Recipe, table: pd.DataFrame, motif: Motif, modes: list[str], threads: int = 1) -> Model:
    table = of_class(table, recipe.genes)
    require_both_classes(table, f"the training rows{'' if recipe.genes == 'all' else ' of ' + recipe.genes}")
    if table["fold"][table["label"] == 1].nunique() < 2:
        genes = table["gene"][table["label"] == 1].nunique()
        raise InputError(f"the known sites to train on lie in {genes} gene(s) of one fold: too few to cross-validate")
    check_size(recipe.learner, len(table))
    log_odds = out_of_fold(recipe, table, table, threads)
    label, weight, intronic = truth_of(table)
    line = fit_calibration(log_odds, label, weight, intronic)
    probability = calibrated(line, log_odds, intronic)
    thresholds = fit_thresholds(probability, label, weight, intronic)
    facts: dict[str, Any] = {
        "learner": recipe.learner,
        "genes": recipe.genes,
        "seed": recipe.seed,
        "rows": len(table),
        "known_sites": int(label.sum()),
        "folds": int(table["fold"].nunique()),
        "fingerprint": fingerprint(table),
        "cross_validation": measure(label, probability, weight, probability > thresholds[intronic.astype(int), 0]),
    }
    member = Member(recipe.fit(table, threads), recipe.features, line)
    return Model([member], motif, modes, thresholds, facts, np.unique(checksums(table["gene"])))
