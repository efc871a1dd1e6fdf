"""Print the speed targets and what this machine measures. Run it with nothing else running."""

import re
import shutil
import sys
from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path

import numpy as np
import pysam
import xgboost
from sklearn.ensemble import RandomForestClassifier
from timing import CHR20, DATA, MATURE, ROOT, Cost, Rows, print_table, quickest, tiled, timed

from m6aflow.formats.annotation import read_annotation
from m6aflow.learning.trees import Forest, Trees
from m6aflow.steps.site_tables import feature_columns, read_training_rows

PEER = """
import sys, time, torch
from m6aformer import M6AFormer
torch.set_num_threads(1)
model, start = M6AFormer.from_pretrained("drach_201", device="cpu", allow_download=False), time.process_time()
print(len(model.predict_fasta(sys.argv[1], motif="DRACH")) / (time.process_time() - start))
"""


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


@cache
def scan(scratch: Path, copies: int, threads: int) -> tuple[Cost, int]:
    timed("m6a-predict", **CHR20, mode="full", output=scratch / "warm.tsv.gz")
    cost = timed("m6a-predict", **tiled(scratch, copies), mode="full", threads=threads, output=scratch / "sites.tsv.gz")
    return cost, int(re.findall(r"([\d,]+) sites reported", cost.output)[0].replace(",", ""))


def genome(args: Namespace) -> Rows:
    (two, sites), (one, _), (tenth, _) = scan(args.scratch, 50, 2), scan(args.scratch, 50, 1), scan(args.scratch, 5, 2)
    rate, gain = sites / two.cpu, one.wall / two.wall
    measured = f"{rate:,.0f} sites per CPU-second: {sites:,} in {two.wall:.0f} s"
    yield "`--mode full` on 3.15 Gb, two threads", measured, "100,000; 180 s", verdict(rate >= 1e5 and two.wall < 180)
    small = two.megabytes < min(2000, 2 * tenth.megabytes)
    measured = f"{two.megabytes:.0f} MB, {two.megabytes / tenth.megabytes:.2f}× that of a tenth"
    yield "Its peak memory", measured, "2,000 MB; 2×", verdict(small)
    yield "Two threads against one", f"{gain:.2f}× ({one.wall:.0f} s on one)", "1.7×", verdict(gain >= 1.7)


def peer(args: Namespace) -> Rows:
    python, sample = args.scratch / "peer/bin/python", args.scratch / "sample.fa"
    if not python.exists():
        timed(sys.executable, "-m", "venv", args.scratch / "peer")
        timed(python, "-m", "pip", "install", "m6aformer==0.1.2")
    sample.write_text(">sample\n" + pysam.FastaFile(str(CHR20["genome"])).fetch("chr20", 30_000_000, 30_300_000) + "\n")
    theirs, (cost, sites) = float(timed(python, "-c", PEER, sample).output.split()[-1]), scan(args.scratch, 50, 1)
    ratio = sites / cost.cpu / theirs
    yield (
        "Against m6aformer, one thread",
        f"{ratio:.0f}× ({theirs:.0f} sites per CPU-second)",
        "150×",
        verdict(ratio >= 150),
    )


