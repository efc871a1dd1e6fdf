"""How well scores tell known sites from other candidates."""

import numpy as np


def measure(label: np.ndarray, score: np.ndarray, weight: np.ndarray, called: np.ndarray) -> dict[str, float]:
    """Sn, Sp, ACC and MCC of the calls, and AUROC and AUPRC of the scores. Both classes must be present."""
    from sklearn.metrics import average_precision_score, matthews_corrcoef, roc_auc_score

    known = label > 0
    figures = {
        "sn": np.average(called[known], weights=weight[known]),
        "sp": np.average(~called[~known], weights=weight[~known]),
        "acc": np.average(called == known, weights=weight),
        "mcc": matthews_corrcoef(known, called, sample_weight=weight),
        "auroc": roc_auc_score(known, score, sample_weight=weight),
        "auprc": average_precision_score(known, score, sample_weight=weight),
    }
    return {name: round(float(value), 4) for name, value in figures.items()}
