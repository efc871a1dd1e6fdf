"""Train a model on labelled features, and calibrate it by cross-validation. The test set stays unseen."""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import add, gathered

EXAMPLE = "m6a-train --features sequence.parquet genomic.parquet --genes lncRNA --output lncRNA.m6a"


def options(parser: ArgumentParser) -> None:
    add(parser, "features", required=True)
    add(parser, "preset", "skip-missing-tracks", "learner", "genes", "seed")
    add(parser, "output", required=True, help="model file to write")
    add(parser, "summary", help="JSON file to write, with the cross-validated metrics")
    add(parser, "threads")


def run(args: Namespace) -> None:
    from m6aflow.steps.features import FeatureOptions
    from m6aflow.steps.train import choose_recipe, save, train

    recipe = choose_recipe(args.features, gathered(FeatureOptions, args), args.learner, args.genes, args.seed)
    save(train(args.features, recipe, args.threads), args.output, args.summary)
