import json

import numpy as np
import pandas as pd
import pysam
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from m6aflow.features.catalogue import Catalogue
from m6aflow.learning.model import Model
from m6aflow.steps.reference import Inputs, Reference, Selection

import toy
from support import GENES, GENOME, REFERENCE, SIMULATED, TRANSCRIPTS, read, run

INPUTS = {mode: REFERENCE | {"mode": mode} for mode in ("mature", "full", "intron")} | {"fasta": {"fasta": TRANSCRIPTS}}


@pytest.fixture
def predicted(tmp_path):
    return lambda **options: read(run("predict", **options, output=tmp_path / "predicted.tsv"))


@pytest.mark.parametrize(
    ("mode", "suffix"), [("mature", "tsv"), ("full", "parquet"), ("intron", "tsv.gz"), ("fasta", "tsv")]
)
def test_step_by_step_equals_streaming(tmp_path, predicted, mode, suffix):
    sequences = {name: path for name, path in INPUTS[mode].items() if name != "mode"}
    table = run("scan", **INPUTS[mode], output=tmp_path / f"candidates.{suffix}")
    for tool in ("encode", "annotate"):
        table = run(tool, **sequences, candidates=table, output=tmp_path / f"{tool}.{suffix}")
    pd.testing.assert_frame_equal(predicted(features=table), predicted(**INPUTS[mode]), check_exact=True)


@pytest.mark.parametrize(
    "options", [INPUTS["full"], INPUTS["fasta"], REFERENCE | {"isoforms": "all", "regions": SIMULATED / "peaks.bed"}]
)
def test_threads_batches_and_chunks_change_nothing(tmp_path, monkeypatch, options):
    whole = run("predict", **options, threads=1, output=tmp_path / "whole.tsv")
    monkeypatch.setattr("m6aflow.steps.reference.BATCH_BASES", 3000)
    monkeypatch.setattr("m6aflow.steps.scoring.SITES_AT_ONCE", 300)
    assert run("predict", **options, threads=3, output=tmp_path / "small.tsv").read_text() == whole.read_text()
    chunks = [run("predict", **options, chunk=f"{i}/5", output=tmp_path / f"{i}.tsv.gz") for i in range(1, 6)]
    assert run("merge", chunks=chunks, output=tmp_path / "merged.tsv").read_text() == whole.read_text()
    merged = pysam.TabixFile(str(run("merge", chunks=chunks, output=tmp_path / "merged.tsv.gz")))
    assert [*merged.header, *merged.fetch()] == whole.read_text().splitlines()
    assert sum(not read(chunk).empty for chunk in chunks) > 1


def test_chunks_out_of_order_or_cut_short_are_refused(tmp_path, refused):
    first, second = (run("predict", **REFERENCE, chunk=f"{i}/2", output=tmp_path / f"{i}.tsv.gz") for i in (1, 2))
    assert "not sorted" in refused("merge", chunks=[second, first])
    first.write_bytes(first.read_bytes()[:-500])
    assert "truncated" in refused("merge", chunks=[first, second])


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.sampled_from(["mature", "full"]))
def test_mirroring_changes_no_score(tmp_path, predicted, seed, mode):
    sequences, genes = toy.make(seed)
    tables = [
        predicted(**toy.write(tmp_path, bases, toy.gencode(models)), mode=mode, isoforms="all")
        for bases, models in [(sequences, genes), toy.mirror(sequences, genes)]
    ]
    forward, mirrored = (
        table.drop(columns=["start", "end", "strand"]).sort_values(["transcript", "position"], ignore_index=True)
        for table in tables
    )
    pd.testing.assert_frame_equal(forward, mirrored, check_exact=True)


def test_intron_mode_is_the_intronic_part_of_full_mode(predicted):
    full = predicted(**INPUTS["full"])
    assert predicted(**INPUTS["intron"]).equals(full[full["region"] == "intron"].reset_index(drop=True))


def test_a_site_is_reported_once_for_each_gene_or_isoform(predicted):
    primary, every = predicted(**REFERENCE), predicted(**REFERENCE, isoforms="all")
    shared = primary[primary.duplicated(["start", "strand"], keep=False)]
    assert {"SRXN1", "RP5-850E9.3"} <= set(shared["gene"])
    assert not primary.duplicated(["start", "gene"]).any()
    assert len(primary.merge(every)) == len(primary) < len(every) / 2
    assert every["start"].is_monotonic_increasing


