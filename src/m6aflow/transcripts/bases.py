"""Bases as small numbers: A, C, G, T or U, and N for every ambiguity code."""

import numpy as np

from m6aflow.jit import kernel

A, C, G, T, N = range(5)
LETTERS = "ACGTN"
NOT_A_BASE = 255

CODES = np.full(256, NOT_A_BASE, np.uint8)
for code, letters in enumerate(["A", "C", "G", "TU", "NRYSWKMBDHVX"]):
    CODES[list((letters + letters.lower()).encode())] = code


def encode(text: bytes) -> np.ndarray:
    return _look_up(np.frombuffer(text, np.uint8), CODES)


def decode(bases: np.ndarray) -> str:
    return np.frombuffer(LETTERS.encode(), np.uint8)[bases].tobytes().decode()


@kernel
def _look_up(letters: np.ndarray, codes: np.ndarray) -> np.ndarray:
    bases = np.empty(len(letters), np.uint8)
    for i in range(len(letters)):
        bases[i] = codes[letters[i]]
    return bases


@kernel
def gather(bases: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The given stretches, end to end."""
    joined = np.empty((ends - starts).sum(), np.uint8)
    filled = 0
    for i in range(len(starts)):
        source, target = bases[starts[i] : ends[i]], joined[filled:]
        for j in range(len(source)):
            target[j] = source[j]
        filled += len(source)
    return joined


@kernel
def orient(bases: np.ndarray, offsets: np.ndarray, minus: np.ndarray) -> np.ndarray:
    """A copy in which the stretches marked `minus` are reverse-complemented."""
    oriented = bases.copy()
    for i in range(len(minus)):
        if minus[i]:
            source, target = bases[offsets[i] : offsets[i + 1]], oriented[offsets[i] : offsets[i + 1]]
            for j in range(len(source)):
                base = source[np.uint64(len(source) - 1 - j)]
                target[j] = base if base == N else T - base
    return oriented


@kernel
def windows(bases: np.ndarray, at: np.ndarray, low: np.ndarray, high: np.ndarray, radius: int) -> np.ndarray:
    """The bases from -radius to +radius (rows) around each position (columns); N outside [low, high)."""
    window = np.empty((2 * radius + 1, len(at)), np.uint8)
    for site in range(len(at)):
        for row in range(2 * radius + 1):
            position = at[site] + row - radius
            window[row, site] = bases[position] if low[site] <= position < high[site] else N
    return window
