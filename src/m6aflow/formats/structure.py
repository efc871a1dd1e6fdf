"""The saved structure track: a Parquet table of what folding said about each window."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from m6aflow.errors import InputError

SCHEMA = pa.schema({"window": pa.uint64(), "state": pa.uint8()})


def read_structure(path: Path, method: str) -> tuple[np.ndarray, np.ndarray]:
    """The digests of the windows, ascending, and their states."""
    refusal = InputError(f"{path}: not a whole file from m6a-annotate --save-structure")
    with path.open("rb") as stream:
        try:
            table = parquet.ParquetFile(stream, page_checksum_verification=True).read(use_threads=False)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise refusal from error
    if table.schema != SCHEMA:
        raise refusal
    if (table.schema.metadata or {}).get(b"method") != method.encode():
        raise InputError(f"{path}: was not folded with this version's settings ({method}); save it again")
    windows, states = (column.to_numpy() for column in table.columns)
    if (windows[1:] <= windows[:-1]).any():
        raise refusal
    return windows, states


def write_structure(path: Path, method: str, windows: np.ndarray, states: np.ndarray) -> None:
    table = pa.table([windows, states], schema=SCHEMA.with_metadata({"method": method}))
    parquet.write_table(table, path, use_dictionary=["state"], write_page_checksum=True)
