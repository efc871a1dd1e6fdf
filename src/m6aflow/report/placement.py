"""Where the sites of a table lie on the transcripts of an annotation."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from m6aflow.arrays import keyed, offsets_of, owners_of
from m6aflow.errors import InputError, log, some
from m6aflow.formats.names import SequenceNames
from m6aflow.report.rows import Rows
from m6aflow.transcripts.annotation import Annotation

FAR = 1 << 40
LEAST_PLACED = 0.5


@dataclass(frozen=True)
class Places:
    """For each row of a batch. The other fields mean nothing where `model` is -1."""

    model: np.ndarray  # the transcript's row in the annotation
    junction: np.ndarray  # bases between the site and the nearest splice site; FAR or so if there is none
    along: np.ndarray  # for exonic sites, 0 to 1 within their region: 5′ UTR, CDS, 3′ UTR or non-coding RNA


class Placer:
    def __init__(self, path: Path, annotation: Annotation, aliases: Iterable[list[str]]) -> None:
        self.path, self.annotation = path, annotation
        table = annotation.transcripts
        self.names = SequenceNames(path, dict.fromkeys(table["chrom"].unique(), 0), aliases)
        columns = self.names.find_all(table["chrom"]), table["minus"], table["transcript"]
        keys = zip(*(column.tolist() for column in columns), strict=True)
        # One ID can stand at several loci. They share a number, and the position tells them apart.
        self.numbers: dict[tuple[int, bool, str], int] = {}
        self.number = np.array([self.numbers.setdefault(key, len(self.numbers)) for key in keys])
        self.owner = owners_of(annotation["exon_count"])
        starts = keyed(self.number[self.owner], annotation.exon_starts)
        self.order = np.argsort(starts)
        self.starts = starts[self.order]
        self.exonic_before = offsets_of(annotation.exon_ends - annotation.exon_starts)
        self.bounds = self._region_bounds()
        self.rows = self.placed = 0
        self.example = ""

    def place(self, rows: Rows) -> Places:
        annotation, start = self.annotation, rows.start
        owners = rows.table.select(["#chrom", "strand", "transcript"]).take(rows.owner_rows).to_pydict()
        keys = (
            (self.names.find(chrom), strand == "-", name) for chrom, strand, name in zip(*owners.values(), strict=True)
        )
        number = np.array([self.numbers.get(key, -1) for key in keys])[rows.owner]
        exon = self._exon_at(number, start)
        model = self.owner[exon]
        low, high = annotation.exon_starts[exon], annotation.exon_ends[exon]
        placed = (self.number[model] == number) & (start >= low) & (start < annotation["end"][model])
        placed &= (start >= high) == rows.intronic
        self._count(rows, placed)

        first, last = exon == annotation.exon_offsets[model], exon + 1 == annotation.exon_offsets[model + 1]
        within = np.minimum(np.where(first, FAR, start - low), np.where(last, FAR, high - 1 - start))
        between = np.minimum(start - high, annotation.exon_starts.take(exon + 1, mode="clip") - 1 - start)
        along, exonic = np.zeros(len(start)), np.flatnonzero(placed & ~rows.intronic)
        along[exonic] = self._along(exon[exonic], start[exonic])
        return Places(np.where(placed, model, -1), np.where(rows.intronic, between, within), along)

    def check(self, source: Path) -> None:
        if self.placed < LEAST_PLACED * self.rows:
            raise InputError(
                f"{self.path}: it lacks the transcripts of {source}, such as {self.example} (its sequences: "
                f"{some(self.names.lengths)}); give the --annotation and --aliases that m6a-predict was given"
            )
        if lost := self.rows - self.placed:
            log.warning(f"Rows that fit no transcript of {self.path}, such as {self.example}: {lost:,}")

    def _count(self, rows: Rows, placed: np.ndarray) -> None:
        self.rows += len(placed)
        self.placed += int(placed.sum())
        if not self.example and not placed.all():
            row = rows.table.slice(np.argmin(placed), 1).to_pylist()[0]
            self.example = f"{row['transcript']} at {row['#chrom']}:{row['start'] + 1}"

    def _exon_at(self, number: np.ndarray, position: np.ndarray) -> np.ndarray:
        """The transcript's last exon that starts at or before the position, if it has one."""
        return self.order[np.searchsorted(self.starts, keyed(number, position), "right") - 1]

    def _spliced(self, exon: np.ndarray, position: np.ndarray) -> np.ndarray:
        """Exonic bases left of the position, counted through the whole annotation."""
        annotation = self.annotation
        into = np.minimum(position, annotation.exon_ends[exon]) - annotation.exon_starts[exon]
        return self.exonic_before[exon] + into

    def _region_bounds(self) -> np.ndarray:
        """Each transcript's start, CDS start, CDS end and end, as `_spliced` counts. They ascend throughout."""
        annotation = self.annotation
        edges = [annotation[name] for name in ("start", "cds_start", "cds_end", "end")]
        inside = [np.clip(edge, edges[0], edges[-1]) for edge in edges]
        return np.column_stack([self._spliced(self._exon_at(self.number, edge), edge) for edge in inside]).ravel()

    def _along(self, exon: np.ndarray, position: np.ndarray) -> np.ndarray:
        middle = self._spliced(exon, position) + 0.5
        after = np.searchsorted(self.bounds, middle)
        share = (middle - self.bounds[after - 1]) / (self.bounds[after] - self.bounds[after - 1])
        return np.where(self.annotation["minus"][self.owner[exon]], 1 - share, share)
