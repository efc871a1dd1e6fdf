"""A score for each base, from bigWig or bedGraph."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.errors import InputError
from m6aflow.formats.text import read_fields

BIGWIG = bytes.fromhex("26fc8f88")
NO_SCORE = ["", ".", "na", "n/a", "nan"]
MOST_INTERVALS = 20_000_000


def is_bigwig(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == BIGWIG


class BigWig:
    """Read piece by piece, so a file of any size will do."""

    def __init__(self, path: Path) -> None:
        import pybigtools

        self.path, self._lock = path, threading.Lock()
        # Given a name, pybigtools would judge the file by its extension.
        self._file = path.open("rb")
        with self._in_turn():
            self._reader = pybigtools.open(self._file)
        self.lengths: dict[str, int] = self._reader.chroms()

    def read(self, name: str, start: int, end: int) -> np.ndarray:
        """NaN where there is no score, and past the ends."""
        with self._in_turn():
            return self._reader.values(name, start, end, fillna=None)

    def close(self) -> None:
        with self._lock:
            self._file.close()

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (KeyboardInterrupt, SystemExit, MemoryError):
                raise
            except BaseException as error:  # a panic in the library's Rust code is no Exception
                self._file.close()
                raise InputError(f"{self.path}: the bigWig file is truncated or damaged") from error


def read_bedgraph(path: Path) -> pd.DataFrame:
    """The intervals that have a score: chrom, start, end and score."""
    parts: list[pa.Table] = []
    for fields in read_fields(path):
        if not parts and len(fields) > 1 and fields.optional(1, "")[0].as_py().lower() in ("start", "chromstart"):
            fields = fields.where(np.arange(len(fields)) > 0)
        expected = "expected bigWig, or bedGraph: a chromosome, a start, an end and a score"
        fields.require(np.isin(fields.widths, [3, 4]), expected)
        fields = fields.where(pc.invert(pc.is_in(pc.utf8_lower(fields.optional(3, "")), pa.array(NO_SCORE))))
        (starts, ends), scores = fields.intervals(), fields.numbers(3)
        fields.require(np.abs(scores) <= np.finfo(np.float32).max, "the score is too large", 3)
        columns = {"chrom": fields[0].dictionary_encode(), "start": starts, "end": ends, "score": scores.astype("f4")}
        parts.append(pa.table(columns).filter(starts < ends))
        if sum(map(len, parts)) > MOST_INTERVALS:
            raise InputError(f"{path}: over the limit of {MOST_INTERVALS:,} intervals; convert it to bigWig")
    if not sum(map(len, parts)):
        raise InputError(f"{path}: no scores in the file")
    return pa.concat_tables(parts).to_pandas()
