import os
import shutil
import signal
import time

import pandas as pd
import pysam
import pytest
from nextflow.pipeline import AWKWARD, Pipeline, assert_same_as_the_tools, awkward_inputs, unzipped

from m6aflow.learning.model import Model

from support import GENES, GENOME, SIMULATED, TRANSCRIPTS, read, run


@pytest.fixture
def pipeline(tmp_path):
    return Pipeline(tmp_path)


def test_chunks_give_the_tools_rows_despite_a_killed_task_and_resume_repeats_nothing(pipeline):
    pipeline.kill_once("m6a-merge")
    words = "-profile", "test", "--mode", "full", "--chunks", "3", "--title", AWKWARD
    config = "trace.fields = 'hash,name,status,exit,memory'"
    pipeline.run(*words, config=config)

    assert_same_as_the_tools(pipeline, mode="full")
    published = {path.name for path in pipeline.results.iterdir()}
    assert published == {"sites.tsv.gz", "sites.tsv.gz.tbi", "run.json", "variants.tsv", "report"}
    with pysam.TabixFile(str(pipeline.results / "sites.tsv.gz")) as indexed:
        assert len(list(indexed.fetch("chr20"))) == len(read(pipeline.results / "sites.tsv.gz"))
    assert "$(touch hacked)" in (pipeline.results / "report" / "index.html").read_text()
    assert not list(pipeline.folder.rglob("hacked"))
    merges = pipeline.tasks().query("step == 'MERGE'")
    assert merges[["exit", "memory"]].to_numpy().tolist() == [["137", "2 GB"], ["0", "3 GB"]]  # the test profile's cap

    pipeline.run(*words, "-resume", config=config)
    assert pipeline.tasks()["status"].tolist() == ["CACHED"] * 6


def test_a_killed_run_resumes(pipeline):
    reached = pipeline.folder / "reached"
    pipeline.precede("m6a-merge", f'mkdir "{reached}" 2> /dev/null && sleep 600')
    words = "--fasta", TRANSCRIPTS, "--chunks", "4", "--threads", "1", "--skip_report"  # one chunk is empty
    with pipeline.start(*words) as process:
        while not reached.exists() and process.poll() is None:
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGTERM)
    pipeline.run(*words, "-resume")

    assert sorted(pipeline.tasks()["status"]) == ["CACHED"] * 4 + ["COMPLETED"]
    expected = run("predict", fasta=TRANSCRIPTS, output=pipeline.folder / "expected.tsv")
    assert unzipped(pipeline.results / "sites.tsv.gz") == expected.read_text()


def test_options_given_as_text_reach_the_tool_and_only_a_fresh_index_is_staged(pipeline):
    genome = shutil.copy(GENOME, pipeline.folder / f"{AWKWARD}.fa.gz")
    pysam.faidx(str(genome))
    os.utime(f"{genome}.gzi", (0, 0))
    options = {"genome": genome, "annotation": GENES, "regions": SIMULATED / "peaks.bed", "min_probability": "0.001"}
    pipeline.run(**options, genes="MRNA", explain="false", skip_report="true")

    expected = run("predict", **options, genes="mRNA", output=pipeline.folder / "expected.tsv")
    assert len(read(expected)) and unzipped(pipeline.results / "sites.tsv.gz") == expected.read_text()
    assert pipeline.tasks()["step"].tolist() == ["PREDICT"]
    assert (pipeline.results / "sites.tsv.gz.tbi").exists()
    assert sorted(path.suffix for path in pipeline.folder.glob("work/*/*/genome/*")) == [".fai", ".gz"]


