"""Which features a run computes, and the tracks that some of them read."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from m6aflow.errors import InputError, log, some, suggestion
from m6aflow.features.catalogue import FAMILIES, Catalogue
from m6aflow.features.family import Family
from m6aflow.features.neighbours import NEIGHBOUR_FEATURES
from m6aflow.features.structure import STRUCTURE_FEATURES
from m6aflow.formats.presets import read_preset
from m6aflow.formats.tables import COLUMN_TYPES
from m6aflow.steps.reference import Reference
from m6aflow.steps.structure import open_structure


@dataclass(frozen=True)
class FeatureOptions:
    preset: str | None = None
    tracks: Path | None = None
    skip_missing_tracks: bool = False
    save_structure: Path | None = None


@contextmanager
def open_catalogue(
    options: FeatureOptions, reference: Reference, threads: int, labelled: Path | None = None
) -> Iterator[Catalogue]:
    """`labelled` is the table being described, if it may have labels that a track could leak."""
    with ExitStack() as stack:
        families: list[Family] = []
        saved = None
        if options.tracks:
            from m6aflow.formats.tracks import read_tracks
            from m6aflow.steps.tracks import track_families

            tracks = read_tracks(options.tracks)
            families, saved = list(track_families(tracks, reference, labelled, stack)), tracks.structure
            _check_names([*tracks.overlaps, *tracks.genes], options.tracks)
        structure = stack.enter_context(open_structure(saved, options.save_structure, threads))
        yield Catalogue([structure, *families])


def _check_names(names: Iterable[str], source: Path) -> None:
    reserved = {*COLUMN_TYPES, *NEIGHBOUR_FEATURES, "structure", "neighbours", *(family.name for family in FAMILIES)}
    if taken := [name for name in names if name in reserved]:
        raise InputError(f"{source}: '{taken[0]}' already names a column or a family: give the track another name")


def without_neighbours(names: Iterable[str], why: str = "as they can leak labels") -> list[str]:
    """For a run that takes whatever columns a table has: it cannot know to which sites these were measured."""
    names = list(names)
    if dropped := [name for name in names if name in NEIGHBOUR_FEATURES]:
        log.info(f"Neighbouring-site features left out, {why}: {some(dropped, 4)}")
    return [name for name in names if name not in dropped]


def preset_features(options: FeatureOptions, catalogue: Catalogue, available: Collection[str]) -> list[str]:
    """The preset's features. Those that need a track which is not available stop the run, or are left out."""
    assert options.preset
    entries = read_preset(options.preset).features
    names = catalogue.expand(name for entry in entries for name in _members(entry))
    absent = [name for name in names if name not in available and name not in catalogue.family_of]
    missing = without_neighbours(absent, "as no 'neighbours' track turns them on")
    if missing and not options.skip_missing_tracks:
        alike = [name for name in [*available, *(f.name for f in FAMILIES)] if abs(len(name) - len(missing[0])) < 3]
        guess = suggestion(missing[0], alike) if len(missing) == 1 else ""
        hint = "give m6a-annotate this --preset and the --tracks, or go without them with --skip-missing-tracks"
        raise InputError(
            f"the preset {options.preset} needs tracks that are missing: {some(missing, 30)}{guess}; {hint}"
        )
    if missing:
        log.info(f"Features left out for want of a track: {some(missing, 30)}")
    if len(absent) == len(names):
        raise InputError(f"the preset {options.preset} has no feature left without {some(absent, 30)}")
    return [name for name in names if name not in absent]


def _members(entry: str) -> Iterable[str]:
    """The families that only a run's own catalogue holds."""
    return {"structure": STRUCTURE_FEATURES, "neighbours": NEIGHBOUR_FEATURES}.get(entry, [entry])
