"""The image $IMAGE under $ENGINE. Files here are named check_*, so that only run.sh collects them."""

import os
import subprocess

from nextflow.pipeline import Pipeline, assert_same_as_the_tools, awkward_inputs

from support import EXAMPLES, ROOT, TRANSCRIPTS, read, run

ENGINE, IMAGE = os.environ["ENGINE"], os.environ["IMAGE"]
OFFLINE = "podman.runOptions = '--network=none'\n"
# Numba prints a function's bytecode whenever it has to compile it.
SHOW_COMPILING = "--env=NUMBA_DUMP_BYTECODE=1"
NO_TMP = ["--read-only-tmpfs=false", "--tmpfs=/dev/shm:mode=1777"] if ENGINE == "podman" else []


def locked_down(script, *options):
    """As a user with no name, home or network, who cannot write to the image or the data."""
    limits = ["--rm", "--network=none", "--read-only", "--user=1234:1234", f"--volume={EXAMPLES}:/data:ro"]
    done = subprocess.run(
        [ENGINE, "run", *limits, *options, IMAGE, "sh", "-ec", script], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_every_tool_runs_locked_down_from_compiled_code():
    script = (ROOT / "containers" / "warm_up.sh").read_text().replace("$1", "/data")
    script += """
        m6a-select --features sequence.parquet --learner logistic --outdir selection
        m6a-study $reference --sites simulated/samplesheet.csv --skip-missing-tracks --parts papers-mature \
            --folds 2 --trees 10 --max-positives 60 --max-scan 100 --outdir study
    """
    assert all(f"{tool.name} " in script for tool in (ROOT / "bin").iterdir())
    done = locked_down(script, "--tmpfs=/tmp:mode=1777", SHOW_COMPILING)
    assert done.stdout == ""
    assert [line for line in done.stderr.splitlines() if not line.startswith("m6a-")] == []


def test_a_writable_home_does_not_hide_the_compiled_code_and_no_tmp_is_needed(tmp_path):
    expected = run("predict", fasta=TRANSCRIPTS, output=tmp_path / "expected.tsv").read_text()
    done = locked_down("m6a-predict --fasta transcripts.fa", *NO_TMP, "--env=HOME=/dev/shm", SHOW_COMPILING)
    assert done.stdout == expected


def test_another_processor_compiles_for_itself_and_agrees(tmp_path):
    expected = run("predict", fasta=TRANSCRIPTS, output=tmp_path / "expected.tsv").read_text()
    done = locked_down("m6a-predict --fasta transcripts.fa", "--env=NUMBA_CPU_NAME=generic", SHOW_COMPILING)
    assert done.stdout.endswith(expected) and done.stdout != expected


def test_it_has_bedtools_and_ps_and_no_compiler():
    found = locked_down("for name in bedtools ps cc gcc g++ clang ld; do command -v $name || true; done").stdout
    assert found.split() == ["/usr/bin/bedtools", "/usr/bin/ps"]


def test_the_pipeline_gives_the_local_results(tmp_path):
    pipeline = Pipeline(tmp_path)
    pipeline.run("-profile", f"test,{ENGINE}", container=IMAGE, config=OFFLINE)
    assert_same_as_the_tools(pipeline)
    assert all(IMAGE in wrapper for wrapper in pipeline.task_files("PREDICT", ".command.run"))


def test_training_needs_no_shared_disk(tmp_path):
    """With copied inputs, a task's container sees only the task's own folder."""
    pipeline, inputs = Pipeline(tmp_path), awkward_inputs(tmp_path)
    inputs |= {"workflow": "train", "learner": "logistic", "bootstrap": 0, "container": IMAGE}
    pipeline.run("-profile", f"test,{ENGINE}", **inputs, config=OFFLINE + "process.stageInMode = 'copy'")
    assert set(read(pipeline.results / "tables" / "genomic.parquet")["height_1bp"]) == {0.25, 0.75}
    assert (pipeline.results / "evaluation" / "metrics.json").exists()
    [wrapper] = pipeline.task_files("ANNOTATE", ".command.run")
    [launch] = [line for line in wrapper.splitlines() if f"{ENGINE} run" in line]
    mounts = [word.split(":")[0] for word in launch.split(" -v ")[1:]]
    assert mounts and all(mount.startswith((str(tmp_path / "work"), str(ROOT / "bin"), '"$NXF')) for mount in mounts)
