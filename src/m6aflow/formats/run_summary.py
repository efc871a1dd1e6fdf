"""The JSON file in which m6a-predict describes a run."""

from pathlib import Path
from typing import Any

from m6aflow.errors import InputError
from m6aflow.formats.results import read_json

SECTIONS = ["inputs", "settings", "model"]


def read_run_summary(path: Path) -> dict[str, Any]:
    run = read_json(path)
    if not (isinstance(run, dict) and all(isinstance(run.get(section), dict) for section in SECTIONS)):
        raise InputError(f"{path}: expected the JSON file that m6a-predict --summary writes")
    return run
