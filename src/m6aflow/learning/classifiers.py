"""The classifiers of the two papers. Like theirs, they ignore the rows' weights, which calibration then reads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from m6aflow.errors import InputError
from m6aflow.learning.scaled import Logistic, Neighbours, Scaling, SupportVectors
from m6aflow.learning.scorer import Scorer
from m6aflow.learning.trees import Forest, Trees

MOST_ROWS = {"svm": SupportVectors.most_rows, "knn": Neighbours.most_rows}


def check_size(learner: str, rows: int) -> None:
    if rows > MOST_ROWS.get(learner, rows):
        hint = "draw fewer with m6a-label --negatives, or choose another learner"
        raise InputError(f"{learner} takes at most {MOST_ROWS[learner]:,} training rows, not {rows:,}; {hint}")


def fit_forest(table: pd.DataFrame, features: Sequence[str], seed: int, threads: int, trees: int = 500) -> Scorer:
    """The defaults of R's randomForest: 500 full trees, the square root of the features at each split."""
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(trees, random_state=seed, n_jobs=threads)
    return Forest.from_sklearn(forest.fit(_rows(table, features), table["label"]))


def fit_xgboost(table: pd.DataFrame, features: Sequence[str], seed: int, threads: int) -> Scorer:
    """The library's defaults: 100 trees of depth 6, at a rate of 0.3."""
    import xgboost

    rows = xgboost.QuantileDMatrix(_rows(table, features), table["label"], nthread=threads)
    return Trees.from_xgboost(
        xgboost.train({"objective": "binary:logistic", "seed": seed, "nthread": threads}, rows, 100)
    )


def fit_logistic(table: pd.DataFrame, features: Sequence[str], seed: int, threads: int) -> Scorer:
    """With a light ridge penalty, as the motif flags repeat what the sequence features say."""
    from sklearn.linear_model import LogisticRegression

    scaling, scaled = _scaled(table, features)
    fit = LogisticRegression(solver="newton-cholesky").fit(scaled.T.astype(float), table["label"])
    return Logistic(scaling.centre, scaling.spread, fit.coef_[0], np.array(fit.intercept_[0]))


def fit_svm(table: pd.DataFrame, features: Sequence[str], seed: int, threads: int) -> Scorer:
    """libsvm's defaults: a radial kernel, C = 1, gamma = 1 / features. The two classes count equally."""
    from sklearn.svm import SVC

    check_size("svm", len(table))
    scaling, scaled = _scaled(table, features)
    fit = SVC(gamma="auto", class_weight="balanced").fit(scaled.T, table["label"])
    vectors, bias = scaled[:, fit.support_], np.array(fit.intercept_[0])
    return SupportVectors(scaling.centre, scaling.spread, vectors, fit.dual_coef_[0], bias)


def fit_knn(table: pd.DataFrame, features: Sequence[str], seed: int, threads: int) -> Scorer:
    """k is the square root of the rows, made odd."""
    check_size("knn", len(table))
    scaling, scaled = _scaled(table, features)
    k = np.array(int(len(table) ** 0.5) | 1, np.int64)
    return Neighbours(scaling.centre, scaling.spread, scaled, table["label"].to_numpy(bool), k)


def _rows(table: pd.DataFrame, features: Sequence[str]) -> np.ndarray:
    return table[list(features)].to_numpy(np.float32)


def _scaled(table: pd.DataFrame, features: Sequence[str]) -> tuple[Scaling, np.ndarray]:
    scaling = Scaling.of(matrix := _rows(table, features).T)
    return scaling, scaling.z_scores(matrix)


LEARNERS = {"forest": fit_forest, "svm": fit_svm, "knn": fit_knn, "logistic": fit_logistic, "xgboost": fit_xgboost}
SCORERS: list[type[Scorer]] = [Logistic, SupportVectors, Neighbours]
