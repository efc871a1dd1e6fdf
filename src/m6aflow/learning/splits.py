"""Test sets and cross-validation folds that keep related sites together."""

import numpy as np
import pandas as pd

from m6aflow.errors import InputError

TEST_FOLD = 0


def assign_folds(
    groups: pd.Series, label: np.ndarray, folds: int, test_fraction: float, seed: int, unit: str
) -> np.ndarray:
    """TEST_FOLD or 1 to `folds` for each row. Whole groups go together, and known sites are spread evenly."""
    group, names = pd.factorize(groups, sort=True)
    known = np.bincount(group, label)
    needed = 2 + (test_fraction > 0)
    if (have := np.count_nonzero(known)) < needed:
        raise InputError(f"the known sites lie in {have} {unit}(s), and a split by {unit} needs {needed}")
    shares = np.array([test_fraction, *[(1 - test_fraction) / folds] * folds])
    generator = np.random.default_rng(seed)
    order = generator.permutation(len(names))
    fold_of, filled = np.zeros(len(names), np.int64), np.zeros(folds + 1)
    # Each group joins the fold that is furthest from its share; those without a known site are dealt out.
    with np.errstate(divide="ignore"):
        for index in order[known[order] > 0]:
            fold_of[index] = fold = np.argmin((filled + 1e-6) / shares)
            filled[fold] += known[index]
    empty = order[known[order] == 0]
    fold_of[empty] = np.searchsorted(np.cumsum(shares)[:-1], (np.arange(len(empty)) + 0.5) / max(len(empty), 1))
    if test_fraction and not filled[TEST_FOLD]:
        fold_of[order[known[order] > 0][-1]] = TEST_FOLD
    return fold_of[group]
