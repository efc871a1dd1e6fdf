"""Rank features by importance, add them in that order under cross-validation, and keep the best prefix.

Writes preset.yaml for m6a-train --preset, ranking.tsv, ranking.png and selection.png. The test set stays unseen.
"""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import add, gathered

EXAMPLE = """m6a-select --features sequence.parquet genomic.parquet --learner forest --outdir selection
m6a-train --features sequence.parquet genomic.parquet --preset selection/preset.yaml --output model.m6a"""


def options(parser: ArgumentParser) -> None:
    add(parser, "features", required=True)
    add(parser, "preset", "skip-missing-tracks", "learner", "genes", "seed", "outdir", "threads")


def run(args: Namespace) -> None:
    from m6aflow.steps.features import FeatureOptions
    from m6aflow.steps.select import select_features
    from m6aflow.steps.train import choose_recipe

    recipe = choose_recipe(args.features, gathered(FeatureOptions, args), args.learner, args.genes, args.seed)
    select_features(args.features, recipe, args.preset, args.outdir, args.threads)
