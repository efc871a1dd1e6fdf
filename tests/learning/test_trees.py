import numpy as np
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier

from m6aflow.learning.tree_masks import BLOCK, CODES
from m6aflow.learning.trees import Forest, Trees

SEEDS, MISSING = st.integers(0, 10**6), st.sampled_from([0, 0.2])
SIZES = st.sampled_from([1, 63, 65, 700, BLOCK, 2 * BLOCK + 1])


def data(generator, rows, missing):
    """Flags, small counts with many ties, and numbers of every size and sign."""
    columns = [generator.integers(0, 2, rows), generator.integers(-3, 9, rows), generator.normal(size=rows)]
    columns += [np.zeros(rows), generator.normal(size=rows) * 1e12, generator.random(rows) * 1e-3]
    x = np.column_stack(columns).astype(np.float32)
    label = x[:, 0] + x[:, 1] / 5 + x[:, 2] + generator.normal(size=rows) > 1
    x[generator.random(x.shape) < missing] = np.nan
    return x, label


def awkward_rows(generator, trees, rows):
    """Half the values sit on a threshold or on the float32 next to one; some are missing."""
    x, _ = data(generator, rows, 0.1)
    for feature in np.unique(trees.feature[trees.feature >= 0]):
        thresholds = trees.threshold[(trees.feature == feature) & np.isfinite(trees.threshold)]
        if len(thresholds):
            near = [np.nextafter(thresholds, np.float32(side)) for side in (-np.inf, np.inf)]
            x[::2, feature] = generator.choice(np.concatenate([thresholds, *near]), len(x[::2]))
    return x


@given(SEEDS, SIZES, MISSING, st.sampled_from([1, 4]))
def test_a_forest_equals_scikit_learn(seed, rows, missing, leaf):
    generator = np.random.default_rng(seed)
    library = RandomForestClassifier(7, min_samples_leaf=leaf, random_state=seed).fit(*data(generator, 1500, missing))
    forest = Forest.from_sklearn(library)
    forest.check(6)
    x = awkward_rows(generator, forest, rows)
    assert len(np.unique(forest.threshold[forest.feature == 2])) > (256 if leaf == 1 else 0)
    assert forest.total(x.T) == pytest.approx(library.predict_proba(x)[:, 1], abs=1e-6)


def boosted(generator, rows, missing, rounds, **settings):
    settings |= {"objective": "binary:logistic", "max_bin": 2048, "nthread": 1}
    return xgboost.train(settings, xgboost.DMatrix(*data(generator, rows, missing)), rounds)


@given(SEEDS, SIZES, MISSING, st.sampled_from([1, 3, 8]), st.sampled_from([0, 5, 1e9]))
def test_boosted_trees_equal_xgboost(seed, rows, missing, depth, pruning):
    generator = np.random.default_rng(seed)
    library = boosted(generator, 1000, missing, 15, max_depth=depth, gamma=pruning)
    trees = Trees.from_xgboost(library)
    trees.check(6)
    x = awkward_rows(generator, trees, rows)
    assert 1 / (1 + np.exp(-trees.log_odds(x.T))) == pytest.approx(library.predict(xgboost.DMatrix(x)), abs=1e-6)


def test_trees_with_more_values_than_one_walk_tells_apart():
    generator = np.random.default_rng(0)
    library = boosted(generator, 20_000, 0.1, 4, max_depth=14, min_child_weight=0)
    trees = Trees.from_xgboost(library)
    assert np.diff(trees._plan.value_offsets).max() > 2 * CODES
    x = awkward_rows(generator, trees, 5000)
    assert trees.log_odds(x.T) == pytest.approx(library.predict(xgboost.DMatrix(x), output_margin=True), abs=1e-6)


def test_a_site_scores_the_same_in_any_company():
    generator = np.random.default_rng(0)
    trees = Trees.from_xgboost(boosted(generator, 1000, 0.1, 20))
    x = awkward_rows(generator, trees, 3000).T
    apart = np.concatenate([trees.log_odds(part) for part in np.split(x, [0, 1, 70, 2500], axis=1)])
    assert apart.tolist() == trees.log_odds(x).tolist()


def test_contributions_add_up_and_equal_xgboosts_path_contributions():
    generator = np.random.default_rng(0)
    library = boosted(generator, 1000, 0.1, 20)
    trees = Trees.from_xgboost(library)
    x = awkward_rows(generator, trees, 200)
    average, shares = trees.explain(x.T)
    expected = library.predict(xgboost.DMatrix(x), pred_contribs=True, approx_contribs=True)
    assert pytest.approx(expected[:, :-1], abs=1e-5) == shares.T
    assert average + shares.sum(axis=0) == pytest.approx(trees.log_odds(x.T), abs=1e-12)
