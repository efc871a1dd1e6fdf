"""The pipeline on a one-node Slurm cluster, which these tests start and stop."""

import os
import re
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from nextflow.pipeline import Pipeline, assert_same_as_the_tools

from support import TRANSCRIPTS

CONFIG = """\
ClusterName=local
SlurmctldHost={node}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={home}/munge.sock
StateSaveLocation={home}
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
SlurmctldLogFile={home}/slurmctld.log
SlurmdLogFile={home}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName={node} NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=other Nodes=ALL State=UP
"""
QUICK = "executor.pollInterval = '1s'\napptainer.runOptions = '--no-privs'"


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, "Slurm did not start"
        time.sleep(0.5)


@pytest.fixture(scope="module", autouse=True)
def cluster():
    home = Path(os.environ["SCRATCH"]) / "cluster"
    (home / "spool").mkdir(parents=True)
    (home / "slurm.conf").write_text(CONFIG.format(node=socket.gethostname().split(".")[0], home=home))
    with pytest.MonkeyPatch.context() as patch, ExitStack() as daemons:
        patch.setenv("SLURM_CONF", str(home / "slurm.conf"))

        def start(*command):
            daemons.callback(daemons.enter_context(subprocess.Popen(command)).terminate)

        subprocess.check_call(["mungekey", "--create", f"--keyfile={home}/munge.key"])
        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        start("munged", "--foreground", f"--socket={home}/munge.sock", *files)
        wait_until((home / "munge.sock").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(lambda: subprocess.getoutput("sinfo --noheader --format=%T") == "idle")
        yield


def test_the_pipeline_gives_the_local_results_in_apptainer(tmp_path):
    pipeline = Pipeline(tmp_path)
    pipeline.run("-profile", "slurm,apptainer,test", container=os.environ["SIF"], queue="other", config=QUICK)
    assert_same_as_the_tools(pipeline)
    jobs = subprocess.check_output(["squeue", "--noheader", "--states=all", "--format=%A"], text=True).split()
    assert set(pipeline.tasks()["native_id"]) <= set(jobs)


def test_a_killed_job_is_submitted_again_with_more_memory(tmp_path):
    pipeline = Pipeline(tmp_path)
    pipeline.kill_once("m6a-predict")
    params = {"fasta": TRANSCRIPTS, "chunks": 1, "threads": 1, "skip_report": True, "queue": "other"}
    pipeline.run("-profile", "slurm", **params, config=QUICK)
    assert pipeline.tasks()["exit"].tolist() == ["137", "0"]
    asked = re.findall(r"#SBATCH --mem (\w+)", "".join(pipeline.task_files("PREDICT", ".command.run")))
    assert asked == ["4096M", "8192M"]
