"""The Apptainer image $SIF, built from the definition file."""

import os
import subprocess

import pytest
from nextflow.pipeline import Pipeline, assert_same_as_the_tools

from support import EXAMPLES, TRANSCRIPTS, run

SIF = os.environ["SIF"]


def test_a_prediction_needs_no_home_and_compiles_nothing(tmp_path):
    options = ["--no-privs", "--containall", "--env", "NUMBA_DUMP_BYTECODE=1", "--bind", f"{EXAMPLES}:/mnt:ro"]
    command = ["apptainer", "exec", *options, SIF, "m6a-predict", "--fasta", "/mnt/transcripts.fa"]
    expected = run("predict", fasta=TRANSCRIPTS, output=tmp_path / "expected.tsv")
    assert subprocess.check_output(command, text=True) == expected.read_text()


@pytest.mark.parametrize("engine", ["apptainer", "singularity"])
def test_the_pipeline_gives_the_local_results(tmp_path, engine):
    pipeline = Pipeline(tmp_path)
    pipeline.run("-profile", f"test,{engine}", container=SIF, config=f"{engine}.runOptions = '--no-privs'")
    assert_same_as_the_tools(pipeline)
    assert all(f"{engine} exec" in wrapper for wrapper in pipeline.task_files("PREDICT", ".command.run"))
