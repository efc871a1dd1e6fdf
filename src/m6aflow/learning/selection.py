"""The papers' feature selection: rank by importance, add features in that order, and keep the best prefix."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from m6aflow.learning.classifiers import MOST_ROWS
from m6aflow.learning.thinning import CappedRecipe, at_most
from m6aflow.learning.training import Recipe, matrix_of, require_both_classes
from m6aflow.parallel import ordered_map

ROWS = 20_000
DISTANCE_ROWS = 2_000  # of a fit, for the learners whose cost grows with the square of the rows
TREES = 50
GROWTH = 1.25


@dataclass(frozen=True)
class Selection:
    importance: pd.Series  # by feature, the most important first
    auroc: pd.Series  # by the size of each prefix that was tried

    @property
    def kept(self) -> list[str]:
        return self.importance.index[: self.auroc.idxmax()].tolist()

    def table(self) -> pd.DataFrame:
        rank = np.arange(1, len(self.importance) + 1)
        columns = {"rank": rank, "feature": self.importance.index, "importance": self.importance.to_numpy().round(6)}
        return pd.DataFrame(columns | {"auroc": self.auroc.reindex(rank).to_numpy(), "kept": rank <= len(self.kept)})


def select(recipe: Recipe, table: pd.DataFrame, threads: int = 1, trees: int = TREES) -> Selection:
    """Each fold is scored with the ranking of the other folds, so the curve is not flattered by the choice."""
    from sklearn.metrics import roc_auc_score

    require_both_classes(table, "the training rows")
    table = at_most(table, ROWS, recipe.seed)
    held = [(table["fold"] == fold).to_numpy() for fold in np.unique(table["fold"])]
    importances = list(ordered_map(lambda out: _importance(table[~out], recipe, trees), held, threads))
    most_rows = DISTANCE_ROWS if recipe.learner in MOST_ROWS else None

    def scores(size: int, fold: int) -> np.ndarray:
        prefix = _ranked(importances[fold]).index[:size].tolist()
        capped = CappedRecipe(recipe.learner, prefix, seed=recipe.seed, trees=trees, most_rows=most_rows)
        return capped.fit(table[~held[fold]], 1).log_odds(matrix_of(table[held[fold]], prefix))

    def auroc(size: int) -> float:
        pooled = np.empty(len(table))
        for out, values in zip(held, ordered_map(partial(scores, size), range(len(held)), threads), strict=True):
            pooled[out] = values
        return round(roc_auc_score(table["label"], pooled, sample_weight=table["weight"]), 4)

    curve = {size: auroc(size) for size in _ladder(len(recipe.features))}
    while untried := _beside_best(curve):
        curve |= {size: auroc(size) for size in untried}
    return Selection(_ranked(pd.concat(importances, axis=1).mean(axis=1)), pd.Series(curve).sort_index())


def _importance(table: pd.DataFrame, recipe: Recipe, trees: int) -> pd.Series:
    """Mean decrease in impurity. Leaves of five rows or more give less credit to noise with many values."""
    from sklearn.ensemble import RandomForestClassifier

    require_both_classes(table, "the training rows of a fold")
    forest = RandomForestClassifier(2 * trees, min_samples_leaf=5, random_state=recipe.seed)
    return pd.Series(
        forest.fit(matrix_of(table, recipe.features).T, table["label"]).feature_importances_, recipe.features
    )


def _ranked(importance: pd.Series) -> pd.Series:
    return importance.sort_values(ascending=False, kind="stable")


def _ladder(count: int) -> list[int]:
    """Every size up to 8, then steps of a quarter."""
    sizes = [1]
    while sizes[-1] < count:
        sizes.append(min(max(sizes[-1] + 1, int(sizes[-1] * GROWTH)), count))
    return sizes


def _beside_best(curve: dict[int, float]) -> list[int]:
    """The sizes halfway to the best one's neighbours."""
    sizes = sorted(curve)
    best = sizes.index(max(sizes, key=curve.__getitem__))
    halfway = {(sizes[best] + other) // 2 for other in sizes[max(best - 1, 0) : best + 2]}
    return sorted(halfway - set(curve))
