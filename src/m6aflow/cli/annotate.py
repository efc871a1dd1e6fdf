"""Add genomic features to a table of sites: those of a preset, or all that the inputs allow."""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import REFERENCE, add, gathered

EXAMPLE = (
    "m6a-annotate --candidates labelled.tsv.gz --genome genome.fa.gz --annotation genes.gtf.gz --output genomic.parquet"
)


def options(parser: ArgumentParser) -> None:
    add(parser, "candidates", required=True)
    add(parser, *REFERENCE, "preset", "tracks", "skip-missing-tracks", "output", "threads")


def run(args: Namespace) -> None:
    from m6aflow.steps.describe import annotate
    from m6aflow.steps.features import FeatureOptions
    from m6aflow.steps.reference import Inputs

    annotate(args.candidates, gathered(Inputs, args), gathered(FeatureOptions, args), args.output, args.threads)
