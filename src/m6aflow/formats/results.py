"""A folder of small results: tables, JSON, plots and pages that appear together or not at all."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from m6aflow.errors import InputError, UsageError
from m6aflow.formats.output import refuse_overwrite, staged, write_json
from m6aflow.formats.text import read_document

Content: TypeAlias = pd.DataFrame | dict[str, Any] | bytes | Callable[[Path], None]


def check_folder(folder: Path, names: Iterable[str], inputs: Iterable[Path | None]) -> None:
    """Refuse now what could not be written after a long run."""
    nearest = next(path for path in [folder, *folder.resolve().parents] if path.exists())
    if not nearest.is_dir():
        raise UsageError(f"{nearest} is a file: --outdir names a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{folder}: cannot write: Permission denied")
    refuse_overwrite([folder / name for name in names], filter(None, inputs))


def write_folder(folder: Path, files: Mapping[str, Content]) -> None:
    with staged(folder / next(iter(files))) as first:
        for name, content in files.items():
            path = first.with_name(name)
            if isinstance(content, pd.DataFrame):
                # A spreadsheet would run text that starts like a formula.
                content.replace(r"^(?=[=+@-])", "'", regex=True).to_csv(path, sep="\t", index=False, na_rep="NA")
            elif isinstance(content, bytes):
                path.write_bytes(content)
            elif callable(content):
                content(path)
            else:
                write_json(path, content)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as JSON holds them, with null for what is missing."""
    return json.loads(table.to_json(orient="records"))


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_document(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON") from error
