"""The JSON file in which m6a-predict describes a run."""

import json
from pathlib import Path
from typing import Any

from m6aflow.errors import InputError
from m6aflow.formats.text import open_text

SECTIONS = ["inputs", "settings", "model"]
LONGEST = 1 << 20


def read_run_summary(path: Path) -> dict[str, Any]:
    refusal = InputError(f"{path}: expected the JSON file that m6a-predict --summary writes")
    try:
        with open_text(path) as stream:
            run = json.loads(stream.read(LONGEST))
    except (json.JSONDecodeError, RecursionError) as error:
        raise refusal from error
    if not (isinstance(run, dict) and all(isinstance(run.get(section), dict) for section in SECTIONS)):
        raise refusal
    return run
