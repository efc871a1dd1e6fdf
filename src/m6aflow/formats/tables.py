"""Site and feature tables: tab-separated text, bgzip with a tabix index, or Parquet."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from m6aflow.errors import InputError, some
from m6aflow.formats.bgzf import END_MARKER, copy_rows, drop_stale_indexes, index_bed, to_bgzf
from m6aflow.formats.output import staged
from m6aflow.formats.text import open_bytes

# Every column that is not a feature. Whatever else a table holds is read as a number.
COLUMN_TYPES = {
    **dict.fromkeys(["#chrom", "name", "strand", "gene", "class", "transcript", "fivemer", "region"], pa.string()),
    **dict.fromkeys(["mode", "motif", "split", "confidence", "peak", "explanation", "chrom"], pa.string()),
    **dict.fromkeys(["start", "end", "score", "position", "label", "support", "fold", "rank", "pos1"], pa.int64()),
    **dict.fromkeys(["weight", "probability"], pa.float64()),
}
SITE_KEY = ["#chrom", "start", "strand", "transcript"]
BATCH_ROWS = 1 << 16


def column_names(path: Path) -> list[str]:
    with open_bytes(path) as stream:
        if stream.read(4) == b"PAR1":
            with _parquet(path) as file:
                return [name for name in file.schema_arrow.names if not name.startswith("__index")]  # pandas' own
    with open_bytes(path) as stream:
        names = stream.readline(1 << 20).decode("utf-8-sig", "replace").rstrip("\r\n").split("\t")
    if names == [""]:
        raise InputError(f"{path}: the file is empty")
    return names


def require_columns(source: object, present: Iterable[str], needed: Iterable[str], hint: str) -> None:
    have = set(present)
    if missing := [name for name in needed if name not in have]:
        count = f"{len(missing)} columns" if len(missing) > 1 else "the column"
        raise InputError(f"{source}: lacks {count} {some(missing, 5)}; {hint}")


def read_batches(path: Path, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """Batches of BATCH_ROWS rows; the last is shorter, and may be empty."""
    schema = _schema(columns or column_names(path))
    pending = schema.empty_table()
    try:
        for batch in _record_batches(path, schema):
            pending = pa.concat_tables([pending, pa.table(batch).select(schema.names).cast(schema)])
            while len(pending) >= BATCH_ROWS:
                yield pending.slice(0, BATCH_ROWS).combine_chunks()
                pending = pending.slice(BATCH_ROWS)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise InputError(f"{path}: not a valid table: {str(error).splitlines()[0][:200]!a}") from error
    yield pending.combine_chunks()


def read_joined(paths: Sequence[Path], columns: Sequence[str]) -> Iterator[pa.Table]:
    """Those of `columns` that any of the tables has. The tables hold the same sites in the same order."""
    wanted = {*columns, *SITE_KEY}
    readers = [read_batches(path, [name for name in column_names(path) if name in wanted]) for path in paths]
    for first, *others in zip_longest(*readers):
        for path, other in zip(paths[1:], others, strict=True):
            same_size = first is not None and other is not None and len(first) == len(other)
            shared = set(first.column_names) & set(other.column_names) if same_size else set()
            if not same_size or any(first[name] != other[name] for name in shared.intersection(SITE_KEY)):
                raise InputError(f"{path}: its sites are not those of {paths[0]}, in the same order")
            for name in other.column_names:
                first = first if name in shared else first.append_column(name, other[name])
        yield first.select([name for name in columns if name in first.column_names])


def read_table(paths: Sequence[Path], columns: Sequence[str]) -> pa.Table:
    return pa.concat_tables(read_joined(paths, columns))


def _schema(names: Iterable[str]) -> pa.Schema:
    return pa.schema((name, COLUMN_TYPES.get(name, pa.float32())) for name in names)


def _record_batches(path: Path, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    with open_bytes(path) as stream:
        is_parquet = stream.read(4) == b"PAR1"
    if is_parquet:
        with _parquet(path) as file:
            yield from file.iter_batches(BATCH_ROWS, columns=schema.names, use_threads=False)
        return
    with open_bytes(path) as stream:
        header = stream.readline()
        options = csv.ConvertOptions(column_types=schema, include_columns=schema.names)
        while block := stream.read(1 << 24):
            text = pa.BufferReader(header + block + stream.readline())
            reading, parsing = (csv.ReadOptions(use_threads=False), csv.ParseOptions(delimiter="\t", quote_char=False))
            yield from csv.read_csv(text, reading, parsing, options).to_batches()


@contextmanager
def _parquet(path: Path) -> Iterator["pa.parquet.ParquetFile"]:
    from pyarrow import parquet

    try:
        with path.open("rb") as stream:
            yield parquet.ParquetFile(stream)
    except (pa.ArrowInvalid, OSError) as error:
        raise InputError(f"{path}: the Parquet file is truncated or damaged") from error


def to_lines(table: pa.Table) -> bytes:
    if not len(table):
        return b""
    texts = [pc.cast(column, pa.string()) for column in table.columns]
    texts[-1] = pc.binary_join_element_wise(texts[-1], "\n", "", null_handling="replace")
    lines = pc.binary_join_element_wise(*texts, "\t", null_handling="replace").combine_chunks()
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()].to_pybytes()


class TableWriter:
    """`prepare` does the slow part of writing a batch, on any thread; `write` takes the results in order."""

    def __init__(self, file: BinaryIO, suffix: str) -> None:
        self.file, self.compressed, self.is_parquet = file, suffix in (".gz", ".bgz"), suffix == ".parquet"
        self.rows = 0
        self.columns: list[str] = []
        self._parquet: pa.parquet.ParquetWriter | None = None

    def prepare(self, table: pa.Table) -> tuple[pa.Table, bytes]:
        return table, b"" if self.is_parquet else self._packed(to_lines(table))

    def write(self, prepared: tuple[pa.Table, bytes]) -> None:
        table, packed = prepared
        if not self.columns:
            self._begin(table.schema)
        if self._parquet and len(table):
            self._parquet.write_table(table)
        self.file.write(packed)
        self.rows += len(table)

    def copy(self, path: Path) -> None:
        """Add the rows of a table with the same columns; compressed ones, where possible, without unpacking."""
        self.write(self.prepare(_schema(column_names(path)).empty_table()))
        if not (self.compressed and copy_rows(path, len(self._header()), self.file)):
            for batch in read_batches(path):
                self.write(self.prepare(batch))

    def close(self) -> None:
        if self._parquet:
            self._parquet.close()
        elif self.compressed:
            self.file.write(END_MARKER)

    def _begin(self, schema: pa.Schema) -> None:
        self.columns = schema.names
        if self.is_parquet:
            from pyarrow import parquet

            self._parquet = parquet.ParquetWriter(self.file, schema)
        else:
            self.file.write(self._packed(self._header()))

    def _header(self) -> bytes:
        return "\t".join(self.columns).encode() + b"\n"

    def _packed(self, text: bytes) -> bytes:
        return to_bgzf(text) if self.compressed else text


@contextmanager
def table_writer(path: Path | None, index: bool = True) -> Iterator[TableWriter]:
    """The name decides the format: .parquet, .gz, or else text. With no path, text goes to standard output."""
    with staged(path) as scratch:
        with scratch.open("wb") as file:
            writer = TableWriter(file, path.suffix.lower() if path else "")
            try:
                yield writer
            finally:
                writer.close()
        if path and index and writer.compressed and writer.columns[:3] == ["#chrom", "start", "end"]:
            index_bed(scratch, path)
    if path and writer.compressed:
        drop_stale_indexes(path)
