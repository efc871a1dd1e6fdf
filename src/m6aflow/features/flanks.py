"""The sequence on either side of a site: properties of its words, averaged over windows."""

from typing import NamedTuple

import numpy as np

from m6aflow.features.family import Columns, Family
from m6aflow.features.kinds import by_kind
from m6aflow.features.words import LANES, spell, table_of
from m6aflow.jit import kernel
from m6aflow.transcripts.sites import Sites

SPAN = 4096  # of the sites that share one set of running sums, which then stays in cache
TOPICS = {
    "motif": "other DRACH motifs",
    "coding": "likeness to coding sequence",
    "long": "likeness to a long exon",
    "utr": "likeness to a 3′ UTR",
    "repeat": "likeness to a repeat such as Alu",
}


class Window(NamedTuple):
    name: str
    meaning: str
    property: str
    start: int  # from the site
    end: int


def _at(base: str, offset: int) -> Window:
    meaning = "the motif's letters" if abs(offset) <= 2 else "the bases beside the motif"
    return Window(f"{base}_{'down' if offset > 0 else 'up'}_at_{abs(offset)}", meaning, base, offset, offset + 1)


def _windows(
    name: str, up: tuple[int, ...] = (), down: tuple[int, ...] = (), around: tuple[int, ...] = ()
) -> list[Window]:
    topic = TOPICS.get(name, f"{name} content")
    return [
        *(Window(f"{name}_up_{width}", f"{topic} upstream", name, -2 - width, -2) for width in up),
        *(Window(f"{name}_down_{width}", f"{topic} downstream", name, 3, 3 + width) for width in down),
        *(Window(f"{name}_within_{width}", f"{topic} nearby", name, -width, width + 1) for width in around),
    ]


def _family(name: str, windows: list[Window], in_introns: bool) -> Family:
    properties = list(dict.fromkeys(["known", *(window.property for window in windows)]))
    plan = np.array([(properties.index(window.property), window.start, window.end) for window in windows])
    meanings = {window.name: window.meaning for window in windows}

    def compute(sites: Sites) -> Columns:
        molecules, radius = sites.molecules, np.abs(plan[:, 1:]).max()
        means = _window_means(
            molecules.bases, molecules.offsets, sites.molecule, sites.at, table_of(*properties), plan, radius
        )
        return dict(zip(meanings, means, strict=True))

    return Family(name, meanings, by_kind(meanings, compute, compute if in_introns else None))


@kernel
def _window_means(
    bases: np.ndarray,
    offsets: np.ndarray,
    molecule: np.ndarray,
    at: np.ndarray,
    table: np.ndarray,
    plan: np.ndarray,
    radius: int,
) -> np.ndarray:
    """`plan` has a lane, a start and an end for each window. Lane 0 counts the known bases."""
    means = np.empty((len(plan), len(at)), np.float32)
    words = np.empty(SPAN + 2 * radius, np.uint16)
    sums, running = np.zeros((len(words) + 1, LANES), np.int32), np.zeros(LANES, np.int32)
    first = 0
    while first < len(at):
        low, high, last = offsets[molecule[first]], offsets[molecule[first] + 1], first + 1
        while last < len(at) and at[last - 1] <= at[last] < min(high, at[first] + SPAN):
            last += 1
        start = max(at[first] - radius, low)
        length = min(at[last - 1] + radius, high) - start
        spell(bases, low, high, start, words[:length])
        running[:] = 0
        for i in range(length):
            word = words[i]
            for lane in range(LANES):
                running[lane] += table[word, lane]
            for lane in range(LANES):
                sums[i + 1, lane] = running[lane]
        for row in range(len(plan)):
            own, opens, closes = np.uint64(plan[row, 0]), plan[row, 1] - start, plan[row, 2] - start
            for site in range(np.uint64(first), np.uint64(last)):
                a = np.uint64(min(max(at[site] + opens, 0), length))
                b = np.uint64(min(max(at[site] + closes, 0), length))
                means[row, site] = np.float32(sums[b, own] - sums[a, own]) / np.float32(max(sums[b, 0] - sums[a, 0], 1))
        first = last
    return means


FLANKS = _family(
    "flanks",
    [
        Window("motif_strength", "the motif's letters", "motif", 0, 1),
        *(_at(base, offset) for offset in (-4, -3, -2, 2, 3, 4) for base in "AGU"),
        _at("G", -1),
        *_windows("motif", up=(70,), down=(12, 25, 48, 140)),
        *_windows("A", up=(200,), down=(25, 60)),
        *_windows("C", up=(200,), down=(25, 60, 200)),
        *_windows("G", up=(10,), down=(10,), around=(250,)),
        *_windows("U", up=(5, 200), down=(10, 25, 60, 200)),
        *_windows("coding", up=(250,), down=(250,), around=(50,)),
        *_windows("utr", up=(250,), down=(250,)),
        *_windows("repeat", around=(40, 150)),
        *(window for word in ("AA", "CG", "GA", "GU", "UA", "UG") for window in _windows(word, around=(50, 250))),
        *_windows("GAA", around=(50,)),
    ],
    in_introns=True,
)
WIDE_FLANKS = _family(
    "wide_flanks",
    [
        *_windows("motif", down=(1000,)),
        *_windows("U", up=(600,), down=(600,)),
        *_windows("coding", up=(800,)),
        *_windows("long", up=(250,), down=(250,)),
        *_windows("repeat", around=(1000,)),
        *(window for word in ("UC", "AU", "GGA", "AAA", "GAC", "ACU") for window in _windows(word, around=(50,))),
        *(window for word in ("AC", "CA", "GG", "UU") for window in _windows(word, around=(250,))),
    ],
    in_introns=False,
)
