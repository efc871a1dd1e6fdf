"""Gene models as columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from m6aflow.arrays import offsets_of, ranges


@dataclass(frozen=True)
class Annotation:
    """Transcripts, with the isoforms of a gene in consecutive rows, and their exons in genome order.

    Columns of `transcripts`: chrom, minus, start, end, transcript, gene, name, class, length (spliced),
    exon_count, cds_start and cds_end (equal where there is no CDS), canonical (higher is preferred) and
    locus (ascending; one number for each gene at one place).
    """

    transcripts: pd.DataFrame
    exon_starts: np.ndarray
    exon_ends: np.ndarray

    @classmethod
    def of_whole_sequences(cls, lengths: dict[str, int]) -> "Annotation":
        """Each sequence as a gene with one exon: how FASTA records enter the common path."""
        names, ends = pd.array(list(lengths), "str"), np.array(list(lengths.values()), np.int64)
        columns: dict[str, Any] = {
            **dict.fromkeys(["chrom", "transcript", "gene", "name"], names),
            **dict.fromkeys(["start", "cds_start", "cds_end", "canonical"], 0),
            "end": ends,
            "length": ends,
            "minus": False,
            "class": "unknown",
            "exon_count": 1,
        }
        return cls(pd.DataFrame({**columns, "locus": np.arange(len(ends))}), np.zeros_like(ends), ends)

    def __len__(self) -> int:
        return len(self.transcripts)

    def __getitem__(self, column: str) -> np.ndarray:
        return self.transcripts[column].to_numpy()

    @cached_property
    def exon_offsets(self) -> np.ndarray:
        return offsets_of(self["exon_count"])

    def sizes(self, rows: np.ndarray, spliced: bool) -> np.ndarray:
        return self["length"][rows] if spliced else self["end"][rows] - self["start"][rows]

    def exons_of(self, rows: np.ndarray) -> np.ndarray:
        """Indices into `exon_starts` and `exon_ends`, transcript by transcript."""
        return ranges(self.exon_offsets[rows], self["exon_count"][rows])

    def isoforms_of(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of each transcript's gene, its own included, and how many each has."""
        loci = self["locus"]
        first = np.searchsorted(loci, loci[rows], "left")
        counts = np.searchsorted(loci, loci[rows], "right") - first
        return ranges(first, counts), counts

    def introns(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The transcript row, start and end of every intron."""
        before = ranges(self.exon_offsets[:-1], self["exon_count"] - 1)
        rows = np.searchsorted(self.exon_offsets, before, "right") - 1
        return rows, self.exon_ends[before], self.exon_starts[before + 1]

    def take(self, rows: np.ndarray) -> "Annotation":
        exons = self.exons_of(rows)
        transcripts = self.transcripts.iloc[rows].reset_index(drop=True)
        return Annotation(transcripts, self.exon_starts[exons], self.exon_ends[exons])

    def primary_rows(self, rule: str) -> np.ndarray:
        """The transcript that stands for each gene. The last ID in sorted order breaks a tie."""
        merits = ["canonical", "length", "transcript"] if rule == "canonical" else ["length", "transcript"]
        ranked = self.transcripts[["locus", *merits]].sort_values(["locus", *merits])
        return ranked.drop_duplicates("locus", keep="last").index.to_numpy()
