"""Models as each release wrote them, from simulated labels, must open and score as they did. Never rewrite them."""

from pathlib import Path

import pandas as pd
import pytest

import m6aflow

from support import GENES, GENOME

RELEASED = Path(__file__).parent / "released"
THEN = pd.read_csv(RELEASED / "probabilities.tsv", sep="\t", index_col="row")


@pytest.mark.parametrize("name", THEN.columns)
def test_a_released_model_scores_as_it_did(name):
    now = m6aflow.predict_genome(GENOME, GENES, mode="full", model=RELEASED / name)["probability"]
    assert now[THEN.index].to_numpy() == pytest.approx(THEN[name], abs=1e-5)
