import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from m6aflow.learning.model import Model

from support import REFERENCE, read, run


def simulated(rows=3000, seed=0):
    """Known sites follow x in mRNA and x + y in lncRNA."""
    generator = np.random.default_rng(seed)
    gene, (x, y) = generator.integers(0, 100, rows), generator.normal(size=(2, rows))
    lncrna, fold = gene % 4 == 0, gene // 4 % 4
    label = generator.random(rows) < 1 / (1 + np.exp(2 - 2 * x - 2 * y * lncrna))
    return pd.DataFrame(
        {
            "gene": [f"g{seed}_{i}" for i in gene],
            "class": np.where(lncrna, "lncRNA", "mRNA"),
            "fold": fold,
            "split": np.where(fold, "train", "test"),
            "label": label.astype(int),
            "support": label.astype(int),
            "score": label * 1000,
            "x": x,
            "y": y,
        }
    )


def saved(table, path):
    table.to_csv(path, sep="\t", index=False)
    return path


def train(table, path, **options):
    return run("train", features=table, learner="logistic", **options, output=path)


@pytest.mark.parametrize("learner", ["boosted", "forest"])
def test_a_trained_model_finds_the_simulated_rule_whatever_the_threads(stages, tmp_path, learner):
    one, two = (
        run("train", features=stages["features"], learner=learner, threads=n, output=tmp_path / f"{n}.m6a")
        for n in (1, 2)
    )
    assert one.read_bytes() == two.read_bytes()
    table = read(run("predict", features=stages["features"], model=one, output=tmp_path / "table.tsv"))
    test = table[table["split"] == "test"]
    assert roc_auc_score(test["label"], test["probability"]) > 0.65
    streamed = read(run("predict", **REFERENCE, model=one, output=tmp_path / "streamed.tsv"))
    assert len(table.merge(streamed)) == len(table)


def test_neither_the_test_set_nor_a_label_column_reaches_a_model_or_alpha(tmp_path):
    table, contents = simulated(), []
    for variant in (table, table.assign(label=table["label"].where(table["split"] == "train", 1 - table["label"]))):
        features = saved(variant, tmp_path / "table.tsv")
        models = [train(features, tmp_path / f"{genes}.m6a", genes=genes) for genes in ("mRNA", "lncRNA")]
        contents.append(run("ensemble", model=models, features=features, output=tmp_path / "both.m6a").read_bytes())
    assert contents[0] == contents[1]
    assert Model.read(tmp_path / "both.m6a").features == ["x", "y"]


def test_the_blend_is_alpha_times_the_first_plus_the_rest_of_the_second(tmp_path):
    features = saved(simulated(), tmp_path / "table.tsv")
    models = [train(features, tmp_path / f"{genes}.m6a", genes=genes) for genes in ("mRNA", "lncRNA")]
    alphas = {}
    for genes in ("mRNA", "lncRNA", "all"):
        blend = run(
            "ensemble",
            model=models,
            features=features,
            genes=genes,
            output=tmp_path / "both.m6a",
            summary=tmp_path / "a.json",
        )
        facts = json.loads((tmp_path / "a.json").read_text())
        alpha = alphas[genes] = facts["alpha"]
        assert facts["auroc_by_alpha"][f"{alpha:.1f}"] == max(facts["auroc_by_alpha"].values())
        first, second, both = (
            read(run("predict", features=features, model=model, output=tmp_path / "p.tsv"))["probability"]
            for model in [*models, blend]
        )
        assert both.to_numpy() == pytest.approx(alpha * first + (1 - alpha) * second, abs=1.1e-6)
    assert alphas["lncRNA"] < alphas["all"] < alphas["mRNA"]


def test_models_from_other_tables_are_blended_only_on_genes_they_never_saw(tmp_path, refused):
    table = simulated()
    features = saved(table, tmp_path / "table.tsv")
    models = [train(features, tmp_path / f"{genes}.m6a", genes=genes) for genes in ("mRNA", "lncRNA")]
    assert "neither model was trained on" in refused(
        "ensemble", model=models, features=saved(table[10:], tmp_path / "most.tsv")
    )
    fresh = simulated(seed=1)
    blend = run(
        "ensemble",
        model=models,
        features=saved(pd.concat([table, fresh]), tmp_path / "more.tsv"),
        output=tmp_path / "both.m6a",
    )
    assert Model.read(blend).training["rows"] == (fresh["split"] == "train").sum()


def test_thinned_negatives_leave_probabilities_and_tiers_true(tmp_path):
    table, fresh = simulated(20_000), simulated(20_000, seed=1)
    thinned = table.assign(weight=np.where(table["label"], 1, 4))[(table["label"] == 1) | (table.index % 4 == 0)]
    model = train(saved(thinned, tmp_path / "thinned.tsv"), tmp_path / "model.m6a")
    sites = read(run("predict", features=saved(fresh, tmp_path / "fresh.tsv"), model=model, output=tmp_path / "p.tsv"))
    assert sites["probability"].mean() == pytest.approx(fresh["label"].mean(), rel=0.05)
    shares = sites["confidence"][sites["label"] == 0].value_counts(normalize=True)
    assert shares[["none", "low", "medium", "high"]].cumsum().tolist() == pytest.approx([0.9, 0.95, 0.99, 1], abs=0.015)


def test_a_table_from_elsewhere_needs_only_labels_and_features(tmp_path):
    model = train(saved(simulated()[["label", "x"]], tmp_path / "bare.tsv"), tmp_path / "model.m6a")
    assert Model.read(model).training["folds"] == 5


def test_refusals(stages, tmp_path, refused):
    table = simulated()
    for changed, cause in [
        (table.assign(label=0), "both classes are needed"),
        (table.assign(label=2), "0 or 1"),
        (table[table["fold"] < 2], "too few to cross-validate"),
        (table.assign(x=np.inf), "infinite"),
        (table.assign(x="high"), "'high'"),
        (table.drop(columns="label"), "m6a-label"),
    ]:
        assert cause in refused("train", features=saved(changed, tmp_path / "bad.tsv"))
    assert "no feature columns" in refused("train", features=stages["labelled"])
    (tmp_path / "leak.yaml").write_text("features: [support]\n")
    assert "support" in refused("train", features=stages["features"], preset=tmp_path / "leak.yaml")
    (tmp_path / "typo.yaml").write_text("features: [sequence]\nlerner: svm\n")
    assert "did you mean 'learner'" in refused("train", features=stages["features"], preset=tmp_path / "typo.yaml")
