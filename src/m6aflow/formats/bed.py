"""BED intervals, with or without a strand or blocks."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.arrays import owners_of
from m6aflow.errors import InputError
from m6aflow.formats.text import Fields, read_fields

NUMBER_LIST = r"^\d{1,10}(,\d{1,10})*,?$"


def read_blocks(fields: Fields) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The line, start and end of each block of BED12 lines."""

    def numbers(column: int) -> tuple[np.ndarray, np.ndarray]:
        text = pc.ascii_trim(fields[column], '" ')
        fields.require(pc.match_substring_regex(text, NUMBER_LIST), "expected numbers and commas", column)
        lists = pc.split_pattern(pc.ascii_rtrim(text, ","), ",")
        return pc.cast(lists.values, pa.int64()).to_numpy(), pc.list_value_length(lists).to_numpy()

    starts, _ = fields.intervals()
    (sizes, counts), (offsets, offset_counts) = numbers(10), numbers(11)
    fields.require(counts == offset_counts, "the lists of block sizes and block starts differ in length")
    line = owners_of(counts)
    fields.require(np.bincount(line, sizes == 0) == 0, "a block is empty")
    return line, starts[line] + offsets, starts[line] + offsets + sizes


def strands_of(fields: Fields) -> pa.Array:
    """Column 6 as +, - or, where there is no strand, a dot."""
    strands = fields.optional(5, ".")
    return pc.if_else(pc.is_in(strands, pa.array(["+", "-"])), strands, ".")


def read_regions(path: Path) -> pd.DataFrame:
    """BED, narrowPeak or BED12 as blocks: region (a number), name, chrom, start, end and strand."""
    parts: list[pd.DataFrame] = []
    for fields in read_fields(path):
        if not parts and len(fields) and not re.search(r"\d", "".join(fields.lists[0].as_py()[1:3]) or "0"):
            fields = fields.where(np.arange(len(fields)) > 0)  # column names
        starts, ends = fields.intervals()
        table = pa.table({"chrom": fields[0], "name": fields.optional(3, "."), "strand": strands_of(fields)})
        regions = table.to_pandas().assign(region=fields.line_numbers, start=starts, end=ends)
        place = regions["chrom"] + ":" + (regions["start"] + 1).astype(str) + "-" + regions["end"].astype(str)
        regions["name"] = regions["name"].where(~regions["name"].isin([".", ""]), place)
        has_blocks = np.asarray(pc.match_substring_regex(fields.optional(11, ""), r'^"?0(,|"?$)'))
        line, starts, ends = read_blocks(fields.where(has_blocks))
        parts += [regions[~has_blocks], regions[has_blocks].iloc[line].assign(start=starts, end=ends)]
    if not sum(map(len, parts)):
        raise InputError(f"{path}: no intervals in the file")
    return pd.concat(parts, ignore_index=True)
