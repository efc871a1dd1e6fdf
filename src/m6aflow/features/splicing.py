"""A site's place among the annotated exons and introns.

Only intronic sites look at a gene's other isoforms, so exonic scores do not depend on how many are annotated.
"""

import numpy as np

from m6aflow.arrays import keyed, owners_of, ranges
from m6aflow.features import open_motifs
from m6aflow.features.family import Columns, Family
from m6aflow.features.kinds import by_kind
from m6aflow.features.words import words_of
from m6aflow.transcripts.sites import Sites

FAR = 5000
IN_INTRON, NEAREST_JUNCTION = "in_intron", "nearest_junction"


def _junction_distances(sites: Sites) -> tuple[np.ndarray, np.ndarray]:
    """Upstream and downstream; a molecule's ends are no junctions."""
    molecules, exon = sites.molecules, sites.exon
    first, last = molecules.exon_offsets[sites.molecule], molecules.exon_offsets[sites.molecule + 1] - 1
    up, down = sites.at - molecules.exon_starts[exon], molecules.exon_ends[exon] - sites.at
    return np.where(exon > first, np.minimum(up, FAR), FAR), np.where(exon < last, np.minimum(down, FAR), FAR)


def _exon_structure(sites: Sites) -> Columns:
    molecules, exon, at = sites.molecules, sites.exon, sites.at
    starts, ends, lengths = molecules.exon_starts, molecules.exon_ends, molecules.exon_ends - molecules.exon_starts
    first, last = molecules.exon_offsets[sites.molecule], molecules.exon_offsets[sites.molecule + 1] - 1
    previous, following = np.maximum(exon - 1, first), np.minimum(exon + 1, last)
    up, down = _junction_distances(sites)

    def intron_between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (a < b) * (np.abs(molecules.exon_anchors[b] - molecules.exon_anchors[a]) - lengths[a])

    def openness(places: np.ndarray) -> np.ndarray:
        nearest = np.minimum(*_junction_distances(Sites(molecules, places, sites.motif)))
        return np.clip((nearest - 30) / 170, 0.03, 1)

    low, high = np.clip(np.searchsorted(starts, [at - 300, at + 300]), first + 1, last + 1)
    return {
        "exon_length": lengths[exon],
        "from_exon_start": at - starts[exon],
        "to_exon_end": ends[exon] - at,
        "from_junction": up,
        "to_junction": down,
        NEAREST_JUNCTION: np.minimum(up, down),
        "junctions_within_300": high - low,
        "past_last_junction": at - starts[last],
        "exons_upstream": exon - first,
        "exons_downstream": last - exon,
        "last_exon_length": lengths[last],
        "previous_exon_length": (previous < exon) * lengths[previous],
        "next_exon_length": (exon < following) * lengths[following],
        "previous_intron_length": intron_between(previous, exon),
        "next_intron_length": intron_between(exon, following),
        "unspliced_length": (molecules["end"] - molecules["start"])[sites.molecule],
        "unspliced_position": sites.unspliced_position,
        **open_motifs.open_motifs(sites, words_of(molecules.bases, molecules.offsets), openness),
    }


def _intron_structure(sites: Sites) -> Columns:
    molecules, exon, position = sites.molecules, sites.exon, sites.position
    up, down = sites.at - molecules.exon_ends[exon], molecules.exon_starts[exon + 1] - sites.at
    span = np.diff(molecules.offsets)[sites.molecule]
    return {
        IN_INTRON: np.ones(len(sites), np.float32),
        "intron_length": up + down,
        "from_intron_start": up,
        "to_intron_end": down,
        "intron_gene_length": span,
        "intron_from_5_end": position,
        "intron_to_3_end": span - position,
        **_other_isoforms(sites),
    }


def _other_isoforms(sites: Sites) -> Columns:
    exons, places = sites.molecules.isoform_exons, keyed(sites.molecule, sites.position)
    starts, ends = keyed(exons.molecule, exons.start), keyed(exons.molecule, exons.end)
    opens = np.flatnonzero(np.diff(exons.isoform, prepend=-1))
    first, last = np.minimum.reduceat(starts, opens)[exons.isoform], np.maximum.reduceat(ends, opens)[exons.isoform]

    low, high = np.searchsorted(places, [starts, ends])
    site, exon = ranges(low, high - low), owners_of(high - low)
    up = np.where(starts > first, starts, starts - FAR)[exon]
    down = np.where(ends < last, ends, ends + FAR)[exon]
    length, depth = np.zeros((2, len(sites)), np.int64)
    np.maximum.at(length, site, (ends - starts)[exon])
    np.maximum.at(depth, site, np.minimum(np.minimum(places[site] - up + 1, down - places[site]), FAR))

    edges = np.sort(np.concatenate([starts, ends]))  # the site's own intron gives it one on each side
    after = np.searchsorted(edges, places, "right")
    return {
        "has_isoforms": (np.bincount(exons.molecule[opens]) > 1)[sites.molecule],
        "isoform_exon_length": length,
        "isoform_exon_depth": depth,
        "nearest_exon_edge": np.minimum(places - edges[after - 1], edges[after] - places),
    }


EXON_MEANINGS = {
    **dict.fromkeys(["exon_length", "from_exon_start", "to_exon_end"], "exon length and place in the exon"),
    **dict.fromkeys(
        ["from_junction", "to_junction", NEAREST_JUNCTION, "junctions_within_300"], "distance to splice junctions"
    ),
    "past_last_junction": "distance from the last splice junction",
    **dict.fromkeys(["exons_upstream", "exons_downstream"], "number of exons on each side"),
    **dict.fromkeys(["last_exon_length", "previous_exon_length", "next_exon_length"], "lengths of other exons"),
    **dict.fromkeys(["previous_intron_length", "next_intron_length"], "lengths of the flanking introns"),
    "unspliced_length": "length of the gene",
    "unspliced_position": "distance from the transcription start",
    **open_motifs.MEANINGS,
}
INTRON_MEANINGS = {
    IN_INTRON: "in an intron",
    **dict.fromkeys(["intron_length", "from_intron_start", "to_intron_end"], "intron length and place in the intron"),
    "intron_gene_length": "length of the gene",
    "intron_from_5_end": "distance from the transcription start",
    "intron_to_3_end": "distance to the 3′ end",
    **dict.fromkeys(["has_isoforms", "isoform_exon_length", "isoform_exon_depth"], "exons of other isoforms"),
    "nearest_exon_edge": "distance to the edge of an exon",
}
EXON_STRUCTURE = Family(
    "exon_structure", EXON_MEANINGS, by_kind(EXON_MEANINGS, _exon_structure, None), needs_annotation=True
)
INTRON_STRUCTURE = Family(
    "intron_structure", INTRON_MEANINGS, by_kind(INTRON_MEANINGS, None, _intron_structure), needs_annotation=True
)
