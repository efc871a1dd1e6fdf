"""Whether a site is paired, or in a loop, when the 101 nt around it are folded."""

from collections.abc import Callable, Sequence
from hashlib import blake2b

import numpy as np

from m6aflow.features.family import Columns
from m6aflow.features.fold_worker import CELSIUS, GAMMA, LONGEST_LOOP, LOOP, PAIRED
from m6aflow.transcripts.bases import decode
from m6aflow.transcripts.sites import Sites

RADIUS = 50
METHOD = f"{2 * RADIUS + 1} nt, {CELSIUS} C, MEA with gamma {GAMMA}, loops up to {LONGEST_LOOP} nt"
STRUCTURE_FEATURES = {
    "struct_hybridize": "paired in the predicted structure",
    "struct_loop": "in a loop of at most 30 nt in the predicted structure",
}

# The digests of windows, ascending, and the state of the site in each. A window's sequence, not its place,
# identifies it: near a splice site one base has different windows in different modes and isoforms.
Folded = tuple[np.ndarray, np.ndarray]
NOTHING_FOLDED: Folded = np.empty(0, np.uint64), np.empty(0, np.uint8)


def joined(parts: Sequence[Folded]) -> Folded:
    digests, states = map(np.concatenate, zip(NOTHING_FOLDED, *parts, strict=True))
    digests, first = np.unique(digests, return_index=True)
    return digests, states[first]


def structure(sites: Sites, saved: Folded, fold: Callable[[list[bytes]], np.ndarray]) -> tuple[Columns, Folded]:
    """The features, and what had to be folded for them."""
    bases, at, low, high = sites.surroundings(RADIUS)
    text = decode(bases).replace("T", "U").encode()
    bounds = zip((at - low).tolist(), low.tolist(), high.tolist(), strict=True)
    windows = [b"%d:%b" % (site, text[start:end]) for site, start, end in bounds]
    digests = np.frombuffer(b"".join(blake2b(window, digest_size=8).digest() for window in windows), "<u8")
    digests, first, inverse = np.unique(digests, return_index=True, return_inverse=True)

    row = np.searchsorted(saved[0], digests)
    known = row < np.searchsorted(saved[0], digests, "right")
    states = np.empty(len(digests), np.uint8)
    states[known] = saved[1][row[known]]
    states[~known] = fold([windows[index] for index in first[~known].tolist()])
    columns = {"struct_hybridize": states[inverse] == PAIRED, "struct_loop": states[inverse] == LOOP}
    return columns, (digests[~known], states[~known])
