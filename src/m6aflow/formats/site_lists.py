"""Measured sites: BED, one-base narrowPeak, bedMethyl, or a table saved from a spreadsheet."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.errors import InputError, report_count
from m6aflow.formats.bed import strands_of
from m6aflow.formats.spreadsheet import read_columns
from m6aflow.formats.text import Fields, read_document, read_fields, split_fields

HEADINGS = {
    "chrom": ["chrom", "chromosome", "chr", "seqname", "seqnames", "contig"],
    "position": ["position", "pos", "pos1", "site", "coordinate"],
    "start": ["start", "chromstart"],
    "end": ["end", "chromend"],
    "strand": ["strand"],
}
STRANDS = {
    **dict.fromkeys(["+", "1", "+1", "plus", "forward"], "+"),
    **dict.fromkeys(["-", "−", "–", "-1", "minus", "reverse"], "-"),
    **dict.fromkeys(["", ".", "*", "?", "0", "na"], "."),
}
LARGEST_DOCUMENT = 1 << 24  # bytes; a larger file is read in blocks, and must be BED
# bedMethyl's codes for the usual modification of each base: m6A, m5C and pseudouridine.
MODIFICATION_CODES = {"A": ["a", "21839", "28871"], "C": ["m", "27551"], "T": ["17802"], "G": []}


@dataclass(frozen=True)
class CallThresholds:
    """What makes a bedMethyl row a site."""

    min_coverage: int = 20
    min_fraction: float = 0.1


def read_site_list(path: Path, thresholds: CallThresholds, base: str = "A") -> pd.DataFrame:
    """Distinct sites as chrom, start (0-based) and strand, which is a dot where the file has none."""
    if path.is_file() and path.stat().st_size > LARGEST_DOCUMENT:
        parts = [_from_bed(fields, thresholds, base) for fields in read_fields(path)]
    elif found := _find_table(path, text := read_document(path)):
        parts = [sites_of_table(*found)]
    else:
        blocks = split_fields(path, io.StringIO(text, newline=None))
        parts = [_from_bed(fields, thresholds, base) for fields in blocks]
    if not sum(map(len, parts)):
        raise InputError(f"{path}: no sites in the file")
    return pd.concat(parts).drop_duplicates(ignore_index=True)


def _find_table(path: Path, text: str) -> tuple[list[str], Fields] | None:
    for required in (["chrom", "start", "end"], ["chrom", "position"]):
        if found := read_columns(path, text, HEADINGS, required):
            # BED and bedMethyl with their columns named are still read by position.
            return None if re.search(r"(?m)^#?chrom\t(chromS|s)tart\t(chromE|e)nd(\tname|\r?$)", text[:5000]) else found
    return None


def sites_of_table(names: list[str], fields: Fields) -> pd.DataFrame:
    # A spreadsheet groups thousands, or adds decimals, in the manner of its country.
    cells = pc.replace_substring_regex(fields.lists.values, r"^(\d+)[.,]0{1,2}$", r"\1")
    grouped = pc.match_substring_regex(cells, r"^\d{1,3}([,.'’\pZ]\d{3})+([.,]00?)?$")  # noqa: RUF001
    cells = pc.if_else(grouped, pc.replace_substring_regex(cells, r"[.,]00?$|\D", ""), cells)
    fields = Fields(fields.path, fields.line_numbers, pa.ListArray.from_arrays(fields.lists.offsets, cells))
    if "start" in names and "end" in names:
        start, end = fields.positions(names.index("start")), fields.positions(names.index("end"))
        _require_one_base(fields, np.isin(end - start, [0, 1]))  # R's ranges have start = end
    else:
        end = fields.positions(names.index("position"), "a whole position, 1-based,")
    strands = pa.array(["."] * len(fields), pa.string())
    if "strand" in names:
        spelt = pc.ascii_ltrim(pc.utf8_lower(fields[names.index("strand")]), "'")
        known = pc.index_in(spelt, pa.array(list(STRANDS)))
        fields.require(known.is_valid(), "expected + or - as the strand", names.index("strand"))
        strands = pa.array(list(STRANDS.values())).take(known)
    return pa.table({"chrom": fields[0], "start": end - 1, "strand": strands}).to_pandas()


def _from_bed(fields: Fields, thresholds: CallThresholds, base: str) -> pd.DataFrame:
    fields = fields.where(pc.not_equal(fields[0], "chrom"))
    is_bed = (fields.widths >= 3) & np.asarray(pc.match_substring_regex(fields.optional(1, ""), r"^\d"))
    fields.require(is_bed, "expected BED, or a table with the columns chromosome, position and strand")
    starts, ends = fields.intervals()
    _require_one_base(fields, ends - starts == 1)
    sites = pa.table({"chrom": fields[0], "start": starts, "strand": strands_of(fields)}).to_pandas()
    counts = _bedmethyl_counts(fields)
    if counts is None:
        return sites
    ours = np.asarray(pc.is_in(pc.replace_substring_regex(fields[3], ",.*", ""), pa.array(MODIFICATION_CODES[base])))
    coverage, percent = counts.positions(0, "a coverage"), counts.numbers(1)
    called = (coverage >= thresholds.min_coverage) & (percent >= round(100 * thresholds.min_fraction, 9))
    report_count(np.count_nonzero(~ours), f"{fields.path.name}: rows skipped for another modification")
    report_count(np.count_nonzero(ours & ~called), f"{fields.path.name}: rows below the coverage or fraction")
    return sites[ours & called]


def _bedmethyl_counts(fields: Fields) -> Fields | None:
    """Columns 10 to 18 of bedMethyl, which older modkit separates with spaces."""
    if not len(fields) or len(" ".join(fields.lists[0].as_py()[9:]).split()) != 9 or "," not in fields[8][0].as_py():
        return None
    joined = pc.binary_join(pc.list_slice(fields.lists, 9), " ")
    counts = Fields(fields.path, fields.line_numbers, pc.ascii_split_whitespace(joined))
    counts.require(counts.widths == 9, "expected the 18 columns of bedMethyl")
    return counts


def _require_one_base(fields: Fields, holds: np.ndarray) -> None:
    fields.require(holds, "a site must be one base wide; to find the sites in peaks, use m6a-predict --regions")
