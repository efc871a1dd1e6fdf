"""A model: a weighted blend of calibrated scorers, with all that is needed to use and to judge it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from m6aflow import __version__
from m6aflow.errors import InputError
from m6aflow.formats.model_file import DAMAGE, read_model_file, write_model_file
from m6aflow.learning.calibration import SPECIFICITY, calibrated
from m6aflow.learning.learners import SCORERS
from m6aflow.learning.scorer import Scorer, check_array
from m6aflow.transcripts.motif import Motif

BUILT_IN = Path(__file__).parent.parent / "models"
MODES = ["mature", "full", "intron", "fasta"]


@dataclass(frozen=True)
class Member:
    scorer: Scorer
    features: list[str]
    calibration: np.ndarray
    weight: float = 1.0


@dataclass(frozen=True)
class Model:
    members: list[Member]
    motif: Motif
    modes: list[str]  # that it was trained for; the first is its default
    thresholds: np.ndarray
    training: dict[str, Any]  # what it was trained on, for people and for m6a-ensemble
    genes_seen: np.ndarray  # checksums of gene IDs

    @cached_property
    def features(self) -> list[str]:
        return list(dict.fromkeys(name for member in self.members for name in member.features))

    def features_read(self, intronic: bool) -> set[str]:
        return {name for m in self.members for name in np.array(m.features)[m.scorer.rows_read(intronic)].tolist()}

    def probability(self, matrix: np.ndarray, intronic: np.ndarray) -> np.ndarray:
        """`matrix` has a row for each of `features` and a column for each site."""
        blend = np.zeros(matrix.shape[1])
        for member in self.members:
            log_odds = member.scorer.log_odds(matrix[self._rows(member)])
            blend += member.weight * calibrated(member.calibration, log_odds, intronic)
        return blend

    def explain(self, matrix: np.ndarray, intronic: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A baseline for each site and a contribution for each cell, which add up to its probability."""
        baseline, contributions = np.zeros(matrix.shape[1]), np.zeros(matrix.shape)
        for member in self.members:
            rows = self._rows(member)
            average, shares = member.scorer.explain(matrix[rows])
            start = calibrated(member.calibration, average, intronic)
            moved = calibrated(member.calibration, member.scorer.log_odds(matrix[rows]), intronic) - start
            total = shares.sum(axis=0)
            baseline += member.weight * start
            contributions[rows] += member.weight * shares * (moved / np.where(total == 0, 1, total))
        return baseline, contributions

    def _rows(self, member: Member) -> slice | list[int]:
        return slice(None) if member.features == self.features else list(map(self.features.index, member.features))

    def write(self, path: Path) -> None:
        description = {
            "written_by": f"m6aflow {__version__}",
            "motif": str(self.motif),
            "modes": self.modes,
            "specificity": SPECIFICITY,
            "thresholds": self.thresholds.tolist(),
            "training": self.training,
            "members": [
                {
                    "kind": m.scorer.kind,
                    "weight": m.weight,
                    "calibration": m.calibration.tolist(),
                    "features": m.features,
                }
                for m in self.members
            ],
        }
        arrays = {f"{i}/{name}": x for i, m in enumerate(self.members) for name, x in m.scorer.arrays().items()}
        write_model_file(path, description, {"genes_seen": self.genes_seen, **arrays})

    @classmethod
    def read(cls, path: Path) -> "Model":
        description, arrays = read_model_file(path)
        try:
            members = [_member(i, entry, arrays) for i, entry in enumerate(description["members"])]
            modes, thresholds = list(description["modes"]), np.array(description["thresholds"], float)
            check_array(thresholds, np.float64, (2, len(SPECIFICITY)))
            check_array(genes_seen := arrays["genes_seen"], np.uint32, (len(genes_seen),))
            if not modes or set(modes) - set(MODES) or not np.isclose(sum(m.weight for m in members), 1):
                raise ValueError("its modes or weights are not valid")
            motif = Motif.parse(str(description["motif"]))
            return cls(members, motif, modes, thresholds, dict(description["training"]), genes_seen)
        except DAMAGE as error:
            raise InputError(f"{path}: the model is damaged: {str(error)[:100]!a}") from error

    @classmethod
    def built_in(cls, annotated: bool) -> "Model":
        return cls.read(BUILT_IN / ("genome.m6a" if annotated else "fasta.m6a"))


def _member(index: int, entry: dict[str, Any], arrays: dict[str, np.ndarray]) -> Member:
    own = {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{index}/")}
    features, weight = [str(name) for name in entry["features"]], float(entry["weight"])
    if not 0 <= weight <= 1 or not features or len(set(features)) < len(features):
        raise ValueError("a weight or a list of features is not valid")
    scorer, calibration = SCORERS[entry["kind"]].from_arrays(own), np.array(entry["calibration"], float)
    scorer.check(len(features))
    check_array(calibration, np.float64, (2, 2))
    return Member(scorer, features, calibration, weight)
