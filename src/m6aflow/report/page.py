"""The page. Its counts and the run's description are plain HTML, so they show even where scripts are blocked."""

from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from m6aflow import __version__
from m6aflow.formats.report_folder import TRACK
from m6aflow.learning.calibration import SPECIFICITY, TIERS
from m6aflow.report.rows import CLASSES, INTRON
from m6aflow.report.tally import BINS_A_DECADE, DECADES, JUNCTION_EDGES, METAGENE_BINS, Tally

SCRIPTS = ["dom.js", "data.js", "table.js", "charts.js", "logo.js", "drawing.js", "download.js", "locus.js", "app.js"]
ASSETS = [files("m6aflow.report") / "web" / name for name in ["style.css", *SCRIPTS]]
REGION_NAMES = ["5′ UTR", "CDS", "3′ UTR", "Exon, no CDS", "Intron"]
CLASS_NAMES = {"other": "Other genes", "unknown": "Unknown class"}
WORDS = {"sn": "sensitivity", "sp": "specificity", "acc": "accuracy"}
ACRONYMS = {"mcc", "auroc", "auprc", "fasta"}


def chart_data(tally: Tally) -> dict[str, Any]:
    return {
        "tiers": TIERS,
        "lowestTier": tally.lowest_tier,
        "annotated": tally.annotated,
        "scores": {"decades": DECADES, "binsADecade": BINS_A_DECADE, "counts": tally.scores.tolist()},
        "metagene": {"bins": METAGENE_BINS.tolist(), "counts": tally.metagene.tolist()},
        "junctions": {"edges": JUNCTION_EDGES.tolist(), "counts": tally.junctions.tolist()},
        "fivemers": sorted(tally.fivemers.items(), key=lambda item: (-item[1], item[0])),
    }


def render(
    title: str, folder: str, tally: Tally, genes: pd.DataFrame, inputs: dict[str, Any], run: dict[str, Any] | None
) -> str:
    pages = Environment(
        loader=PackageLoader("m6aflow.report", "web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["number"] = "{:,}".format
    classes = [CLASS_NAMES.get(name, name) for name in CLASSES]
    sections = {"Inputs": inputs | (run["inputs"] if run else {})}
    if run:
        sections |= {"Settings": run["settings"] | {"version": run.get("version")}, "Model": run["model"]}
    return pages.get_template("index.html").render(
        title=title or "Predicted m⁶A sites",
        version=__version__,
        folder=folder,
        scripts=SCRIPTS,
        track=TRACK,
        tally=tally,
        tiers=TIERS,
        specificity=SPECIFICITY,
        by_class=list(zip(classes, tally.counts.sum(axis=1).tolist(), strict=True)),
        by_region=list(zip(REGION_NAMES, tally.counts.sum(axis=0).tolist(), strict=True)),
        by_tier=tally.counts.sum(axis=(0, 1)).tolist(),
        intronic=tally.counts[:, INTRON].sum(axis=0).tolist(),
        filtered=not tally.counts[..., 0].any() or bool(run and run["settings"].get("min_probability")),
        genes=len(genes),
        genes_called=int((genes["called"] > 0).sum()),
        sections={heading: list(_facts(section)) for heading, section in sections.items()},
        has_run=run is not None,
    )


def _facts(section: Mapping[str, Any], within: str = "") -> Iterator[tuple[str, str]]:
    """A label and a text for each entry. A group of plain numbers shares one line."""
    for key, value in section.items():
        label = f"{within} {_words(key)}".strip()
        if isinstance(value, dict) and not all(isinstance(part, int | float) for part in value.values()):
            yield from _facts(value, f"{label}:")
        elif value is not None:
            yield label[:1].upper() + label[1:], _text(value)


def _words(key: str) -> str:
    return key.upper() if key in ACRONYMS else WORDS.get(key, key.replace("_", " "))


def _text(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3g}"
        case list():
            return ", ".join(map(_text, value))
        case dict():
            return ", ".join(f"{_words(key)} {_text(part)}" for key, part in value.items())
    return str(value)
