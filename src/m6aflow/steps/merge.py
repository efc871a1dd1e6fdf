"""m6a-merge: the chunks of a prediction as one indexed table."""

from collections.abc import Sequence
from pathlib import Path

from m6aflow.errors import InputError
from m6aflow.formats.tables import column_names, table_writer


def merge(tables: Sequence[Path], output: Path | None) -> None:
    columns = column_names(tables[0])
    for path in tables:
        if column_names(path) != columns:
            raise InputError(f"{path}: its columns are not those of {tables[0]}")
    with table_writer(output) as writer:
        for path in tables:
            writer.copy(path)
