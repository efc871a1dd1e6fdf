"""All sites here are simulated, so the figures say nothing about accuracy."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import reverse_complement

from m6aflow.cli import study as cli
from m6aflow.features.neighbours import NEIGHBOUR_FEATURES
from m6aflow.features.sequence import SEQUENCE
from m6aflow.learning.study import Experiment, unreliable
from m6aflow.learning.study_design import ANALYSES, PARTS, Design, as_in_papers, draw

from support import REFERENCE, SIMULATED, run

GENES, SPAN, EXONS = 24, 1500, [(100, 500), (900, 1400)]
QUICK = {"motif": "GCW:2", "skip_missing_tracks": True, "folds": 2, "trees": 5, "negatives": 2, "threads": 1}


@pytest.fixture(scope="module")
def species(tmp_path_factory):
    """A made-up genome whose genes carry m5C at every GCW that follows an A."""
    folder, generator = tmp_path_factory.mktemp("species"), np.random.default_rng(0)
    records, genes, sites = [], [], []
    for number in range(GENES):
        rna, minus, chrom = "".join(generator.choice(list("ACGT"), SPAN)), number % 2, f"scaffold{number}"
        rna = f"{rna[:500]}GT{rna[502:898]}AG{rna[900:]}"
        strand, kind = "+-"[minus], "protein_coding" if number % 4 == 0 else "lncRNA"
        records.append(f">{chrom}\n{reverse_complement(rna) if minus else rna}\n")
        for start, end in [(SPAN - b, SPAN - a) for a, b in EXONS] if minus else EXONS:
            tags = f'gene_id "g{number}"; transcript_id "t{number}"; gene_type "{kind}";'
            genes.append(f"{chrom}\t.\texon\t{start + 1}\t{end}\t.\t{strand}\t.\t{tags}\n")
        for at in (i for i in range(100, 1400) if rna[i - 2 : i + 2] in ("AGCA", "AGCT")):
            start = SPAN - 1 - at if minus else at
            sites.append(f"{chrom}\t{start}\t{start + 1}\t.\t0\t{strand}\n")
    files = {"genome": records, "annotation": genes, "sites": sites}
    paths = {option: folder / f"<b>{option}" for option in files}
    for option, lines in files.items():
        paths[option].write_text("".join(lines))
    return paths


@pytest.fixture(scope="module")
def together(species, tmp_path_factory):
    return run(
        "study", **species, **QUICK, parts=["papers-intron", "strict-intron"], outdir=tmp_path_factory.mktemp("s")
    )


def table(folder, name):
    return pd.read_csv(folder / f"{name}.tsv", sep="\t")


def test_another_modification_needs_only_options(species, tmp_path):
    reference = {name: species[name] for name in ("genome", "annotation")}
    scanned = run("scan", **reference, motif=QUICK["motif"], output=tmp_path / "scan.tsv")
    labelled = run("label", candidates=scanned, genome=species["genome"], sites=species["sites"], output=tmp_path / "l")
    features = run("encode", **reference, candidates=labelled, output=tmp_path / "features.parquet")
    model = run("train", features=features, learner="logistic", output=tmp_path / "m5C.m6a")
    predicted = run("predict", **reference, model=model, output=tmp_path / "predicted.tsv")
    overall = table(run("evaluate", predictions=predicted, labels=labelled, outdir=tmp_path / "out"), "metrics").iloc[0]
    assert set(table(tmp_path, "predicted")["fivemer"].str[1:4]) == {"GCA", "GCT"}
    assert (overall["unscored"], overall["auroc"] > 0.95) == (0, True)


def test_every_cell_has_figures_or_says_too_few(together):
    assert len(table(together, "cross_validation")) == 2 * 3 * 5
    cells = table(together, "train_test")
    assert len(cells) == 2 * 3 * 3 * 5
    assert set(cells["positives"] < 30) == {True, False}
    assert (cells["note"] == "too few sites").equals(cells["positives"] < 30)
    assert cells["auroc"].isna().equals(cells["positives"] < 30)
    assert cells.query("method == 'xgboost'")["auroc"].min() > 0.95


def test_only_the_papers_protocol_leaks_and_only_the_strict_one_weights(together):
    used = table(together, "features").query("used").groupby("protocol")["feature"].agg(set)
    assert used["papers"] - used["strict"] == set(NEIGHBOUR_FEATURES)
    data = table(together, "data").set_index(["protocol", "set"])
    assert data["negatives"]["papers"].equals(data["positives"]["papers"])
    introns, scan = data.loc["strict", "intron"], table(together, "scan").iloc[0]
    restored = introns["positives"] + introns["negatives"] * introns["negative_weight"]
    assert restored == pytest.approx(scan["candidates"], rel=0.01)
    assert 0 < scan["called"] < scan["scored"] == scan["candidates"]


def test_parts_run_apart_combine_to_the_same_files(species, together, tmp_path):
    run("study", **species, **QUICK, parts="papers-intron", outdir=tmp_path / "papers")
    rest = json.loads((together / "study.json").read_text())
    del rest["parts"]["papers-intron"]
    (tmp_path / "rest.dat").write_text(json.dumps(rest))
    joined = run("study", combine=[tmp_path / "rest.dat", tmp_path / "papers" / "study.json"], outdir=tmp_path / "all")
    assert {p.name: p.read_bytes() for p in joined.iterdir()} == {p.name: p.read_bytes() for p in together.iterdir()}


def test_the_page_stands_alone_and_keeps_names_as_text(together):
    page = (together / "study.html").read_text()
    assert "&lt;b&gt;genome" in page and "<b>" not in page
    assert page.count("src=") == page.count('src="data:image/png') > 0
    assert "too few sites" in page and "papers-mature, strict-mature" in page


def test_the_strict_ensemble_is_fitted_without_the_test_set(monkeypatch):
    monkeypatch.setattr("m6aflow.learning.study.SEQUENCE", replace(SEQUENCE, meanings={"a": "", "b": ""}))
    generator, count = np.random.default_rng(0), 1200
    rows = pd.DataFrame(generator.normal(size=(count, 2)), columns=["a", "b"])
    rows = rows.assign(label=(rows["a"] > generator.normal(size=count)).astype(int), weight=1.0, learn=True)
    rows = rows.assign(set=np.arange(count) % 2, fold=np.arange(count) % 3)
    flipped = rows.assign(label=rows["label"] ^ (rows["fold"] == 0))

    def tables(rows, strict):
        return Experiment(ANALYSES["mature"], strict, rows, ["a", "b"], Design(trees=5)).run(1)

    strict, changed, papers = tables(rows, True), tables(flipped, True), tables(rows, False)
    assert all(strict[name] == changed[name] for name in ("alpha", "cross_validation", "selection"))
    assert strict["ensemble"][2]["auroc"] == pytest.approx(1 - changed["ensemble"][2]["auroc"], abs=2e-4)
    own, other, blend = (row["auroc"] for row in papers["ensemble"])
    curve = [row["auroc"] for row in papers["alpha"]]
    assert (curve[0], curve[-1], max(curve)) == (own, other, blend)


def test_both_protocols_learn_from_the_same_sites():
    sets, label = np.arange(3000) % 3 - 1, (np.arange(3000) < 300).astype(int)
    design = Design(max_positives=50, folds=4)
    few, many = draw(sets, label, design, 1), draw(sets, label, design, 5)
    assert few.index.equals(many.query("learn").index)
    assert many.groupby(["set", label[many.index]])["weight"].sum().tolist() == pytest.approx([900, 100] * 2)
    rows = as_in_papers(many.assign(label=label[many.index], start=many.index, strand="+", **{"#chrom": "c"}), design)
    assert set(rows.groupby(["set", "label", "fold"]).size()) == {10}


def test_figures_that_heavy_thinning_would_flatter_are_left_out():
    label = (np.arange(100) < 40).astype(int)
    light, heavy = np.where(label, 1, 5), np.where(label, 1, 900)
    assert unreliable(label, light, label > 0) == []
    assert unreliable(label, heavy, np.arange(100) < 50) == ["auprc"]
    assert unreliable(label, heavy, np.arange(100) < 49) == ["auprc", "mcc", "precision"]


def test_the_command_line_agrees_with_the_design():
    assert list(PARTS) == cli.PARTS
    assert Design(**{name.replace("-", "_"): values[2] for name, values in cli.NUMBERS.items()}) == Design()


def test_bad_input_gives_one_line_and_no_folder(together, tmp_path, refused):
    def line(code=1, **options):
        return refused("study", code, to="outdir", **options)

    def edited(**changes):
        (tmp_path / "edited.json").write_text(json.dumps(json.loads(whole.read_text()) | changes))
        return tmp_path / "edited.json"

    whole, example = together / "study.json", {**REFERENCE, "sites": SIMULATED / "samplesheet.csv"}
    assert "PC_1bp" in line(**example)
    assert "2 data set(s)" in line(2, **example, min_support=3)
    assert "--combine" in line(2, **REFERENCE)
    assert "twice" in line(combine=[whole, whole])
    assert "other files, options" in line(combine=[whole, edited(settings={})])
    assert "damaged" in line(combine=edited(parts={"papers-full": {}}))
    assert "JSON" in line(combine=together / "data.tsv")
