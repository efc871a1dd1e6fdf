"""Time every tool and the Python API at two sizes, and on awkward shapes of input. Two threads throughout.

Labels, variants and tracks made here are simulated: they serve for timing alone.
"""

import gzip
import sys
from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pybigtools
import pysam
from timing import CHR20, Cost, Rows, print_table, tiled, timed

generator = np.random.default_rng(0)


def cell(cost: Cost) -> str:
    return f"{cost.wall:.1f} s, {cost.megabytes:,.0f} MB"


@cache
def chr20() -> str:
    return pysam.FastaFile(str(CHR20["genome"])).fetch("chr20").upper()


def write_variants(sites: pd.DataFrame, count: int, path: Path) -> Path:
    """Near random candidates: four in five substitute a base, and the rest insert or delete."""
    lines = []
    for chrom, start in sites.sample(count, replace=True, random_state=0)[["#chrom", "start"]].to_numpy():
        at = start + generator.integers(-20, 21)
        base, other = chr20()[at], "CATG"["ACGT".find(chr20()[at])]
        ref, alt = generator.choice(
            [(base, other), (base, base + "GA"), (chr20()[at : at + 3], base)], p=[0.8, 0.1, 0.1]
        )
        lines.append(f"{chrom}\t{at + 1}\t.\t{ref}\t{alt}\n")
    path.write_text("".join(lines))
    return path


def every_tool(scratch: Path, copies: int) -> dict[str, Cost]:
    files, folder = tiled(scratch, copies), scratch / f"tools{copies}"
    folder.mkdir(exist_ok=True)
    costs: dict[str, Cost] = {}

    def step(tool: str, output: str, note: str = "", **options: object) -> Path:
        where = {"outdir" if "." not in output else "output": folder / output}
        costs[f"`m6a-{tool}`{note}"] = timed(f"m6a-{tool}", **options, **where)
        return folder / output

    candidates = step("scan", "candidates.tsv.gz", **files)
    sites = pd.read_csv(candidates, sep="\t")
    known = sites[generator.random(len(sites)) < 0.02 + 0.1 * (sites["fivemer"].str[1] == "G")]
    known.iloc[:, :6].to_csv(folder / "simulated.bed", sep="\t", index=False, header=False)
    labelled = step(
        "label", "labelled.tsv.gz", candidates=candidates, genome=files["genome"], sites=folder / "simulated.bed"
    )
    features = [step(tool, f"{tool}.parquet", **files, candidates=labelled) for tool in ("encode", "annotate")]
    models = [
        step("train", f"{genes}.m6a", f", {genes}", features=features, genes=genes) for genes in ("lncRNA", "mRNA")
    ]
    quick = [folder / f"logistic_{genes}.m6a" for genes in ("mRNA", "lncRNA")]
    for path, genes in zip(quick, ("mRNA", "lncRNA"), strict=True):
        timed("m6a-train", features=features, genes=genes, learner="logistic", output=path)
    step("ensemble", "both.m6a", ", of two logistic models", model=quick, features=features, genes="lncRNA")
    step("select", "selection", ", lncRNA", features=features, genes="lncRNA")
    scored = step("predict", "scored.tsv.gz", " from features", features=features, model=models[1])
    step("evaluate", "evaluation", predictions=scored)
    step("predict", "mature.tsv.gz", ", mature", **files)
    step("predict", "isoforms.tsv.gz", ", all isoforms", **files, isoforms="all")
    step("predict", "explained.tsv.gz", ", explained", **files, explain=True)
    full = step("predict", "full.tsv.gz", ", full", **files, mode="full")
    step("merge", "merged.tsv.gz", ", full", chunks=full)
    step("report", "report", ", full", predictions=full, annotation=files["annotation"])
    step(
        "variants",
        "effects.tsv.gz",
        ", 10,000 for each copy",
        **files,
        vcf=write_variants(sites, 10_000 * copies, folder / "exonic.vcf"),
    )
    anywhere = write_variants(pd.read_csv(full, sep="\t", usecols=[0, 1]), 10_000 * copies, folder / "anywhere.vcf")
    step("variants", "effects.tsv.gz", ", likewise, full", **files, vcf=anywhere, mode="full")
    script = "import sys, m6aflow; m6aflow.predict_genome(*sys.argv[1:], mode='full')"
    costs["`m6aflow.predict_genome`, full"] = timed(sys.executable, "-c", script, *files.values())
    return costs


