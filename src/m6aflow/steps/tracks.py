"""A feature family for each track. Its file is read when the family is first computed, and not otherwise."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from m6aflow.arrays import count_overlaps
from m6aflow.features import scores
from m6aflow.features.family import Columns, Family
from m6aflow.features.neighbours import NEIGHBOUR_FEATURES, neighbours
from m6aflow.features.places import places
from m6aflow.formats.gene_lists import read_gene_columns
from m6aflow.formats.tracks import Peaks, Tracks
from m6aflow.steps import track_files
from m6aflow.steps.once import once
from m6aflow.steps.reference import Reference
from m6aflow.steps.track_files import Intervals
from m6aflow.transcripts.sites import Sites

Flag = Callable[[Sites], np.ndarray]


def track_families(tracks: Tracks, reference: Reference, labelled: Path | None, stack: ExitStack) -> Iterator[Family]:
    def sequences_of(sites: Sites) -> np.ndarray:
        chroms = sites.molecules.annotation.transcripts["chrom"].iloc[sites.molecules.rows]
        return reference.names.find_all(chroms)[sites.molecule]

    def places_of(sites: Sites) -> np.ndarray:
        return places(sequences_of(sites), sites.molecules["minus"][sites.molecule], sites.genome_position)

    def inside(intervals: Intervals, sites: Sites) -> np.ndarray:
        at = places_of(sites)
        return count_overlaps(*intervals, at, at + 1) > 0

    def in_peaks(track: Peaks) -> Flag:
        return partial(inside, track_files.peak_intervals(track, reference))

    def in_genes(path: Path) -> Flag:
        if (columns := read_gene_columns(path, reference.names)) is None:
            return partial(inside, track_files.gene_intervals(path, reference))
        return partial(_of_genes, track_files.listed_genes(columns, path, reference))

    def score_family(name: str, path: Path) -> Family:
        reader, meanings = once(partial(track_files.open_scores, path, reference, stack)), scores.meanings(name)

        def compute(sites: Sites) -> Columns:
            rows = scores.scores_at(reader(), sequences_of(sites), sites.genome_position)
            return dict(zip(meanings, rows, strict=True))

        return Family(f"track {name}", meanings, compute)

    for name, path in tracks.scores.items():
        yield score_family(name, path)
    for name, track in tracks.overlaps.items():
        yield _flag_family(name, f"in an interval of {name}", once(partial(in_peaks, track)))
    for name, path in tracks.genes.items():
        yield _flag_family(name, f"in a gene of {name}", once(partial(in_genes, path)))
    if tracks.neighbours:
        known = once(partial(track_files.known_places, tracks.neighbours, reference, labelled))
        yield Family("track neighbours", NEIGHBOUR_FEATURES, lambda s: neighbours(places_of(s), known(s.motif)))


def _flag_family(name: str, meaning: str, flag: Callable[[], Flag]) -> Family:
    return Family(f"track {name}", {name: meaning}, lambda sites: {name: flag()(sites)})


def _of_genes(genes: set[str], sites: Sites) -> np.ndarray:
    ids = sites.molecules.annotation.transcripts["gene"].iloc[sites.molecules.rows].tolist()
    return np.array([gene in genes for gene in ids])[sites.molecule]
