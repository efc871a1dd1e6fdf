"""The YAML file in which users name their tracks. Every value in it is a file."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from m6aflow.errors import InputError
from m6aflow.formats.settings import checked_keys, read_yaml

NAME = re.compile(r"\w[\w.-]{0,63}", re.ASCII)


@dataclass(frozen=True)
class Peaks:
    """The intervals of one file that overlap each of some files and none of some others."""

    peaks: Path
    confirmed_by: tuple[Path, ...] = ()
    excluded_by: tuple[Path, ...] = ()

    @property
    def files(self) -> list[Path]:
        return [self.peaks, *self.confirmed_by, *self.excluded_by]


@dataclass(frozen=True)
class Tracks:
    scores: dict[str, Path] = field(default_factory=dict)
    overlaps: dict[str, Peaks] = field(default_factory=dict)
    genes: dict[str, Path] = field(default_factory=dict)
    structure: Path | None = None
    neighbours: Path | None = None

    @property
    def files(self) -> list[Path]:
        peaks = [path for track in self.overlaps.values() for path in track.files]
        return [*self.scores.values(), *peaks, *self.genes.values(), *filter(None, [self.structure, self.neighbours])]


def read_tracks(path: Path | None) -> Tracks:
    """No file that it names is opened, as a run may not need it."""
    if path is None:
        return Tracks()
    settings = checked_keys(path, read_yaml(path), list(vars(Tracks())))

    def file(key: str, value: Any) -> Path:
        if not (isinstance(value, str) and value.strip() and value.isprintable()):
            raise InputError(f"{path}: expected the path of one file after '{key}:'")
        named = Path.home() / value[2:] if value.startswith("~/") else Path(value.strip())
        # Workflow managers stage the YAML file as a link, away from its tracks.
        choices = [path.parent / named, path.resolve().parent / named]
        return next(filter(Path.exists, choices), choices[0])

    def peaks(name: str, value: Any) -> Peaks:
        if not isinstance(value, dict):
            return Peaks(file(name, value))
        keys = checked_keys(f"{path}, track {name}", value, ["peaks", "confirmed_by", "excluded_by"], ["peaks"])
        main = file("peaks", keys.pop("peaks"))
        lists = {key: files if isinstance(files, list) else [files] for key, files in keys.items()}
        return Peaks(main, **{key: tuple(file(key, entry) for entry in files) for key, files in lists.items()})

    def section(key: str) -> list[tuple[str, Any]]:
        entries = settings.get(key) or {}
        if not isinstance(entries, dict):
            raise InputError(f"{path}: expected indented 'name: file' lines under '{key}:'")
        if odd := [name for name in entries if not NAME.fullmatch(name)]:
            raise InputError(f"{path}: the track name {odd[0]!r} is not 1 to 64 letters, digits, '_', '.' or '-'")
        return list(entries.items())

    return Tracks(
        {name: file(name, value) for name, value in section("scores")},
        {name: peaks(name, value) for name, value in section("overlaps")},
        {name: file(name, value) for name, value in section("genes")},
        *(file(key, settings[key]) if key in settings else None for key in ("structure", "neighbours")),
    )
