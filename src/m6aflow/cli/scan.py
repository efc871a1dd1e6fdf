"""List the candidate sites: every match of a motif in the transcripts of a genome, or in FASTA records."""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import REFERENCE, SELECTION, add, gathered

EXAMPLE = "m6a-scan --genome genome.fa.gz --annotation genes.gtf.gz --mode full --output candidates.tsv.gz"


def options(parser: ArgumentParser) -> None:
    add(parser, *REFERENCE, *SELECTION, "motif", "output", "threads")


def run(args: Namespace) -> None:
    from m6aflow.steps.reference import Inputs, Selection
    from m6aflow.steps.scan import scan

    scan(gathered(Inputs, args), gathered(Selection, args), args.motif, args.output, args.threads)
