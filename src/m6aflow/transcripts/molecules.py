"""A batch of RNA molecules: their bases, 5′ to 3′ and end to end in one array, and the way back to the genome."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from m6aflow.arrays import offsets_of, owners_of, ranges
from m6aflow.transcripts.annotation import Annotation
from m6aflow.transcripts.bases import A, G, T, gather, orient, windows

# (transcript rows, starts, ends) -> the forward-strand bases of those stretches, end to end
Fetch = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


class IsoformExons(NamedTuple):
    """The exons of all isoforms of each molecule's gene, measured like `Sites.unspliced_position`."""

    molecule: np.ndarray
    isoform: np.ndarray  # ascending over the batch
    start: np.ndarray
    end: np.ndarray


@dataclass(frozen=True)
class Molecules:
    annotation: Annotation
    rows: np.ndarray  # each molecule's transcript in the annotation
    bases: np.ndarray
    offsets: np.ndarray  # molecule i is bases[offsets[i] : offsets[i + 1]]
    exon_starts: np.ndarray  # indices into bases, ascending
    exon_ends: np.ndarray
    exon_anchors: np.ndarray  # genome position of each exon's 5′ base

    @classmethod
    def transcribe(cls, annotation: Annotation, rows: np.ndarray, fetch: Fetch, spliced: bool) -> "Molecules":
        if spliced:
            exons, owners = annotation.exons_of(rows), rows.repeat(annotation["exon_count"][rows])
            bases = fetch(owners, annotation.exon_starts[exons], annotation.exon_ends[exons])
        else:
            bases = fetch(rows, annotation["start"][rows], annotation["end"][rows])
        oriented = orient(bases, offsets_of(annotation.sizes(rows, spliced)), annotation["minus"][rows])
        return cls.lay_out(annotation, rows, oriented, spliced)

    @classmethod
    def lay_out(cls, annotation: Annotation, rows: np.ndarray, bases: np.ndarray, spliced: bool) -> "Molecules":
        """Place the transcripts' exons on their bases, which are already 5′ to 3′."""
        minus, counts, first, last = (annotation[name][rows] for name in ("minus", "exon_count", "start", "end"))
        exons, owner, offsets = (
            annotation.exons_of(rows),
            owners_of(counts),
            offsets_of(annotation.sizes(rows, spliced)),
        )
        bounds, index = offsets_of(counts), np.arange(len(exons))
        five_to_three = np.where(minus[owner], (bounds[:-1] + bounds[1:] - 1)[owner] - index, index)
        starts, ends = annotation.exon_starts[exons[five_to_three]], annotation.exon_ends[exons[five_to_three]]
        if spliced:
            placed = offsets_of(ends - starts)[:-1]
        else:
            placed = offsets[owner] + np.where(minus[owner], last[owner] - ends, starts - first[owner])
        anchors = np.where(minus[owner], ends - 1, starts)
        return cls(annotation, rows, bases, offsets, placed, placed + ends - starts, anchors)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> np.ndarray:
        """A numeric column of the annotation, for each molecule."""
        return self.annotation[column][self.rows]

    @cached_property
    def exon_offsets(self) -> np.ndarray:
        return offsets_of(self["exon_count"])

    @cached_property
    def direction(self) -> np.ndarray:
        return np.where(self["minus"], -1, 1)

    @cached_property
    def spliced(self) -> "Molecules":
        bounds = offsets_of(self.exon_ends - self.exon_starts)
        if bounds[-1] == len(self.bases):
            return replace(self)  # not self: a cycle would keep the bases until the next collection
        bases = gather(self.bases, self.exon_starts, self.exon_ends)
        offsets = bounds[self.exon_offsets]
        return replace(self, bases=bases, offsets=offsets, exon_starts=bounds[:-1], exon_ends=bounds[1:])

    @cached_property
    def cds(self) -> tuple[np.ndarray, np.ndarray]:
        """Start and end in the spliced molecule, always with the stop codon; both 0 where there is no CDS."""
        spliced, owner = self.spliced, owners_of(self["exon_count"])
        minus, low, high = self["minus"], self["cds_start"], self["cds_end"]

        def exonic_bases_before(position: np.ndarray) -> np.ndarray:
            past = (position[owner] - self.exon_anchors) * self.direction[owner]
            inside = np.clip(past, 0, self.exon_ends - self.exon_starts)
            return np.bincount(owner, inside, len(self)).astype(np.int64) * (low < high)

        start = exonic_bases_before(np.where(minus, high - 1, low))
        end = exonic_bases_before(np.where(minus, low - 1, high))
        # Some annotations end the CDS before the stop codon, so ask the sequence.
        offsets = spliced.offsets
        around = windows(spliced.bases, offsets[:-1] + end, offsets[:-1], offsets[1:], 3)
        return start, end + 3 * ((start < end) & ~_is_stop(*around[:3]) & _is_stop(*around[3:6]))

    @cached_property
    def isoform_exons(self) -> IsoformExons:
        isoforms, counts = self.annotation.isoforms_of(self.rows)
        exon_counts = self.annotation["exon_count"][isoforms]
        exons, isoform = ranges(self.annotation.exon_offsets[isoforms], exon_counts), owners_of(exon_counts)
        molecule = owners_of(counts)[isoform]
        starts, ends = self.annotation.exon_starts[exons], self.annotation.exon_ends[exons]
        first, last, minus = self["start"][molecule], self["end"][molecule], self["minus"][molecule]
        start = np.where(minus, last - ends, starts - first)
        return IsoformExons(molecule, isoform, start, start + ends - starts)


def _is_stop(first: np.ndarray, second: np.ndarray, third: np.ndarray) -> np.ndarray:
    return (first == T) & (((second == A) & ((third == A) | (third == G))) | ((second == G) & (third == A)))
