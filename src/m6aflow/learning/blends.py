"""Scorers made of other scorers."""

from dataclasses import dataclass, fields
from typing import ClassVar, Self, get_type_hints

import numpy as np

from m6aflow.learning.network import Network
from m6aflow.learning.scorer import Scorer, check_array
from m6aflow.learning.tree_masks import LEAF
from m6aflow.learning.trees import Trees


@dataclass(frozen=True)
class Composite(Scorer):
    """A field that is itself a scorer is stored as its arrays, under the field's name."""

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        def part(name: str, kind: type) -> Scorer | np.ndarray:
            own = {key.partition("/")[2]: array for key, array in arrays.items() if key.startswith(f"{name}/")}
            return kind.from_arrays(own) if issubclass(kind, Scorer) else arrays[name]

        kinds = get_type_hints(cls)
        return cls(**{field.name: part(field.name, kinds[field.name]) for field in fields(cls)})

    def arrays(self) -> dict[str, np.ndarray]:
        stored: dict[str, np.ndarray] = {}
        for name, part in super().arrays().items():
            stored |= (
                {f"{name}/{key}": x for key, x in part.arrays().items()} if isinstance(part, Scorer) else {name: part}
            )
        return stored


@dataclass(frozen=True)
class NetworkAndTrees(Composite):
    """The mean of their log-odds."""

    kind: ClassVar[str] = "network and trees"
    network: Network
    trees: Trees

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        return (self.network.log_odds(matrix) + self.trees.log_odds(matrix)) / 2

    def explain(self, matrix: np.ndarray) -> tuple[float, np.ndarray]:
        (first, shares), (second, more) = self.network.explain(matrix), self.trees.explain(matrix)
        return (first + second) / 2, (shares + more) / 2

    def rows_read(self, intronic: bool) -> np.ndarray:
        return np.union1d(self.network.rows, self.trees.feature[self.trees.feature != LEAF])

    def check(self, feature_count: int) -> None:
        self.network.check(feature_count)
        self.trees.check(feature_count)


@dataclass(frozen=True)
class ExonsAndIntrons(Composite):
    kind: ClassVar[str] = "exons and introns"
    flag: np.ndarray  # the feature that is above 0 in an intron
    exons: NetworkAndTrees
    introns: NetworkAndTrees

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        log_odds = np.empty(matrix.shape[1])
        for scorer, sites in self._routes(matrix):
            log_odds[sites] = scorer.log_odds(matrix[:, sites])
        return log_odds

    def explain(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        average, shares = np.empty(matrix.shape[1]), np.empty(matrix.shape)
        for scorer, sites in self._routes(matrix):
            average[sites], shares[:, sites] = scorer.explain(matrix[:, sites])
        return average, shares

    def _routes(self, matrix: np.ndarray) -> list[tuple[NetworkAndTrees, np.ndarray | slice]]:
        intronic = matrix[self.flag] > 0
        routes = (self.exons, ~intronic), (self.introns, intronic)
        return [(scorer, slice(None) if sites.all() else sites) for scorer, sites in routes if sites.any()]

    def rows_read(self, intronic: bool) -> np.ndarray:
        return np.union1d(self.introns.rows_read(True), self.flag) if intronic else self.exons.rows_read(False)

    def check(self, feature_count: int) -> None:
        check_array(self.flag, np.int32, ())
        if not 0 <= self.flag < feature_count:
            raise ValueError("the flag for introns is out of range")
        self.exons.check(feature_count)
        self.introns.check(feature_count)
