"""Structure features for a run: read from a saved track, folded where it lacks them, and saved if asked."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np

from m6aflow.errors import log, report_count
from m6aflow.features.family import Columns, Family
from m6aflow.features.folding import Folders
from m6aflow.features.structure import METHOD, NOTHING_FOLDED, STRUCTURE_FEATURES, Folded, joined, structure
from m6aflow.formats.output import staged
from m6aflow.steps.once import once
from m6aflow.transcripts.sites import Sites

MANY = 1000


@contextmanager
def open_structure(track: Path | None, save_as: Path | None, threads: int) -> Iterator[Family]:
    folded: list[Folded] = []
    counts: list[int] = []

    @once
    def saved() -> Folded:
        if track is None:
            return NOTHING_FOLDED
        from m6aflow.formats.structure import read_structure

        return read_structure(track, METHOD)

    @once
    def forewarn() -> None:
        log.info("Folding RNA for the structure features, which is slow: a 'structure' track saves it in later runs")

    def fold(windows: list[bytes]) -> np.ndarray:
        if len(windows) >= MANY:
            forewarn()
        return folders.states(windows)

    def compute(sites: Sites) -> Columns:
        columns, new = structure(sites, saved(), fold)
        counts.append(len(new[0]))
        if save_as:
            folded.append(new)
        return columns

    with ExitStack() as stack:
        scratch = stack.enter_context(staged(save_as)) if save_as else None  # a bad path fails before the folding
        folders = stack.enter_context(closing(Folders(threads)))
        yield Family("structure", STRUCTURE_FEATURES, compute, optional=not (track or save_as))
        report_count(sum(counts), f"Windows folded, as {track.name} lacks them" if track else "Windows folded")
        if scratch:
            from m6aflow.formats.structure import write_structure

            write_structure(scratch, METHOD, *joined([saved(), *folded]))