def tools(args: Namespace) -> Rows:
    usual, large = every_tool(args.scratch, 1), every_tool(args.scratch, 10)
    for name in usual:
        yield name, cell(usual[name]), cell(large[name])


def shapes(args: Namespace) -> Rows:
    folder, bases = args.scratch / "shapes", chr20()[30_000_000:]
    folder.mkdir(exist_ok=True)

    def written(name: str, lines: object) -> Path:
        (folder / name).write_text("".join(lines))
        return folder / name

    def predict(what: str, **options: object) -> tuple[str, ...]:
        return what, "", cell(timed("m6a-predict", **options, output=folder / "sites.tsv.gz"))

    yield predict(
        "200,000 FASTA records of 101 nt",
        fasta=written("short.fa", (f">r{i}\n{bases[i * 101 : i * 101 + 101]}\n" for i in range(200_000))),
    )
    yield predict("One transcript of 2 Mb", fasta=written("long.fa", [">long\n", bases[:2_000_000]]))
    genome = written("scaffolds.fa", (f">s{i}\n{bases[i * 500 : i * 500 + 2000]}\n" for i in range(50_000)))
    genes = written(
        "scaffolds.bed",
        (f"s{i}\t100\t1900\tt{i}\t0\t{'+-'[i % 2]}\t100\t100\t0\t1\t1800,\t0,\n" for i in range(50_000)),
    )
    yield predict("50,000 scaffolds with a gene each", genome=genome, annotation=genes)
    tenth = tiled(args.scratch, 5)
    (folder / "genome.fa.gz").write_bytes(gzip.compress(tenth["genome"].read_bytes(), 1))
    yield predict("315 Mb as plain FASTA, full", **tenth, mode="full")
    yield predict("The same as gzip, not bgzip", **tenth | {"genome": folder / "genome.fa.gz"}, mode="full")

    scores = generator.random(20_000_000).round(3).tolist()
    pybigtools.open(str(folder / "dense.bw"), "w").write(
        {"chr20": len(chr20())}, (("chr20", i, i + 1, x) for i, x in enumerate(scores))
    )
    timed("m6a-scan", **CHR20, mode="full", output=folder / "candidates.parquet")
    options = {
        "tracks": written("dense.yaml", "scores: {PC: dense.bw}"),
        "preset": written("pc.yaml", "features: [PC_1bp, PC_101bp]"),
    }
    cost = timed(
        "m6a-annotate", **CHR20, **options, candidates=folder / "candidates.parquet", output=folder / "scores.parquet"
    )
    yield "`m6a-annotate`, chr20 full, a bigWig with a value at each of 20 million bases", "", cell(cost)


def million(args: Namespace) -> Rows:
    files, (candidates, bed, labelled, features) = (
        tiled(args.scratch, 5),
        (args.scratch / f"million{x}" for x in (".parquet", ".bed", "_labelled.parquet", "_features.parquet")),
    )
    timed("m6a-scan", **files, mode="full", output=candidates)
    sites = pd.read_parquet(candidates)
    chance = (0.02 + 0.1 * (sites["fivemer"].str[1] == "G")) * np.where(sites["region"] == "intron", 0.1, 1)
    sites[generator.random(len(sites)) < chance].iloc[:, :6].to_csv(bed, sep="\t", index=False, header=False)
    timed("m6a-label", candidates=candidates, genome=files["genome"], sites=bed, negatives="all", output=labelled)
    pd.read_parquet(labelled).query("split == 'train'").head(10**6).to_parquet(labelled, index=False)
    timed("m6a-annotate", **files, candidates=labelled, preset="default", output=features)
    yield (
        "`m6a-train` on a million rows, five folds",
        "",
        cell(timed("m6a-train", features=features, output=args.scratch / "million.m6a")),
    )


if __name__ == "__main__":
    print_table(
        ArgumentParser(description=__doc__),
        ["What", "chr20", "Ten times that, or the input named"],
        [tools, shapes, million],
    )
