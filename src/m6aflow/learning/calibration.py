"""From log-odds to probabilities and confidence tiers, each fitted apart for exons and for introns.

Arrays here have two rows: exonic sites, then intronic ones.
"""

import numpy as np

SPECIFICITY = {"low": 0.90, "medium": 0.95, "high": 0.99}
TIERS = ["none", *SPECIFICITY]
FEWEST_NEGATIVES = 100  # to set a kind's own thresholds


def fit_calibration(log_odds: np.ndarray, label: np.ndarray, weight: np.ndarray, intronic: np.ndarray) -> np.ndarray:
    """Slope and intercept (Platt scaling). The penalty keeps introns near exons when they have few sites."""
    from sklearn.linear_model import LogisticRegression

    terms = np.column_stack([log_odds, log_odds * intronic, intronic])
    fit = LogisticRegression(C=10, solver="newton-cholesky", tol=1e-8).fit(terms, label, weight)
    slope, extra_slope, shift = fit.coef_[0]
    line = np.array([[slope, fit.intercept_[0]], [slope + extra_slope, fit.intercept_[0] + shift]])
    line[:, 0] = np.maximum(line[:, 0], 1e-3)  # noise must never turn the ranking over
    return line.round(6)


def calibrated(line: np.ndarray, log_odds: np.ndarray | float, intronic: np.ndarray) -> np.ndarray:
    slope, intercept = line[intronic.astype(np.intp)].T
    return np.exp(-np.logaddexp(0, -(slope * log_odds + intercept)))


def fit_thresholds(probability: np.ndarray, label: np.ndarray, weight: np.ndarray, intronic: np.ndarray) -> np.ndarray:
    """For each tier, the probability that its share of the negatives does not exceed."""
    rows = []
    for kind in (~intronic, intronic):
        own = (label == 0) & kind
        chosen = own if own.sum() >= FEWEST_NEGATIVES else label == 0
        shares = list(SPECIFICITY.values())
        rows.append(np.quantile(probability[chosen], shares, weights=weight[chosen], method="inverted_cdf"))
    return np.array(rows)


def tiers(thresholds: np.ndarray, probability: np.ndarray, intronic: np.ndarray) -> np.ndarray:
    """Indices into TIERS."""
    exonic_tier, intronic_tier = (np.searchsorted(row, probability) for row in thresholds)
    return np.where(intronic, intronic_tier, exonic_tier)
