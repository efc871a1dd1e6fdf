"""IUPAC motifs, and where they occur."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Bio.Data.IUPACData import ambiguous_dna_values

from m6aflow.errors import UsageError
from m6aflow.jit import kernel
from m6aflow.transcripts.bases import LETTERS

LONGEST = 31


@dataclass(frozen=True)
class Motif:
    letters: str
    centre: int  # index of the modified base

    @classmethod
    def parse(cls, text: str) -> "Motif":
        """`DRACH`, whose middle letter is modified, or `GGAC:3`, which says which one is."""
        letters, _, place = text.strip().upper().replace("U", "T").partition(":")
        if not 0 < len(letters) <= LONGEST or set(letters) - set(ambiguous_dna_values):
            raise UsageError(f"motif '{text}' is not 1 to {LONGEST} IUPAC letters, such as DRACH")
        if not place and len(letters) % 2:
            place = str(len(letters) // 2 + 1)
        if not (place.isdecimal() and 0 < int(place) <= len(letters) and letters[int(place) - 1] in "ACGT"):
            raise UsageError(f"motif '{text}': say which A, C, G or U is modified, as in GGAC:3")
        return cls(letters, int(place) - 1)

    def __str__(self) -> str:
        return self.letters if 2 * self.centre + 1 == len(self.letters) else f"{self.letters}:{self.centre + 1}"

    @cached_property
    def allowed(self) -> np.ndarray:
        """Whether each base (columns) fits each letter (rows)."""
        return np.array([[base in ambiguous_dna_values[x] for base in LETTERS] for x in self.letters])

    @property
    def chance(self) -> float:
        """The share of positions that match in random sequence."""
        return float(np.prod(self.allowed.sum(axis=1) / 4))

    def find(self, bases: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """The modified base of every match that lies wholly within one stretch."""
        fits = (self.allowed.T << np.arange(len(self.letters))).sum(axis=1)
        return _match_ends(bases, offsets, fits, len(self.letters)) - (len(self.letters) - 1 - self.centre)


DRACH = Motif("DRACH", 2)


@kernel
def _match_ends(bases: np.ndarray, offsets: np.ndarray, fits: np.ndarray, width: int) -> np.ndarray:
    ends = np.empty(len(bases) + 1, np.int64)
    found = 0
    for i in range(len(offsets) - 1):
        stretch, start = bases[offsets[i] : offsets[i + 1]], offsets[i]
        matched = 0  # bit k: the last k + 1 bases fit the first k + 1 letters
        for j in range(len(stretch)):
            matched = (matched * 2 + 1) & fits[stretch[j]]
            ends[np.uint64(found)] = start + j
            found += matched >> (width - 1)
    return ends[:found].copy()
