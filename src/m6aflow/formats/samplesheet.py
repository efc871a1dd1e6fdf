"""Which site files belong to which data set."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import pyarrow.compute as pc

from m6aflow.errors import InputError, suggestion
from m6aflow.formats.spreadsheet import first_rows, plain_heading, read_columns
from m6aflow.formats.text import read_document

HEADINGS = {"dataset": ["dataset"], "path": ["path", "file", "filepath", "filename"]}
LARGEST = 1 << 20  # bytes; a larger file is a list of sites


def group_site_files(paths: Sequence[Path]) -> dict[str, list[Path]]:
    """A samplesheet names its data sets; any other file is a data set of its own."""
    datasets: dict[str, list[Path]] = {}
    for path in dict.fromkeys(paths):
        rows = _read_samplesheet(path) if path.is_file() and path.stat().st_size <= LARGEST else None
        for dataset, file in rows or [(f"file {len(datasets)}: {path.name}", path)]:
            datasets.setdefault(
                " ".join(unicodedata.normalize("NFKC", dataset).casefold().split()).rstrip("."), []
            ).append(file)
    return datasets


def _read_samplesheet(path: Path) -> list[tuple[str, Path]] | None:
    text = read_document(path)
    found = read_columns(path, text, HEADINGS, required=HEADINGS)
    if found is None:
        _refuse_misspelt(path, text)
        return None
    _, fields = found
    if not len(fields):
        raise InputError(f"{path}: the samplesheet lists no file")
    fields.require(pc.not_equal(fields[0], ""), "the dataset is empty")
    files = [path.parent / Path(cell.replace("\\", "/")).expanduser() for cell in fields[1].to_pylist()]
    fields.require([file.is_file() for file in files], "expected a file, relative to the samplesheet's folder", 1)
    return list(zip(fields[0].to_pylist(), files, strict=True))


def _refuse_misspelt(path: Path, text: str) -> None:
    for _, line, cells in first_rows(text):
        plain = [plain_heading(cell) for cell in cells]
        if len(cells) < 4 and not text.splitlines()[line - 1].startswith("#") and set(plain) & set(HEADINGS):
            for cell in set(plain) - set(HEADINGS):
                hint = suggestion(cell, HEADINGS)
                raise InputError(f"{path}, line {line}: a samplesheet has dataset and path, not '{cell}'{hint}")
