"""Scorers that read z-scores: logistic regression, a support vector machine and nearest neighbours."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from m6aflow.jit import kernel
from m6aflow.learning.scorer import Scorer, check_array

LARGEST = 1e6  # z-score or weight, so that no sum overflows
DISTANCES_AT_ONCE = 1 << 20
TILE = 512


@dataclass(frozen=True)
class Scaling:
    """The mean and standard deviation of each feature in the training rows."""

    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, matrix: np.ndarray) -> "Scaling":
        columns = pd.DataFrame(matrix.T, dtype=float)
        spread = columns.std(ddof=0).where(columns.max() > columns.min(), 1)
        return cls(columns.mean().fillna(0).to_numpy(), spread.to_numpy())

    def z_scores(self, matrix: np.ndarray) -> np.ndarray:
        """A missing value counts as the mean."""
        with np.errstate(over="ignore"):
            scaled = (matrix - self.centre[:, None]) / self.spread[:, None]
        return np.nan_to_num(scaled.clip(-LARGEST, LARGEST), copy=False).astype(np.float32)


@dataclass(frozen=True)
class Scaled(Scaling, Scorer):
    def check(self, feature_count: int) -> None:
        check_array(self.centre, np.float64, (feature_count,))
        check_array(self.spread, np.float64, (feature_count,))
        if self.spread.min() <= 0:
            raise ValueError("a standard deviation is not above 0")


@dataclass(frozen=True)
class Logistic(Scaled):
    kind: ClassVar[str] = "logistic"
    weights: np.ndarray
    bias: np.ndarray

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        bias, terms = self.explain(matrix)
        return sum(terms, np.full(matrix.shape[1], bias))  # term by term: NumPy's order depends on the batch

    def explain(self, matrix: np.ndarray) -> tuple[float, np.ndarray]:
        return float(self.bias), self.weights[:, None] * self.z_scores(matrix)

    def check(self, feature_count: int) -> None:
        super().check(feature_count)
        _check_bounded(self.weights, np.float64, (feature_count,))
        _check_bounded(self.bias, np.float64, ())


@dataclass(frozen=True)
class ByDistance(Scaled):
    """Keeps training rows, and compares each site with all of them."""

    most_rows: ClassVar[int]
    points: np.ndarray  # z-scores, a column for each row kept

    @abstractmethod
    def _from_distances(self, squared: np.ndarray) -> np.ndarray:
        """Log-odds from a row of squared distances for each site."""

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        points, log_odds = np.ascontiguousarray(self.points), np.empty(matrix.shape[1])
        step = DISTANCES_AT_ONCE // max(points.shape) + 1
        for first in range(0, len(log_odds), step):
            sites = np.ascontiguousarray(self.z_scores(matrix[:, first : first + step]).T)
            log_odds[first : first + step] = self._from_distances(_squared_distances(sites, points))
        return log_odds

    def check(self, feature_count: int) -> None:
        super().check(feature_count)
        _check_bounded(self.points, np.float32, (feature_count, self.points.size // feature_count))
        if not 0 < self.points.shape[1] <= self.most_rows:
            raise ValueError(f"it must keep from 1 to {self.most_rows:,} training rows")


@dataclass(frozen=True)
class SupportVectors(ByDistance):
    """With a radial kernel. The distance from the margin stands for the log-odds, and calibration rescales it."""

    kind: ClassVar[str] = "svm"
    most_rows: ClassVar[int] = 30_000
    weights: np.ndarray
    bias: np.ndarray

    def _from_distances(self, squared: np.ndarray) -> np.ndarray:
        return (np.exp(squared / -len(self.points)) * self.weights).sum(axis=1) + self.bias

    def check(self, feature_count: int) -> None:
        super().check(feature_count)
        _check_bounded(self.weights, np.float64, self.points.shape[1:])
        _check_bounded(self.bias, np.float64, ())


@dataclass(frozen=True)
class Neighbours(ByDistance):
    """The nearest k rows vote, and so does any row that ties with the last of them."""

    kind: ClassVar[str] = "knn"
    most_rows: ClassVar[int] = 100_000
    known: np.ndarray
    k: np.ndarray

    def _from_distances(self, squared: np.ndarray) -> np.ndarray:
        last = int(self.k) - 1
        near = squared <= np.partition(squared, last, axis=1)[:, [last]]
        yes, no = (np.count_nonzero(near & side, axis=1) for side in (self.known, ~self.known))
        return np.log((yes + 0.5) / (no + 0.5))  # half a vote keeps a unanimous one finite

    def check(self, feature_count: int) -> None:
        super().check(feature_count)
        check_array(self.known, np.bool_, self.points.shape[1:])
        check_array(self.k, np.int64, ())
        if not 1 <= self.k <= len(self.known):
            raise ValueError("k is out of range")


def _check_bounded(array: np.ndarray, dtype: type, shape: tuple[int, ...]) -> None:
    check_array(array, dtype, shape)
    if np.abs(array).max(initial=0) > LARGEST:
        raise ValueError("a number is too large")


@kernel
def _squared_distances(sites: np.ndarray, points: np.ndarray) -> np.ndarray:
    squared = np.zeros((len(sites), points.shape[1]), np.float32)
    for first in range(0, points.shape[1], TILE):  # a tile of points stays in cache for all the sites
        for site in range(len(sites)):
            sums = squared[site, first : first + TILE]
            for feature in range(len(points)):
                value, others = sites[site, feature], points[feature, first : first + TILE]
                for i in range(len(sums)):
                    sums[i] += (others[i] - value) * (others[i] - value)
    return squared
