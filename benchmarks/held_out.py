"""Predictions in which each fold of chromosomes is scored by a model that was fitted and calibrated without it."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from m6aflow.learning.model import Model
from m6aflow.learning.scorer import Scorer
from m6aflow.learning.training import Recipe, train
from m6aflow.steps.predict import Prediction, stream
from m6aflow.steps.reference import Reference, Selection
from m6aflow.transcripts.motif import DRACH


@dataclass(frozen=True)
class _Remembering(Recipe):
    """Calibration leaves out a second fold, so every fit to three folds is asked for twice."""

    fits: dict[frozenset[int], Scorer] = field(default_factory=dict)

    def fit(self, table: pd.DataFrame, threads: int) -> Scorer:
        if (folds := frozenset(table["fold"].unique())) not in self.fits:
            self.fits[folds] = super().fit(table, threads)
        return self.fits[folds]


@dataclass(frozen=True)
class HeldOut:
    models: dict[int, Model]
    threads: int

    @classmethod
    def train(cls, recipe: Recipe, rows: pd.DataFrame, modes: list[str], threads: int) -> Self:
        recipe = _Remembering(recipe.learner, recipe.features)
        folds = sorted(rows["fold"].unique())
        return cls({fold: train(recipe, rows[rows["fold"] != fold], DRACH, modes, threads) for fold in folds}, threads)

    def predict(self, reference: Reference, selection: Selection, fold_of: pd.Series) -> pd.DataFrame:
        """What m6a-predict reports. `fold_of` is indexed by the names of the sequences."""
        folds, run = reference.annotation.transcripts["chrom"].map(fold_of), Prediction(selection, threads=self.threads)
        tables = []
        for fold, model in self.models.items():
            part = replace(reference, annotation=reference.annotation.take(np.flatnonzero(folds == fold)))
            tables += stream(part, model, run, lambda table: table)
        return pa.concat_tables(tables).to_pandas()
