"""Log-odds of six-letter words, counted in annotated genes that have no known m6A site. No label reaches them."""

from collections.abc import Collection

import numpy as np
from scipy.ndimage import uniform_filter1d

from m6aflow.arrays import ranges
from m6aflow.features.likely_junctions import EXON_END, EXON_START
from m6aflow.features.transcript import longest_orfs
from m6aflow.features.words import SPELLING, UNIT, WORDS, words_of
from m6aflow.steps.reference import Reference, Selection
from m6aflow.transcripts.bases import N
from m6aflow.transcripts.molecules import Molecules

KNOWN = (SPELLING != N).all(axis=0)
PSEUDOCOUNT = 5
SHORT_EXON, LONG_EXON = 250, 400
REPEAT_WIDTH, REPEAT_EXCESS = 12, 30  # a 12-mer that is 30 times as common as chance marks a repeat
REPEAT_SPAN = 101  # if many others do so too: not just a run of one base


def word_scores(mature: Reference, covered: Reference, excluded: Collection[str]) -> dict[str, np.ndarray]:
    spliced, unspliced = _molecules(mature, "mature", excluded), _molecules(covered, "full", excluded)
    words = words_of(spliced.bases, spliced.offsets)
    mrna = spliced["class"] == "mRNA"
    start, stop = (bound[mrna] for bound in longest_orfs(words, spliced.offsets))
    coding, trailer = ranges(start, stop - start), ranges(stop, spliced.offsets[1:][mrna] - stop)
    lengths = spliced.exon_ends - spliced.exon_starts
    exon_length = np.repeat(lengths, lengths)[coding]
    junctions = np.setdiff1d(spliced.exon_starts, spliced.offsets)

    intronic = np.ones(len(unspliced.bases), bool)
    intronic[ranges(unspliced.exon_starts, unspliced.exon_ends - unspliced.exon_starts)] = False
    genomic, repeated = words_of(unspliced.bases, unspliced.offsets), _in_repeat(unspliced.bases)

    scores = {
        "coding": _log_odds(words[coding], words[trailer]),
        "frame": _log_odds(words[coding[::3]], words[coding]),
        "long": _log_odds(words[coding[exon_length > LONG_EXON]], words[coding[exon_length < SHORT_EXON]]),
        "utr": _log_odds(words[trailer], genomic[intronic]),
        "repeat": _log_odds(genomic[intronic & repeated], genomic[intronic & ~repeated]),
        "exon_end": _junction_log_odds(words[junctions + EXON_END], words, SPELLING[3:]),
        "exon_start": _junction_log_odds(words[junctions + EXON_START], words, SPELLING[:3]),
    }
    return {name: np.rint(UNIT * values * KNOWN).astype(np.int16) for name, values in scores.items()}


def _molecules(reference: Reference, mode: str, excluded: Collection[str]) -> Molecules:
    rows = reference.select(Selection())
    return reference.transcribe(rows[~reference.annotation.transcripts["gene"].iloc[rows].isin(excluded)], mode)


def _frequencies(words: np.ndarray, prior: np.ndarray | float = PSEUDOCOUNT) -> np.ndarray:
    counts = np.bincount(words, minlength=WORDS) + prior
    return counts / counts[KNOWN].sum()


def _log_odds(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    return np.log(_frequencies(these) / _frequencies(those))


def _junction_log_odds(beside: np.ndarray, everywhere: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    """Junctions are few, so a word's count leans on what its three letters nearest the junction predict."""
    background, triplet = _frequencies(everywhere), np.ravel_multi_index(tuple(nearest), (5, 5, 5))
    predicted = (
        background * ((np.bincount(triplet[beside], minlength=125) + 1) / np.bincount(triplet, background))[triplet]
    )
    return np.log(_frequencies(beside, 2 * predicted) / background)


def _in_repeat(bases: np.ndarray) -> np.ndarray:
    codes = np.zeros(len(bases), np.int32)
    for shift in range(REPEAT_WIDTH):
        codes = 4 * codes + np.roll(bases & 3, REPEAT_WIDTH // 2 - shift)
    common = (np.bincount(codes) > REPEAT_EXCESS * len(bases) / 4**REPEAT_WIDTH)[codes]
    return uniform_filter1d(common.astype(np.float32), REPEAT_SPAN) > 0.4
