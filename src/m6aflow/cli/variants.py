"""List the m6A sites that each variant creates, destroys or changes, with the probability before and after."""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import SELECTION, add, file, gathered, number

EXAMPLE = "m6a-variants --vcf variants.vcf.gz --genome genome.fa.gz --annotation genes.gtf.gz --output effects.tsv"


def options(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option("--vcf", **file("substitutions and indels of up to 50 bases", required=True))
    add(parser, "genome", "annotation", required=True)
    add(parser, "aliases", "model", *SELECTION)
    option(
        "--window",
        type=number(int, 15, 10_000),
        default=100,
        metavar="N",
        help="bases on each side of a variant to look at (default: 100)",
    )
    option(
        "--min-change",
        type=number(float, 0, 1),
        default=0.0,
        metavar="P",
        help="leave out sites that stay and change by less than this",
    )
    add(parser, "output", "threads")


def run(args: Namespace) -> None:
    from m6aflow.steps.reference import Inputs, Selection
    from m6aflow.steps.variants import Comparison, variants

    variants(
        args.vcf, gathered(Inputs, args), args.model, gathered(Selection, args), gathered(Comparison, args), args.output
    )
