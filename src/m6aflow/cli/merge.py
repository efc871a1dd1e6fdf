"""Join the chunks of a prediction, in the order given, into one table, and index it."""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import add, file

EXAMPLE = "m6a-merge --chunks part1.tsv.gz part2.tsv.gz --output sites.tsv.gz"


def options(parser: ArgumentParser) -> None:
    parser.add_argument("--chunks", **file("outputs of m6a-predict --chunk, first to last", nargs="+", required=True))
    add(parser, "output")


def run(args: Namespace) -> None:
    from m6aflow.steps.merge import merge

    merge(args.chunks, args.output)
