"""The package installed away from the checkout, with the dependencies that it declares."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import GENES, GENOME, REFERENCE, ROOT, TRANSCRIPTS, run

SOURCE = Path(os.environ["SCRATCH"]) / "source"


def wheel(folder):
    subprocess.check_call(["uv", "build", "--quiet", "--python", sys.executable, "--out-dir", folder, SOURCE])
    return next(folder.glob("*.whl"))


def git_url(folder):
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.check_call(["cp", "-R", SOURCE, folder])
    for words in ["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]:
        subprocess.check_call([*git, *words])
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("origin", [wheel, git_url])
def test_the_built_in_models_predict(tmp_path, origin):
    home = tmp_path / "environment"
    subprocess.check_call(["uv", "venv", "--quiet", "--python", sys.executable, home])
    install = ["uv", "pip", "install", "--quiet", "--python", home, "--constraint", ROOT / "requirements.txt"]
    subprocess.check_call([*install, origin(tmp_path / "origin")])

    def installed(tool, *words):
        command = [home / "bin" / tool, *words]
        return subprocess.check_output(command, cwd=tmp_path, env={"PATH": "/usr/bin:/bin"}, text=True)

    assert installed("python", "-c", "import m6aflow; print(m6aflow.__file__)").startswith(str(home))
    expected = run("predict", fasta=TRANSCRIPTS, output=tmp_path / "fasta.tsv")
    assert installed("m6a-predict", "--fasta", TRANSCRIPTS) == expected.read_text()
    expected = run("predict", **REFERENCE, output=tmp_path / "genome.tsv")
    assert installed("m6a-predict", "--genome", GENOME, "--annotation", GENES) == expected.read_text()
    installed("m6a-report", "--predictions", expected, "--outdir", "report")
    assert "Sites by confidence" in (tmp_path / "report" / "index.html").read_text()
