"""Presets: a learner and a list of features, packaged or in a user's YAML file."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from m6aflow.errors import InputError, suggestion
from m6aflow.formats.settings import checked_keys, read_yaml

PACKAGED = Path(__file__).parent.parent / "presets"


@dataclass(frozen=True)
class Preset:
    name: str
    learner: str
    features: list[str]


def read_preset(name: str | Path) -> Preset:
    """A packaged preset by its name, or any by its path."""
    packaged = {path.stem: path for path in sorted(PACKAGED.glob("*.yaml"))}
    path = packaged.get(str(name).lower(), Path(name))
    if not path.exists():
        raise InputError(f"{name}: neither a file nor one of {', '.join(packaged)}{suggestion(name, packaged)}")
    settings = checked_keys(path, read_yaml(path), ["description", "learner", "features"], ["features"])
    features = settings["features"]
    if not (isinstance(features, list) and features and all(isinstance(entry, str) for entry in features)):
        raise InputError(f"{path}: 'features' must be a list of names")
    return Preset(Path(name).name, str(settings.get("learner", "boosted")).lower(), features)


def write_preset(path: Path, description: str, learner: str, features: list[str]) -> None:
    path.write_text(
        yaml.safe_dump({"description": description, "learner": learner, "features": features}, sort_keys=False)
    )
