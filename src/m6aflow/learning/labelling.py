"""Which candidates become positives and negatives, and with what weight."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from m6aflow.errors import InputError, report_count, require_choice
from m6aflow.learning.splits import TEST_FOLD, assign_folds

AUTO_NEGATIVES = 20
SPLIT_COLUMNS = {"gene": "gene", "chromosome": "chrom", "random": "place"}


@dataclass(frozen=True)
class Labelling:
    min_support: int = 1
    negatives: str | float = "auto"  # per positive, or "all"
    prevalence: str = "natural"  # or "sampled": weights do not undo the thinning of negatives
    region: str = "all"
    split: str = "gene"
    test_fraction: float = 0.2
    folds: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("split", self.split, SPLIT_COLUMNS)


def choose_rows(candidates: pd.DataFrame, rules: Labelling) -> pd.DataFrame:
    """From integer columns place, chrom, gene and support and the flags intronic and in_region, to the
    chosen rows, under their old index, with label, support, weight, split and fold.
    """
    place, gene, support = (candidates[name].to_numpy() for name in ("place", "gene", "support"))

    def drop(known: np.ndarray, why: str) -> None:
        report_count(len(np.unique(place[known & (support > 0)])), f"Known sites dropped {why}")

    order = np.argsort(place, kind="stable")
    clash = (place[order][1:] == place[order][:-1]) & (gene[order][1:] != gene[order][:-1])
    shared = np.isin(place, place[order][1:][clash])
    inside, weak = candidates["in_region"].to_numpy(), (support > 0) & (support < rules.min_support)
    drop(shared, "as they lie in several genes")
    drop(~shared & ~inside, f"outside the region '{rules.region}'")
    drop(~shared & inside & weak, f"with a support below {rules.min_support}")
    usable = ~shared & inside & ~weak
    positive = usable & (support > 0)
    if not positive.any():
        raise InputError("no known site is left to learn from; see --min-support and --region, and the scan's --mode")
    # A gene with no known site may simply not be expressed, so it says nothing about its candidates.
    expressed = np.bincount(gene, ~shared & (support >= rules.min_support)) > 0
    negative = usable & (support == 0) & expressed[gene]
    if not negative.any():
        raise InputError("every candidate is a known site: one class is not enough to learn from")

    weight = positive + _thin(negative, candidates["intronic"].to_numpy(), int(positive.sum()), rules)
    chosen = candidates[weight > 0]
    label = positive[weight > 0].astype(np.int64)
    groups = chosen[SPLIT_COLUMNS[rules.split]]
    unit = "site" if rules.split == "random" else rules.split
    fold = assign_folds(groups, label, rules.folds, rules.test_fraction, rules.seed, unit)
    return chosen[["support"]].assign(
        label=label,
        weight=weight[weight > 0].round(6) if rules.prevalence == "natural" else 1.0,
        split=np.where(fold == TEST_FOLD, "test", "train"),
        fold=fold,
    )[["label", "support", "weight", "split", "fold"]]


def _thin(negative: np.ndarray, intronic: np.ndarray, positives: int, rules: Labelling) -> np.ndarray:
    """For each negative that is kept, how many it stands for; 0 elsewhere."""
    # Drawn apart, or the introns would crowd out the exonic negatives, which teach the most.
    pools = [negative & ~intronic, negative & intronic] if rules.negatives == "auto" else [negative]
    ratio = {"auto": AUTO_NEGATIVES, "all": len(negative)}.get(str(rules.negatives)) or float(rules.negatives)
    return draw_weights(pools, [max(round(ratio * positives), 1)] * len(pools), rules.seed)


def draw_weights(pools: list[np.ndarray], most: list[int], seed: int) -> np.ndarray:
    """Draw at most so many rows from each mask. For a row that is drawn, how many it stands for; 0 elsewhere."""
    generator, weight = np.random.default_rng(seed), np.zeros(len(pools[0]))
    for rows, limit in zip(map(np.flatnonzero, pools), most, strict=True):
        if kept := min(len(rows), limit):
            weight[generator.choice(rows, kept, replace=False)] = len(rows) / kept
    return weight
