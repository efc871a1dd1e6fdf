"""Rerun the studies of LITHOPHONE and WITMSG on your known sites, under the papers' protocol and under a strict one.

Writes study.html, its tables as .tsv files, and study.json. The six parts can run apart, and --combine joins them.
"""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import add, file, gathered, number, one_of
from m6aflow.errors import UsageError

EXAMPLE = """m6a-study --genome genome.fa.gz --annotation genes.gtf.gz --sites samplesheet.csv --tracks tracks.yaml \\
  --min-support 2 --outdir study
m6a-study --combine part1/study.json part2/study.json --outdir study"""

PARTS = [f"{protocol}-{analysis}" for analysis in ("mature", "full", "intron") for protocol in ("papers", "strict")]
NUMBERS = {  # lowest, highest, default, help
    "min-support": (1, 1000, 1, "data sets that must report a site (default: 1; the papers used 2)"),
    "folds": (2, 100, 10, "of cross-validation (default: 10)"),
    "negatives": (1, 10**6, 5, "per positive, on which the strict protocol judges a model (default: 5)"),
    "trees": (1, 5000, 500, "in a forest (default: 500)"),
    "svm-rows": (60, 30_000, 10_000, "most rows that an SVM learns from (default: 10000)"),
    "max-positives": (1, 10**9, None, "most known sites to draw from a set (default: all)"),
    "max-scan": (1, 10**12, None, "most candidates to score in a scan, whose count is then an estimate (default: all)"),
}


def options(parser: ArgumentParser) -> None:
    option = parser.add_argument
    add(parser, "genome", "annotation")
    option("--mature-annotation", **file("genes for mature mode (default: --annotation)"))
    add(parser, "aliases", "sites", "tracks", "skip-missing-tracks", "motif")
    for name, (low, high, default, help) in NUMBERS.items():
        option(f"--{name}", type=number(int, low, high), default=default, metavar="N", help=help)
    option(
        "--parts",
        **one_of(*PARTS),
        nargs="+",
        default=PARTS,
        metavar="PART",
        help=f"of {', '.join(PARTS)} (default: all)",
    )
    option("--combine", **file("the study.json of runs with --parts, in place of a new run", nargs="+"))
    add(parser, "seed", "outdir", "threads")


def run(args: Namespace) -> None:
    from m6aflow.learning.study_design import Design
    from m6aflow.steps.features import FeatureOptions
    from m6aflow.steps.reference import Inputs
    from m6aflow.steps.study import Material, combine, study

    needed = args.genome, args.annotation, args.sites
    if any(needed) if args.combine else not all(needed):
        raise UsageError("give either --genome, --annotation and --sites, or --combine")
    if args.combine:
        combine(args.combine, args.outdir)
    else:
        inputs, material = gathered(Inputs, args), gathered(Material, args)
        options, design = gathered(FeatureOptions, args), gathered(Design, args)
        study(inputs, material, options, design, args.parts, args.outdir, args.threads)
