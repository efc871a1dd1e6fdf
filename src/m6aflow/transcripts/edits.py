"""Molecules with a variant applied. Splicing is taken to stay as annotated."""

from dataclasses import dataclass

import numpy as np

from m6aflow.arrays import keyed, offsets_of, owners_of, ranges
from m6aflow.transcripts.annotation import Annotation
from m6aflow.transcripts.bases import gather, orient
from m6aflow.transcripts.molecules import Molecules


@dataclass(frozen=True)
class Edits:
    """Each replaces the genome's [start, end) with alleles[low : high]."""

    start: np.ndarray
    end: np.ndarray
    low: np.ndarray
    high: np.ndarray
    alleles: np.ndarray

    @classmethod
    def trimmed(
        cls, start: np.ndarray, ref: np.ndarray, ref_sizes: np.ndarray, alt: np.ndarray, alt_sizes: np.ndarray
    ) -> "Edits":
        """From alleles laid end to end, less the bases that REF and ALT share at either end."""
        ref_bounds, alt_bounds = offsets_of(ref_sizes), offsets_of(alt_sizes)

        def shared(in_ref: np.ndarray, in_alt: np.ndarray, step: int, most: np.ndarray) -> np.ndarray:
            count, going = np.zeros_like(most), np.flatnonzero(most)
            while len(going):
                going = going[ref[in_ref[going] + step * count[going]] == alt[in_alt[going] + step * count[going]]]
                count[going] += 1
                going = going[count[going] < most[going]]
            return count

        shorter = np.minimum(ref_sizes, alt_sizes)
        # VCF anchors an indel on the base before it, which therefore never counts as part of the tail.
        anchored = ref[ref_bounds[:-1]] == alt[alt_bounds[:-1]]
        tail = shared(ref_bounds[1:] - 1, alt_bounds[1:] - 1, -1, shorter - anchored)
        head = shared(ref_bounds[:-1], alt_bounds[:-1], 1, shorter - tail)
        return cls(start + head, start + ref_sizes - tail, alt_bounds[:-1] + head, alt_bounds[1:] - tail, alt)

    def take(self, which: np.ndarray) -> "Edits":
        return Edits(self.start[which], self.end[which], self.low[which], self.high[which], self.alleles)

    @property
    def size(self) -> np.ndarray:
        return self.high - self.low

    def moved(self, position: np.ndarray, is_start: bool) -> np.ndarray:
        """Where an interval's edge lies afterwards. An insertion right at the edge stays outside."""
        after = (position >= self.end) & (is_start | (position > self.start))
        return np.where(
            after, position + self.size - (self.end - self.start), np.minimum(position, self.start + self.size)
        )


def segments(annotation: Annotation, rows: np.ndarray, edits: Edits) -> np.ndarray:
    """For each transcript and its edit: odd within an exon, even within an intron.

    -1 if it crosses an edge or removes all between two, as the splicing is then anyone's guess.
    """
    distinct, transcript = np.unique(rows, return_inverse=True)
    exons, owner = annotation.exons_of(distinct), owners_of(annotation["exon_count"][distinct])
    edges = np.column_stack(
        [keyed(owner, annotation.exon_starts[exons]), keyed(owner, annotation.exon_ends[exons])]
    ).ravel()
    before = np.searchsorted(edges, keyed(transcript, edits.start), "right")
    inside = before == np.searchsorted(edges, keyed(transcript, edits.end), "left")
    whole = edits.end - edits.start - edits.size == np.diff(edges, prepend=0, append=0)[before]
    return np.where(inside & ~whole, before, -1)


def apply_edits(molecules: Molecules, which: np.ndarray, edits: Edits, spliced: bool) -> tuple[Molecules, np.ndarray]:
    """A copy of molecule which[i] with edit i, and where in it the edit starts. No edit may cross an edge."""
    minus, offsets = molecules["minus"][which], molecules.offsets
    owner, direction = owners_of(molecules["exon_count"]), molecules.direction
    # Along the RNA, an edit starts at its first base or, if it inserts, at the base that it pushes on.
    along = keyed(which, np.where(minus, 1 - edits.end, edits.start))
    anchors = keyed(owner, molecules.exon_anchors * direction[owner])
    exon = np.searchsorted(anchors, along, "right") - 1
    at = molecules.exon_starts[exon] + along - anchors[exon]

    bounds = offsets_of(edits.size)
    inserted = orient(gather(edits.alleles, edits.low, edits.high), bounds, minus)
    pool, bounds = np.concatenate([molecules.bases, inserted]), bounds + len(molecules.bases)
    starts = np.column_stack([offsets[which], bounds[:-1], at + edits.end - edits.start]).ravel()
    ends = np.column_stack([at, bounds[1:], offsets[which + 1]]).ravel()
    annotation, rows = _edited_genes(molecules.annotation, molecules.rows[which], edits)
    return Molecules.lay_out(annotation, rows, gather(pool, starts, ends), spliced), at - offsets[which]


def _edited_genes(annotation: Annotation, rows: np.ndarray, edits: Edits) -> tuple[Annotation, np.ndarray]:
    """A copy of each transcript's whole gene, moved by its edit, and the transcript's row in that."""
    isoforms, counts = annotation.isoforms_of(rows)
    genes, owner = annotation.take(isoforms), owners_of(counts)
    of_isoform, of_exon = edits.take(owner), edits.take(owner[owners_of(genes["exon_count"])])
    starts, ends = of_exon.moved(genes.exon_starts, True), of_exon.moved(genes.exon_ends, False)
    moved = {name: of_isoform.moved(genes[name], "start" in name) for name in ("start", "end", "cds_start", "cds_end")}
    moved["cds_start"] = np.minimum(moved["cds_start"], moved["cds_end"])
    transcripts = genes.transcripts.assign(
        locus=owner, length=np.add.reduceat(ends - starts, genes.exon_offsets[:-1]), **moved
    )
    return Annotation(transcripts, starts, ends), np.flatnonzero(isoforms == rows[owner])


def overlapping(
    starts: np.ndarray, ends: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of an interval [low, high) and an edit, of those sorted by start, that reaches into it."""
    first = np.searchsorted(starts, low - (ends - starts).max(initial=0))
    counts = np.searchsorted(starts, high) - first
    interval, edit = owners_of(counts), ranges(first, counts)
    inside = ends[edit] > low[interval]
    return interval[inside], edit[inside]