def trees(args: Namespace) -> Rows:
    candidates, labelled, features = (args.scratch / f"{name}.parquet" for name in ("candidates", "labelled", "papers"))
    timed("m6a-scan", **MATURE, output=candidates)
    sheet = DATA / "sites/samplesheet.csv"
    timed("m6a-label", candidates=candidates, genome=MATURE["genome"], sites=sheet, test_fraction=0, output=labelled)
    preset = args.scratch / "papers.yaml"
    preset.write_text("features: [sequence, motif_flags, motif_clustering, local_gc, exons, gene]\n")
    timed("m6a-annotate", **MATURE, candidates=labelled, preset=preset, output=features)
    names = feature_columns([features])
    table = read_training_rows([features], names).sample(frac=1, random_state=0)
    x, label = np.ascontiguousarray(table[names], np.float32), table["label"].to_numpy()
    matrix = np.ascontiguousarray(x.T)

    def row(what: str, theirs: object, ours: object, target: int) -> tuple[str, ...]:
        error, ratio = np.abs(theirs() - ours()).max(), quickest(theirs, 2) / quickest(ours)
        return (
            what,
            f"{ratio:.1f}×, equal to {error:.0e}",
            f"{target}×; 1e-06",
            verdict(ratio >= target and error <= 1e-6),
        )

    for rows, target in [(4_200, 10), (40_000, 3)]:
        known = np.flatnonzero(label)[: rows // 2]
        chosen = np.append(known, np.flatnonzero(label == 0)[: rows - len(known)])
        library = (
            RandomForestClassifier(500, random_state=0, n_jobs=2).fit(x[chosen], label[chosen]).set_params(n_jobs=1)
        )
        forest = Forest.from_sklearn(library)
        what = f"Forest from {rows:,} rows against scikit-learn"
        yield row(what, lambda f=library: f.predict_proba(x)[:, 1], lambda f=forest: f.total(matrix), target)
    booster = xgboost.train({"objective": "binary:logistic", "eta": 0.05}, xgboost.DMatrix(x, label), 500)
    booster.set_param({"nthread": 1})
    boosted = Trees.from_xgboost(booster)
    yield row(
        "500 boosted trees against XGBoost",
        lambda: booster.inplace_predict(x),
        lambda: 1 / (1 + np.exp(-boosted.total(matrix))),
        4,
    )


def start(args: Namespace) -> Rows:
    (short := args.scratch / "short.fa").write_text(">short\n" + "AUGCGGACUUCAGAACAUGCAU" * 10 + "\n")
    for what, work, target in [
        ("Reading `gencode_v19.all.gtf.gz`", lambda: read_annotation(DATA / "annotation/gencode_v19.all.gtf.gz"), 5),
        ("`m6a-predict --help`", lambda: timed("m6a-predict", help=True), 0.3),
        ("One short FASTA sequence, warm", lambda: timed("m6a-predict", fasta=short), 1.5),
    ]:
        seconds = quickest(work)
        yield what, f"{seconds:.2f} s", f"{target} s", verdict(seconds < target)


def folding(args: Namespace) -> Rows:
    candidates, preset, tracks, saved, output = (
        args.scratch / name for name in ("fold.tsv", "fold.yaml", "saved.yaml", "saved.parquet", "folded.tsv")
    )
    timed("m6a-scan", **CHR20, output=candidates)
    candidates.write_text("".join(candidates.read_text().splitlines(keepends=True)[: args.folded + 1]))
    preset.write_text("features: [structure]\n")
    tracks.write_text(f"structure: {saved.name}\n")
    options = {**CHR20, "candidates": candidates, "preset": preset, "output": output}
    one, two = (timed("m6a-annotate", **options, threads=n, save_structure=saved).wall for n in (1, 2))
    again = quickest(lambda: timed("m6a-annotate", **options, threads=1, tracks=tracks))
    yield (
        f"Folding {args.folded:,} sites, two threads against one",
        f"{one / two:.2f}× ({one:.0f} s on one)",
        "1.8×",
        verdict(one / two >= 1.8),
    )
    yield "Reading the saved track against folding", f"{one / again:.0f}×", "50×", verdict(one / again >= 50)


def nextflow(args: Namespace) -> Rows:
    program = shutil.which("nextflow") or ROOT / ".tools/nextflow-24.10.0/bin/nextflow"
    single, _ = scan(args.scratch, 50, 2)
    shutil.rmtree(folder := args.scratch / "nextflow", ignore_errors=True)
    folder.mkdir()
    cost = timed(
        program, "run", ROOT, "--skip_report", cwd=folder, **tiled(args.scratch, 50), mode="full", outdir="out"
    )
    ratio = cost.wall / single.wall
    yield (
        "Nextflow against the single tool, without the report",
        f"{ratio:.2f}× ({cost.wall:.0f} s)",
        "1.3×",
        verdict(ratio <= 1.3),
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--folded", type=int, default=15_000, help="sites to fold")
    print_table(parser, ["What", "Measured", "Target", ""], [genome, peer, nextflow, trees, start, folding])
