"""A genome with its annotation, or FASTA records, opened and checked: the source of molecules."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import call
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from tqdm import tqdm

from m6aflow.arrays import cut_points, keyed, merge, opens_cluster
from m6aflow.errors import InputError, UsageError, report_count, require_choice
from m6aflow.formats.annotation import read_annotation
from m6aflow.formats.fasta import read_fasta
from m6aflow.formats.genome import Genome
from m6aflow.formats.names import SequenceNames, read_aliases
from m6aflow.parallel import ordered_map
from m6aflow.steps.assembly import check_annotation
from m6aflow.transcripts.annotation import Annotation
from m6aflow.transcripts.molecules import Molecules
from m6aflow.transcripts.motif import Motif
from m6aflow.transcripts.sites import Sites

Result = TypeVar("Result")

BATCH_BASES = 2_000_000
LONGEST_RECORD = 10_000_000


@dataclass(frozen=True)
class Inputs:
    """The options that say where sequences come from."""

    genome: Path | None = None
    annotation: Path | None = None
    fasta: Path | None = None
    aliases: Path | None = None

    @property
    def annotated(self) -> bool:
        given = bool(self.genome), bool(self.annotation), bool(self.fasta)
        if given not in [(True, True, False), (False, False, True)]:
            raise UsageError("give either --genome and --annotation, or --fasta")
        return not self.fasta


@dataclass(frozen=True)
class Selection:
    """The options that say which molecules to scan."""

    mode: str | None = None
    genes: str = "all"
    primary: str = "canonical"
    isoforms: str = "primary"

    def __post_init__(self) -> None:
        require_choice("mode", self.mode or "mature", ["mature", "full", "intron"])
        require_choice("genes", self.genes, ["all", "mRNA", "lncRNA"])
        require_choice("primary", self.primary, ["canonical", "longest"])
        require_choice("isoforms", self.isoforms, ["primary", "all"])


@dataclass(frozen=True)
class Reference:
    genome: Genome
    annotation: Annotation  # with the genome's sequence names, and in the order of the output
    annotated: bool
    aliases: Sequence[list[str]] = ()

    @classmethod
    def open(cls, inputs: Inputs, threads: int = 1) -> "Reference":
        if not inputs.annotated:
            assert inputs.fasta
            return cls.of_records(Genome.spool(inputs.fasta, read_fasta(inputs.fasta)))
        assert inputs.genome and inputs.annotation
        readers: list[Callable[[], Any]] = [
            partial(read_annotation, inputs.annotation),
            partial(Genome.open, inputs.genome),
        ]
        (annotation, genome), aliases = ordered_map(call, readers, threads), read_aliases(inputs.aliases)
        names = SequenceNames(genome.path, genome.lengths, aliases)
        sequences = names.reconcile(annotation.transcripts["chrom"], inputs.annotation, "Transcripts")
        rows = np.flatnonzero(check_annotation(genome, annotation, sequences, inputs.annotation))
        chrom = pd.array(genome.names, "str")
        gene_start = annotation.transcripts.groupby("locus")["start"].transform("min").to_numpy()
        rows = rows[np.argsort(keyed(chrom.argsort().argsort()[sequences], gene_start)[rows], kind="stable")]
        placed = annotation.take(rows)
        placed.transcripts["chrom"] = chrom.take(sequences[rows])
        placed.transcripts["locus"] = pd.factorize(placed["locus"])[0]
        return cls(genome, placed, True, aliases)

    @classmethod
    def of_records(cls, records: Genome) -> "Reference":
        lengths = {name: length for name, length in records.lengths.items() if length}
        if not lengths:
            raise InputError(f"{records.path}: no record has a sequence")
        if lengths[longest := max(lengths, key=lengths.__getitem__)] > LONGEST_RECORD:
            hint = "give a genome as --genome, with --annotation"
            raise InputError(f"{records.path}: '{longest}' is over the limit of {LONGEST_RECORD:,} bases; {hint}")
        report_count(len(records.lengths) - len(lengths), "Records skipped for want of a sequence")
        return cls(records, Annotation.of_whole_sequences(lengths), False)

    @cached_property
    def names(self) -> SequenceNames:
        return SequenceNames(self.genome.path, self.genome.lengths, self.aliases)

    @cached_property
    def sequences(self) -> np.ndarray:
        """Each transcript's sequence, as an index into `genome.names`."""
        return pd.Index(self.genome.names).get_indexer(self.annotation.transcripts["chrom"])

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each transcript's sequence, numbered in the order of the output."""
        return pd.factorize(self.sequences)[0]

    def mode(self, asked: str | None, default: str = "mature") -> str:
        if self.annotated:
            return asked or ("mature" if default == "fasta" else default)
        if asked not in (None, "mature", "fasta"):
            raise UsageError(f"--mode {asked} needs --genome and --annotation: FASTA does not say where introns are")
        return "fasta"

    def select(self, selection: Selection) -> np.ndarray:
        """The rows of the transcripts to scan."""
        annotation, genes = self.annotation, selection.genes
        rows = np.arange(len(annotation)) if selection.isoforms == "all" else annotation.primary_rows(selection.primary)
        classes = annotation.transcripts["class"]
        if genes != "all" and (classes == "unknown").all():
            raise InputError(f"--genes {genes} needs an annotation with gene types or CDS rows")
        return rows if genes == "all" else rows[(classes == genes).to_numpy()[rows]]

    def sizes(self, rows: np.ndarray, mode: str) -> np.ndarray:
        return self.annotation.sizes(rows, spliced=mode == "mature")

    def batches(
        self,
        rows: np.ndarray,
        mode: str,
        whole: tuple[np.ndarray, np.ndarray] | None = None,
        budget: float | None = None,
    ) -> list[np.ndarray]:
        """Runs of rows whose sites, sorted run by run, are sorted throughout. There is at least one.

        No run ends within an interval of `whole`, which is keyed by `ranks`.
        """
        starts, ends = (keyed(self.ranks[rows], self.annotation[edge][rows]) for edge in ("start", "end"))
        if whole is not None:
            low, high, holder = merge(np.append(starts, whole[0]), np.append(ends, whole[1]), gap=0)
            starts, ends = low[holder[: len(rows)]], high[holder[: len(rows)]]
        allowed = opens_cluster(np.minimum.accumulate(starts[::-1])[::-1], ends)
        # Reading the introns and keeping a row have a cost too.
        sizes = np.maximum(self.sizes(rows, mode), self.sizes(rows, "full") // 8) + 100
        return np.split(rows, cut_points(sizes, budget or BATCH_BASES, allowed)[1:-1])

    def transcribe(self, rows: np.ndarray, mode: str) -> Molecules:
        def fetch(owners: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
            return self.genome.fetch(self.sequences[owners], starts, ends)

        return Molecules.transcribe(self.annotation, rows, fetch, spliced=mode == "mature")

    def scan(self, rows: np.ndarray, mode: str, motif: Motif) -> Sites:
        return candidates(self.transcribe(rows, mode), mode, motif)

    def order(self, sites: Sites) -> np.ndarray:
        """Sorts sites for output."""
        return np.argsort(keyed(self.ranks[sites.molecules.rows][sites.molecule], sites.genome_position), kind="stable")


def candidates(molecules: Molecules, mode: str, motif: Motif) -> Sites:
    sites = Sites.scan(molecules, motif)
    return sites.take(sites.intronic) if mode == "intron" else sites


def run_batches(work: Callable[[np.ndarray], Result], batches: Sequence[np.ndarray], threads: int) -> Iterator[Result]:
    """`ordered_map` with a progress bar, if there is a terminal to show it."""
    yield from tqdm(
        ordered_map(work, batches, threads), total=len(batches), unit="batch", disable=None, leave=False, delay=1
    )
