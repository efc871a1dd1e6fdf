"""What every fitted learner is: plain arrays that turn features into log-odds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import ClassVar, Self

import numpy as np


@dataclass(frozen=True)
class Scorer(ABC):
    """Each field of a subclass is an array, and is stored in the model file under its name.

    A matrix is float32, with a row for each of the model's features and a column for each site.
    """

    kind: ClassVar[str]

    @abstractmethod
    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        """Before calibration. A site's value never depends on the other columns."""

    @abstractmethod
    def check(self, feature_count: int) -> None:
        """Raise ValueError unless the arrays, which may come from anyone, are safe to score with."""

    def explain(self, matrix: np.ndarray) -> tuple[float | np.ndarray, np.ndarray]:
        """The log-odds of an average site, and for each cell a share of the site's distance from that.

        The shares may be on any scale that rises with the log-odds.
        """
        raise NotImplementedError(self.kind)

    def rows_read(self, intronic: bool) -> np.ndarray | slice:
        """The features that matter for sites of this kind. The others may be left at zero."""
        return slice(None)

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        return cls(**arrays)

    def arrays(self) -> dict[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def check_array(array: np.ndarray, dtype: type, shape: tuple[int, ...], finite: bool = True) -> None:
    if array.dtype != dtype or array.shape != shape or (finite and not np.isfinite(array).all()):
        raise ValueError("an array has the wrong type or shape, or holds what is not a number")
