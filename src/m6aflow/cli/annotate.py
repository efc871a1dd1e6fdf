"""Add genomic features to a table of sites: those of a preset, or all that the inputs allow."""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import REFERENCE, add, file, gathered

EXAMPLE = (
    "m6a-annotate --candidates labelled.tsv.gz --genome genome.fa.gz --annotation genes.gtf.gz --output genomic.parquet"
)


def options(parser: ArgumentParser) -> None:
    add(parser, "candidates", required=True)
    add(parser, *REFERENCE, "preset", "tracks", "skip-missing-tracks")
    parser.add_argument(
        "--save-structure", **file("fold, and write a file that later runs read as 'structure' in --tracks")
    )
    add(parser, "output", "threads")


def run(args: Namespace) -> None:
    from m6aflow.steps.describe import annotate
    from m6aflow.steps.features import FeatureOptions
    from m6aflow.steps.reference import Inputs

    annotate(args.candidates, gathered(Inputs, args), gathered(FeatureOptions, args), args.output, args.threads)
