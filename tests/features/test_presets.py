"""The papers' presets, and the page that lists every feature."""

import runpy

import pytest

from m6aflow.features.catalogue import Catalogue
from m6aflow.features.neighbours import NEIGHBOUR_FEATURES
from m6aflow.formats.presets import read_preset
from m6aflow.learning.model import Model

from support import REFERENCE, ROOT, read, run


@pytest.mark.parametrize(("name", "genomic", "neighbours"), [("lithophone", 60, 0), ("witmsg", 57, 4)])
def test_a_preset_has_the_papers_count_of_features(name, genomic, neighbours):
    preset = read_preset(name)
    features = Catalogue().expand(preset.features)
    assert (preset.learner, len(features)) == ("forest", 84 + genomic)
    assert len(set(features) & set(NEIGHBOUR_FEATURES)) == neighbours


def test_missing_tracks_stop_a_preset_and_are_named(stages, refused):
    for line in (
        refused("annotate", **REFERENCE, candidates=stages["labelled"], preset="witmsg"),
        refused("train", features=stages["features"], preset="witmsg"),
    ):
        assert all(word in line for word in ["PC_1bp", "YTHDF1_TREW", "HK_genes", "--skip-missing-tracks"])
        assert "clust_f100" not in line


def test_a_preset_trains_without_its_tracks_when_asked(stages, tmp_path):
    labelled = read(stages["labelled"])
    labelled.groupby(["fold", "label"]).head(8).to_parquet(sites := tmp_path / "few.parquet", index=False)
    options = {"preset": "witmsg", "skip_missing_tracks": True, "threads": 2}
    table = run("annotate", **REFERENCE, candidates=sites, **options, output=tmp_path / "features.parquet")
    model = Model.read(run("train", features=table, learner="logistic", **options, output=tmp_path / "model.m6a"))
    assert set(model.features) == set(read(table)) - set(labelled)
    assert len(model.features) == 84 + 57 - 4 - 4 - 12 - 1  # less neighbours, scores, overlaps and the gene list


def test_a_misspelt_feature_is_named_with_a_guess(stages, refused, tmp_path):
    (preset := tmp_path / "mine.yaml").write_text("features: [sequence, last_exons]")
    assert "did you mean 'last_exon'" in refused("annotate", **REFERENCE, candidates=stages["labelled"], preset=preset)


def test_the_table_of_features_is_current():
    page = (ROOT / "docs/features.md").read_text()
    refreshed = runpy.run_path(ROOT / "docs/list_features.py")["refreshed"]
    assert page == refreshed(page), "run: python docs/list_features.py"
