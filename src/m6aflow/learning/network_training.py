"""Fitting the network by AdamW, with a group lasso that fades the features that do not help."""

import numpy as np

from m6aflow.learning.gene_effects import GeneEffects
from m6aflow.learning.network import KNOTS, LARGEST_KNOT, Network, Scaling

BATCH, EPOCHS = 256, 16
RATE, DECAY, GROUP_LASSO = 5e-3, 0.1, 0.02
PLENTY = 4000  # of known sites; with fewer, the lasso is tighter


def fit_scaling(matrix: np.ndarray) -> Scaling:
    """Each knot is a quantile, and its level the normal score of its rank."""
    from scipy.special import ndtr, ndtri

    knots, levels = np.zeros((2, len(matrix), KNOTS), np.float32)
    shares = np.concatenate([[0], ndtr(np.linspace(-2.2, 2.2, KNOTS - 2)), [1]])
    for i, row in enumerate(matrix):
        if len(values := np.sort(row[~np.isnan(row)]).clip(-LARGEST_KNOT, LARGEST_KNOT)):
            knots[i] = values[np.rint(shares * (len(values) - 1)).astype(int)]
            ranks = np.searchsorted(values, knots[i], "left") + np.searchsorted(values, knots[i], "right")
            scores = ndtri(ranks / (2 * len(values))).clip(-2.5, 2.5)
            scaled = np.interp(values, knots[i], scores)
            levels[i] = (scores - scaled.mean()) / max(scaled.std(), 0.5)
    return Scaling(knots, levels)


def fit_network(matrix: np.ndarray, rows: np.ndarray, loss: GeneEffects, units: int, seed: int) -> Network:
    """Learn from these rows of the matrix."""
    from threadpoolctl import threadpool_limits

    scaling = fit_scaling(matrix[rows])
    inputs = np.ascontiguousarray(scaling.apply(matrix, rows).T)
    with threadpool_limits(1, "blas"):  # the same sums on any number of cores
        weights, unit_bias, output, bias = _descend(inputs, loss, units, np.random.default_rng(seed))
    layers = np.ascontiguousarray(weights.T), unit_bias, output, np.array(bias[0], np.float64)
    return Network(rows.astype(np.int32), scaling.knots, scaling.levels, *layers)


def _descend(inputs: np.ndarray, loss: GeneEffects, units: int, generator: np.random.Generator) -> list[np.ndarray]:
    count, features = inputs.shape
    start = (
        generator.normal(0, 0.5 / np.sqrt(max(features, 1)), (features, units)),
        np.zeros(units),
        generator.normal(0, 0.05, units),
        [loss.prior_log_odds],
    )
    weights, unit_bias, output, bias = parameters = [np.array(values, np.float32) for values in start]
    means, squares = ([np.zeros_like(values) for values in parameters] for _ in range(2))
    batches = -(-count // BATCH)
    caution = float(np.clip(PLENTY / max(loss.label.sum(), 1), 1, 32))
    step = 0
    for _ in range(EPOCHS):
        for batch in np.array_split(generator.permutation(count), batches):
            x = inputs[batch]
            hidden = np.maximum(x @ weights + unit_bias, 0)
            error = loss.derivatives(hidden @ output + bias, batch)[0] / len(batch)
            back = np.outer(error, output) * (hidden > 0)
            gradients = x.T @ back, back.sum(axis=0), error @ hidden, error.sum()
            rate, step = RATE * (1 - step / (EPOCHS * batches)), step + 1
            for values, mean, square, gradient in zip(parameters, means, squares, gradients, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient + 1e-20 - square)  # never denormal, which is slow
                values -= rate / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            output *= 1 - rate * DECAY
            size = np.sqrt((weights * weights).mean(axis=1, keepdims=True)) + 1e-9
            weights *= np.maximum(1 - rate * (DECAY + caution * GROUP_LASSO / size), 0)
        log_odds = np.maximum(inputs @ weights + unit_bias, 0) @ output + bias
        for _ in range(2):
            loss.update(*loss.derivatives(log_odds))
    return parameters