def test_training_on_simulated_labels_gives_a_model_a_class_and_their_ensemble(pipeline, stages):
    inputs = awkward_inputs(pipeline.folder)
    # The example has two lncRNA genes, too few to split by gene.
    params = {"workflow": "train", "split": "random", "min_class_sites": 5, "learner": "logistic", "bootstrap": 10}
    pipeline.run("-profile", "test", **inputs, **params)

    labelling = {"candidates": stages["candidates"], "genome": GENOME, "sites": SIMULATED / "samplesheet.csv"}
    expected = run("label", **labelling, split="random", folds=2, output=pipeline.folder / "expected.tsv")
    assert unzipped(pipeline.results / "tables" / "labelled.tsv.gz") == expected.read_text()
    genomic = read(pipeline.results / "tables" / "genomic.parquet")
    assert (set(genomic["height_1bp"]), set(genomic["bound"])) == ({0.25, 0.75}, {0, 1})
    models = {path.stem: Model.read(path).training for path in (pipeline.results / "models").glob("*.m6a")}
    genes = {name: facts["genes"] for name, facts in models.items()}
    assert genes == {"all": "all", "mRNA": "mRNA", "lncRNA": "lncRNA", "ensemble": "lncRNA"}
    assert [part["genes"] for part in models["ensemble"]["models"]] == ["mRNA", "lncRNA"]
    assert set(read(pipeline.results / "evaluation" / "metrics.tsv")["model"]) == set(models)
    assert (pipeline.results / "evaluation" / "roc.png").read_bytes().startswith(b"\x89PNG")
    assert not list(pipeline.folder.rglob("hacked"))

    pipeline.run("-profile", "test", "-resume", **inputs, **params)
    assert set(pipeline.tasks()["status"]) == {"CACHED"}


def test_a_class_with_too_few_sites_gives_one_model_of_the_selected_features(pipeline):
    preset = pipeline.folder / AWKWARD
    preset.write_text("learner: logistic\nfeatures: [motif_flags]\n")
    params = {"workflow": "train", "sites": SIMULATED / "sites_a*.bed", "preset": preset, "test_fraction": 0}
    said = pipeline.run("-profile", "test", "--select", **params)

    assert "no ensemble: lncRNA genes lack 30 known training sites" in said
    assert sorted(path.name for path in (pipeline.results / "models").iterdir()) == ["all.json", "all.m6a"]
    chosen = (pipeline.results / "selection" / "all" / "preset.yaml").read_text()
    features = Model.read(pipeline.results / "models" / "all.m6a").features
    assert sorted(features) == sorted(line[2:] for line in chosen.splitlines() if line.startswith("- "))
    assert read(pipeline.results / "tables" / "labelled.tsv.gz")["support"].max() == 2
    assert not (pipeline.results / "evaluation").exists()


def test_reproduce_joins_its_parts_into_one_study(pipeline):
    pipeline.run("-profile", "test", "--workflow", "reproduce")

    assert sorted(pipeline.tasks()["step"]) == ["COMBINE", "LIST_FILES", "STUDY", "STUDY"]
    study = pipeline.results / "study"
    assert set(pd.read_csv(study / "cross_validation.tsv", sep="\t")["protocol"]) == {"papers", "strict"}
    assert "LITHOPHONE" in (study / "study.html").read_text()


def test_a_tools_refusal_is_shown_and_not_retried(pipeline):
    said = pipeline.run("--genome", TRANSCRIPTS, "--annotation", GENES, code=1)

    assert "m6a-predict: error:" in said
    assert pipeline.tasks()["status"].tolist() == ["FAILED"]
    assert not pipeline.results.exists()


@pytest.mark.parametrize(
    ("workflow", "steps"),
    [
        ("predict", "PREDICT MERGE REPORT VARIANTS"),
        ("train", "LIST_FILES SCAN LABEL COUNT_SITES ENCODE ANNOTATE SELECT TRAIN ENSEMBLE SCORE EVALUATE"),
        ("reproduce", "LIST_FILES STUDY COMBINE"),
    ],
)
def test_stubs_run_under_the_strict_parser(tmp_path, workflow, steps):
    pipeline = Pipeline(tmp_path, strict=True)
    pipeline.run("-profile", "test", "-stub-run", "--workflow", workflow, *["--select"] * (workflow == "train"))
    assert set(pipeline.tasks()["step"]) == set(steps.split())
