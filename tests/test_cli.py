"""The tools as processes: help, pipes, signals and full disks."""

import os
import resource
import signal
import subprocess
import sys
import time

import pytest

import toy
from support import GENES, GENOME, ROOT, TRANSCRIPTS, call

TOOLS = sorted(path.name for path in (ROOT / "bin").glob("m6a-*"))
PREDICT = [sys.executable, ROOT / "bin/m6a-predict", "--quiet"]
EXAMPLE = ["--genome", GENOME, "--annotation", GENES, "--mode", "full"]


@pytest.mark.parametrize("tool", TOOLS)
def test_help_shows_an_example_and_loads_no_library(tool):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", ROOT / "bin" / tool, "--help"], capture_output=True, text=True, check=True
    )
    assert f"example:\n  {tool} --" in result.stdout
    assert "numpy" not in result.stderr


def test_predicting_needs_no_learning_library_and_reads_a_pipe():
    command = [sys.executable, "-X", "importtime", *PREDICT[1:], "--fasta", "/dev/stdin"]
    result = subprocess.run(command, input=">a\nGGACU\n", capture_output=True, text=True, check=True)
    assert result.stdout.splitlines()[1].startswith("a\t2\t3\t")
    assert not any(library in result.stderr for library in ("sklearn", "xgboost", "matplotlib"))


def test_a_closed_pipe_is_silent():
    with subprocess.Popen([*PREDICT, *EXAMPLE], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"#chrom")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 128 + signal.SIGPIPE)


@pytest.mark.parametrize("name", ["sites.tsv.gz", "sites.parquet"])
def test_a_full_disk_leaves_the_older_output_whole(tmp_path, name):
    (output := tmp_path / name).write_text("older")
    result = subprocess.run(
        [*PREDICT, *EXAMPLE, "--output", output],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (1, f"m6a-predict: error: {output}: cannot write: File too large\n")
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(output, "older")]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_older_output_whole(tmp_path, stop):
    (tmp_path / "many.fa").write_text(toy.fasta({f"r{i}": "GGACT" * 2000 for i in range(2000)}, 10**6))
    (folder := tmp_path / "out").mkdir()
    (output := folder / "sites.tsv").write_text("older")
    command = [*PREDICT, "--fasta", tmp_path / "many.fa", "--threads", "2", "--output", output]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)
    ) as process:
        while process.poll() is None and not any(path.stat().st_size for path in folder.glob(".*/*")):
            time.sleep(0.02)
        process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == (
            b"m6a-predict: interrupted\n" * (stop == signal.SIGINT),
            128 + stop,
        )
    assert [(path, path.read_text()) for path in folder.iterdir()] == [(output, "older")]


def test_an_output_never_overwrites_an_input(stages, tmp_path):
    (fasta := tmp_path / "in.fa").write_bytes(TRANSCRIPTS.read_bytes())
    (tmp_path / "link.tsv").symlink_to(fasta)
    assert call("predict", fasta=fasta, output=tmp_path / "link.tsv") == 2
    (tmp_path / "sheet.csv").write_text("dataset,path\na,in.fa\n")
    assert (
        call("label", candidates=stages["candidates"], genome=GENOME, sites=tmp_path / "sheet.csv", output=fasta) == 2
    )
    assert fasta.read_bytes() == TRANSCRIPTS.read_bytes()


def test_outputs_get_ordinary_permissions_and_new_folders(tmp_path):
    assert call("scan", fasta=TRANSCRIPTS, output=tmp_path / "new/sites.tsv.gz") == 0
    os.umask(mask := os.umask(0))
    modes = {path.name: path.stat().st_mode & 0o777 for path in (tmp_path / "new").iterdir()}
    assert modes == dict.fromkeys(["sites.tsv.gz", "sites.tsv.gz.tbi"], 0o666 & ~mask)
