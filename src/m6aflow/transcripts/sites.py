"""Candidate sites on a batch of molecules, in every coordinate system that features and tables need."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from m6aflow.arrays import merge, offsets_of
from m6aflow.transcripts.bases import LETTERS, gather, windows
from m6aflow.transcripts.molecules import Molecules
from m6aflow.transcripts.motif import Motif

REGIONS = ["5UTR", "CDS", "3UTR", "exon", "intron"]
FIVEMERS = ["".join(letters) for letters in product(LETTERS, repeat=5)]


class Surroundings(NamedTuple):
    """Only the bases near some sites. Site i is bases[at[i]] and may look at bases[low[i] : high[i]]."""

    bases: np.ndarray
    at: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True)
class Sites:
    molecules: Molecules
    at: np.ndarray  # indices into molecules.bases, ascending
    motif: Motif

    @classmethod
    def scan(cls, molecules: Molecules, motif: Motif) -> "Sites":
        return cls(molecules, motif.find(molecules.bases, molecules.offsets), motif)

    def __len__(self) -> int:
        return len(self.at)

    def take(self, which: np.ndarray | slice) -> "Sites":
        return replace(self, at=self.at[which])

    @cached_property
    def molecule(self) -> np.ndarray:
        return np.searchsorted(self.molecules.offsets, self.at, "right") - 1

    @cached_property
    def exon(self) -> np.ndarray:
        """The exon that holds the site or, in an intron, the one before it."""
        return np.searchsorted(self.molecules.exon_starts, self.at, "right") - 1

    @cached_property
    def intronic(self) -> np.ndarray:
        return self.at >= self.molecules.exon_ends[self.exon]

    @cached_property
    def position(self) -> np.ndarray:
        """0-based, from the molecule's 5′ end."""
        return self.at - self.molecules.offsets[self.molecule]

    @cached_property
    def genome_position(self) -> np.ndarray:
        into_exon = self.at - self.molecules.exon_starts[self.exon]
        return self.molecules.exon_anchors[self.exon] + self.molecules.direction[self.molecule] * into_exon

    @cached_property
    def unspliced_position(self) -> np.ndarray:
        """0-based, from the transcript's 5′ end, counting introns in every mode."""
        five_prime = self.molecules.exon_anchors[self.molecules.exon_offsets[self.molecule]]
        return np.abs(self.genome_position - five_prime)

    @cached_property
    def spliced(self) -> "Sites":
        """The same sites on the spliced molecules. An intronic one moves to the last base before its intron."""
        molecules, spliced = self.molecules, self.molecules.spliced
        at = self.at - molecules.exon_starts[self.exon] + spliced.exon_starts[self.exon]
        return Sites(spliced, np.minimum(at, spliced.exon_ends[self.exon] - 1), self.motif)

    @cached_property
    def region(self) -> np.ndarray:
        """Indices into REGIONS."""
        start, end = (bound[self.molecule] for bound in self.molecules.cds)
        position = self.spliced.position
        return np.select([self.intronic, start == end, position >= end, position >= start], [4, 3, 2, 1], 0)

    @cached_property
    def fivemer(self) -> np.ndarray:
        """Indices into FIVEMERS."""
        return np.ravel_multi_index(tuple(self.window(2)), (len(LETTERS),) * 5)

    def window(self, radius: int) -> np.ndarray:
        """The bases from -radius to +radius (rows) around each site (columns); N past the molecule's ends."""
        offsets = self.molecules.offsets
        return windows(self.molecules.bases, self.at, offsets[self.molecule], offsets[self.molecule + 1], radius)

    def surroundings(self, radius: int) -> Surroundings:
        """Running sums over these cost in proportion to the sites, however long their molecules are."""
        offsets = self.molecules.offsets
        low = np.maximum(self.at - radius, offsets[self.molecule])
        high = np.minimum(self.at + radius + 1, offsets[self.molecule + 1])
        starts, ends, holder = merge(low, high)
        shift = (offsets_of(ends - starts)[:-1] - starts)[holder]
        return Surroundings(gather(self.molecules.bases, starts, ends), self.at + shift, low + shift, high + shift)

    def table(self) -> pa.Table:
        """The columns that every site table starts with."""
        transcripts = self.molecules.annotation.transcripts
        rows = self.molecules.rows

        def of_transcript(column: str) -> pa.Array:
            return pa.array(transcripts[column].array.take(rows), pa.string()).take(self.molecule)

        return pa.table(
            {
                "#chrom": of_transcript("chrom"),
                "start": self.genome_position,
                "end": self.genome_position + 1,
                "name": of_transcript("name"),
                "score": np.zeros(len(self), np.int64),
                "strand": pa.array(["+", "-"]).take(self.molecules["minus"][self.molecule].astype(np.int8)),
                "gene": of_transcript("gene"),
                "class": of_transcript("class"),
                "transcript": of_transcript("transcript"),
                "position": self.position + 1,
                "fivemer": pa.array(FIVEMERS).take(self.fivemer),
                "region": pa.array(REGIONS).take(self.region),
            }
        )
