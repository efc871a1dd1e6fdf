"""The default learner and its scorers, on simulated tables."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from m6aflow.learning.blends import ExonsAndIntrons, NetworkAndTrees
from m6aflow.learning.boosting import fit_boosted
from m6aflow.learning.gene_effects import GeneEffects
from m6aflow.learning.training import matrix_of

FEATURES = ["signal", "noise", "only_in_introns", "in_intron", "nearest_junction"]


def simulate(seed, rows=4000):
    generator = np.random.default_rng(seed)
    signal, noise, own = generator.normal(size=(3, rows))
    intronic, junction = np.arange(rows) % 4 == 0, generator.integers(1, 500, rows)
    truth = 2 * np.abs(signal) - 3 + np.where(intronic, 2 * own - 1, -2.0 * (junction < 100))
    label = (generator.random(rows) < expit(truth)).astype(int)
    noise[::7] = np.nan
    table = pd.DataFrame(
        dict(zip(FEATURES, [signal, noise, own * intronic, intronic, junction * ~intronic], strict=True))
    )
    return table.assign(label=label, support=label, gene=np.arange(rows) // 40, truth=truth)


@pytest.fixture(scope="module")
def scorer():
    return fit_boosted(simulate(0), FEATURES, 0, 1)


@pytest.fixture(scope="module")
def matrix():
    return matrix_of(simulate(1), FEATURES)


def test_it_ranks_new_sites_of_each_kind_nearly_as_well_as_the_truth(scorer, matrix):
    for _, rows in simulate(1).assign(score=scorer.log_odds(matrix)).groupby("in_intron"):
        assert roc_auc_score(rows["label"], rows["score"]) > roc_auc_score(rows["label"], rows["truth"]) - 0.03


def test_introns_with_no_known_site_are_ranked_by_what_exons_teach(matrix):
    table = simulate(0)
    table.loc[table["in_intron"], ["label", "support"]] = 0
    intronic = matrix[:, matrix[3] > 0]
    assert np.corrcoef(fit_boosted(table, FEATURES, 0, 1).log_odds(intronic), np.abs(intronic[0]))[0, 1] > 0.8


def test_the_network_is_its_textbook_formula(scorer, matrix):
    network = scorer.exons.network
    lines = zip(matrix[network.rows], network.knots, network.levels, strict=True)
    inputs = np.nan_to_num([np.interp(*line) for line in lines])
    expected = network.output @ np.maximum(network.weights @ inputs + network.unit_bias[:, None], 0) + network.bias
    assert network.log_odds(matrix) == pytest.approx(expected, abs=1e-4)


@given(st.lists(st.integers(0, 3999), max_size=300))
def test_a_score_is_the_same_to_the_bit_in_any_batch(scorer, matrix, sites):
    assert scorer.log_odds(matrix[:, sites]).tolist() == scorer.log_odds(matrix)[sites].tolist()


@pytest.mark.parametrize("intronic", [False, True])
def test_only_the_rows_it_names_are_read(scorer, matrix, intronic):
    own = matrix[:, matrix[3] == intronic]
    sparse, rows = np.zeros_like(own), scorer.rows_read(intronic)
    sparse[rows] = own[rows]
    assert len(rows) < len(FEATURES)
    assert (scorer.log_odds(sparse) == scorer.log_odds(own)).all()


def test_shares_add_up_to_the_score_and_go_to_the_signal(scorer, matrix):
    average, shares = scorer.explain(matrix)
    assert average + shares.sum(axis=0) == pytest.approx(scorer.log_odds(matrix), abs=1e-4)
    assert np.abs(shares[0]).mean() > 5 * np.abs(shares[1]).mean()


def test_it_survives_its_arrays(scorer, matrix):
    again = ExonsAndIntrons.from_arrays(scorer.arrays())
    again.check(len(FEATURES))
    assert (again.log_odds(matrix) == scorer.log_odds(matrix)).all()


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("flag", lambda x: x + np.int32(9)),
        ("exons/network/rows", lambda x: x + np.int32(9)),
        ("exons/network/rows", lambda x: x - np.int32(1)),
        ("exons/network/knots", lambda x: x[:, ::-1]),
        ("introns/network/levels", lambda x: x[:, 1:]),
        ("introns/network/weights", lambda x: x[1:]),
        ("introns/network/weights", lambda x: x * np.float32(1e30)),
        ("exons/network/output", lambda x: x * np.float32("nan")),
        ("introns/trees/feature", lambda x: x + np.int32(9)),
    ],
)
def test_damaged_arrays_are_refused(scorer, name, damage):
    arrays = scorer.arrays()
    with pytest.raises(ValueError, match=r"range|valid|shape|large"):
        ExonsAndIntrons.from_arrays(arrays | {name: np.array(damage(arrays[name]))}).check(len(FEATURES))


@given(st.lists(st.floats(width=32), min_size=5, max_size=5))
def test_any_value_gives_a_finite_score(scorer, values):
    assert np.isfinite(scorer.log_odds(np.array(values, np.float32)[:, None])).all()


@pytest.mark.parametrize("values", [[0, 0, 0, 0], [np.nan] * 4, [1, np.nan, 1, np.nan], [3e38, -3e38, 1e-44, 0]])
def test_a_tiny_table_of_odd_values_gives_a_valid_scorer(values):
    table = pd.DataFrame({"x": values, "label": [0, 1, 0, 1], "support": [0, 1, 0, 1], "gene": "g"})
    fitted = fit_boosted(table, ["x"], 0, 1)
    assert isinstance(fitted, NetworkAndTrees)
    fitted.check(1)
    assert np.isfinite(fitted.log_odds(matrix_of(table, ["x"]))).all()


def test_gene_effects_are_those_of_ridge_logistic_regression():
    generator = np.random.default_rng(0)
    gene, weight = generator.integers(0, 8, 400), generator.integers(1, 4, 400)
    label = generator.random(400) < gene / 10
    loss = GeneEffects(gene, label, weight, firmness=4)
    for _ in range(20):
        loss.update(*loss.derivatives(np.zeros(400)))
    ridge = LogisticRegression(C=1 / 4, fit_intercept=False, tol=1e-9).fit(np.eye(8)[gene], label, weight)
    assert loss.effects == pytest.approx(ridge.coef_[0], abs=1e-4)
