"""Where a spliced sequence probably had its introns, for input without an annotation.

A hidden Markov model walks through exons of ordinary length and now and then a long one. Its evidence is the word on
each side of a possible junction, and how much each word is like those of long exons.
"""

from functools import cache

import numpy as np

from m6aflow.arrays import offsets_of
from m6aflow.features import open_motifs
from m6aflow.features.family import Columns, Family
from m6aflow.features.kinds import by_kind
from m6aflow.features.transcript import longest_orfs
from m6aflow.features.words import AFTER, BEFORE, UNIT, property_of, words_of
from m6aflow.jit import kernel
from m6aflow.transcripts.sites import Sites

STAGES = 4  # of an ordinary exon, so that very short ones are rare
ADVANCE, LEAVE_LONG, GO_LONG = STAGES / 135, 1 / 900, 0.1
CODING_LENGTH, AFTER_STOP = 300, 0.2  # a coding transcript seldom has a junction past its stop codon
EXON_END, EXON_START = -1 - AFTER, BEFORE  # the bases whose words end at a junction and start at it
PRECISION = 1 << 16


@cache
def _odds() -> tuple[np.ndarray, ...]:
    # Words overlap, so their evidence for a long exon is counted many times over.
    shares = {"exon_end": 1, "exon_start": 1, "long": 0.15}
    return tuple(np.exp(share / UNIT * property_of(name)).astype(np.float32) for name, share in shares.items())


@kernel
def _junction_chances(
    words: np.ndarray,
    offsets: np.ndarray,
    stops: np.ndarray,
    ending: np.ndarray,
    starting: np.ndarray,
    long: np.ndarray,
) -> np.ndarray:
    """For each base, the chance that an exon starts there, by the forward-backward algorithm."""
    chances = np.zeros(len(words), np.int64)
    odds, ready, scale = np.zeros((3, len(words)), np.float32)
    state = np.empty(STAGES + 1)  # the last is a long exon
    for m in range(len(stops)):
        state[:STAGES], state[STAGES] = 0.5 / STAGES, 0.5
        for i in range(offsets[m], offsets[m + 1]):
            if i + EXON_END >= offsets[m] and i + EXON_START < offsets[m + 1]:
                odds[i] = (
                    ending[words[i + EXON_END]]
                    * starting[words[i + EXON_START]]
                    * (AFTER_STOP if i > stops[m] else 1.0)
                )
            done = state[STAGES - 1] * ADVANCE
            ready[i] = (done * (1 - GO_LONG) + state[STAGES] * LEAVE_LONG) * odds[i]
            total = state[STAGES] = (state[STAGES] * (1 - LEAVE_LONG) + done * GO_LONG) * long[words[i]]
            for k in range(STAGES - 1, -1, -1):
                state[k] = state[k] * (1 - ADVANCE) + (state[k - 1] * ADVANCE if k else ready[i])
                total += state[k]
            scale[i] = 1 / total
            for k in range(STAGES + 1):
                state[k] *= scale[i]
        state[:] = 1
        for i in range(offsets[m + 1] - 1, offsets[m] - 1, -1):
            chances[i] = ready[i] * state[0] * scale[i] * PRECISION + 0.5
            spliced, stayed = odds[i] * state[0], long[words[i]] * state[STAGES]
            for k in range(STAGES):
                onward = state[k + 1] if k < STAGES - 1 else (1 - GO_LONG) * spliced + GO_LONG * stayed
                state[k] = (state[k] * (1 - ADVANCE) + onward * ADVANCE) * scale[i]
            state[STAGES] = ((1 - LEAVE_LONG) * stayed + LEAVE_LONG * spliced) * scale[i]
    return chances


def junction_chances(words: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """In units of 1 / PRECISION."""
    start, stop = longest_orfs(words, offsets)
    return _junction_chances(words, offsets, np.where(stop - start > CODING_LENGTH, stop, offsets[1:]), *_odds())


def _likely_junctions(sites: Sites) -> Columns:
    offsets = sites.molecules.offsets
    words = words_of(sites.molecules.bases, offsets)
    running = offsets_of(junction_chances(words, offsets))

    def expected(of: Sites, start: int, end: int) -> np.ndarray:
        low, high = np.maximum(of.at + start, offsets[of.molecule]), np.minimum(of.at + end, offsets[of.molecule + 1])
        return (running[high] - running[low]) / PRECISION

    def openness(places: np.ndarray) -> np.ndarray:
        motifs = Sites(sites.molecules, places, sites.motif)
        shield = 1.2 * expected(motifs, -100, 100) + 0.6 * expected(motifs, -200, 200)
        return 0.03 + 0.97 / (1 + shield * (1 + shield))

    columns = {"likely_open": openness(sites.at)}
    for name, width in WIDTHS.items():
        columns[f"likely_junctions_up_{name}"] = expected(sites, -(width or len(words)), 0)
        columns[f"likely_junctions_down_{name}"] = expected(sites, 0, width or len(words))
    return columns | {f"likely_{name}": x for name, x in open_motifs.open_motifs(sites, words, openness).items()}


WIDTHS = {"50": 50, "100": 100, "200": 200, "500": 500, "all": None}
MEANINGS = {
    "likely_open": "likely splice junctions nearby",
    **{
        f"likely_junctions_{side}_{name}": f"likely splice junctions {side}stream"
        for name in WIDTHS
        for side in ("up", "down")
    },
    **{f"likely_{name}": meaning for name, meaning in open_motifs.MEANINGS.items()},
}
LIKELY_JUNCTIONS = Family("likely_junctions", MEANINGS, by_kind(MEANINGS, _likely_junctions, None))
