"""m6a-study: the papers' experiments on the user's data, as one report."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from m6aflow import __version__
from m6aflow.errors import InputError, UsageError, log, some
from m6aflow.formats.results import Content, check_folder, read_json, records, write_folder
from m6aflow.formats.samplesheet import group_site_files
from m6aflow.learning.study_design import ANALYSES, PARTS, PROTOCOLS, Design
from m6aflow.report.study import COLUMNS, study_page, study_tables
from m6aflow.steps.features import FeatureOptions
from m6aflow.steps.reference import Inputs
from m6aflow.steps.study_analysis import analyse
from m6aflow.transcripts.motif import Motif

OUTPUTS = ["study.html", "study.json", *(f"{name}.tsv" for name in COLUMNS)]


@dataclass(frozen=True)
class Material:
    """What a study needs besides its genome and annotation."""

    sites: Sequence[Path]
    mature_annotation: Path | None = None


def study(
    inputs: Inputs,
    material: Material,
    options: FeatureOptions,
    design: Design,
    parts: Sequence[str],
    outdir: Path,
    threads: int = 1,
) -> None:
    files = {**vars(inputs), "mature_annotation": material.mature_annotation, "tracks": options.tracks}
    check_folder(outdir, OUTPUTS, [*files.values(), *material.sites])
    datasets = len(group_site_files(material.sites))
    if design.min_support > datasets:
        raise UsageError(f"--min-support {design.min_support} asks for more than the {datasets} data set(s) of --sites")
    settings = {name: path.name for name, path in files.items() if path} | {"datasets": datasets} | asdict(design)
    settings["motif"] = str(Motif.parse(design.motif))
    results: dict[str, Any] = {}
    for name, analysis in ANALYSES.items():
        if protocols := [protocol for protocol in PROTOCOLS if f"{protocol}-{name}" in parts]:
            annotation = material.mature_annotation if analysis.mode == "mature" else None
            own = replace(inputs, annotation=annotation or inputs.annotation)
            for protocol, tables in analyse(analysis, protocols, own, material.sites, options, design, threads).items():
                results[f"{protocol}-{name}"] = {table: records(pd.DataFrame(rows)) for table, rows in tables.items()}
    _write(outdir, _outputs(settings, results))


def combine(paths: Sequence[Path], outdir: Path) -> None:
    check_folder(outdir, OUTPUTS, paths)
    studies = [read_json(path) for path in paths]
    results: dict[str, Any] = {}
    for path, content in zip(paths, studies, strict=True):
        if not (isinstance(content, dict) and isinstance(content.get("parts"), dict) and "settings" in content):
            raise InputError(f"{path}: not the study.json of m6a-study")
        if any(content.get(key) != studies[0].get(key) for key in ("version", "settings")):
            raise InputError(f"{path}: was run with other files, options or another version than {paths[0]}")
        if twice := [part for part in content["parts"] if part in results]:
            raise InputError(f"{path}: the part {twice[0]!a} is given twice")
        results |= content["parts"]
    try:
        files = _outputs(studies[0]["settings"], results)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{some(paths)}: the results are damaged; run m6a-study again") from error
    _write(outdir, files)


def _outputs(settings: dict[str, Any], results: dict[str, Any]) -> list[Content]:
    parts = {part: results[part] for part in PARTS if part in results}
    tables = study_tables(parts)
    summary = {"version": __version__, "settings": settings, "parts": parts}
    return [study_page(settings, tables).encode(), summary, *tables.values()]


def _write(outdir: Path, files: Sequence[Content]) -> None:
    write_folder(outdir, dict(zip(OUTPUTS, files, strict=True)))
    log.info(f"The report is {outdir / OUTPUTS[0]}")
