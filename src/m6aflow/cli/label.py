"""Label candidates with known sites, draw negatives, and set aside a test set and cross-validation folds."""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import SHARED, add, file, gathered, number, one_of

EXAMPLE = (
    "m6a-label --candidates candidates.tsv.gz --genome genome.fa.gz --sites samplesheet.csv --output labelled.tsv.gz"
)


def negatives(text: str) -> str | float:
    return text.lower() if text.lower() in ("auto", "all") else number(float, 0.01, 1e6)(text)


def options(parser: ArgumentParser) -> None:
    add(parser, "candidates", "sites", required=True)
    sequences = parser.add_mutually_exclusive_group(required=True)
    sequences.add_argument("--genome", **SHARED["genome"])
    sequences.add_argument("--fasta", **file("in place of --genome, if the scan was of FASTA"))
    add(parser, "aliases")
    option = parser.add_argument
    option(
        "--min-support",
        type=number(int, 1),
        default=1,
        metavar="N",
        help="data sets that must report a site (default: 1)",
    )
    option(
        "--min-coverage",
        type=number(int, 0),
        default=20,
        metavar="N",
        help="reads that a bedMethyl site needs (default: 20)",
    )
    option("--min-fraction", type=number(float, 0, 1), default=0.1, metavar="F", help="of them modified (default: 0.1)")
    option(
        "--negatives",
        type=negatives,
        default="auto",
        metavar="N|all|auto",
        help="per positive (default: auto, up to 20 exonic and 20 intronic)",
    )
    option(
        "--prevalence",
        **one_of("natural", "sampled"),
        default="natural",
        help="weight each negative for those left out (default), or not",
    )
    option("--region", **one_of("all", "exon", "intron", "5UTR", "CDS", "3UTR"), default="all", help="(default: all)")
    option(
        "--split",
        **one_of("gene", "chromosome", "random"),
        default="gene",
        help="what stays together in a test set or fold (default: gene)",
    )
    option("--test-fraction", type=number(float, 0, 0.9), default=0.2, metavar="F", help="(default: 0.2)")
    option("--folds", type=number(int, 2, 100), default=5, metavar="N", help="of cross-validation (default: 5)")
    add(parser, "seed", "output")


def run(args: Namespace) -> None:
    from m6aflow.formats.site_lists import CallThresholds
    from m6aflow.learning.labelling import Labelling
    from m6aflow.steps.label import label

    thresholds, rules = gathered(CallThresholds, args), gathered(Labelling, args)
    label(args.candidates, args.sites, args.genome or args.fasta, args.aliases, thresholds, rules, args.output)
