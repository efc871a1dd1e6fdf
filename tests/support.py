"""Paths and helpers that many tests share."""

from pathlib import Path

import pandas as pd
import pytest

from m6aflow.cli import main

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
SIMULATED = EXAMPLES / "simulated"
GENOME, GENES, TRANSCRIPTS = EXAMPLES / "genome.fa.gz", EXAMPLES / "genes.gtf.gz", EXAMPLES / "transcripts.fa"
REFERENCE = {"genome": GENOME, "annotation": GENES}
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real data in ../shared is absent")


def call(tool, **options):
    """Run a tool in this process, and return its exit code. True is a flag; a list is several values."""
    argv = []
    for name, value in options.items():
        values = [] if value is True else value if isinstance(value, list) else [value]
        argv += [f"--{name.replace('_', '-')}", *map(str, values)]
    try:
        return main(tool, argv)
    except SystemExit as stop:
        return stop.code


def run(tool, **options):
    """Run a tool that must succeed, and return its output."""
    assert call(tool, **options) == 0
    return options.get("output") or options.get("outdir")


def read(path):
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    return pd.read_csv(path, sep="\t", dtype={"#chrom": str}, keep_default_na=False, na_values=["nan"], quoting=3)
