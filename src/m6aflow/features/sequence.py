"""The papers' 84 sequence features: the chemistry and running frequency of the 21 bases around a site."""

import numpy as np

from m6aflow.features.family import Columns, Family
from m6aflow.transcripts.bases import A, C, G, N, T
from m6aflow.transcripts.sites import Sites

RADIUS = 10
PROPERTIES = {"ring": "purine", "amino": "A or C", "weak": "A or U", "frequency": "running frequency of the base"}
MEANINGS = {
    f"{name}_{'m' if offset < 0 else 'p'}{abs(offset)}": f"{meaning} at {offset:+d}"
    for offset in range(-RADIUS, RADIUS + 1)
    for name, meaning in PROPERTIES.items()
}


def encode_window(window: np.ndarray) -> np.ndarray:
    """Four rows for each row of bases. An N has four zeros."""
    a, c, g, t = (window == base for base in (A, C, G, T))
    encoded = np.empty((len(window), 4, window.shape[1]), np.float32)
    encoded[:, 0], encoded[:, 1], encoded[:, 2] = a | g, a | c, a | t
    so_far = np.array([(window[: i + 1] == window[i]).sum(axis=0, dtype=np.uint8) for i in range(len(window))])
    encoded[:, 3] = so_far * (window != N) / np.arange(1, len(window) + 1, dtype=np.float32)[:, None]
    return encoded.reshape(4 * len(window), -1)


def _compute(sites: Sites) -> Columns:
    return dict(zip(MEANINGS, encode_window(sites.window(RADIUS)), strict=True))


SEQUENCE = Family("sequence", MEANINGS, _compute)
