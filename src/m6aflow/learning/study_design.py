"""What the papers studied, and which sites each protocol learns from and is judged on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from m6aflow.features.neighbours import leaking_neighbours
from m6aflow.learning.splits import assign_folds

PROTOCOLS = ["papers", "strict"]
TEST_FRACTION = 0.2
FEWEST_POSITIVES = 30
TOO_FEW = "too few sites"
COMBINED = "combined"


@dataclass(frozen=True)
class Analysis:
    title: str
    preset: str
    mode: str
    sets: tuple[str, ...]  # of sites to train and test on; the first is the paper's subject
    selected: tuple[str, ...]  # the sets whose features are ranked
    ensemble: bool = False

    def set_of(self, sites: pd.DataFrame) -> np.ndarray:
        """The index in `sets` of each site's own set, or -1."""
        if COMBINED in self.sets:
            return (sites["region"] != "intron").to_numpy(np.int8)
        return pd.Index(self.sets).get_indexer(sites["class"]).astype(np.int8)


ANALYSES = {
    "mature": Analysis("LITHOPHONE, mature RNA", "lithophone", "mature", ("lncRNA", "mRNA"), ("lncRNA",), True),
    "full": Analysis("LITHOPHONE, full transcript", "lithophone", "full", ("lncRNA", "mRNA"), ("lncRNA",)),
    "intron": Analysis("WITMSG, introns", "witmsg", "full", ("intron", "exon", COMBINED), ("intron", "exon")),
}
PARTS = {f"{protocol}-{analysis}": (protocol, analysis) for analysis in ANALYSES for protocol in PROTOCOLS}


@dataclass(frozen=True)
class Design:
    """The options of a study."""

    motif: str = "DRACH"
    min_support: int = 1
    folds: int = 10
    negatives: int = 5
    trees: int = 500
    svm_rows: int = 10_000
    max_positives: int | None = None
    max_scan: int | None = None
    seed: int = 0


def draw(sets: np.ndarray, label: np.ndarray, design: Design, negatives: int) -> pd.DataFrame:
    """Set and weight for the drawn sites, by their number, and `learn` for those with one negative a positive.

    Asking for more negatives adds to the same ones, so both protocols learn from the same sites.
    """
    order = np.random.default_rng(design.seed).permutation(len(label))
    sets, label = sets[order], label[order]
    weight, learn = np.zeros(len(label)), np.zeros(len(label), bool)
    for which in np.unique(sets[sets >= 0]):
        known, others = (np.flatnonzero((sets == which) & (label == value)) for value in (1, 0))
        count = len(known[: design.max_positives])
        for rows, kept in ((known, known[:count]), (others, others[: negatives * count])):
            weight[kept], learn[kept[:count]] = len(rows) / max(len(kept), 1), True
    drawn = weight > 0
    return pd.DataFrame({"set": sets[drawn], "weight": weight[drawn], "learn": learn[drawn]}, order[drawn]).sort_index()


def as_in_papers(rows: pd.DataFrame, design: Design) -> pd.DataFrame:
    """One negative a positive, sites split at random, and neighbours measured within the table."""
    rows = rows[rows["learn"]].reset_index(drop=True)
    fold = np.ones(len(rows), np.int64)
    for _, part in rows.groupby("set"):
        if part["label"].sum() >= 3:  # a test set and two folds
            sites, label = part.index.to_series(), part["label"].to_numpy()
            fold[part.index] = assign_folds(sites, label, design.folds, TEST_FRACTION, design.seed, "site")
    return rows.assign(weight=1.0, fold=fold, **leaking_neighbours(rows))
