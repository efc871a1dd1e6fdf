"""m6a-train and m6a-ensemble: from labelled features to a model file."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pandas as pd

from m6aflow.errors import InputError, log, some
from m6aflow.features.catalogue import Catalogue
from m6aflow.formats.output import staged, write_json
from m6aflow.formats.presets import read_preset
from m6aflow.learning import training
from m6aflow.learning.ensemble import blend
from m6aflow.learning.model import Model
from m6aflow.learning.training import Recipe
from m6aflow.steps.features import FeatureOptions, preset_features, without_neighbours
from m6aflow.steps.site_tables import feature_columns, read_training_rows, scan_settings


def choose_recipe(
    tables: Sequence[Path], options: FeatureOptions, learner: str | None, genes: str, seed: int
) -> Recipe:
    """Without a preset: the built-in models' recipe and any tracks, if the tables allow; else every column."""
    present, catalogue = feature_columns(tables), Catalogue()
    if options.preset:
        features = preset_features(options, catalogue, present)
        return Recipe(learner or read_preset(options.preset).learner, features, genes, seed)
    present = without_neighbours(present)
    for preset in map(read_preset, ["default", "fasta"]):
        if set(features := catalogue.expand(preset.features)) <= set(present):
            tracks = [name for name in present if name not in catalogue.family_of]
            return Recipe(learner or preset.learner, features + tracks, genes, seed)
    if not present:
        raise InputError(f"{some(tables)}: no feature columns; add them with m6a-encode and m6a-annotate")
    return Recipe(learner or "boosted", present, genes, seed)


def train(tables: Sequence[Path], recipe: Recipe, threads: int = 1) -> Model:
    return train_rows(
        read_training_rows(tables, recipe.features, recipe.seed), recipe, some(path.name for path in tables), threads
    )


def train_rows(table: pd.DataFrame, recipe: Recipe, source: str, threads: int) -> Model:
    mode, motif = scan_settings(table, source)
    try:
        model = training.train(recipe, table, motif, [mode, "intron"] if mode == "full" else [mode], threads)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    figures = model.training["cross_validation"]
    areas = f"AUROC {figures['auroc']}, AUPRC {figures['auprc']}"
    log.info(f"{recipe.learner} on {len(recipe.features)} features, out of fold: {areas}")
    return replace(model, training={"data": source, **model.training})


def ensemble(models: Sequence[Path], tables: Sequence[Path], genes: str, threads: int = 1) -> Model:
    first, second = map(Model.read, models)
    table = read_training_rows(tables, list(dict.fromkeys(first.features + second.features)))
    model = blend(first, second, table, genes, threads)
    log.info(f"α = {model.training['alpha']}: the share of {models[0].name} in the blend")
    return model


def save(model: Model, output: Path, summary: Path | None = None) -> None:
    with ExitStack() as outputs:
        model.write(outputs.enter_context(staged(output)))
        if summary:
            write_json(outputs.enter_context(staged(summary)), model.training)