def test_filters(predicted):
    every = predicted(**REFERENCE)
    for options, kept in [
        ({"min_probability": 0.2}, every["probability"] >= 0.2),
        ({"min_confidence": "medium"}, every["confidence"].isin(["medium", "high"])),
    ]:
        assert 0 < kept.sum() < len(every)
        assert predicted(**REFERENCE, **options).equals(every[kept].reset_index(drop=True))
    assert list(predicted(**REFERENCE, min_probability=1, explain=True)) == [*every, "explanation"]


def test_regions_rank_the_sites_of_each_peak(tmp_path, predicted):
    (tmp_path / "peaks.bed").write_text(
        "track name=peaks\n"
        "20\t306300\t308000\twide\t0\t.\t5.1\t-1\t-1\t30\n"
        "20\t307000\t307600\t.\t0\t+\n"
        "20\t368700\t378000\twrong_strand\t0\t-\n"
        "20\t368700\t378000\tspliced\t0\t+\t368700\t378000\t0\t2\t200,900,\t0,8400,\n"
        "20\t5\t10\tintergenic\n"
    )
    blocks = {
        "wide": [(306300, 308000)],
        "20:307001-307600": [(307000, 307600)],
        "spliced": [(368700, 368900), (377100, 378000)],
    }
    every, ranked = predicted(**INPUTS["full"]), predicted(**INPUTS["full"], regions=tmp_path / "peaks.bed")
    assert set(ranked["peak"]) == set(blocks)
    for peak, rows in ranked.groupby("peak"):
        inside = every[np.any([every["start"].between(a, b - 1) for a, b in blocks[peak]], axis=0)]
        inside = inside if peak == "wide" else inside[inside["strand"] == "+"]
        assert rows[list(every)].to_numpy().tolist() == inside.to_numpy().tolist()
        assert sorted(rows["rank"]) == list(range(1, len(rows) + 1))
        assert rows.sort_values("rank")["probability"].is_monotonic_decreasing


@pytest.mark.parametrize("inputs", [Inputs(GENOME, GENES), Inputs(fasta=TRANSCRIPTS)])
def test_contributions_add_up_to_the_probability(inputs):
    reference, model = Reference.open(inputs), Model.built_in(inputs.annotated)
    sites = reference.scan(reference.select(Selection()), "full", model.motif).take(slice(None, None, 7))
    matrix = Catalogue().compute(model.features, sites)
    baseline, contributions = model.explain(matrix, sites.intronic)
    assert baseline + contributions.sum(axis=0) == pytest.approx(model.probability(matrix, sites.intronic), abs=1e-9)


def test_explanations_are_in_words_largest_first(predicted):
    sites = predicted(**REFERENCE, min_confidence="medium", explain=True)
    assert sites.drop(columns="explanation").equals(predicted(**REFERENCE, min_confidence="medium"))
    reasons = sites["explanation"].str.extractall(r"(?:^|; )(.+?) \(([-+][\d.e-]+)\)")
    assert len(reasons) == 3 * len(sites) > 0
    assert set(reasons[0]) <= set(map(Catalogue().meaning, Model.built_in(True).features))
    assert (reasons[1].astype(float).abs().groupby(level=0).diff().dropna() <= 0).all()


def test_the_summary_names_inputs_and_model(tmp_path, predicted):
    predicted(**INPUTS["intron"], summary=tmp_path / "run.json")
    summary = json.loads((tmp_path / "run.json").read_text())
    assert summary["inputs"] == {"genome": "genome.fa.gz", "annotation": "genes.gtf.gz"}
    assert (summary["settings"]["mode"], summary["model"]["name"]) == ("intron", "built-in")


def test_refusals(stages, tmp_path, refused):
    assert "gone.fa: no such file" in refused("predict", fasta=tmp_path / "gone.fa")
    assert "the model needs them" in refused("predict", features=stages["labelled"])
    assert "not those of" in refused("predict", features=[stages["candidates"], *stages["features"]])
    assert "--genome and --annotation, or --fasta" in refused("predict", code=2, genome=GENOME)
    assert "--mode intron needs" in refused("predict", code=2, fasta=TRANSCRIPTS, mode="intron")
    assert "gene types" in refused("predict", fasta=TRANSCRIPTS, genes="mRNA")
    assert "such as 2/8" in refused("predict", code=2, fasta=TRANSCRIPTS, chunk="3/2")
    Model.built_in(True).write(tmp_path / "genome.m6a")
    assert "not --fasta" in refused("predict", fasta=TRANSCRIPTS, model=tmp_path / "genome.m6a")
