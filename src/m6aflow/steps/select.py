"""m6a-select: from labelled features to a preset of those worth keeping."""

from collections.abc import Sequence
from pathlib import Path

from m6aflow.errors import InputError, log, some
from m6aflow.formats.presets import write_preset
from m6aflow.formats.results import Content, check_folder, write_folder
from m6aflow.learning.selection import ROWS, select
from m6aflow.learning.training import Recipe, of_class
from m6aflow.report.plots import ranking_plot, selection_plot
from m6aflow.steps.site_tables import read_training_rows

OUTPUTS = ["preset.yaml", "ranking.tsv", "ranking.png", "selection.png"]


def select_features(tables: Sequence[Path], recipe: Recipe, preset: str | None, outdir: Path, threads: int = 1) -> None:
    check_folder(outdir, OUTPUTS, [*tables, Path(preset) if preset else None])
    rows = of_class(read_training_rows(tables, recipe.features, recipe.seed), recipe.genes)
    if len(rows) > ROWS:
        log.info(f"Selecting on {ROWS:,} of the {len(rows):,} training rows, drawn at random")
    try:
        selection = select(recipe, rows, threads)
    except InputError as error:
        raise InputError(f"{some(tables)}: {error}") from error
    outcome = f"{len(selection.kept)} of {len(recipe.features)} features, cross-validated AUROC {selection.auroc.max()}"
    importance, auroc = selection.importance, selection.auroc
    files: list[Content] = [
        lambda path: write_preset(path, f"Chosen by m6a-select: {outcome}", recipe.learner, selection.kept),
        selection.table(),
        ranking_plot(importance.index.tolist(), importance.tolist(), "The most important features"),
        selection_plot(auroc.index.tolist(), auroc.tolist(), f"Forward selection with {recipe.learner}"),
    ]
    write_folder(outdir, dict(zip(OUTPUTS, files, strict=True)))
    log.info(f"Kept {outcome}")
