"""Set operations on whole peaks, through pybedtools."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from m6aflow.errors import InputError


def surviving(
    peaks: pd.DataFrame, confirming: Sequence[pd.DataFrame], excluding: Sequence[pd.DataFrame], source: Path
) -> np.ndarray:
    """The regions of `peaks` with a block that overlaps each confirming table, and none in an excluding one.

    Each table has the columns line (a sequence and strand), start, end and region.
    """
    if not shutil.which("bedtools"):
        raise InputError(f"{source}: 'confirmed_by' and 'excluded_by' need the bedtools program, which is not on PATH")
    from pybedtools import BedTool

    with TemporaryDirectory(prefix="m6aflow-") as folder:

        def as_bed(table: pd.DataFrame, name: str) -> BedTool:
            table[["line", "start", "end", "region"]].to_csv(f"{folder}/{name}", sep="\t", header=False, index=False)
            return BedTool(f"{folder}/{name}")

        def touching(other: pd.DataFrame) -> list[int]:
            found = main.intersect(as_bed(other, "other.bed"), u=True, output=f"{folder}/found.bed")
            return [int(peak.name) for peak in found]

        main, kept = as_bed(peaks, "peaks.bed"), peaks["region"].unique()
        for other in confirming:
            kept = np.intersect1d(kept, touching(other))
        for other in excluding:
            kept = np.setdiff1d(kept, touching(other))
    return kept
