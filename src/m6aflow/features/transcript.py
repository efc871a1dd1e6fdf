"""What the spliced sequence says of itself: its longest open reading frame, its make-up, and signals along it.

Nothing here reads an annotated CDS or gene type, so scores are the same with and without them.
"""

import numpy as np

from m6aflow.features.family import Columns, Family
from m6aflow.features.kinds import by_kind
from m6aflow.features.words import UNIT, property_of, stretch_means, words_of
from m6aflow.jit import kernel
from m6aflow.transcripts.sites import Sites

FAR = 3000
RESIDUES = ["KR", "DE", "CW", "LIVF", "SP", "GA", "HQ", "NTY"]
OTHER, START, STOP = range(3)


def longest_orfs(words: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From an AUG to the next stop codon, unknown base or end; empty and at the molecule's start if there is none."""
    sense = property_of("codes:ACDEFGHIKLMNPQRSTVWY") > 0
    return _longest_orfs(
        words, offsets, np.select([~sense, property_of("AUG") > 0], [STOP, START], OTHER).astype(np.uint8)
    )


@kernel
def _longest_orfs(words: np.ndarray, offsets: np.ndarray, role: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = offsets[:-1].copy(), offsets[:-1].copy()
    for i in range(len(starts)):
        for frame in range(3):
            opened = -1
            for position in range(offsets[i] + frame, offsets[i + 1] + 1, 3):
                found = role[words[position]] if position < offsets[i + 1] else STOP
                if found == START and opened < 0:
                    opened = position
                elif found == STOP and opened >= 0:
                    if position - opened > ends[i] - starts[i]:
                        starts[i], ends[i] = opened, position
                    opened = -1
    return starts, ends


def _transcript(sites: Sites) -> Columns:
    offsets, molecule, at = sites.molecules.offsets, sites.molecule, sites.at
    words, first, last = words_of(sites.molecules.bases, offsets), offsets[:-1], offsets[1:]
    start, stop = longest_orfs(words, offsets)
    codons = stretch_means(words, ["frame", *(f"codes:{group}" for group in RESIDUES)], start, stop, step=3)
    stretches = {
        "whole": (["U", "CG"], first, last),
        "first_100": (["CG"], first, np.minimum(first + 100, last)),
        "first_300": (["CG"], first, np.minimum(first + 300, last)),
        "leader": (["AUG"], first, start),
        "trailer": (["A", "C", "U", "utr", "repeat"], stop, last),
        "last_200": (["U", "utr"], np.maximum(last - 200, first), last),
        "last_50": (["polyA"], np.maximum(last - 50, first), last),
    }
    of_molecules = {
        "orf_length": stop - start,
        "orf_share": (stop - start) / (last - first),
        "leader_length": start - first,
        "trailer_length": last - stop,
        **{f"orf_{name.removeprefix('codes:')}": values for name, values in codons.items()},
        **{
            f"{part}_{name}": values
            for part, stretch in stretches.items()
            for name, values in stretch_means(words, *stretch).items()
        },
    }
    first, last, start, stop = first[molecule], last[molecule], start[molecule], stop[molecule]
    columns = {
        **{name: values[molecule] for name, values in of_molecules.items()},
        "from_5_end": at - first,
        "to_3_end": last - at,
        "past_start": at - start,
        "past_stop": at - stop,
        "metagene": sum(
            np.clip((at - a) / np.maximum(b - a, 1), 0, 1) for a, b in [(first, start), (start, stop), (stop, last)]
        ),
        "codon_start": (start <= at) & (at < stop) & ((at - start) % 3 == 0),
        "codon_middle": (start <= at) & (at < stop) & ((at - start) % 3 == 1),
    }
    signals = {"polyA": property_of("polyA") > 0, "donor": property_of("donor") > 0}
    signals["strong_motif"] = property_of("motif") > UNIT // 3
    for name, is_signal in signals.items():
        places = np.concatenate([[-1], np.flatnonzero(is_signal.take(words)), [len(words)]])
        before, after = places[np.searchsorted(places, at) - 1], places[np.searchsorted(places, at, "right")]
        columns[f"from_{name}"] = np.where(before >= first, np.minimum(at - before, FAR), FAR)
        columns[f"to_{name}"] = np.where(after < last, np.minimum(after - at, FAR), FAR)
        if name == "polyA":
            columns["polyA_since_stop"] = np.searchsorted(places, at) - np.searchsorted(places, stop)
    return columns


MEANINGS = {
    **dict.fromkeys(["orf_length", "orf_share"], "length of the open reading frame"),
    "orf_frame": "codon usage of the open reading frame",
    **{f"orf_{group}": "amino acids of the open reading frame" for group in RESIDUES},
    **dict.fromkeys(["leader_length", "leader_AUG"], "length and AUGs of the 5′ UTR"),
    "trailer_length": "length of the 3′ UTR",
    **{f"trailer_{name}": "make-up of the 3′ UTR" for name in ("A", "C", "U", "utr", "repeat")},
    **dict.fromkeys(["whole_U", "whole_CG"], "make-up of the transcript"),
    **dict.fromkeys(["first_100_CG", "first_300_CG"], "CpG at the 5′ end"),
    **dict.fromkeys(["last_200_U", "last_200_utr", "last_50_polyA"], "make-up of the 3′ end"),
    "from_5_end": "distance from the 5′ end",
    "to_3_end": "distance to the 3′ end",
    "past_start": "distance from the start codon",
    **dict.fromkeys(["past_stop", "metagene"], "distance from the stop codon"),
    **dict.fromkeys(["codon_start", "codon_middle"], "place in the codon"),
    **dict.fromkeys(["from_polyA", "to_polyA", "polyA_since_stop"], "poly(A) signals"),
    **dict.fromkeys(["from_donor", "to_donor"], "distance to a sequence like a splice donor"),
    "from_strong_motif": "other DRACH motifs upstream",
    "to_strong_motif": "other DRACH motifs downstream",
}
TRANSCRIPT = Family("transcript_sequence", MEANINGS, by_kind(MEANINGS, _transcript, None))
