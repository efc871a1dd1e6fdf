"""Scores of sites from any predictor: a table like ours, BED6, or a table saved from a spreadsheet."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.errors import InputError
from m6aflow.formats.bed import strands_of
from m6aflow.formats.scores import NO_SCORE
from m6aflow.formats.site_lists import HEADINGS, LARGEST_DOCUMENT, sites_of_table
from m6aflow.formats.spreadsheet import read_columns
from m6aflow.formats.tables import column_names, read_table
from m6aflow.formats.text import Fields, read_document, read_fields

PLACE = ["#chrom", "start", "strand"]
TRUTH = ["label", "support", "weight", "split", "gene", "class", "region"]
SCORE_HEADINGS = {**HEADINGS, "score": ["probability", "prob", "score", "prediction"]}
EXPECTED = "expected a table from m6a-predict, BED6, or a table with the columns chromosome, position and score"


def read_scores(path: Path) -> pd.DataFrame:
    """The column probability, and those of PLACE, TRUTH and confidence that the file has."""
    names = set(column_names(path))
    if "probability" in names and (names >= set(PLACE) or "label" in names):
        return read_table([path], [*PLACE, "probability", "confidence", *TRUTH]).to_pandas()
    if names >= {"transcript", "fivemer"}:
        raise InputError(f"{path}: lacks the column probability; score its sites with m6a-predict")
    text = read_document(path) if path.stat().st_size <= LARGEST_DOCUMENT else ""
    for required in (["chrom", "start", "end", "score"], ["chrom", "position", "score"]):
        if found := read_columns(path, text, SCORE_HEADINGS, required):
            columns, fields = found
            sites = sites_of_table(columns, fields).rename(columns={"chrom": "#chrom"})
            return sites.assign(probability=_scores(fields, columns.index("score")))
    if not (parts := [_from_bed(fields) for fields in read_fields(path)]):
        raise InputError(f"{path}: no scores in the file")
    return pd.concat(parts, ignore_index=True)


def _from_bed(fields: Fields) -> pd.DataFrame:
    fields.require(fields.widths >= 5, EXPECTED)
    starts, ends = fields.intervals()
    fields.require(ends - starts == 1, "a scored site must be one base wide")
    return pa.table([fields[0], starts, strands_of(fields), _scores(fields, 4)], [*PLACE, "probability"]).to_pandas()


def _scores(fields: Fields, column: int) -> np.ndarray:
    """NaN where a cell is empty or NA. A spreadsheet may write a decimal comma."""
    cells = pc.replace_substring(fields.lists.values, ",", ".")
    cells = pc.if_else(pc.is_in(pc.utf8_lower(cells), pa.array(NO_SCORE)), "nan", cells)
    return replace(fields, lists=pa.ListArray.from_arrays(fields.lists.offsets, cells)).numbers(column)
