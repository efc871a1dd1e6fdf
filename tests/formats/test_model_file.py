import io
import json
import pickle
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from m6aflow.errors import InputError
from m6aflow.learning.model import Member, Model
from m6aflow.learning.trees import Trees
from m6aflow.transcripts.motif import DRACH

from support import TRANSCRIPTS, read, run

# One split: +1 if the motif is GGACU, else -1.
STUMP = Trees(np.int32([0, -1, -1]), np.float32([0.5, 0, 0]), np.zeros(3, bool), np.float32([0, -1, 1]), np.array(0.0))
MODEL = Model(
    [Member(STUMP, ["GGACT"], np.array([[1.0, 0]] * 2))],
    DRACH,
    ["fasta"],
    np.array([[0.3, 0.5, 0.9]] * 2),
    {},
    np.uint32([]),
)


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


def altered(tmp_path, description=(), **arrays):
    MODEL.write(path := tmp_path / "model.dat")
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    entries["model.json"] = json.dumps(json.loads(entries["model.json"]) | dict(description))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (entries | {f"0/{name}.npy": npy(array) for name, array in arrays.items()}).items():
            archive.writestr(name, content)
    return path


def test_a_model_worked_out_on_paper(tmp_path):
    sites = read(run("predict", fasta=TRANSCRIPTS, model=altered(tmp_path), output=tmp_path / "sites.tsv"))
    assert {(row.fivemer == "GGACT", row.probability, row.confidence, row.score) for row in sites.itertuples()} == {
        (True, 0.731059, "medium", 731),
        (False, 0.268941, "none", 269),
    }


def test_pickles_are_never_opened(tmp_path, refused):
    bait = Touch(tmp_path / "ran")
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(bait))
    assert "pickle" in refused("predict", fasta=TRANSCRIPTS, model=tmp_path / "model.pkl")
    assert "damaged" in refused("predict", fasta=TRANSCRIPTS, model=altered(tmp_path, value=np.array([bait])))
    assert not bait.path.exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"description": {"format_version": 2}}, "newer"),
        ({"description": {"members": []}}, "damaged"),
        ({"description": {"thresholds": [1]}}, "damaged"),
        ({"description": {"motif": "?"}}, "damaged"),
        ({"feature": np.int32([1, -1, -1])}, "out of range"),
        ({"feature": np.int32([-7, -1, -1])}, "out of range"),
        ({"feature": np.int32([0, 0, -1])}, "incomplete"),
        ({"feature": np.int32([-1, 0, -1])}, "incomplete"),
        ({"value": np.float32([0, np.nan, 1])}, "not a number"),
        ({"threshold": np.float32([0.5])}, "shape"),
    ],
)
def test_refusals(tmp_path, refused, change, cause):
    assert cause in refused("predict", fasta=TRANSCRIPTS, model=altered(tmp_path, **change))


def test_a_model_that_unpacks_past_the_limit(tmp_path, refused, monkeypatch):
    path = altered(tmp_path, value=np.zeros(10**6, np.float32))
    monkeypatch.setattr("m6aflow.formats.model_file.LARGEST_UNPACKED", 10**6)
    assert "unpacks past the limit" in refused("predict", fasta=TRANSCRIPTS, model=path)


@settings(max_examples=300)
@given(place=st.floats(0, 1, exclude_max=True), byte=st.integers(0, 255), cut=st.booleans())
def test_damage_is_refused_or_harmless(tmp_path, place, byte, cut):
    MODEL.write(path := tmp_path / "model.dat")
    content = path.read_bytes()
    at = int(place * len(content))
    path.write_bytes(content[:at] + bytes([byte]) + (b"" if cut else content[at + 1 :]))
    with suppress(InputError):
        probability = Model.read(path).probability(np.float32([[0, 1]]), np.zeros(2, bool))
        assert probability == pytest.approx([0.268941, 0.731059], abs=1e-6)
