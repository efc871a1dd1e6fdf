"""Fewer rows, and smaller forests, for work that fits a learner hundreds of times."""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from m6aflow.learning.classifiers import MOST_ROWS, fit_forest
from m6aflow.learning.labelling import draw_weights
from m6aflow.learning.learners import LEARNERS
from m6aflow.learning.scorer import Scorer
from m6aflow.learning.training import Recipe, require_both_classes


def thinned(table: pd.DataFrame, positives: int, negatives: int, seed: int) -> pd.DataFrame:
    """At most so many rows of each class, drawn at random and weighted to stand for the rest."""
    label = table["label"].to_numpy()
    stands_for = draw_weights([label == 1, label == 0], [positives, negatives], seed)
    return table[stands_for > 0].assign(weight=lambda drawn: drawn["weight"] * stands_for[stands_for > 0])


def at_most(table: pd.DataFrame, rows: int, seed: int) -> pd.DataFrame:
    """As many of each class, or more of one if the other runs out."""
    known = int(table["label"].sum())
    positives = min(known, max(rows // 2, rows - (len(table) - known)))
    return table if len(table) <= rows else thinned(table, positives, rows - positives, seed)


@dataclass(frozen=True)
class CappedRecipe(Recipe):
    trees: int = 500
    most_rows: int | None = None  # by default, as many as the learner takes

    def fit(self, table: pd.DataFrame, threads: int) -> Scorer:
        require_both_classes(table, "the training rows of a fold")
        learn = partial(fit_forest, trees=self.trees) if self.learner == "forest" else LEARNERS[self.learner]
        rows = self.most_rows or MOST_ROWS.get(self.learner, len(table))
        return learn(at_most(table, rows, self.seed), self.features, self.seed, threads)
