"""Predict m6A sites in a genome with its annotation, in FASTA sequences, or in a table of features."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from m6aflow.cli.options import REFERENCE, SELECTION, add, file, gathered, number, one_of
from m6aflow.errors import UsageError

EXAMPLE = """m6a-predict --genome genome.fa.gz --annotation genes.gtf.gz --mode full --output sites.tsv.gz
m6a-predict --fasta transcripts.fa --min-confidence medium --explain"""


def chunk(text: str) -> tuple[int, int]:
    part, _, count = text.partition("/")
    if not (part.isdecimal() and count.isdecimal() and 1 <= int(part) <= int(count)):
        raise ArgumentTypeError(f"expected a part and a number of parts, such as 2/8, not '{text}'")
    return int(part), int(count)


def options(parser: ArgumentParser) -> None:
    add(parser, *REFERENCE)
    add(parser, "features", help="tables from m6a-encode and m6a-annotate, in place of sequences")
    add(parser, "model", "tracks", *SELECTION)
    option = parser.add_argument
    option("--regions", **file("peaks as BED, narrowPeak or BED12: report and rank the sites in each"))
    option(
        "--min-probability",
        type=number(float, 0, 1),
        default=0.0,
        metavar="P",
        help="report only sites at or above this",
    )
    option(
        "--min-confidence",
        **one_of("none", "low", "medium", "high"),
        default="none",
        help="report only this tier or better: 90%%, 95%% or 99%% specificity",
    )
    option("--explain", action="store_true", help="add the features that moved each site's probability most")
    option("--chunk", type=chunk, default=(1, 1), metavar="I/N", help="do only part I of N; m6a-merge joins the parts")
    add(parser, "output", "summary", "threads")


def run(args: Namespace) -> None:
    from m6aflow.steps.features import FeatureOptions
    from m6aflow.steps.predict import Prediction, predict, predict_table
    from m6aflow.steps.reference import Inputs, Selection
    from m6aflow.steps.scoring import Reporting

    inputs, features = gathered(Inputs, args), gathered(FeatureOptions, args)
    job = Prediction(
        gathered(Selection, args), gathered(Reporting, args), features, args.regions, args.chunk, args.threads
    )
    if not args.features:
        predict(inputs, args.model, job, args.output, args.summary)
    elif inputs == Inputs():
        predict_table(args.features, args.model, job, args.output, args.summary)
    else:
        raise UsageError("give either --features or sequences, not both")
