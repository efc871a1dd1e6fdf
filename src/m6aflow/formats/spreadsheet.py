"""Small tables as spreadsheets save them: any separator, a title, empty rows, headings in any case."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from m6aflow.errors import InputError
from m6aflow.formats.text import Fields

SEPARATORS = "\t,;|"
HEADING_WITHIN = 30  # rows


def plain_heading(cell: str) -> str:
    return re.sub(r"[^a-z0-9]", "", cell.lower())


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    for row in reader:
        yield reader.line_num, [cell.strip() for cell in row]


def first_rows(text: str) -> Iterator[tuple[str, int, list[str]]]:
    """(separator, line number, cells) for each way of reading the top of the file."""
    for separator in SEPARATORS + " ":
        for number, cells in islice(_rows(text[:50_000], separator), HEADING_WITHIN):
            yield separator, number, cells


def read_columns(
    path: Path, text: str, headings: Mapping[str, Collection[str]], required: Collection[str]
) -> tuple[list[str], Fields] | None:
    """The columns found, each by the first of its spellings, and their cells in that order.

    None if no row near the top has all the required headings.
    """
    try:
        for separator, heading_line, cells in first_rows(text):
            plain = [plain_heading(cell) for cell in cells]
            spelt = {name: [word for word in words if word in plain] for name, words in headings.items()}
            places = {name: plain.index(words[0]) for name, words in spelt.items() if words}
            if all(name in places for name in required):
                if twice := [cells[place] for place in places.values() if plain.count(plain[place]) > 1]:
                    raise InputError(f"{path}, line {heading_line}: two columns are named '{twice[0]}'")
                rows = {
                    number: [row[place] if place < len(row) else "" for place in places.values()]
                    for number, row in _rows(text, separator)
                    if number > heading_line and any(row) and not row[0].startswith("#") and row != cells
                }
                lists = pa.array(rows.values(), pa.list_(pa.string()))
                return list(places), Fields(path, np.array(list(rows), np.int64), lists)
    except csv.Error as error:
        raise InputError(f"{path}: not a readable table: {error}") from error
    return None
