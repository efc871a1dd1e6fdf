import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from m6aflow.learning.bootstrap import draw_genes, resampled
from m6aflow.learning.metrics import measure, precision_recall, roc

SITE = st.tuples(st.integers(0, 1), st.integers(0, 6), st.sampled_from([1, 2.5, 40]), st.integers(0, 4))


@settings(max_examples=20)
@given(st.lists(SITE, min_size=4, max_size=40), st.integers(0, 99))
def test_a_draw_gives_scikit_learns_figures_for_the_repeated_genes(sites, seed):
    label, score, weight, gene = map(np.array, zip((0, 1, 1, 0), (1, 2, 1, 0), *sites, strict=True))
    gene = np.unique(gene, return_inverse=True)[1]
    ours = resampled(label, score, weight, score > 3, gene, 3, seed)
    for draw, times in enumerate(draw_genes(gene.max() + 1, 3, np.random.default_rng(seed)).T):
        rows = np.repeat(np.arange(len(gene)), times[gene])
        if len(set(label[rows])) == 2:
            expected = measure(label[rows], score[rows], weight[rows], score[rows] > 3)
            assert ours.iloc[draw].to_dict() == pytest.approx(expected, abs=1e-4)
        else:
            assert ours.iloc[draw].isna().all()


def test_thinned_curves_keep_their_areas():
    generator = np.random.default_rng(0)
    label, weight = generator.integers(2, size=20_000), generator.uniform(1, 5, 20_000)
    score = label + generator.normal(size=len(label))
    expected = measure(label, score, weight, score > 0)
    for name, (x, y) in {"auroc": roc(label, score, weight), "auprc": precision_recall(label, score, weight)}.items():
        assert len(x) < 1000
        assert np.trapezoid(y, x) == pytest.approx(expected[name], abs=0.002)
