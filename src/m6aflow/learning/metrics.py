"""How well scores tell known sites from other candidates."""

import numpy as np

FIGURES = ["sn", "sp", "acc", "mcc", "auroc", "auprc"]
CURVE_POINTS = 400

Curve = tuple[np.ndarray, np.ndarray]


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


def roc(label: np.ndarray, score: np.ndarray, weight: np.ndarray) -> Curve:
    """False-positive rate and sensitivity."""
    from sklearn.metrics import roc_curve

    return _thinned(*roc_curve(label, score, sample_weight=weight)[:2])


def precision_recall(label: np.ndarray, score: np.ndarray, weight: np.ndarray) -> Curve:
    """Rising recall, and the precision at it."""
    from sklearn.metrics import precision_recall_curve

    precision, recall, _ = precision_recall_curve(label, score, sample_weight=weight)
    return _thinned(recall[::-1], np.append(precision[-2], precision[-2::-1]))


def _thinned(x: np.ndarray, y: np.ndarray) -> Curve:
    """Points spread evenly along the line, enough to draw it."""
    travelled = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
    step = np.floor(travelled / travelled[-1] * CURVE_POINTS)
    kept = np.diff(step, prepend=-1).astype(bool) | np.diff(step, append=np.inf).astype(bool)
    return x[kept].round(4), y[kept].round(4)
