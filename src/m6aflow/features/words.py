"""Properties of the six-letter word around each base, and their sums along a molecule.

A base's word runs from two bases before it to three after, with N past the molecule's ends. A property is a whole
number for each possible word, so sums are exact and a site's value is the same in any batch.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from m6aflow.formats.model_file import read_model_file
from m6aflow.jit import kernel
from m6aflow.transcripts.bases import N, encode

WIDTH, BEFORE, AFTER = 6, 2, 3
WORDS = 5**WIDTH
SPELLING = np.indices((5,) * WIDTH, np.uint8).reshape(WIDTH, WORDS)
UNIT = 128  # stands for 1
LANES = 16  # properties that are summed at once
LEARNED = Path(__file__).parent.parent / "models" / "words.zip"

# How well each letter of DRACH suits METTL3, from GGACU down.
PREFERENCE: list[dict[str, float]] = [
    {"G": 1, "A": 0.5, "U": 0.45},
    {"G": 1, "A": 0.45},
    {"A": 1},
    {"C": 1},
    {"U": 1, "A": 0.4, "C": 0.3},
]
SIGNALS = {"polyA": ["AAUAAA", "AUUAAA"], "donor": ["GGUAAG", "GGUGAG", "GUAAGU", "GUGAGU"]}
GENETIC_CODE = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"


def spelled(text: str, start: int = BEFORE) -> np.ndarray:
    """Whether each word has these letters from this place on."""
    return (SPELLING[start : start + len(text)] == encode(text.encode())[:, None]).all(axis=0)


@cache
def _learned() -> dict[str, np.ndarray]:
    return read_model_file(LEARNED)[1]


@cache
def property_of(name: str) -> np.ndarray:
    """For each word, in units of 1 / UNIT. `GA` is the dinucleotide; `codes:KR` a codon for lysine or arginine."""
    if name == "known":
        values = SPELLING[BEFORE] != N
    elif name == "motif":
        weights = [np.array([letter.get(base, 0) for base in "ACGUN"]) for letter in PREFERENCE]
        values = np.prod([weight[letters] for weight, letters in zip(weights, SPELLING, strict=False)], axis=0)
    elif name in SIGNALS:
        values = sum(spelled(word, 0) for word in SIGNALS[name])
    elif name.startswith("codes:"):
        codons = zip(map("".join, product("ACGU", repeat=3)), GENETIC_CODE, strict=True)
        values = sum(spelled(codon) for codon, residue in codons if residue in name.removeprefix("codes:"))
    elif name.isupper():
        values = spelled(name)
    else:
        return _learned()[name].astype(np.int32)
    return np.rint(UNIT * np.asarray(values, float)).astype(np.int32)


@cache
def table_of(*names: str) -> np.ndarray:
    """A row for each word and a lane for each property."""
    table = np.zeros((WORDS, LANES), np.int32)
    table[:, : len(names)] = np.transpose([property_of(name) for name in names])
    return table


def stretch_means(
    words: np.ndarray, names: Sequence[str], starts: np.ndarray, ends: np.ndarray, step: int = 1
) -> dict[str, np.ndarray]:
    """Over the known bases of each stretch, or every `step`th of them; 0 where there are none."""
    known, *sums = _stretch_sums(words, table_of("known", *names), starts, ends, step).T
    return {name: total / np.maximum(known, 1) for name, total in zip(names, sums, strict=False)}


@kernel
def spell(bases: np.ndarray, low: int, high: int, start: int, words: np.ndarray) -> None:
    """Fill `words` with those of the bases from `start` on, in a molecule that is bases[low:high]."""
    word = 0
    for position in range(start - BEFORE, start + AFTER):
        word = word * 5 + (bases[position] if low <= position < high else N)
    for i in range(len(words)):
        entering, leaving = start + i + AFTER, start + i - BEFORE
        word = word * 5 + (bases[np.uint64(entering)] if entering < high else N)
        words[i] = word
        word -= WORDS // 5 * (bases[np.uint64(leaving)] if leaving >= low else N)


@kernel
def words_of(bases: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    words = np.empty(len(bases), np.uint16)
    for i in range(len(offsets) - 1):
        spell(bases, offsets[i], offsets[i + 1], offsets[i], words[offsets[i] : offsets[i + 1]])
    return words


@kernel
def _stretch_sums(words: np.ndarray, table: np.ndarray, starts: np.ndarray, ends: np.ndarray, step: int) -> np.ndarray:
    sums = np.zeros((len(starts), LANES), np.int64)
    for i in range(len(starts)):
        for position in range(starts[i], ends[i], step):
            word = words[position]
            for lane in range(LANES):
                sums[i, lane] += table[word, lane]
    return sums
