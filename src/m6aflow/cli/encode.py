"""Add the papers' 84 sequence features, which describe the 21 bases around each site, to a table of sites."""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import REFERENCE, add, gathered

EXAMPLE = (
    "m6a-encode --candidates labelled.tsv.gz --genome genome.fa.gz --annotation genes.gtf.gz --output sequence.parquet"
)


def options(parser: ArgumentParser) -> None:
    add(parser, "candidates", required=True)
    add(parser, *REFERENCE, "output", "threads")


def run(args: Namespace) -> None:
    from m6aflow.steps.describe import encode
    from m6aflow.steps.reference import Inputs

    encode(args.candidates, gathered(Inputs, args), args.output, args.threads)
