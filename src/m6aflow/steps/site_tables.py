"""What the steps after m6a-scan need to know of the tables they are given."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.errors import InputError, log, some
from m6aflow.formats.tables import COLUMN_TYPES, column_names, read_table, require_columns
from m6aflow.learning.model import MODES
from m6aflow.learning.splits import assign_folds
from m6aflow.transcripts.motif import Motif

SITE_COLUMNS = [
    *("#chrom", "start", "end", "name", "score", "strand"),
    *("gene", "class", "transcript", "position", "fivemer", "region"),
]
SCAN_COLUMNS = [*SITE_COLUMNS, "mode", "motif"]
LABEL_COLUMNS = ["label", "support", "weight", "split", "fold"]
FROM_SCAN = "expected a table from m6a-scan"


def columns_of(paths: Sequence[Path]) -> list[str]:
    return list(dict.fromkeys(name for path in paths for name in column_names(path)))


def feature_columns(paths: Sequence[Path]) -> list[str]:
    return [name for name in columns_of(paths) if name not in COLUMN_TYPES]


def scan_settings(table: pa.Table | pd.DataFrame, source: object) -> tuple[str, Motif]:
    """The one mode and motif of a table's rows."""
    modes, motifs = (pc.unique(pa.array(table[name])).to_pylist() for name in ("mode", "motif"))
    if len(modes) > 1 or len(motifs) > 1 or set(modes) - set(MODES):
        raise InputError(f"{source}: expected one mode and one motif, found {some(modes + motifs, 6)}")
    return modes[0] if modes else "mature", Motif.parse(motifs[0] if motifs else "DRACH")


def read_training_rows(paths: Sequence[Path], features: Sequence[str], seed: int = 0) -> pd.DataFrame:
    """The labelled rows outside the test set. A table from elsewhere needs only `label` and the features."""
    source, present = some(paths), columns_of(paths)
    require_columns(source, present, ["label"], "add known sites with m6a-label")
    require_columns(source, present, features, "add features with m6a-encode and m6a-annotate")
    if reserved := [name for name in features if name in COLUMN_TYPES]:
        raise InputError(f"'{reserved[0]}' describes a site or its label, and cannot be a feature")
    wanted = ["#chrom", "chrom", "start", "gene", "class", "region", "mode", "motif", *LABEL_COLUMNS, *features]
    rows = read_table(paths, wanted)
    if "split" in present:
        rows = rows.filter(pc.not_equal(rows["split"], "test"))
    table = rows.to_pandas()
    if not table["label"].isin([0, 1]).all():
        raise InputError(f"{source}: every label must be 0 or 1")
    if infinite := [name for name in features if np.isinf(table[name]).any()]:
        raise InputError(f"{source}: the column {infinite[0]} holds an infinite value")
    defaults = {"class": "unknown", "region": "exon", "mode": "mature", "motif": "DRACH", "weight": 1.0}
    extra = {name: value for name, value in (defaults | {"support": table["label"]}).items() if name not in table}
    unit = next((name for name in ("gene", "#chrom", "chrom") if name in table), "")
    if unit != "gene":
        extra["gene"] = table[unit] if unit else table.index.astype(str)
    table = pd.concat([table, pd.DataFrame(extra, table.index)], axis=1)
    if not (table["weight"] > 0).all():
        raise InputError(f"{source}: every weight must be above 0")
    if "fold" not in table:
        log.info(f"No fold column: five folds by {unit or 'row'}")
        table["fold"] = assign_folds(table["gene"], table["label"].to_numpy(), 5, 0, seed, unit or "row")
    return table
