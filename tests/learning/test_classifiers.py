from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from m6aflow.errors import InputError
from m6aflow.learning.classifiers import LEARNERS, MOST_ROWS
from m6aflow.learning.model import Model
from m6aflow.learning.training import Recipe, matrix_of, train
from m6aflow.transcripts.motif import Motif

FEATURES = [*"abcdefghij", "constant"]
SCALED = ["logistic", "svm", "knn"]


def rows(count, seed, missing=0.0):
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(count, 10))
    label = (values[:, 0] + values[:, 1] + generator.normal(size=count) > 0.7).astype(int)
    values = np.where(generator.random(values.shape) < missing, np.nan, values * np.logspace(-3, 5, 10) + 1)
    table = pd.DataFrame(values, columns=FEATURES[:-1], dtype=np.float32).assign(constant=np.float32(0.1))
    return table.assign(label=label, weight=1.0, fold=np.arange(count) % 2 + 1, gene="g", region="exon")


def fitted(learner, missing=0.0):
    return LEARNERS[learner](rows(625, 0, missing), FEATURES, 0, 1)


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("learner", SCALED)
def test_scores_are_scikit_learns(learner, missing):
    oracle = {
        "logistic": LogisticRegression(tol=1e-9),
        "svm": SVC(gamma=1 / len(FEATURES), class_weight="balanced"),
        "knn": KNeighborsClassifier(25),
    }[learner]
    training, new = rows(625, 0, missing), rows(200, 1, missing)
    oracle = make_pipeline(StandardScaler(), SimpleImputer(), oracle)
    oracle.fit(training[FEATURES].astype(float), training["label"])
    if learner == "knn":
        votes = 25 * oracle.predict_proba(new[FEATURES].astype(float))[:, 1]
        expected = np.log((votes + 0.5) / (25.5 - votes))
    else:
        expected = oracle.decision_function(new[FEATURES].astype(float))
    assert fitted(learner, missing).log_odds(matrix_of(new, FEATURES)) == pytest.approx(expected, abs=0.01)


def test_xgboost_scores_are_the_librarys():
    training, new = rows(625, 0, 0.1), rows(200, 1, 0.1)
    oracle = xgboost.XGBClassifier(n_jobs=1).fit(training[FEATURES], training["label"])
    expected = oracle.predict(new[FEATURES], output_margin=True)
    assert fitted("xgboost", 0.1).log_odds(matrix_of(new, FEATURES)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("learner", SCALED)
def test_a_score_is_the_same_in_any_batch(learner):
    scorer, matrix = fitted(learner), matrix_of(rows(4000, 1, 0.1), FEATURES)
    pieces = [scorer.log_odds(np.ascontiguousarray(part)) for part in np.split(matrix, [0, 1, 2, 9, 2000], axis=1)]
    assert np.array_equal(np.concatenate(pieces), scorer.log_odds(matrix))


@pytest.mark.parametrize("learner", SCALED)
def test_extreme_values_give_finite_scores(learner):
    matrix = np.tile(np.array([np.inf, -np.inf, np.nan, 3e38], np.float32), (len(FEATURES), 1))
    for scorer in fitted(learner), replace(fitted(learner), spread=np.full(len(FEATURES), 1e-320)):
        assert np.isfinite(scorer.log_odds(matrix)).all()


@pytest.mark.parametrize("learner", [*SCALED, "xgboost"])
def test_a_model_survives_its_file(learner, tmp_path):
    model = train(Recipe(learner, FEATURES), rows(300, 0, 0.1), Motif.parse("DRACH"), ["mature"])
    model.write(tmp_path / "model.m6a")
    sites = matrix_of(rows(50, 1), FEATURES), np.zeros(50, bool)
    assert np.array_equal(Model.read(tmp_path / "model.m6a").probability(*sites), model.probability(*sites))


@pytest.mark.parametrize("learner", SCALED)
def test_any_damaged_array_is_refused(learner):
    scorer = fitted(learner)
    scorer.check(len(FEATURES))
    damages = [{"spread": 0 * scorer.spread}]
    for name, array in scorer.arrays().items():
        damages += [{name: array[None]}, {name: array.astype(np.complex64)}, {name: array.ravel()[1:]}]
        if array.dtype.kind == "f":
            damages.append({name: array * array.dtype.type(np.nan)})
        if name in ("weights", "bias", "points", "k"):
            damages += [{name: np.full_like(array, size)} for size in (1e9, -1e9)]
    for damage in damages:
        with pytest.raises(ValueError):
            replace(scorer, **damage).check(len(FEATURES))
    with pytest.raises(ValueError):
        scorer.check(len(FEATURES) + 1)


def test_logistic_contributions_add_up_and_follow_the_signal():
    scorer, matrix = fitted("logistic"), matrix_of(rows(200, 1), FEATURES)
    baseline, shares = scorer.explain(matrix)
    assert baseline + shares.sum(axis=0) == pytest.approx(scorer.log_odds(matrix))
    assert set(np.abs(shares).mean(axis=1).argsort()[-2:]) == {0, 1}


def test_all_tied_neighbours_vote():
    table = pd.DataFrame({"x": [0] * 8 + [1], "label": [1, 1, 0, 0, 0, 0, 0, 0, 1]})
    assert LEARNERS["knn"](table, ["x"], 0, 1).log_odds(np.zeros((1, 1), np.float32)) == pytest.approx(
        np.log(2.5 / 6.5)
    )


@pytest.mark.parametrize("learner", MOST_ROWS)
def test_too_many_rows_are_refused_before_any_fold_is_fitted(learner, monkeypatch):
    monkeypatch.setattr("m6aflow.learning.training.out_of_fold", lambda *_: pytest.fail("fitted"))
    with pytest.raises(InputError, match=f"at most {MOST_ROWS[learner]:,} training rows"):
        train(Recipe(learner, FEATURES), rows(MOST_ROWS[learner] + 1, 0), Motif.parse("DRACH"), ["mature"])
