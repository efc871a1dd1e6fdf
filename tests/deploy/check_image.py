"""The image $IMAGE under $ENGINE. Files here are named check_*, so that only run.sh collects them."""

import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from nextflow.pipeline import Pipeline, assert_same_as_the_tools, awkward_inputs

from support import EXAMPLES, ROOT, TRANSCRIPTS, read, run

ENGINE, IMAGE = os.environ["ENGINE"], os.environ["IMAGE"]
OFFLINE = "podman.runOptions = '--network=none'\n"
# Numba prints a function's bytecode whenever it has to compile it.
SHOW_COMPILING = "--env=NUMBA_DUMP_BYTECODE=1"
WITH_TMP = "--tmpfs=/tmp:mode=1777"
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
    done = locked_down(script, WITH_TMP, SHOW_COMPILING)
    assert done.stdout == ""
    assert [line for line in done.stderr.splitlines() if not line.startswith("m6a-")] == []


def test_a_writable_home_does_not_hide_the_compiled_code_and_no_tmp_is_needed(tmp_path):
    expected = run("predict", fasta=TRANSCRIPTS, output=tmp_path / "expected.tsv").read_text()
    done = locked_down("m6a-predict --fasta transcripts.fa", *NO_TMP, "--env=HOME=/dev/shm", SHOW_COMPILING)
    assert done.stdout == expected


def test_another_processor_compiles_for_itself_and_agrees(tmp_path):
    expected = run("predict", fasta=TRANSCRIPTS, output=tmp_path / "expected.tsv").read_text()
    script = "m6a-predict --fasta transcripts.fa --output /tmp/sites.tsv; cat /tmp/sites.tsv"
    done = locked_down(script, WITH_TMP, "--env=NUMBA_CPU_NAME=generic", SHOW_COMPILING)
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
    """The inputs are copied to each task, from a folder that no container sees."""
    pipeline, params = Pipeline(tmp_path), {"workflow": "train", "learner": "logistic", "container": IMAGE}
    config = OFFLINE + "process.stageInMode = 'copy'"
    with TemporaryDirectory(dir="/var/tmp") as elsewhere:
        pipeline.run("-profile", f"test,{ENGINE}", **params, **awkward_inputs(Path(elsewhere)), config=config)
    assert set(read(pipeline.results / "tables" / "genomic.parquet")["height_1bp"]) == {0.25, 0.75}
    assert (pipeline.results / "evaluation" / "metrics.json").exists()
    mounts = re.findall(r" -v (\S+):", "".join(pipeline.task_files("ANNOTATE", ".command.run")))
    assert mounts and not any(elsewhere.startswith(mount) for mount in mounts)
