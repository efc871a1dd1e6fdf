"""Plots as PNG images in memory."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator

from m6aflow.learning.metrics import Curve

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]  # Okabe and Ito's
STYLE: Any = {
    "text.parse_math": False,  # a $ in a user's name stays a $
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(linestyle=["-", "--", ":"]) * cycler(color=COLOURS),
    "axes.titlesize": 11,
    "legend.fontsize": 9,
}
RANKS_SHOWN = 20


def roc_plot(curves: Mapping[str, Curve], title: str) -> bytes:
    with _plot(image := io.BytesIO(), title, "1 − specificity", "Sensitivity") as axes:
        axes.plot([0, 1], [0, 1], ":", color="grey", linewidth=1)
        _lines(axes, curves, "default")
    return image.getvalue()


def precision_recall_plot(curves: Mapping[str, Curve], prevalence: float, title: str) -> bytes:
    with _plot(image := io.BytesIO(), title, "Recall", "Precision") as axes:
        axes.axhline(prevalence, linestyle=":", color="grey", linewidth=1)
        _lines(axes, curves, "steps-pre")
    return image.getvalue()


def ranking_plot(features: Sequence[str], importance: Sequence[float], title: str) -> bytes:
    """The first of the features, which are in order of importance."""
    with _plot(image := io.BytesIO(), title, "Share of the importance", "") as axes:
        places = np.arange(min(len(features), RANKS_SHOWN))
        axes.barh(places, importance[:RANKS_SHOWN], tick_label=features[:RANKS_SHOWN], color=COLOURS[0])
        axes.tick_params("y", labelsize=8, length=0)
        axes.margins(y=0.01)
        axes.invert_yaxis()
    return image.getvalue()


def selection_plot(sizes: Sequence[int], auroc: Sequence[float], title: str) -> bytes:
    with _plot(image := io.BytesIO(), title, "Features, added in order of importance", "Cross-validated AUROC") as axes:
        _peak(axes, sizes, auroc, "{} kept")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return image.getvalue()


def alpha_plot(alphas: Sequence[float], auroc: Sequence[float], title: str) -> bytes:
    with _plot(image := io.BytesIO(), title, "α, the share of the mRNA model", "AUROC on lncRNA") as axes:
        _peak(axes, alphas, auroc, "α = {}")
    return image.getvalue()


@contextmanager
def _plot(image: io.BytesIO, title: str, across: str, up: str) -> Iterator[Axes]:
    with matplotlib.rc_context(STYLE):
        figure = Figure((5.2, 4.4), dpi=130, layout="constrained")
        yield figure.add_subplot(title=title, xlabel=across, ylabel=up)
        figure.savefig(image, format="png", bbox_inches="tight", metadata={"Software": None})


def _lines(axes: Axes, curves: Mapping[str, Curve], drawstyle: str) -> None:
    lines = [axes.plot(*curve, drawstyle=drawstyle)[0] for curve in curves.values()]
    # Below the axes, any number of names of any length leave the curves as they are.
    axes.legend(lines, list(curves), loc="upper center", bbox_to_anchor=(0.5, -0.14), frameon=False)
    axes.get_figure().set_layout_engine("none")  # type: ignore[union-attr]
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))


def _peak(axes: Axes, x: Sequence[float], y: Sequence[float], caption: str) -> None:
    best = int(np.argmax(y))
    axes.plot(x, y, marker=".")
    axes.plot(x[best], y[best], "o", label=f"{caption.format(x[best])}: {y[best]:.3f}")
    axes.legend(loc="best", edgecolor="grey")
