"""Ragged arrays and intervals on plain NumPy arrays. Intervals are 0-based and half-open."""

import numpy as np

GROUP_STRIDE = 1 << 34


def offsets_of(counts: np.ndarray) -> np.ndarray:
    """Where each run starts when runs of these lengths are laid end to end, and where the last ends."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    offsets[1:] = counts
    return np.cumsum(offsets, out=offsets)


def owners_of(counts: np.ndarray) -> np.ndarray:
    """The run that each element belongs to."""
    return np.repeat(np.arange(len(counts)), counts)


def ranges(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """arange(start, start + count) for each pair, end to end."""
    offsets = offsets_of(counts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], counts)


def keyed(groups: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Positions on many sequences as points on one line, so that one sort or search serves them all."""
    return groups.astype(np.int64) * GROUP_STRIDE + positions


def opens_cluster(starts: np.ndarray, ends: np.ndarray, gap: int = 0) -> np.ndarray:
    """For intervals sorted by start: whether each begins at least `gap` past the end of all before it."""
    opens = np.ones(len(starts), bool)
    opens[1:] = starts[1:] >= np.maximum.accumulate(ends)[:-1] + gap
    return opens


def merge(starts: np.ndarray, ends: np.ndarray, gap: int = 1) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sorted disjoint intervals that cover these, and the one that holds each. By default, touching joins."""
    order = np.argsort(starts, kind="stable")
    starts, ends = starts[order], ends[order]
    opens = opens_cluster(starts, ends, gap)
    holder = np.empty(len(order), np.int64)
    holder[order] = np.cumsum(opens) - 1
    first = np.flatnonzero(opens)
    return starts[first], np.maximum.reduceat(ends, first), holder


def count_overlaps(starts: np.ndarray, ends: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """How many intervals overlap each [low, high). `starts` and `ends` are each sorted."""
    return np.searchsorted(starts, high, "left") - np.searchsorted(ends, low, "right")


def cut_points(sizes: np.ndarray, budget: float, allowed: np.ndarray | None = None) -> np.ndarray:
    """Bounds of consecutive runs that each add up to about `budget` and begin only where allowed."""
    starts = np.arange(len(sizes)) if allowed is None else np.flatnonzero(allowed)
    _, first = np.unique(offsets_of(sizes)[starts] // budget, return_index=True)
    return np.append(starts[first], len(sizes))
