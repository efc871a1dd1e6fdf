"""Running the pipeline under real Nextflow."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from support import REFERENCE, ROOT, SIMULATED, run

TOOLS = Path(sys.executable).parent
AWKWARD = 'it\'s a "name" $(touch hacked)'


@cache
def launcher(version):
    """The release that `make nextflow` installed, or else the user's own."""
    installed = ROOT / ".tools" / f"nextflow-{version}" / "bin" / "nextflow"
    if installed.exists():
        return installed
    assert shutil.which("nextflow"), "Nextflow is missing: run `make nextflow`"
    own = subprocess.check_output(["nextflow", "-v"], text=True).split()[-1]
    assert own[:5] >= version[:5], (
        f"this test needs Nextflow {version[:5]} or later: install Maven, then `make nextflow`"
    )
    return "nextflow"


@dataclass
class Pipeline:
    folder: Path
    strict: bool = False

    @property
    def results(self):
        return self.folder / "results"

    def start(self, *words, config="", **params):
        """`params` reach Nextflow through a file, with the types they have here."""
        command = [launcher("25.04.4" if self.strict else "24.10.0"), "run", ROOT, "-with-trace", "trace.tsv", *words]
        if params:
            (self.folder / "params.json").write_text(json.dumps(params, default=str))
            command += ["-params-file", "params.json"]
        if config:
            (self.folder / "extra.config").write_text(config)
            command += ["-c", "extra.config"]
        (self.folder / "trace.tsv").unlink(missing_ok=True)
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.environment(),
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def environment(self):
        return os.environ | {
            "PATH": f"{self.folder / 'bin'}:{TOOLS}:{os.environ['PATH']}",
            "NXF_ANSI_LOG": "false",
            "NXF_SYNTAX_PARSER": "v2" if self.strict else "v1",
        }

    def run(self, *words, code=0, **more):
        with self.start(*words, **more) as process:
            try:
                said = process.communicate()[0]
            finally:
                process.terminate()
        assert process.returncode == code, said
        return said

    def tasks(self):
        trace = pd.read_csv(self.folder / "trace.tsv", sep="\t", dtype=str)
        return trace.assign(step=trace["name"].str.extract(r"(\w+)(?: \(|$)")[0])

    def task_files(self, step, name):
        """A file from the folder of each attempt at a step."""
        hashes = self.tasks().query("step == @step")["hash"]
        return [next((self.folder / "work").glob(f"{prefix}*/{name}")).read_text() for prefix in hashes]

    def precede(self, tool, commands):
        """Make tasks run some shell commands before a tool."""
        wrapper = self.folder / "bin" / tool
        wrapper.parent.mkdir(exist_ok=True)
        wrapper.write_text(f'#!/bin/sh\n{commands}\nexec "{TOOLS / tool}" "$@"\n')
        wrapper.chmod(0o755)

    def kill_once(self, tool):
        self.precede(tool, f'mkdir "{self.folder}/killed" 2> /dev/null && kill -KILL $$')


def unzipped(path):
    return gzip.decompress(path.read_bytes()).decode()


def assert_same_as_the_tools(pipeline, **options):
    """The results of the test profile, against one call of each tool."""
    sites = run("predict", **REFERENCE, **options, output=pipeline.folder / "expected.tsv.gz")
    variants = run("variants", **REFERENCE, **options, vcf=SIMULATED / "variants.vcf", output=pipeline.folder / "v.tsv")
    assert unzipped(sites).count("\n") > 100
    assert unzipped(pipeline.results / "sites.tsv.gz") == unzipped(sites)
    assert (pipeline.results / "variants.tsv").read_text() == variants.read_text()
    assert "Sites by confidence" in (pipeline.results / "report" / "index.html").read_text()


def awkward_inputs(folder):
    """A samplesheet as a spreadsheet saves it, and a tracks file, that name files in another folder."""
    home = folder / AWKWARD
    (home / "lists").mkdir(parents=True)
    rows = ["Known sites;", "Dataset;File"]
    for dataset, name in pd.read_csv(SIMULATED / "samplesheet.csv").itertuples(index=False):
        shutil.copy(SIMULATED / name, home / "lists" / f"{AWKWARD} {name}")
        rows.append('{};"lists\\{} {}"'.format(dataset, AWKWARD.replace('"', '""'), name))
    sheet, tracks = home / f"{AWKWARD}.csv", home / f"{AWKWARD}.yaml"
    sheet.write_bytes("\r\n".join([*rows, ";"]).encode("utf-16"))
    shutil.copy(SIMULATED / "peaks.bed", home / "lists" / AWKWARD)
    (folder / AWKWARD.upper()).write_text("chr20\t0\t700000\t0.25\nchr20\t700000\t1320000\t0.75\n")
    named = {"scores": {"height": str(folder / AWKWARD.upper())}, "overlaps": {"bound": f"lists/{AWKWARD}"}}
    tracks.write_text(json.dumps(named))
    return {"sites": sheet, "tracks": tracks}
