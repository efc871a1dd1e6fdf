"""A score track at a site, and its mean over the 101 genomic bases around it."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from m6aflow.arrays import GROUP_STRIDE, keyed
from m6aflow.jit import kernel

# (sequence, start, end) -> a number for each base, NaN where there is none
ReadScores = Callable[[int, int, int], np.ndarray]

RADIUS = 50
READ_THROUGH = 2_000  # one read is quicker than two that are this close
LONGEST_READ = 1 << 20


def meanings(name: str) -> dict[str, str]:
    return {f"{name}_1bp": f"{name} score at the site", f"{name}_101bp": f"mean {name} score within 50 nt"}


def scores_at(read: ReadScores, sequences: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Two rows: the score, and the mean of those bases that have one."""
    at, inverse = np.unique(keyed(sequences, positions), return_inverse=True)
    apart = (np.diff(at) > READ_THROUGH) | (np.diff(at // LONGEST_READ) > 0)
    found = np.empty((2, len(at)), np.float32)
    for first, last in pairwise([0, *(np.flatnonzero(apart) + 1).tolist(), len(at)]):
        sequence, start = divmod(int(at[first]), GROUP_STRIDE)
        offsets = at[first:last] - at[first]
        scores = read(sequence, start - RADIUS, start + int(offsets[-1]) + RADIUS + 1)
        found[:, first:last] = _summarise(scores, offsets)
    return found[:, inverse]


@kernel
def _summarise(scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
    # Each window is added up by itself: with running sums, a value would depend on the other sites of the batch.
    found = np.empty((2, len(starts)), np.float32)
    for i in range(len(starts)):
        window, total, count = scores[starts[i] : starts[i] + 2 * RADIUS + 1], 0.0, 0
        for score in window:
            if np.isfinite(score):
                total += score
                count += 1
        found[0, i] = window[RADIUS] if np.isfinite(window[RADIUS]) else np.nan
        found[1, i] = total / count if count else np.nan
    return found
