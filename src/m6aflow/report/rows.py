"""A table of predictions, checked, as batches of arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.arrays import keyed
from m6aflow.errors import InputError
from m6aflow.formats.tables import require_columns
from m6aflow.formats.text import LAST_POSITION
from m6aflow.learning.calibration import TIERS
from m6aflow.transcripts.sites import REGIONS

CLASSES = ["mRNA", "lncRNA", "other", "unknown"]
INTRON = REGIONS.index("intron")
REQUIRED = [
    *("#chrom", "start", "name", "score", "strand", "gene", "class", "transcript"),
    *("position", "fivemer", "region", "probability", "confidence"),
]
OPTIONAL = ["peak", "rank", "explanation"]


@dataclass(frozen=True)
class Rows:
    table: pa.Table
    start: np.ndarray
    minus: np.ndarray
    probability: np.ndarray
    tier: np.ndarray  # indices into TIERS, CLASSES and REGIONS
    gene_class: np.ndarray
    region: np.ndarray
    owner: np.ndarray  # each row's transcript, numbered within the batch
    owner_rows: np.ndarray  # each transcript's first row
    called: np.ndarray
    counted: np.ndarray  # a site has a row for each isoform and peak; the best in each gene stands for it

    @property
    def intronic(self) -> np.ndarray:
        return self.region == INTRON


def columns_shown(source: Path, present: Sequence[str]) -> list[str]:
    require_columns(source, present, REQUIRED, "expected a table from m6a-predict")
    return REQUIRED + [name for name in OPTIONAL if name in present]


def rows_of(source: Path, batches: Iterable[pa.Table], lowest_tier: int) -> Iterator[Rows]:
    order = _Order(source)
    for table in _whole_positions(_complete(source, table) for table in batches):
        start, probability = table["start"].to_numpy(), table["probability"].to_numpy()
        _require(source, table, "start", (start >= 0) & (start < LAST_POSITION), f"from 0 to {LAST_POSITION:,}")
        _require(source, table, "probability", (probability >= 0) & (probability <= 1), "from 0 to 1")
        choices = {"strand": ["+", "-"], "confidence": TIERS, "class": CLASSES, "region": REGIONS}
        minus, tier, gene_class, region = (_index_in(source, table, *choice) for choice in choices.items())
        chrom = _codes(table["#chrom"])
        place = keyed(chrom, start)
        order.require(table, chrom, place)
        gene = (chrom * len(table) + _codes(table["gene"])) * 2 + minus
        transcript = pa.chunked_array([gene * len(table) + _codes(table["transcript"])])
        owner = _codes(transcript)
        # Not by tier, which would put a minor isoform's intron before a far more probable exon.
        counted = _best_of_each(place, gene, (tier >= lowest_tier) + probability / 2)
        yield Rows(
            *(table, start, minus == 1, probability, tier, gene_class, region),
            *(owner, _first_rows(owner), tier >= lowest_tier, counted),
        )


def _complete(source: Path, table: pa.Table) -> pa.Table:
    for name in REQUIRED:
        if table[name].null_count:
            raise InputError(f"{source}: the column {name} has a missing value")
    return table


def _whole_positions(batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Non-empty batches that keep the rows of one position together."""
    held = None
    for batch in filter(len, batches):
        if held is not None:
            last = pc.and_(*(pc.equal(held[name], batch[name][0]) for name in ("#chrom", "start"))).to_numpy()
            cut = np.flatnonzero(~last).max(initial=-1) + 1
            if cut:
                yield held.slice(0, cut)
            if cut < len(held):
                batch = pa.concat_tables([held.slice(cut), batch])
        held = batch.combine_chunks()
    if held is not None:
        yield held


def _require(source: Path, table: pa.Table, name: str, holds: np.ndarray, expected: str) -> None:
    if not holds.all():
        found = str(table[name][np.argmin(holds)].as_py())[:40]
        raise InputError(f"{source}: the column {name} must be {expected}, found {found!r}")


def _index_in(source: Path, table: pa.Table, name: str, choices: list[str]) -> np.ndarray:
    index = pc.index_in(table[name], pa.array(choices)).fill_null(-1).to_numpy()
    _require(source, table, name, index >= 0, f"one of {', '.join(choices)}")
    return index


def _codes(column: pa.ChunkedArray) -> np.ndarray:
    """Equal values get one number, counted up in the order of their first rows."""
    return column.chunk(0).dictionary_encode().indices.to_numpy().astype(np.int64)


def _first_rows(codes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def _best_of_each(place: np.ndarray, gene: np.ndarray, merit: np.ndarray) -> np.ndarray:
    repeat = place[1:] == place[:-1]
    tied = np.flatnonzero(np.append(repeat, False) | np.append(False, repeat))
    tied = tied[np.lexsort((-merit[tied], gene[tied], place[tied]))]
    best = np.ones(len(place), bool)
    best[tied[1:]] = (np.diff(place[tied]) != 0) | (np.diff(gene[tied]) != 0)
    return best


class _Order:
    """Checks, batch after batch, that each sequence's rows are together and ascend."""

    def __init__(self, source: Path) -> None:
        self.source = source
        self.seen: set[str] = set()
        self.last: tuple[str | None, int] = None, 0

    def require(self, table: pa.Table, chrom: np.ndarray, place: np.ndarray) -> None:
        names, starts = table["#chrom"].take(_first_rows(chrom)).to_pylist(), table["start"]
        continues = names[0] == self.last[0] and starts[0].as_py() > self.last[1]
        if (np.diff(place) < 0).any() or not self.seen.isdisjoint(names[continues:]):
            raise InputError(
                f"{self.source}: its rows are not sorted by sequence and start, as m6a-predict writes them"
            )
        self.seen.update(names)
        self.last = names[-1], starts[-1].as_py()
