"""Opening inputs, whatever their name or compression, and reading large ones as blocks of fields."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import isal_zlib
from xopen import xopen

from m6aflow.errors import InputError

BLOCK_CHARACTERS = 1 << 23
LAST_POSITION = 1 << 32
# pandas may write 100000.0 and R 1e+05. A spreadsheet's 1.23E+06 has lost digits, and 1.000 may be a thousand.
ALL_DIGITS_SHOWN = "|".join(rf"\d\.\d{{{n}}}[eE]\+0{n}" for n in range(1, 10))
WHOLE_NUMBER = rf"^(\d+(\.00?)?|\d(\.\d{{1,4}})?e\+0[5-9]|{ALL_DIGITS_SHOWN})$"
DAMAGE: tuple[Any, ...] = (EOFError, OSError, lzma.LZMAError, zlib.error, isal_zlib.error)


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    # Opened by descriptor, the stream has no name, so its content alone says how it is compressed.
    with path.open("rb") as file, open(file.fileno(), "rb", closefd=False) as nameless:
        try:
            yield xopen(nameless, "rb", threads=0)
        except DAMAGE as error:
            if getattr(error, "errno", None):
                raise
            raise InputError(f"{path}: the compressed file is truncated or damaged") from error


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with open_bytes(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def read_document(path: Path) -> str:
    """A file that people edit by hand or save from a spreadsheet."""
    from charset_normalizer import from_bytes

    with open_bytes(path) as stream:
        text = from_bytes(stream.read(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None or "\0" in str(text):
        raise InputError(f"{path}: not a text file; save a spreadsheet as CSV")
    return str(text)


@dataclass(frozen=True)
class Fields:
    """Some lines of a file, split into fields, that know their line numbers."""

    path: Path
    line_numbers: np.ndarray
    lists: pa.ListArray

    def __len__(self) -> int:
        return len(self.line_numbers)

    def __getitem__(self, column: int) -> pa.Array:
        return pc.list_element(self.lists, column)

    @property
    def widths(self) -> np.ndarray:
        return pc.list_value_length(self.lists).to_numpy()

    def where(self, keep: np.ndarray | pa.Array) -> "Fields":
        keep = np.asarray(keep)
        return self if keep.all() else Fields(self.path, self.line_numbers[keep], self.lists.filter(keep))

    def require(self, holds: np.ndarray | pa.Array, otherwise: str, column: int | None = None) -> None:
        """Refuse the first line where `holds` is false, quoting its value in `column`."""
        if len(faults := np.flatnonzero(~np.asarray(holds))):
            value = "" if column is None else f", found {self[column][faults[0]].as_py()[:40]!r}"
            raise InputError(f"{self.path}, line {self.line_numbers[faults[0]]}: {otherwise}{value}")

    def positions(self, column: int, what: str = "a position") -> np.ndarray:
        text = pc.ascii_trim_whitespace(self[column])
        if not pc.all(pc.ascii_is_decimal(text)).as_py():
            self.require(
                pc.match_substring_regex(text, WHOLE_NUMBER), f"expected {what} in column {column + 1}", column
            )
        values = pc.cast(text, pa.float64()).to_numpy()
        self.require(values < LAST_POSITION, f"positions end at {LAST_POSITION:,}", column)
        return values.astype(np.int64)

    def numbers(self, column: int) -> np.ndarray:
        text = pc.ascii_trim_whitespace(self[column])
        number = pc.match_substring_regex(text, r"^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan)$", ignore_case=True)
        self.require(number, f"expected a number in column {column + 1}", column)
        return pc.cast(text, pa.float64()).to_numpy()

    def intervals(self) -> tuple[np.ndarray, np.ndarray]:
        """Starts and ends of BED lines."""
        self.require(self.widths >= 3, "expected BED: a chromosome, a start and an end")
        starts, ends = self.positions(1), self.positions(2)
        self.require(starts <= ends, "the start lies after the end")
        return starts, ends

    def optional(self, column: int, default: str) -> pa.Array:
        padded = pc.list_slice(self.lists, column, column + 1, return_fixed_size_list=True)
        return pc.ascii_trim_whitespace(padded.values.fill_null(default))


def read_fields(path: Path) -> Iterator[Fields]:
    with open_text(path) as stream:
        yield from split_fields(path, stream)


def split_fields(path: Path, stream: TextIO) -> Iterator[Fields]:
    """Blocks of data lines, split at tabs or, in a file without any, at spaces.

    Comments, track lines and blank lines are passed over, and a FASTA tail ends the data.
    """
    line_number, tabs = 1, None
    while block := stream.read(BLOCK_CHARACTERS):
        lines = pc.split_pattern(pa.array([block + stream.readline(BLOCK_CHARACTERS)]), "\n").values
        numbers = np.arange(line_number, line_number + len(lines))
        line_number += len(lines) - 1
        lines = pc.ascii_rtrim_whitespace(lines)
        data = ~np.asarray(pc.match_substring_regex(lines, r"^(\s*#|$|(track|browser)( |$))"))
        tail = np.flatnonzero(pc.starts_with(lines, ">"))
        if len(tail):
            if tabs is None and not data[: tail[0]].any():
                raise InputError(f"{path}: this is FASTA, not a table; are two files swapped?")
            data[tail[0] :] = False
        if data.any():
            lines = lines.filter(data)
            if lines[0].as_py().startswith('"'):  # as R writes a table
                lines = pc.replace_substring_regex(lines, r'(^|\s)"([^"\t]*)"', r"\1\2")
            tabs = "\t" in lines[0].as_py() if tabs is None else tabs
            fields = pc.split_pattern(lines, "\t") if tabs else pc.ascii_split_whitespace(lines)
            yield Fields(path, numbers[data], fields)
        if len(tail):
            return
