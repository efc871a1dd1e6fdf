"""Variants from VCF, one row for each alternative allele."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.errors import InputError, report_count
from m6aflow.formats.text import read_fields

LONGEST_ALLELE = 51  # an indel of 50 bases with its anchor
PLAIN_ALLELE = f"^[ACGTN]{{1,{LONGEST_ALLELE}}}$"


def read_vcf(path: Path) -> pd.DataFrame:
    """Columns chrom, start (0-based), id, ref and alt. Genotypes and filters are not read."""
    parts = []
    for fields in read_fields(path):
        fields.require(fields.widths >= 5, "expected VCF, as text: CHROM, POS, ID, REF and ALT")
        positions, ref = fields.positions(1), pc.ascii_upper(pc.ascii_trim_whitespace(fields[3]))
        fields.require(pc.ascii_is_alpha(ref), "expected bases as REF, in column 4", 3)
        alts = pc.split_pattern(pc.ascii_upper(pc.ascii_trim(fields[4], '" ')), ",")
        lines = pa.table({"chrom": fields[0], "start": positions - 1, "id": fields[2], "ref": ref})
        parts.append(lines.take(pc.list_parent_indices(alts)).append_column("alt", alts.values))
    if not parts:
        raise InputError(f"{path}: no variants in the file")
    alleles = pa.concat_tables(parts).to_pandas()
    plain = alleles["ref"].str.match(PLAIN_ALLELE) & alleles["alt"].str.match(PLAIN_ALLELE)
    usable = plain & (alleles["ref"] != alleles["alt"])
    report_count((~usable).sum(), "Alleles skipped as symbolic, missing, unchanged or over 50 bases")
    return alleles[usable].reset_index(drop=True)
