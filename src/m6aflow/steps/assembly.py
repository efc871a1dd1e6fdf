"""Do an annotation and a list of sites belong to this genome? Only known sequence is judged."""

from pathlib import Path

import numpy as np

from m6aflow.errors import InputError, report_count
from m6aflow.formats.genome import Genome
from m6aflow.transcripts.annotation import Annotation
from m6aflow.transcripts.bases import A, C, G, N, T, orient
from m6aflow.transcripts.motif import Motif

FEWEST, ENOUGH, ROUND, MOST = (20, 100, 100, 5000)  # sampled places: to judge at all, to stop, at a time, to try
SHORTEST_INTRON = 30
SPLICE_SITES = np.array([[G, T, A, G], [G, C, A, G], [A, T, A, C]])
SHIFTS = [-1, 1, -2, 2, -3, 3]


def _sample(
    genome: Genome, sequences: np.ndarray, starts: np.ndarray, width: int, minus: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Random rows of `starts` whose stretches hold no N, and those stretches joined, read on their strand."""
    tried = np.random.default_rng(0).choice(len(starts), min(len(starts), MOST), replace=False)
    size = starts.shape[1] * width
    rows, found = tried[:0], np.empty((0, size), np.uint8)
    for first in range(0, len(tried), ROUND):
        batch = tried[first : first + ROUND]
        bases = genome.fetch(
            sequences[batch].repeat(starts.shape[1]), starts[batch].ravel(), starts[batch].ravel() + width
        )
        bases = orient(bases, np.arange(len(batch) + 1) * size, minus[batch]).reshape(-1, size)
        known = (bases != N).all(axis=1)
        rows, found = np.append(rows, batch[known]), np.vstack([found, bases[known]])
        if len(rows) >= ENOUGH:
            break
    return rows, found


def check_annotation(genome: Genome, annotation: Annotation, sequences: np.ndarray, path: Path) -> np.ndarray:
    """Which transcripts lie within a sequence of the genome. Refuses an annotation of another assembly."""
    placed = sequences >= 0
    within = placed & (annotation["end"] <= np.array(list(genome.lengths.values()))[sequences])
    verdict = f"{path}: not of the same assembly as {genome.path}"
    overhanging = np.count_nonzero(placed & ~within)
    # A few may run over the origin of a circular sequence.
    if overhanging > max(2, 0.01 * placed.sum()) or not within.any():
        raise InputError(f"{verdict}: {overhanging:,} of {placed.sum():,} transcripts end past their sequence")
    report_count(overhanging, "Transcripts skipped as they end past their sequence")

    rows, starts, ends = annotation.introns()
    usable = within[rows] & (ends - starts >= SHORTEST_INTRON)
    rows, edges = rows[usable], np.column_stack([starts, ends - 2])[usable]
    _, found = _sample(genome, sequences[rows], edges, 2, annotation["minus"][rows])
    proper = (found[:, None] == SPLICE_SITES).all(axis=2).any(axis=1)
    if len(proper) >= FEWEST and proper.mean() < 0.5:
        raise InputError(f"{verdict}: only {proper.mean():.0%} of {len(proper)} sampled introns have splice sites")
    return within


def check_sites(
    genome: Genome, sequences: np.ndarray, positions: np.ndarray, strands: np.ndarray, motif: Motif, path: Path
) -> None:
    """Refuse sites that mostly miss the motif, and say which shift would put them on it."""
    radius = len(motif.letters) + max(SHIFTS)
    minus = strands == "-"
    rows, found = _sample(genome, sequences, (positions - radius)[:, None], 2 * radius + 1, minus)
    if len(rows) < FEWEST:
        return
    flipped = orient(found.ravel(), np.arange(len(rows) + 1) * found.shape[1], np.ones(len(rows), bool)).reshape(
        found.shape
    )
    unstranded, direction = strands[rows] == ".", np.where(minus[rows], -1, 1)

    def on_motif(bases: np.ndarray, shift: np.ndarray | int) -> np.ndarray:
        letters = np.arange(len(motif.letters))
        columns = radius - motif.centre + letters + np.broadcast_to(shift, len(rows))[:, None]
        return motif.allowed[letters, np.take_along_axis(bases, columns, axis=1)].all(axis=1)

    def share(shift: np.ndarray | int, other_way: int) -> float:
        return float(np.mean(on_motif(found, shift) | (unstranded & on_motif(flipped, other_way))))

    chance = motif.chance * (1 + unstranded.mean())
    expected, observed = chance + 0.25 * (1 - chance), share(0, 0)
    fixes = {f"adding {n:+d} to every coordinate": share(n * direction, -n) for n in SHIFTS}
    fixes |= {f"a shift of {n:+d} along the RNA": share(n, n) for n in SHIFTS}
    fixes["swapping the strands"] = float(on_motif(flipped, 0).mean())
    best = max(fixes, key=fixes.__getitem__)
    # A 0- against 1-based mix-up can leave one strand right, so a much better shift is a fault too.
    if observed < expected or fixes[best] > observed + 0.25:
        cause = (
            f"{best} would make it {fixes[best]:.0%}"
            if fixes[best] >= expected
            else "no shift helps, so they seem to be from another assembly"
        )
        raise InputError(f"{path}: only {observed:.0%} of the sites lie on {motif} in {genome.path}; {cause}")
