"""Which DRACH five-mer a site has, how motifs cluster around it, and its G+C content."""

from itertools import product

import numpy as np

from m6aflow.arrays import offsets_of
from m6aflow.features.family import Columns, Family
from m6aflow.transcripts.bases import C, G, N
from m6aflow.transcripts.sites import FIVEMERS, Sites

DRACH_FIVEMERS = {word: FIVEMERS.index(word) for word in map("".join, product("AGT", "AG", "A", "C", "ACT"))}
FAR = 2000


def _flags(sites: Sites) -> Columns:
    return {word: sites.fivemer == index for word, index in DRACH_FIVEMERS.items()}


def _clustering(sites: Sites) -> Columns:
    before, after = sites.motif.centre, len(sites.motif.letters) - 1 - sites.motif.centre
    bases, at, low, high = sites.surroundings(FAR + before + after + 1)
    found = sites.motif.find(bases, np.array([0, len(bases)]))
    # Only matches that lie wholly in the site's own molecule count.
    first, last = np.searchsorted(found, low + before), np.searchsorted(found, high - after)

    def touching(radius: int) -> np.ndarray:
        start = np.maximum(np.searchsorted(found, at - radius - after), first)
        return np.minimum(np.searchsorted(found, at + radius + before, "right"), last) - start

    previous, following = np.searchsorted(found, at) - 1, np.searchsorted(found, at, "right")
    padded = np.append(found, 0)
    upstream = np.where(previous >= first, at - padded[previous] - after - 1, FAR)
    downstream = np.where(following < last, padded[following] - at - before - 1, FAR)
    nearest = np.clip(np.minimum(upstream, downstream), 0, FAR)
    return {
        "clust_DRACH_f1000": touching(1000),
        "clust_DRACH_f100": touching(100),
        "dist_DRACH_p2000": nearest,
        "dist_DRACH_p200": np.minimum(nearest, 200),
    }


def gc_fraction(bases: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Among the known bases of each stretch."""
    strong, known = offsets_of((bases == G) | (bases == C)), offsets_of(bases != N)
    return (strong[ends] - strong[starts]) / np.maximum(known[ends] - known[starts], 1)


def _local_gc(sites: Sites) -> Columns:
    bases, _, low, high = sites.surroundings(50)
    return {"GC_cont_101bp": gc_fraction(bases, low, high)}


FAMILIES = [
    Family("motif_flags", {word: f"the motif is {word.replace('T', 'U')}" for word in DRACH_FIVEMERS}, _flags),
    Family(
        "motif_clustering",
        {
            "clust_DRACH_f1000": "motifs within 1,000 nt",
            "clust_DRACH_f100": "motifs within 100 nt",
            "dist_DRACH_p2000": "distance to the nearest other motif, up to 2,000 nt",
            "dist_DRACH_p200": "distance to the nearest other motif, up to 200 nt",
        },
        _clustering,
    ),
    Family("local_gc", {"GC_cont_101bp": "G+C content within 50 nt"}, _local_gc),
]
