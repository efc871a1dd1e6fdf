"""How features are declared."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from m6aflow.transcripts.sites import Sites

Columns = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Family:
    """Features that are computed together. A preset may name the family in place of them all."""

    name: str
    meanings: Mapping[str, str]  # feature -> a few words that a biologist knows
    compute: Callable[[Sites], Columns]
    needs_annotation: bool = False
    optional: bool = False  # slow, or in need of more files: computed only when asked for by name
