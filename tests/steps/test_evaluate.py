import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from support import read, run

BED = ["#chrom", "start", "end", "gene", "probability", "strand"]


@pytest.fixture(scope="module")
def sites():
    generator, count = np.random.default_rng(0), 600
    label, gene = (generator.random(count) < 0.3).astype(int), np.arange(count) // 10
    probability = (1 / (1 + np.exp(1.5 - label - generator.normal(size=count)))).round(3)
    columns = {
        "#chrom": np.where(gene < 30, "chr1", "chr2"),
        "start": 10 * np.arange(count),
        "end": 10 * np.arange(count) + 1,
        "strand": np.where(gene % 2, "+", "-"),
        "gene": [f"g{number}" for number in gene],
        "class": np.where(gene % 4, "mRNA", "lncRNA"),
        "region": generator.choice(["CDS", "3UTR", "intron"], count),
        "label": label,
        "weight": np.where(label, 1, 7.5),
        "split": np.where(gene % 3, "test", "train"),
        "probability": probability,
        "confidence": np.where(probability > 0.3, "low", "none"),
    }
    return pd.DataFrame(columns)


@pytest.fixture
def save(tmp_path):
    def write(table, name="ours.tsv", **options):
        table.to_csv(tmp_path / name, index=False, **{"sep": "\t"} | options)
        return tmp_path / name

    return write


@pytest.fixture
def evaluate(tmp_path):
    def metrics(**options):
        folder = run("evaluate", **{"bootstrap": 0} | options, outdir=tmp_path / "out")
        return read(folder / "metrics.tsv").set_index(["class", "region", "model"])

    return metrics


def test_our_table_is_judged_on_its_test_split_at_natural_prevalence(sites, save, evaluate, tmp_path, capfd):
    metrics, test = evaluate(predictions=save(sites), bootstrap=100), sites.query("split == 'test'")
    assert "Only the test split" in capfd.readouterr().err
    groups = {
        ("all", "all"): test,
        ("lncRNA", "all"): test[test["class"] == "lncRNA"],
        ("all", "not intron"): test.query("region != 'intron'"),
    }
    for group, rows in groups.items():
        row, arguments = metrics.loc[(*group, "ours")], (rows["label"], rows["probability"])
        assert row["auroc"] == round(roc_auc_score(*arguments), 4)
        assert row["auprc"] == round(average_precision_score(*arguments, sample_weight=rows["weight"]), 4)
        assert row["sn"] == round((rows.query("label == 1")["confidence"] == "low").mean(), 4)
        assert row["auroc_low"] < row["auroc"] < row["auroc_high"]
    summary = json.loads((tmp_path / "out" / "metrics.json").read_text())
    assert (summary["split"], summary["metrics"][0]["auroc"]) == ("test", metrics["auroc"].iloc[0])
    assert all((tmp_path / "out" / name).read_bytes()[1:4] == b"PNG" for name in ("roc.png", "precision_recall.png"))


def test_other_tools_files_give_the_same_areas_and_calls_at_one_half(sites, save, evaluate):
    shuffled = sites.sample(frac=1, random_state=0)
    sheet = {"Chromosome": shuffled["#chrom"].str[3:], "Position": shuffled["end"], "Score": shuffled["probability"]}
    files = [
        save(sites),
        save(shuffled[BED], "a.bed", header=False),
        save(pd.DataFrame(sheet), "b.csv", sep=";", decimal=","),
    ]
    overall = evaluate(predictions=files, names=["ours", "=bed", r"$\sheet$"], split="all", bootstrap=20).iloc[:3]
    assert overall.index.get_level_values("model").tolist() == ["ours", "'=bed", r"$\sheet$"]
    assert set(overall["auroc"]) == {round(roc_auc_score(sites["label"], sites["probability"]), 4)}
    assert set(overall["sn"][1:]) == {round((sites.query("label == 1")["probability"] >= 0.5).mean(), 4)}
    assert set(overall["auroc_gain_high"][1:].astype(float)) == {0}


def test_unscored_sites_rank_last_on_the_sequences_that_a_file_covers(sites, save, evaluate):
    first = sites[sites["#chrom"] == "chr1"]
    partial = first.query("probability > 0.1").replace({"probability": dict.fromkeys(np.arange(201) / 1000, np.nan)})
    scores, labels = save(partial[BED], "a.bed", header=False, na_rep="NA"), save(sites)
    row = evaluate(predictions=scores, labels=labels, split="all", threshold=0).iloc[0]
    assert (row["sites"], row["unscored"]) == (len(first), (first["probability"] <= 0.2).sum())
    assert row["auroc"] == round(roc_auc_score(first["label"], first["probability"].clip(lower=0.2)), 4)
    assert row["sp"] == round((first.query("label == 0")["probability"] <= 0.2).mean(), 4)


def test_intervals_are_over_genes_so_copies_of_a_site_add_nothing(sites, save, evaluate):
    bare = sites[["gene", "label", "probability"]]
    once, often = (evaluate(predictions=save(pd.concat([bare] * n)), bootstrap=100).iloc[0] for n in (1, 5))
    assert (often["sites"], often["auroc_low"]) == (5 * once["sites"], once["auroc_low"])


def test_bad_input_gives_one_line_and_no_folder(sites, save, refused):
    def line(code=1, **options):
        return refused("evaluate", code, to="outdir", **options)

    good = save(sites, "good.tsv")
    assert "both classes" in line(predictions=save(sites.assign(label=0)))
    assert "both classes" in line(predictions=save(sites[:0]))
    assert "--labels" in line(predictions=save(sites.drop(columns="label")))
    assert "0 or 1" in line(predictions=save(sites.assign(label=sites["label"] + 1)))
    assert "0-based" in line(predictions=save(sites.assign(start=sites["end"])), labels=good)
    assert "one split" in line(predictions=[good, save(sites.assign(split="train"))])
    assert "BED6" in line(predictions=save(sites[BED[:3]], header=False), labels=good)
    assert "--names" in line(2, predictions=[good, good], names=["a", "a"])
