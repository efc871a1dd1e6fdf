"""LITHOPHONE's blend: α · P(first model) + (1 − α) · P(second model)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from m6aflow.errors import InputError, report_count
from m6aflow.learning.calibration import calibrated, fit_thresholds
from m6aflow.learning.model import Model
from m6aflow.learning.training import (
    Recipe,
    checksums,
    fingerprint,
    is_intronic,
    matrix_of,
    of_class,
    out_of_fold,
    require_both_classes,
    truth_of,
)

ALPHAS = np.arange(11) / 10


def alpha_curve(first: np.ndarray, second: np.ndarray, label: np.ndarray, weight: np.ndarray) -> pd.Series:
    """The AUROC of the blend at each α."""
    from sklearn.metrics import roc_auc_score

    areas = [roc_auc_score(label, alpha * first + (1 - alpha) * second, sample_weight=weight) for alpha in ALPHAS]
    return pd.Series(areas, ALPHAS)


def blend(first: Model, second: Model, table: pd.DataFrame, genes: str, threads: int = 1) -> Model:
    """α is the best for the training rows of the class `genes`, scored by models that never saw them."""
    if first.motif != second.motif:
        raise InputError(f"the models are for different motifs, {first.motif} and {second.motif}")
    if not (modes := [mode for mode in second.modes if mode in first.modes]):
        raise InputError(f"the models are for different modes, {first.modes[0]} and {second.modes[0]}")
    target = of_class(table, genes)
    require_both_classes(target, f"the training rows of {genes} genes")
    scores = np.array([_unseen_probability(model, table, target, threads) for model in (first, second)])
    fair = ~np.isnan(scores).any(axis=0)
    report_count(np.count_nonzero(~fair), "Rows left out, as a model from another table has seen their genes")
    require_both_classes(target[fair], "the rows in genes that neither model was trained on")
    (a, b), (label, weight, intronic) = scores[:, fair], truth_of(target[fair])
    curve = alpha_curve(a, b, label, weight)
    alpha = float(curve.idxmax())
    shares = (first, alpha), (second, round(1 - alpha, 1))
    members = [replace(m, weight=m.weight * share) for model, share in shares if share for m in model.members]
    facts = {
        "learner": "ensemble",
        "genes": genes,
        "rows": len(label),
        "known_sites": int(label.sum()),
        "alpha": alpha,
        "auroc_by_alpha": {f"{value:.1f}": round(float(area), 4) for value, area in curve.items()},
        "models": [first.training, second.training],
    }
    thresholds = fit_thresholds(alpha * a + (1 - alpha) * b, label, weight, intronic)
    seen = np.unique(np.concatenate([first.genes_seen, second.genes_seen, checksums(target["gene"])]))
    return Model(members, first.motif, modes, thresholds, facts, seen)


def _unseen_probability(model: Model, table: pd.DataFrame, target: pd.DataFrame, threads: int) -> np.ndarray:
    """Out of fold if the model came from this table. Else as it stands, and NaN in the genes it has seen."""
    facts, intronic = model.training, is_intronic(target)
    own = of_class(table, str(facts.get("genes")))
    if facts.get("fingerprint") == fingerprint(own):
        recipe = Recipe(str(facts.get("learner")), model.features, facts["genes"], int(facts.get("seed", 0)))
        return calibrated(model.members[0].calibration, out_of_fold(recipe, own, target, threads), intronic)
    probability = model.probability(matrix_of(target, model.features), intronic)
    return np.where(np.isin(checksums(target["gene"]), model.genes_seen), np.nan, probability)
