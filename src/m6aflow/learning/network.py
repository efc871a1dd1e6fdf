"""A neural network with one hidden layer, on features that are each brought near to a normal distribution."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from m6aflow.jit import kernel
from m6aflow.learning.scorer import Scorer, check_array

KNOTS = 12
LARGEST_KNOT, NARROWEST, LARGEST_WEIGHT = 1e30, 1e-20, 1e6  # within these, nothing overflows
MOST_UNITS = 1024
BLOCK = 256


@dataclass(frozen=True)
class Scaling:
    """For each feature, a broken line through (knot, level), flat past the ends. A missing value becomes 0."""

    knots: np.ndarray
    levels: np.ndarray

    @cached_property
    def slopes(self) -> np.ndarray:
        return np.diff(self.levels) / np.maximum(np.diff(self.knots), np.float32(NARROWEST))

    def apply(self, matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return _scale(np.ascontiguousarray(matrix, np.float32), rows, self.knots, self.levels, self.slopes)


@dataclass(frozen=True)
class Network(Scorer):
    kind: ClassVar[str] = "network"
    rows: np.ndarray  # the features that it reads
    knots: np.ndarray
    levels: np.ndarray
    weights: np.ndarray  # unit by feature
    unit_bias: np.ndarray
    output: np.ndarray
    bias: np.ndarray

    @cached_property
    def _scaling(self) -> Scaling:
        return Scaling(self.knots, self.levels)

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        return _forward(self._scaling.apply(matrix, self.rows), self.weights, self.unit_bias, self.output) + self.bias

    def explain(self, matrix: np.ndarray) -> tuple[float, np.ndarray]:
        """Each unit's change from its resting value is shared out in proportion to its inputs (DeepLIFT)."""
        inputs, weights = self._scaling.apply(matrix, self.rows).astype(float), self.weights.astype(float)
        push, rest = weights @ inputs, self.unit_bias[:, None].astype(float)
        passed = (np.maximum(rest + push, 0) - np.maximum(rest, 0)) / np.where(push == 0, 1, push)
        shares = np.zeros(matrix.shape)
        shares[self.rows] = inputs * (weights.T @ (passed * self.output[:, None]))
        return float(self.output @ np.maximum(rest[:, 0], 0) + self.bias), shares

    def rows_read(self, intronic: bool) -> np.ndarray:
        return self.rows

    def check(self, feature_count: int) -> None:
        features, units = len(self.rows), len(self.output)
        check_array(self.rows, np.int32, (features,))
        check_array(self.knots, np.float32, (features, KNOTS))
        check_array(self.bias, np.float64, ())
        shapes = (
            (self.levels, (features, KNOTS)),
            (self.weights, (units, features)),
            (self.unit_bias, (units,)),
            (self.output, (units,)),
        )
        for array, shape in shapes:
            check_array(array, np.float32, shape)
            if (np.abs(array) > LARGEST_WEIGHT).any():
                raise ValueError("a weight of the network is too large")
        if (
            units > MOST_UNITS
            or (np.diff(self.rows) <= 0).any()
            or ((self.rows < 0) | (self.rows >= feature_count)).any()
        ):
            raise ValueError("the network is too large, or refers to a feature out of range")
        if (np.abs(self.knots) > LARGEST_KNOT).any() or (np.diff(self.knots) < 0).any():
            raise ValueError("the network's scaling is not valid")


@kernel
def _scale(
    matrix: np.ndarray, rows: np.ndarray, knots: np.ndarray, levels: np.ndarray, slopes: np.ndarray
) -> np.ndarray:
    scaled = np.empty((len(rows), matrix.shape[1]), np.float32)
    for i in range(len(rows)):
        values, out = matrix[rows[i]], scaled[i]
        for site in range(len(values)):
            x, level = values[site], levels[i, 0]
            for k in range(KNOTS - 1):
                level += slopes[i, k] * (min(max(x, knots[i, k]), knots[i, k + 1]) - knots[i, k])
            out[site] = level if x == x else np.float32(0)
    return scaled


@kernel
def _forward(inputs: np.ndarray, weights: np.ndarray, unit_bias: np.ndarray, output: np.ndarray) -> np.ndarray:
    """Not a matrix product from a library, whose rounding would depend on a site's place in the batch."""
    total = np.zeros(inputs.shape[1])
    block, unit = np.zeros((len(inputs), BLOCK), np.float32), np.empty(BLOCK, np.float32)
    for first in range(0, len(total), BLOCK):
        part = total[first : first + BLOCK]
        for i in range(len(inputs)):
            source = inputs[i, first : first + BLOCK]
            for site in range(len(source)):
                block[i, site] = source[site]
        for j in range(len(output)):
            unit[:] = unit_bias[j]
            for i in range(len(inputs)):
                weight = weights[j, i]
                for site in range(BLOCK):
                    unit[site] += weight * block[i, site]
            for site in range(len(part)):
                part[site] += output[j] * max(unit[site], np.float32(0))
    return total
