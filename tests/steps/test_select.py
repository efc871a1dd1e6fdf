import numpy as np
import pandas as pd
import pytest
import yaml

from m6aflow.learning.model import Model
from m6aflow.learning.thinning import at_most

from support import read, run

SIGNAL = ["x3", "x7", "x11"]


@pytest.fixture(scope="module")
def table():
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.normal(size=(400, 14)).round(3)).add_prefix("x")
    label = (table[SIGNAL] @ [3, 2.5, 2] > 0).astype(int)
    return table.assign(label=label, fold=np.arange(400) % 3, split=np.where(np.arange(400) % 3, "train", "test"))


def select(table, folder, threads=1):
    folder.mkdir()
    table.to_csv(folder / "features.tsv", sep="\t", index=False)
    return run("select", features=folder / "features.tsv", learner="logistic", threads=threads, outdir=folder / "out")


def test_the_signal_is_kept_and_trained_on_and_the_test_set_is_never_seen(table, tmp_path):
    out = select(table, tmp_path / "a")
    ranking, preset = pd.read_csv(out / "ranking.tsv", sep="\t"), yaml.safe_load((out / "preset.yaml").read_text())
    assert set(preset["features"]) == set(SIGNAL)
    assert ranking.query("kept")["feature"].tolist() == preset["features"]
    assert ranking["auroc"].idxmax() == 2
    model = run("train", features=tmp_path / "a" / "features.tsv", preset=out / "preset.yaml", output=tmp_path / "m")
    assert (Model.read(model).features, Model.read(model).training["learner"]) == (preset["features"], "logistic")

    changed = table.copy()
    changed.loc[table["split"] == "test", "x0"] = 100.0 * table["label"]
    other = select(changed, tmp_path / "b", threads=2)
    assert [path.read_bytes() for path in sorted(out.iterdir())] == [p.read_bytes() for p in sorted(other.iterdir())]


def test_choosing_among_noise_does_not_look_like_skill(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(200, 300))).add_prefix("x")
    ranking = read(
        select(noise.assign(label=np.arange(200) % 2, fold=np.arange(200) // 100 + 1), tmp_path / "a") / "ranking.tsv"
    )
    assert pd.to_numeric(ranking["auroc"], errors="coerce").max() < 0.62


def test_a_single_class_is_refused(table, tmp_path, refused):
    table.assign(label=1).to_csv(tmp_path / "one.tsv", sep="\t", index=False)
    assert "both classes" in refused("select", to="outdir", features=tmp_path / "one.tsv")


@pytest.mark.parametrize(("known", "expected"), [(10, 10), (500, 50), (990, 90)])
def test_thinning_balances_the_classes_and_keeps_their_weight(known, expected):
    kept = at_most(pd.DataFrame({"label": (np.arange(1000) < known).astype(int), "weight": 2.0}), 100, 0)
    assert (len(kept), kept["label"].sum()) == (100, expected)
    assert kept.groupby("label")["weight"].sum().tolist() == pytest.approx([2 * (1000 - known), 2 * known])
