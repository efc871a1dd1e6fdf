"""Folding, the saved track, and the life of the worker processes."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest
import RNA

from m6aflow.features import folding
from m6aflow.features.fold_worker import LOOP, PAIRED, UNPAIRED, state

from support import REFERENCE, ROOT, call, read, run

FEATURES = ["struct_hybridize", "struct_loop"]
# Three sites: AAACA in the tail, AGACT in the stem and GAACA in the loop.
HAIRPIN = "AAACAAAAAA" + "GCGCGGCGAGACTGCCGGCG" + "AGAACAA" + "CGCCGGCAGTCTCGCCGCGC" + "AAAAAAAAAA"


@pytest.fixture
def preset(tmp_path):
    (path := tmp_path / "preset.yaml").write_text("features: [structure]")
    return path


@pytest.fixture
def hairpins(tmp_path, preset):
    (fasta := tmp_path / "hairpin.fa").write_text(f">one\n{HAIRPIN}\n>again\n{HAIRPIN}\n")
    return {"fasta": fasta, "candidates": run("scan", fasta=fasta, output=tmp_path / "sites.tsv"), "preset": preset}


def tracks_file(folder, text):
    (path := folder / "tracks.yaml").write_text(text)
    return path


def test_states_on_paper():
    assert [state("..((...))..", at) for at in (0, 2, 4, 6, 8, 10)] == [UNPAIRED, PAIRED, LOOP, LOOP, PAIRED, UNPAIRED]
    assert [state("(" + "." * length + ")", 5) for length in (30, 31)] == [LOOP, UNPAIRED]
    assert state(".....", 2) == UNPAIRED


def test_a_hairpin_has_a_tail_a_stem_and_a_loop(hairpins, tmp_path, capfd):
    table = read(run("annotate", **hairpins, threads=2, output=tmp_path / "out.tsv"))
    assert table[FEATURES].to_numpy().tolist() == [[0, 0], [1, 0], [0, 1]] * 2
    assert "Windows folded" in capfd.readouterr().err


def test_mature_and_full_windows_differ_and_a_saved_track_knows(tmp_path, preset):
    # The hairpin forms only when the intron, which parts its two arms, is spliced out.
    (genome := tmp_path / "genome.fa").write_text(f">c\n{HAIRPIN[:36]}{'A' * 200}{HAIRPIN[36:]}\n")
    (genes := tmp_path / "genes.bed").write_text("c\t0\t267\tt\t0\t+\t0\t0\t0\t2\t36,31\t0,236\n")
    reference, paired = {"genome": genome, "annotation": genes}, {}
    saving = {"save_structure": tmp_path / "mature.dat"}
    for mode, more in {"mature": saving, "full": {"tracks": tracks_file(tmp_path, "structure: mature.dat")}}.items():
        sites = run("scan", **reference, mode=mode, output=tmp_path / "sites.tsv")
        table = run("annotate", **reference, candidates=sites, preset=preset, **more, output=tmp_path / "out.tsv")
        paired[mode] = read(table).query("struct_hybridize == 1")["start"].tolist()
    assert paired == {"mature": [20], "full": []}


def test_a_random_rna_equals_viennarna_called_directly(tmp_path, preset):
    rna = "".join(Random(3).choices("ACGU", [2, 4, 4, 1], k=800))
    (fasta := tmp_path / "rna.fa").write_text(f">rna\n{rna}\n")
    sites = run("scan", fasta=fasta, motif="AGC", output=tmp_path / "sites.tsv")
    table = read(run("annotate", fasta=fasta, candidates=sites, preset=preset, threads=2, output=tmp_path / "o.tsv"))
    for at, paired in zip(table["start"], table["struct_hybridize"], strict=True):
        compound = RNA.fold_compound(rna[max(at - 50, 0) : at + 51], RNA.md(temperature=70))
        compound.pf()
        assert paired == (compound.MEA(0.1)[0][min(at, 50)] != ".")
    assert table["struct_hybridize"].any()


def test_a_saved_track_gives_the_same_values_without_folding(hairpins, tmp_path, monkeypatch):
    first = run("annotate", **hairpins, save_structure=tmp_path / "saved.dat", output=tmp_path / "first.tsv")
    monkeypatch.delattr(folding.subprocess, "Popen")
    tracks = tracks_file(tmp_path, "structure: saved.dat")
    second = run(
        "annotate", **hairpins, tracks=tracks, save_structure=tmp_path / "again.dat", output=tmp_path / "2.tsv"
    )
    assert second.read_text() == first.read_text()
    assert (tmp_path / "again.dat").read_bytes() == (tmp_path / "saved.dat").read_bytes()


def test_nothing_is_folded_unasked_or_in_place_of_a_users_track(hairpins, tmp_path, monkeypatch):
    monkeypatch.delattr(folding.subprocess, "Popen")
    inputs = {"fasta": hairpins["fasta"], "candidates": hairpins["candidates"]}
    plain = read(run("annotate", **inputs, output=tmp_path / "a.tsv"))
    assert not set(FEATURES) & set(plain)
    (tmp_path / "a.bed").write_text("one\t0\t5\n")
    tracks = tracks_file(tmp_path, "overlaps: {paired: a.bed, loops: a.bed}")
    table = read(run("annotate", **inputs, tracks=tracks, output=tmp_path / "b.tsv"))
    assert table["start"][table["loops"] == 1].tolist() == [2]
    # Under the folding features' names, a model would fold in silence when its track was forgotten.
    tracks = tracks_file(tmp_path, "overlaps: {struct_loop: a.bed}")
    assert call("annotate", **inputs, tracks=tracks, output=tmp_path / "c.tsv") == 1


def test_a_damaged_or_needless_structure_file_is_refused(hairpins, tmp_path, refused):
    saved = tmp_path / "saved.dat"
    run("annotate", **hairpins, save_structure=saved, output=tmp_path / "first.tsv")
    whole, tracks = saved.read_bytes(), tracks_file(tmp_path, "structure: saved.dat")
    for content in (whole[:-20], whole[:40] + bytes(8) + whole[48:], b"one\t0\t5\n"):
        saved.write_bytes(content)
        assert "not a whole file" in refused("annotate", **hairpins, tracks=tracks)
    needless = hairpins | {"preset": "fasta", "save_structure": tmp_path / "refused/new.dat"}
    assert "nothing to save" in refused("annotate", 2, **needless)


def test_a_script_needs_no_main_guard(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from m6aflow.features.folding import Folders\n"
        f"folders = Folders(2)\nprint(*folders.states([b'2:{HAIRPIN}', b'20:{HAIRPIN}'] * 9)[-2:])\nfolders.close()\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == f"{UNPAIRED} {PAIRED}\n"


def children_of(pid):
    return [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
@pytest.mark.parametrize(
    ("victim", "stop", "code", "message"),
    [
        ("worker", signal.SIGKILL, 1, "a folding worker was killed by signal 9"),
        ("tool", signal.SIGINT, 130, "interrupted"),
    ],
)
def test_a_stopped_run_leaves_one_line_and_nothing_else(tmp_path, preset, victim, stop, code, message):
    sites = run("scan", **REFERENCE, mode="full", output=tmp_path / "sites.parquet")  # a minute of folding
    (folder := tmp_path / "out").mkdir()
    options = {**REFERENCE, "candidates": sites, "preset": preset, "threads": 2}
    options |= {"output": folder / "table.tsv", "save-structure": folder / "structure.dat"}
    command = [sys.executable, ROOT / "bin/m6a-annotate", "--quiet", *(f"--{k}={v}" for k, v in options.items())]
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a background shell ignores it)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as tool:
        try:
            while len(workers := children_of(tool.pid)) < 2:
                assert tool.poll() is None
                time.sleep(0.05)
            os.kill(workers[0] if victim == "worker" else tool.pid, stop)
            error = tool.communicate(timeout=30)[1]
        finally:
            tool.kill()
    assert (tool.returncode, len(error.splitlines()), list(folder.iterdir())) == (code, 1, [])
    assert message in error
    assert not any(Path(f"/proc/{pid}").exists() for pid in workers)
