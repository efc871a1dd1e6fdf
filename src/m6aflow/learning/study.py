"""One analysis under one protocol: each classifier is fitted once a fold, and every table reads those fits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from m6aflow.errors import log
from m6aflow.features.sequence import SEQUENCE
from m6aflow.learning import classifiers, selection
from m6aflow.learning.calibration import fit_thresholds
from m6aflow.learning.ensemble import alpha_curve
from m6aflow.learning.metrics import measure, roc
from m6aflow.learning.scorer import Scorer
from m6aflow.learning.splits import TEST_FOLD
from m6aflow.learning.study_design import COMBINED, FEWEST_POSITIVES, TOO_FEW, Analysis, Design
from m6aflow.learning.thinning import CappedRecipe
from m6aflow.learning.training import Recipe, matrix_of, out_of_fold

Row = dict[str, Any]

BASELINE = "MethyRNA"
HEAVIEST_NEGATIVE = 10
FEWEST_FALSE_CALLS = 10


@dataclass(frozen=True)
class Predictor:
    members: Sequence[tuple[Scorer, float]]  # with their shares
    features: list[str]
    threshold: float

    def probability(self, rows: pd.DataFrame) -> np.ndarray:
        matrix = matrix_of(rows, self.features)
        return np.sum([share * expit(scorer.log_odds(matrix)) for scorer, share in self.members], axis=0)


class Experiment:
    def __init__(self, analysis: Analysis, strict: bool, rows: pd.DataFrame, features: list[str], design: Design):
        self.analysis, self.strict, self.features, self.design = analysis, strict, features, design
        self.subject = analysis.sets[0]
        sets = {name: rows if name == COMBINED else rows[rows["set"] == i] for i, name in enumerate(analysis.sets)}
        self.training = {name: part[part["fold"] != TEST_FOLD] for name, part in sets.items()}
        self.test = {name: part[part["fold"] == TEST_FOLD] for name, part in sets.items()}
        self.predictors: dict[tuple[str, str], Predictor] = {}  # by training set and method
        self.unseen: dict[tuple[str, str], np.ndarray] = {}  # the probabilities of the training rows, out of fold
        self.alphas = pd.Series()

    def run(self, threads: int) -> dict[str, list[Row]]:
        """The tables by name."""
        sets, methods, subject = self.analysis.sets, classifiers.LEARNERS, self.subject
        for name in filter(self._can_learn, sets):
            log.info(f"Fitting the classifiers to {name} sites")
            for method in [*methods, BASELINE] if name == subject else methods:
                self._fit(name, method, threads)
        self._blend()
        rivals = [self.best, (subject, BASELINE)]
        blended = [*product(sets, ["forest"]), self.best] if self.analysis.ensemble else []
        ranking = [row for name in self.analysis.selected for row in self._ranking(name, threads)]
        return {
            "data": [self._counts(name) for name in sets],
            "cross_validation": [self._cross_validated(key) for key in product(sets, methods)],
            "train_test": [self._tested((train, method), test) for train, test, method in product(sets, sets, methods)],
            "alpha": [{"alpha": alpha, "auroc": round(area, 4)} for alpha, area in self.alphas.items()],
            "ensemble": [self._tested(key, subject) for key in blended],
            "baseline": [self._tested(key, subject) for key in rivals],
            "roc": [row for key in rivals for row in self._roc(key)],
            "ranking": [{name: value for name, value in row.items() if name != "auroc"} for row in ranking],
            "selection": [
                {"train": row["train"], "features": row["rank"], "auroc": row["auroc"]}
                for row in ranking
                if pd.notna(row.get("auroc"))
            ],
        }

    @property
    def best(self) -> tuple[str, str]:
        """The paper's own predictor."""
        return ("both", "ensemble") if self.analysis.ensemble else (self.subject, "forest")

    def _can_learn(self, name: str) -> bool:
        rows = self.training[name]
        in_folds = rows[rows["learn"]].groupby("label")["fold"].nunique()
        return _enough(rows) and len(in_folds) == 2 and in_folds.min() > 1

    def _fit(self, name: str, method: str, threads: int) -> None:
        learner, features = ("svm", list(SEQUENCE.meanings)) if method == BASELINE else (method, self.features)
        most_rows = self.design.svm_rows if learner == "svm" else None
        recipe = CappedRecipe(learner, features, seed=self.design.seed, trees=self.design.trees, most_rows=most_rows)
        rows = self.training[name]
        unseen = self.unseen[name, method] = expit(out_of_fold(recipe, rows[rows["learn"]], rows, threads))
        scorer = recipe.fit(rows[rows["learn"]], threads)
        self.predictors[name, method] = Predictor([(scorer, 1)], features, self._threshold(rows, unseen))

    def _threshold(self, rows: pd.DataFrame, unseen: np.ndarray) -> float:
        """The papers call above one half. At natural prevalence that says little, so the tier 'low' takes its place."""
        if not self.strict:
            return 0.5
        return fit_thresholds(unseen, *_truth(rows), np.zeros(len(rows), bool))[0, 0]

    def _blend(self) -> None:
        own, other = (self.predictors.get((name, "forest")) for name in self.analysis.sets[:2])
        rows = (self.training if self.strict else self.test)[self.subject]
        if not (self.analysis.ensemble and own and other and _enough(rows)):
            return
        first, second = other.probability(rows), self.unseen[self.subject, "forest"]
        second = second if self.strict else own.probability(rows)
        self.alphas = alpha_curve(first, second, *_truth(rows))
        alpha = self.alphas.round(4).idxmax()
        members = [(other.members[0][0], alpha), (own.members[0][0], 1 - alpha)]
        threshold = self._threshold(rows, alpha * first + (1 - alpha) * second)
        self.predictors[self.best] = Predictor(members, self.features, threshold)

    def _counts(self, name: str) -> Row:
        rows = pd.concat([part[name][["label", "weight"]] for part in (self.training, self.test)])
        label, weight = _truth(rows)
        return {
            "set": name,
            "positives": int(label.sum()),
            "negatives": int((1 - label).sum()),
            "test_positives": int(self.test[name]["label"].sum()),
            "negative_weight": round(weight[label == 0].mean(), 2) if not label.all() else None,
        }

    def _cross_validated(self, key: tuple[str, str]) -> Row:
        rows = self.training[key[0]]
        row = {"train": key[0], "method": key[1], "positives": int(rows["label"].sum())}
        return row | (self._figures(rows, self.unseen[key], key) if key in self.unseen else {"note": TOO_FEW})

    def _tested(self, key: tuple[str, str], test: str) -> Row:
        rows = self.test[test]
        row = {"train": key[0], "test": test, "method": key[1], "positives": int(rows["label"].sum())}
        if key not in self.predictors or not _enough(rows):
            return row | {"note": TOO_FEW}
        return row | self._figures(rows, self.predictors[key].probability(rows), key)

    def _figures(self, rows: pd.DataFrame, probability: np.ndarray, key: tuple[str, str]) -> Row:
        (label, weight), called = _truth(rows), probability > self.predictors[key].threshold
        figures = measure(label, probability, weight, called)
        if called.any():
            figures["precision"] = round(np.average(label[called], weights=weight[called]), 4)
        return {name: value for name, value in figures.items() if name not in unreliable(label, weight, called)}

    def _roc(self, key: tuple[str, str]) -> Iterator[Row]:
        if key in self.predictors and _enough(rows := self.test[self.subject]):
            label, weight = _truth(rows)
            for x, y in zip(*roc(label, self.predictors[key].probability(rows), weight), strict=True):
                yield {"method": key[1], "false_positive_rate": x, "sn": y}

    def _ranking(self, name: str, threads: int) -> list[Row]:
        if not self._can_learn(name):
            return [{"train": name, "note": TOO_FEW}]
        log.info(f"Selecting features for {name} sites")
        rows, recipe = self.training[name], Recipe("forest", self.features, seed=self.design.seed)
        trees = min(self.design.trees, selection.TREES)
        chosen = selection.select(recipe, rows[rows["learn"]].assign(weight=1.0), threads, trees)
        return [{"train": name, **row} for row in chosen.table().to_dict("records")]


def unreliable(label: np.ndarray, weight: np.ndarray, called: np.ndarray) -> list[str]:
    """Where each negative stands for many, the few that score highest were likely not drawn, which flatters these."""
    heavy = (label == 0) & (weight > HEAVIEST_NEGATIVE * weight[label == 1].min())
    if not heavy.any():
        return []
    return ["auprc", "mcc", "precision"] if called[heavy].sum() < FEWEST_FALSE_CALLS else ["auprc"]


def _truth(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return rows["label"].to_numpy(), rows["weight"].to_numpy()


def _enough(rows: pd.DataFrame) -> bool:
    return FEWEST_POSITIVES <= rows["label"].sum() < len(rows)
