"""The tools as functions. Arguments have the names and meanings of the tools' options."""

from collections.abc import Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args

import pandas as pd
import pyarrow as pa

from m6aflow.errors import UsageError, require_choice
from m6aflow.formats.genome import Genome
from m6aflow.formats.site_lists import CallThresholds
from m6aflow.formats.tables import table_writer
from m6aflow.learning.labelling import Labelling
from m6aflow.learning.model import Model
from m6aflow.parallel import DEFAULT_THREADS
from m6aflow.steps import train as training
from m6aflow.steps.describe import annotate, encode
from m6aflow.steps.features import FeatureOptions
from m6aflow.steps.label import label
from m6aflow.steps.predict import Prediction, stream
from m6aflow.steps.reference import Inputs, Reference, Selection
from m6aflow.steps.scan import scan
from m6aflow.steps.scoring import Reporting
from m6aflow.steps.variants import Comparison, compare

File = str | PathLike[str]
Mode = Literal["mature", "full", "intron"]
Genes = Literal["all", "mRNA", "lncRNA"]
Primary = Literal["canonical", "longest"]
Isoforms = Literal["primary", "all"]
Tier = Literal["none", "low", "medium", "high"]


def load_model(path: File) -> Model:
    return Model.read(Path(path))


def save_model(model: Model, path: File) -> None:
    training.save(model, Path(path))


def predict_sequences(
    sequences: Mapping[str, str] | File,
    *,
    model: Model | File | None = None,
    tracks: File | None = None,
    min_probability: float = 0.0,
    min_confidence: Tier = "none",
    explain: bool = False,
    threads: int = DEFAULT_THREADS,
) -> pd.DataFrame:
    """Score RNA sequences, given by name or as a FASTA file."""
    if isinstance(sequences, str) and sequences and not sequences.upper().strip("ACGTUN \n"):
        raise UsageError("a text is taken as a file name: give a sequence as {'name': sequence}")
    if isinstance(sequences, str | PathLike):
        reference = Reference.open(Inputs(fasta=Path(sequences)))
    else:
        records = ((str(name), "".join(str(letters).split())) for name, letters in sequences.items())
        reference = Reference.of_records(Genome.spool("the sequences", records))
    reporting = Reporting(min_probability, min_confidence, explain)
    return _predict(
        reference, model, Prediction(Selection(), reporting, FeatureOptions(tracks=_path(tracks)), threads=threads)
    )


def predict_genome(
    genome: File,
    annotation: File,
    *,
    mode: Mode | None = None,
    genes: Genes = "all",
    primary: Primary = "canonical",
    isoforms: Isoforms = "primary",
    regions: File | None = None,
    aliases: File | None = None,
    model: Model | File | None = None,
    tracks: File | None = None,
    min_probability: float = 0.0,
    min_confidence: Tier = "none",
    explain: bool = False,
    threads: int = DEFAULT_THREADS,
) -> pd.DataFrame:
    """Score the candidate sites of a genome's transcripts."""
    selection, reporting = (
        Selection(mode, genes, primary, isoforms),
        Reporting(min_probability, min_confidence, explain),
    )
    run = Prediction(selection, reporting, FeatureOptions(tracks=_path(tracks)), _path(regions), threads=threads)
    return _predict(Reference.open(_inputs(genome, annotation, aliases)), model, run)


def predict_variants(
    vcf: File,
    genome: File,
    annotation: File,
    *,
    mode: Mode | None = None,
    genes: Genes = "all",
    primary: Primary = "canonical",
    isoforms: Isoforms = "primary",
    aliases: File | None = None,
    model: Model | File | None = None,
    window: int = Comparison.window,
    min_change: float = 0.0,
    threads: int = DEFAULT_THREADS,
) -> pd.DataFrame:
    """The sites that each variant creates, destroys or changes."""
    reference, selection = (
        Reference.open(_inputs(genome, annotation, aliases)),
        Selection(mode, genes, primary, isoforms),
    )
    return _frame(
        compare(Path(vcf), reference, _model(model, True), selection, Comparison(window, min_change, threads))
    )


def write_report(
    predictions: pd.DataFrame | File,
    outdir: File,
    *,
    annotation: File | None = None,
    aliases: File | None = None,
    title: str = "",
    min_confidence: Tier = "low",
) -> None:
    """Write a static site for looking up the predictions, which must be in their original order."""
    from m6aflow.steps import report

    require_choice("min_confidence", min_confidence, get_args(Tier))
    with TemporaryDirectory(prefix="m6aflow-") as folder:
        source = Path(folder, "predictions.parquet") if isinstance(predictions, pd.DataFrame) else Path(predictions)
        if isinstance(predictions, pd.DataFrame):
            with table_writer(source) as writer:
                writer.write(
                    writer.prepare(pa.table(predictions.rename(columns={"chrom": "#chrom"}).reset_index(drop=True)))
                )
        report.write_report(
            report.Report(source, _path(annotation), _path(aliases), None, title, min_confidence), Path(outdir)
        )


def train(
    genome: File,
    annotation: File,
    sites: File | Sequence[File],
    *,
    mode: Mode = "mature",
    genes: Genes = "all",
    primary: Primary = "canonical",
    motif: str = "DRACH",
    aliases: File | None = None,
    min_support: int = 1,
    split: Literal["gene", "chromosome", "random"] = "gene",
    folds: int = Labelling.folds,
    preset: File | None = None,
    learner: str | None = None,
    tracks: File | None = None,
    skip_missing_tracks: bool = False,
    seed: int = 0,
    threads: int = DEFAULT_THREADS,
) -> Model:
    """Train on all the known sites. `model.training["cross_validation"]` holds the out-of-fold metrics."""
    inputs = _inputs(genome, annotation, aliases)
    site_files = [Path(path) for path in ([sites] if isinstance(sites, str | PathLike) else sites)]
    rules = Labelling(min_support, split=split, test_fraction=0, folds=folds, seed=seed)
    options = FeatureOptions(str(preset) if preset else None, _path(tracks), skip_missing_tracks)
    with TemporaryDirectory(prefix="m6aflow-") as folder:
        candidates, labelled, *tables = (
            Path(folder, f"{name}.parquet") for name in ("candidates", "labelled", "sequence", "genomic")
        )
        scan(inputs, Selection(mode, "all", primary), motif, candidates, threads)
        label(candidates, site_files, Path(genome), inputs.aliases, CallThresholds(), rules, labelled)
        encode(labelled, inputs, tables[0], threads)
        annotate(labelled, inputs, options, tables[1], threads)
        return training.train(tables, training.choose_recipe(tables, options, learner, genes, seed), threads)


def _path(file: File | None) -> Path | None:
    return None if file is None else Path(file)


def _inputs(genome: File, annotation: File, aliases: File | None) -> Inputs:
    return Inputs(Path(genome), Path(annotation), aliases=_path(aliases))


_built_in = cache(Model.built_in)


def _model(model: Model | File | None, annotated: bool) -> Model:
    return model if isinstance(model, Model) else _built_in(annotated) if model is None else load_model(model)


def _predict(reference: Reference, model: Model | File | None, run: Prediction) -> pd.DataFrame:
    return _frame(pa.concat_tables(stream(reference, _model(model, reference.annotated), run, lambda table: table)))


def _frame(table: pa.Table) -> pd.DataFrame:
    return table.rename_columns({"#chrom": "chrom"}).to_pandas()
