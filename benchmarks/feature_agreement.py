"""Compare m6aflow's features with those that the papers' authors computed, and print a Markdown table.

DATA holds the authors' table under tables/, their tracks under tracks/, and hg19 with its genes.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.stats import theilslopes

from m6aflow.cli import main
from m6aflow.features.neighbours import leaking_neighbours

KEY = ["#chrom", "start", "strand"]
SWAPPED = {"dist_sj_5_p2000": "dist_sj_3_p2000", "dist_sj_3_p2000": "dist_sj_5_p2000"}
TOLERANCE = 0.002  # in the authors' standard deviations


def authors_table(data):
    table = pd.read_csv(data / "tables/m6ALogisticModel_miCLIP_features.hg19.tsv.gz", sep="\t")
    return table.assign(start=table.pop("pos1") - 1).rename(columns={"chrom": "#chrom", **SWAPPED})


def run(tool, *arguments):
    if code := main(tool, [*map(str, arguments), "--quiet"]):
        raise SystemExit(code)


def our_table(data, sites, folder, threads):
    """In full mode, as the authors' windows are genomic, and without sites in several genes, as in the papers."""
    reference = ["--genome", data / "genome/hg19.partial.fa.gz", "--threads", threads]
    reference += ["--annotation", data / "annotation/gencode_v19.covered.gtf.gz"]
    scanned, chosen, tracks, features = (folder / name for name in ["all.parquet", "in.parquet", "t.yaml", "f.parquet"])
    run("scan", *reference, "--mode", "full", "--primary", "longest", "--output", scanned)
    candidates = pd.read_parquet(scanned).merge(sites[KEY].drop_duplicates())
    candidates.drop_duplicates(KEY, keep=False).to_parquet(chosen, index=False)
    overlaps = {path.name.split(".")[0]: str(path) for path in sorted(data.resolve().glob("tracks/*"))}
    genes = {"HK_genes": overlaps.pop("housekeeping_genes")}
    tracks.write_text(json.dumps({"overlaps": overlaps, "genes": genes}))
    outputs = ["--save-structure", folder / "structure", "--output", features]
    run("annotate", *reference, "--candidates", chosen, "--tracks", tracks, *outputs)
    return pd.read_parquet(features)


def is_equal(ours, theirs):
    """The authors' numbers are z-scores, so the line that most sites lie on links the two scales."""
    if is_flag(ours) and is_flag(theirs):
        return ours == theirs
    held = ours != 0  # for a length, 0 stands for "not in this region" on either scale
    line = theilslopes(theirs[held], ours[held], method="joint")
    return (ours == theirs) | (np.abs(line.slope * ours + line.intercept - theirs) < TOLERANCE)


def is_flag(values):
    return values.isin([0, 1]).all()


def agreement(ours, theirs, same_transcript):
    equal, varies = is_equal(ours, theirs), ours.nunique() > 1 and theirs.nunique() > 1
    correlation = f"{ours.corr(theirs):.2f}" if varies else ""
    counts = f"{ours.sum():.0f} / {theirs.sum():.0f}" if is_flag(ours) and is_flag(theirs) else ""
    return [f"{equal.mean():.1%}", f"{equal[same_transcript].mean():.1%}", correlation, counts]


def compare(data, threads):
    theirs = authors_table(data)
    with TemporaryDirectory() as folder:
        ours = our_table(data, theirs, Path(folder), threads)
    ours = ours.merge(theirs[KEY].assign(**leaking_neighbours(theirs)).drop_duplicates(KEY))
    theirs = theirs.dropna(subset=["UTR5"]).drop_duplicates(KEY)
    both = ours.merge(theirs, on=KEY, suffixes=("", " theirs"))
    # The table names no transcripts, but the same relative position in a UTR or CDS tells that they match.
    parts = [(both[f"pos_{part}"], both[f"pos_{part} theirs"]) for part in ("UTR5", "cds", "UTR3")]
    same = pd.concat([(here > 0) & (np.abs(here - there) < 1e-5) for here, there in parts], axis=1).any(axis=1)
    print(f"| Feature | Equal, {len(both)} sites | Equal, {same.sum()} matched | r | Flagged, ours / theirs |")
    print("|---|---|---|---|---|")
    for name in theirs.columns.intersection(ours.columns).difference(KEY, sort=False):
        pairs = both[[name, f"{name} theirs"]].dropna().astype(float)
        print("|", " | ".join([f"`{name}`", *agreement(pairs[name], pairs[f"{name} theirs"], same)]), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--threads", type=int, default=1)
    compare(**vars(parser.parse_args()))
