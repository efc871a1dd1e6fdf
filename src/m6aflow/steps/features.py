"""Which features a run computes, and the tracks that some of them read."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from m6aflow.errors import InputError, log, some
from m6aflow.features.catalogue import Catalogue
from m6aflow.formats.presets import read_preset
from m6aflow.steps.reference import Reference


@dataclass(frozen=True)
class FeatureOptions:
    preset: str | None = None
    tracks: Path | None = None
    skip_missing_tracks: bool = False


@contextmanager
def open_catalogue(options: FeatureOptions, reference: Reference, threads: int) -> Iterator[Catalogue]:
    yield Catalogue()


def preset_features(options: FeatureOptions, catalogue: Catalogue, available: Collection[str]) -> list[str]:
    """The preset's features. Those that need a track which is not available stop the run, or are left out."""
    assert options.preset
    names = catalogue.expand(read_preset(options.preset).features)
    missing = [name for name in names if name not in available and name not in catalogue.family_of]
    if missing and not options.skip_missing_tracks:
        hint = "name them in m6a-annotate --tracks, or go without them with --skip-missing-tracks"
        raise InputError(f"the preset {options.preset} needs tracks that are missing: {some(missing, 30)}; {hint}")
    if missing:
        log.info(f"Features left out for want of a track: {some(missing, 30)}")
    return [name for name in names if name not in missing]
