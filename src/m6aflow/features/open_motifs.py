"""The motifs that splicing leaves open to methylation, and a site's standing among those of its transcript.

The exon junction complex shields the 100 to 200 nt beside each junction.
"""

from collections.abc import Callable

import numpy as np

from m6aflow.arrays import offsets_of
from m6aflow.features.family import Columns
from m6aflow.features.transcript import longest_orfs
from m6aflow.features.words import UNIT, property_of
from m6aflow.transcripts.sites import Sites

PRECISION = 1 << 20  # whole numbers add up exactly, whatever else is in the batch
MEANINGS = {
    **dict.fromkeys(
        ["open_within_100", "open_within_500", "open_upstream", "open_downstream"], "motifs away from splice junctions"
    ),
    **dict.fromkeys(
        ["open_share", "promise", "promise_share", "promise_of_best"],
        "strength of the motif against the transcript's others",
    ),
    "promise_within_200": "motifs away from splice junctions",
}


def open_motifs(sites: Sites, words: np.ndarray, openness: Callable[[np.ndarray], np.ndarray]) -> Columns:
    """`openness` gives 0 to 1 for indices into the spliced bases.

    A motif's promise also counts the motifs just after it, and fades at the 5′ end and past the stop codon.
    """
    offsets, strength_of = sites.molecules.offsets, property_of("motif")
    places = np.flatnonzero((strength_of > 0).take(words))
    owner, strength = np.searchsorted(offsets, places, "right") - 1, strength_of[words[places]]
    running = offsets_of(strength)
    following = running[np.searchsorted(places, np.minimum(places + 51, offsets[owner + 1]))] - running[1:]
    past_stop = np.maximum(places - longest_orfs(words, offsets)[1][owner], 0) / 600
    exposed = np.ceil(PRECISION / UNIT * strength * openness(places)).astype(np.int64)
    early = np.clip((places - offsets[owner]) / 300, 0.2, 1)
    promise = np.ceil(
        exposed * (0.5 + following / UNIT) * early * (0.15 + 1 / (1 + past_stop * (1 + past_stop)))
    ).astype(np.int64)
    best = np.ones(len(offsets), np.int64)
    np.maximum.at(best, owner, promise)

    at, first, last = sites.at, offsets[sites.molecule], offsets[sites.molecule + 1]
    sums = np.array([offsets_of(exposed), offsets_of(promise)])

    def between(start: np.ndarray, end: np.ndarray) -> np.ndarray:
        low, high = np.searchsorted(places, [np.maximum(start, first), np.minimum(end, last)])
        return (sums[:, high] - sums[:, low]) / PRECISION

    own, whole = between(at, at + 1), np.maximum(between(first, last), 1 / PRECISION)
    return {
        "open_within_100": between(at - 100, at + 101)[0],
        "open_within_500": between(at - 500, at + 501)[0],
        "open_upstream": between(first, at)[0],
        "open_downstream": between(at + 1, last)[0],
        "open_share": own[0] / whole[0],
        "promise": own[1],
        "promise_share": own[1] / whole[1],
        "promise_of_best": own[1] * PRECISION / best[sites.molecule],
        "promise_within_200": between(at - 200, at + 201)[1],
    }
