"""m6a-predict: from sequences to probabilities in one pass, or from a table of features."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow import __version__
from m6aflow.arrays import offsets_of
from m6aflow.errors import InputError, UsageError, log, some
from m6aflow.features.catalogue import Catalogue
from m6aflow.formats.output import staged, write_json
from m6aflow.formats.tables import COLUMN_TYPES, TableWriter, read_joined, require_columns, table_writer
from m6aflow.learning.calibration import SPECIFICITY
from m6aflow.learning.model import Model
from m6aflow.parallel import ordered_map
from m6aflow.steps.features import FeatureOptions, open_catalogue
from m6aflow.steps.reference import Inputs, Reference, Selection, run_batches
from m6aflow.steps.regions import Regions, ranked
from m6aflow.steps.scoring import Reporting, Scoring, only_reported, with_verdicts
from m6aflow.steps.site_tables import columns_of, scan_settings

Result = TypeVar("Result")

NOT_CARRIED = {"mode", "motif", "probability", "confidence", "explanation", "peak", "rank"}


@dataclass(frozen=True)
class Prediction:
    """Everything about a run but its sequences and its model."""

    selection: Selection = field(default_factory=Selection)
    reporting: Reporting = field(default_factory=Reporting)
    features: FeatureOptions = field(default_factory=FeatureOptions)
    regions: Path | None = None
    chunk: tuple[int, int] = (1, 1)
    threads: int = 1


def warn_of_other_mode(model: Model, mode: str) -> None:
    if mode not in model.modes:
        log.warning(
            f"The model was trained for {model.modes[0]} input: its probabilities are not calibrated for {mode}"
        )


def stream(
    reference: Reference, model: Model, run: Prediction, finish: Callable[[pa.Table], Result]
) -> Iterator[Result]:
    """The sorted predictions, batch by batch. `finish` is applied to each on the thread that made it."""
    mode, rows = reference.mode(run.selection.mode, model.modes[0]), reference.select(run.selection)
    regions = Regions(run.regions, reference) if run.regions else None
    rows = regions.touching(rows) if regions else rows
    whole = regions.spans() if regions else None
    batches = reference.batches(_chunk(reference, rows, mode, whole, *run.chunk), mode, whole)
    with open_catalogue(run.features, reference, run.threads) as catalogue:
        catalogue.require(model.features, "the model", reference.annotated)
        warn_of_other_mode(model, mode)
        scoring = Scoring(model, catalogue, run.reporting)

        def work(batch: np.ndarray) -> Result:
            sites = reference.scan(batch, mode, model.motif)
            if regions:
                pairs = regions.pair(sites)
                inside, pairs["site"] = np.unique(pairs["site"], return_inverse=True)
                sites = sites.take(inside)
            table, order = with_verdicts(sites.table(), scoring.of_sites(sites)), reference.order(sites)
            return finish(only_reported(ranked(table, pairs, order) if regions else table.take(order)))

        yield from run_batches(work, batches, run.threads)


def _chunk(
    reference: Reference,
    rows: np.ndarray,
    mode: str,
    whole: tuple[np.ndarray, np.ndarray] | None,
    number: int,
    count: int,
) -> np.ndarray:
    """One of `count` consecutive parts of the rows, with about as many bases as the others."""
    if count == 1:
        return rows
    loci = reference.batches(rows, mode, whole, budget=1)
    bounds = offsets_of(np.array([len(locus) for locus in loci]))
    done = offsets_of(reference.sizes(rows, mode))[bounds]
    first, last = np.searchsorted(done, done[-1] * np.array([number - 1, number]) / count)
    return rows[bounds[first] : bounds[last]]


def predict(
    inputs: Inputs, model_path: Path | None, run: Prediction, output: Path | None, summary: Path | None
) -> None:
    model = Model.read(model_path) if model_path else Model.built_in(inputs.annotated)
    reference = Reference.open(inputs, run.threads)
    files = {name: path.name for name, path in {**vars(inputs), "regions": run.regions}.items() if path}
    settings = vars(run.selection) | {"mode": reference.mode(run.selection.mode, model.modes[0])} | vars(run.reporting)
    # A chunk gets its index once it is merged.
    with _outputs(output, summary, _summary(model, model_path, files, settings), index=run.chunk[1] == 1) as writer:
        for prepared in stream(reference, model, run, writer.prepare):
            writer.write(prepared)


def predict_table(
    tables: Sequence[Path], model_path: Path | None, run: Prediction, output: Path | None, summary: Path | None
) -> None:
    if run != Prediction(reporting=run.reporting, threads=run.threads):
        raise UsageError("--features scores every row as it is: options that choose sites or tracks do not apply")
    source, present = some(tables), columns_of(tables)
    settings = next(read_joined(tables, ["mode", "motif"])) if {"mode", "motif"} <= set(present) else None
    mode, motif = scan_settings(settings, source) if settings else (None, None)
    model = Model.read(model_path) if model_path else Model.built_in(mode != "fasta")
    require_columns(source, present, model.features, "the model needs them: run m6a-encode and m6a-annotate")
    if motif not in (None, model.motif):
        raise InputError(f"{source}: its sites are {motif}, and the model is for {model.motif}")
    warn_of_other_mode(model, mode or model.modes[0])
    carried = [name for name in present if name in COLUMN_TYPES and name not in NOT_CARRIED]
    scoring, files = Scoring(model, Catalogue(), run.reporting), {"features": some(path.name for path in tables)}
    with _outputs(output, summary, _summary(model, model_path, files, {"mode": mode, **vars(run.reporting)})) as writer:

        def work(table: pa.Table) -> tuple[pa.Table, bytes]:
            matrix = np.array([table[name].to_numpy() for name in model.features], np.float32)
            regions = table["region"] if "region" in carried else pa.repeat("exon", len(table))
            verdicts = scoring.of_matrix(matrix, np.asarray(pc.equal(regions, "intron")))
            return writer.prepare(only_reported(with_verdicts(table.select(carried), verdicts)))

        for prepared in ordered_map(work, read_joined(tables, carried + model.features), run.threads):
            writer.write(prepared)


@contextmanager
def _outputs(output: Path | None, summary: Path | None, facts: object, index: bool = True) -> Iterator[TableWriter]:
    """The summary appears only once the table has."""
    with staged(summary) if summary else nullcontext() as scratch:
        if scratch:
            write_json(scratch, facts)
        with table_writer(output, index) as writer:
            yield writer
    log.info(f"{writer.rows:,} sites reported")


def _summary(model: Model, path: Path | None, files: dict[str, str], settings: dict[str, Any]) -> dict[str, Any]:
    kinds = zip(["exon", "intron"], model.thresholds.tolist(), strict=True)
    about = {
        "name": path.name if path else "built-in",
        "motif": str(model.motif),
        "features": len(model.features),
        "specificity": SPECIFICITY,
        "thresholds": {kind: dict(zip(SPECIFICITY, row, strict=True)) for kind, row in kinds},
        "training": model.training,
    }
    return {"version": __version__, "inputs": files, "settings": settings, "model": about}
