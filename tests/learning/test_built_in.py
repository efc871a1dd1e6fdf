"""The packaged models."""

import re

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from xopen import xopen

from m6aflow.features.catalogue import Catalogue
from m6aflow.formats.presets import read_preset
from m6aflow.learning.model import BUILT_IN, Model

from support import GENES, GENOME, REFERENCE, SHARED, needs_shared, read, run

KEY = ["#chrom", "start", "strand"]


@pytest.mark.parametrize(("annotated", "preset"), [(True, "default"), (False, "fasta")])
def test_each_has_the_recipe_that_users_get(annotated, preset):
    model, recipe = Model.built_in(annotated), read_preset(preset)
    assert (model.training["learner"], model.features) == (recipe.learner, Catalogue().expand(recipe.features))
    Catalogue().require(model.features, "the model", annotated)


def test_together_they_are_under_five_megabytes():
    assert sum(path.stat().st_size for path in BUILT_IN.iterdir()) < 5e6


def test_scores_need_neither_gene_types_nor_cds_rows(tmp_path):
    with xopen(GENES) as lines:
        bare = [re.sub(r' \w+type "[^"]*";', "", line) for line in lines if "\texon\t" in line]
    (tmp_path / "bare.gtf").write_text("".join(bare))
    usual = read(run("predict", **REFERENCE, mode="full", output=tmp_path / "usual.tsv"))
    found = read(
        run("predict", genome=GENOME, annotation=tmp_path / "bare.gtf", mode="full", output=tmp_path / "b.tsv")
    )
    assert set(found["class"]) == {"unknown"}
    assert found[[*KEY, "probability"]].equals(usual[[*KEY, "probability"]])


@needs_shared
def test_today_s_features_still_suit_the_packaged_weights(tmp_path):
    """These are training sites, so this catches a feature that has drifted and is no measure of accuracy."""
    data = SHARED / "data"
    files = {"genome": data / "genome/hg19.chr20.fa.gz", "annotation": data / "annotation/gencode_v19.chr20.gtf.gz"}
    found = read(run("predict", **files, output=tmp_path / "chr20.parquet"))
    rows = pd.read_csv(SHARED / "benchmark/candidates.mature.tsv.gz", sep="\t").merge(found, on=[*KEY, "gene"])
    known = rows["support"] > 0
    assert roc_auc_score(known, rows["probability"]) > 0.9
    assert known.sum() / rows["probability"].sum() == pytest.approx(1, abs=0.15)
