"""Lists of gene IDs or names, typed by hand or saved from a spreadsheet."""

import csv
import re
from itertools import zip_longest
from pathlib import Path

from m6aflow.errors import InputError
from m6aflow.formats.names import SequenceNames
from m6aflow.formats.spreadsheet import SEPARATORS
from m6aflow.formats.text import read_document

BED_LINE = re.compile(r"(\S+)[ \t]+\d+[ \t]+\d+(\s|$)")


def read_gene_columns(path: Path, names: SequenceNames) -> list[list[str]] | None:
    """The cells of each column, any of which may hold the genes; None if the file is BED on these sequences."""
    text = read_document(path)
    lines = [line.strip(" ") for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]
    if not lines:
        raise InputError(f"{path}: no genes in the file")
    if any(names.find(match[1]) >= 0 for match in map(BED_LINE.match, lines) if match):
        return None
    separator = max(SEPARATORS, key=text.count) if set(SEPARATORS) & set("".join(lines)) else " "
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{path}: not a readable list of genes: {error}") from error
    columns = rows if len(rows) == 1 else zip_longest(*rows, fillvalue="")
    return [list(dict.fromkeys(filter(None, map(str.strip, column)))) for column in columns]
