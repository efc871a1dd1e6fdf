"""Measure predictions against known sites: Sn, Sp, ACC, MCC, AUROC and AUPRC, by class of gene and by region.

Writes metrics.json, metrics.tsv, roc.png and precision_recall.png. Intervals are 95%, from drawing whole genes again.
"""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import add, file, gathered, number, one_of

EXAMPLE = """m6a-evaluate --predictions scored.tsv.gz --outdir evaluation
m6a-evaluate --predictions ours.tsv.gz other.bed --names m6aflow other --labels labelled.tsv.gz --outdir comparison"""


def options(parser: ArgumentParser) -> None:
    option = parser.add_argument
    scores = "tables from m6a-predict, BED6 with a score, or tables of chromosome, position, strand and score"
    option("--predictions", **file(scores, nargs="+", required=True))
    option("--names", nargs="+", metavar="NAME", help="one for each file (default: the files' names)")
    option("--labels", **file("table from m6a-label (default: the labels that m6a-predict --features keeps)"))
    option(
        "--split", **one_of("test", "train", "all"), help="rows to evaluate (default: the test set, if there is one)"
    )
    option(
        "--threshold",
        type=number(float, -1e9, 1e9),
        metavar="P",
        help="score that makes a call (default: confidence low or better in our tables, 0.5 in others)",
    )
    option(
        "--bootstrap",
        type=number(int, 0, 100_000),
        default=1000,
        metavar="N",
        help="draws for the intervals, or 0 for none (default: 1000)",
    )
    add(parser, "seed", "outdir")


def run(args: Namespace) -> None:
    from m6aflow.steps.evaluate import Evaluation, evaluate

    evaluate(args.predictions, gathered(Evaluation, args), args.outdir)
