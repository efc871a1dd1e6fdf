"""Blend two models: alpha * first + (1 - alpha) * second.

Alpha is the best of 0, 0.1 ... 1 on out-of-fold predictions for the training rows. The test set stays unseen.
"""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import add

EXAMPLE = """m6a-ensemble --model mRNA.m6a lncRNA.m6a --features sequence.parquet genomic.parquet \\
  --genes lncRNA --output ensemble.m6a"""


def options(parser: ArgumentParser) -> None:
    add(parser, "model", required=True, nargs=2, help="the two models")
    add(parser, "features", required=True)
    add(parser, "genes", help="class of genes that the blend should suit (default: all)")
    add(parser, "output", required=True, help="model file to write")
    add(parser, "summary", help="JSON file to write, with the AUROC at each alpha")
    add(parser, "threads")


def run(args: Namespace) -> None:
    from m6aflow.steps.train import ensemble, save

    save(ensemble(args.model, args.features, args.genes, args.threads), args.output, args.summary)
