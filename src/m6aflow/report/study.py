"""A study's results as tables, and as one page that needs no other file."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from m6aflow import __version__
from m6aflow.features.neighbours import NEIGHBOUR_FEATURES
from m6aflow.learning import selection
from m6aflow.learning.classifiers import MOST_ROWS
from m6aflow.learning.study import FEWEST_FALSE_CALLS, HEAVIEST_NEGATIVE
from m6aflow.learning.study_design import ANALYSES, FEWEST_POSITIVES, PARTS, PROTOCOLS
from m6aflow.report.plots import alpha_plot, ranking_plot, roc_plot, selection_plot

FIGURES = {
    "sn": "Sn",
    "sp": "Sp",
    "acc": "ACC",
    "mcc": "MCC",
    "precision": "Precision",
    "auroc": "AUROC",
    "auprc": "AUPRC",
}
TESTED = ["train", "test", "method", "positives", *FIGURES, "note"]
COLUMNS = {
    "data": ["set", "positives", "negatives", "test_positives", "negative_weight"],
    "features": ["feature", "used"],
    "cross_validation": [name for name in TESTED if name != "test"],
    "train_test": TESTED,
    "alpha": ["alpha", "auroc"],
    "ensemble": TESTED,
    "baseline": TESTED,
    "roc": ["method", "false_positive_rate", "sn"],
    "ranking": ["train", "rank", "feature", "importance", "kept", "note"],
    "selection": ["train", "features", "auroc"],
    "scan": ["set", "method", "candidates", "scored", "called", "share", "note"],
}
COUNTS = ["positives", "negatives", "test_positives", "rank", "features", "candidates", "scored", "called"]
METHODS = {"forest": "Forest", "svm": "SVM", "knn": "KNN", "logistic": "Logistic", "xgboost": "XGBoost"}


def study_tables(parts: Mapping[str, Mapping[str, list[dict[str, Any]]]]) -> dict[str, pd.DataFrame]:
    """Each table with the rows of every part."""
    tables = {}
    for name, columns in COLUMNS.items():
        keys = ["protocol", "analysis"]
        rows = [dict(zip(keys, PARTS[part], strict=True)) | row for part in parts for row in parts[part][name]]
        table = pd.DataFrame(rows, columns=[*keys, *columns])
        tables[name] = table.astype({column: "Int64" for column in columns if column in COUNTS})
    return tables


@dataclass(frozen=True)
class Part:
    """What the page shows of one analysis under one protocol."""

    protocol: str
    tables: Mapping[str, pd.DataFrame]

    def rows(self, table: str, **where: str) -> list[dict[str, Any]]:
        """With None for what is missing."""
        rows = self.tables[table].astype(object).where(self.tables[table].notna(), None).to_dict("records")
        return [row for row in rows if where.items() <= row.items()]

    def alpha_image(self) -> str:
        curve, where = self.tables["alpha"], "out of fold" if self.protocol == "strict" else "on the test set"
        return _inline(alpha_plot(curve["alpha"].tolist(), curve["auroc"].tolist(), f"The ensemble, {where}"))

    def roc_image(self) -> str:
        areas, curves = self.tables["baseline"].set_index("method")["auroc"], {}
        for method, points in self.tables["roc"].groupby("method", sort=False):
            name = f"{_method_name(method)} (AUROC {areas[method]:.3f})"
            curves[name] = points["false_positive_rate"].to_numpy(), points["sn"].to_numpy()
        return _inline(roc_plot(curves, f"Test set of {self.tables['baseline']['test'].iloc[0]} sites"))

    def ranking_image(self, train: str) -> str:
        rows = self.tables["ranking"].query("train == @train")
        return _inline(ranking_plot(rows["feature"].tolist(), rows["importance"].tolist(), f"Ranking, {train} sites"))

    def selection_image(self, train: str) -> str:
        rows = self.tables["selection"].query("train == @train")
        return _inline(selection_plot(rows["features"].tolist(), rows["auroc"].tolist(), f"Selection, {train} sites"))


def study_page(settings: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> str:
    def parts_of(analysis: str) -> list[Part]:
        parts = [
            Part(protocol, {n: t[(t["analysis"] == analysis) & (t["protocol"] == protocol)] for n, t in tables.items()})
            for protocol in PROTOCOLS
        ]
        return [part for part in parts if len(part.tables["data"])]

    sections = [(name, analysis, parts) for name, analysis in ANALYSES.items() if (parts := parts_of(name))]
    done = {f"{part.protocol}-{name}" for name, _, parts in sections for part in parts}
    pages = Environment(loader=PackageLoader("m6aflow.report", "."), autoescape=True, trim_blocks=True)
    pages.filters |= {"count": "{:,}".format, "figure": "{:.3f}".format, "method": _method_name}
    return pages.get_template("study.html").render(
        version=__version__,
        settings=dict(settings),
        sections=sections,
        absent=[part for part in PARTS if part not in done],
        figures=FIGURES,
        leaking=NEIGHBOUR_FEATURES,
        limits={
            "positives": FEWEST_POSITIVES,
            "weight": HEAVIEST_NEGATIVE,
            "false_calls": FEWEST_FALSE_CALLS,
            "knn": MOST_ROWS["knn"],
        },
        selection=selection,
    )


def _method_name(method: str) -> str:
    return METHODS.get(method, method[0].upper() + method[1:])


def _inline(png: bytes) -> str:
    return "data:image/png;base64," + b64encode(png).decode()
