"""Track files, read and matched to the sequences and genes of a reference."""

from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pandas as pd

from m6aflow.arrays import GROUP_STRIDE, count_overlaps, keyed, ranges
from m6aflow.errors import InputError, log, report_count, some
from m6aflow.features.places import edges, on_strands
from m6aflow.features.scores import ReadScores
from m6aflow.formats.bed import read_regions
from m6aflow.formats.peak_sets import surviving
from m6aflow.formats.scores import BigWig, is_bigwig, read_bedgraph
from m6aflow.formats.site_lists import CallThresholds, read_site_list
from m6aflow.formats.tables import column_names, read_batches
from m6aflow.formats.tracks import Peaks
from m6aflow.steps.assembly import FEWEST, check_sites
from m6aflow.steps.reference import Reference
from m6aflow.transcripts.motif import Motif

# Starts and ends as places, each sorted.
Intervals = tuple[np.ndarray, np.ndarray]

# Sequences of two assemblies differ by a few per cent. A genome that lacks more than this of a track is an excerpt.
EXCERPT = 0.25
SAME_SITES = 0.9
VERSION = r"^((?:ENS[A-Z]*|[NX][MR]_)\d+)\.\d+(?:_\d+)?$"


def _placed(records: pd.DataFrame, path: Path, reference: Reference) -> pd.DataFrame:
    """The records that start within the genome, with a column for their sequence."""
    sequences = reference.names.reconcile(records["chrom"].astype("str"), path, f"{path.name}: records")
    named = sequences >= 0
    within = named & (records["start"].to_numpy() < np.array(list(reference.genome.lengths.values()))[sequences])
    past = np.count_nonzero(named & ~within)
    if not within.any() or 2 < past < EXCERPT * named.sum():
        raise InputError(
            f"{path}: not of the same assembly as {reference.genome.path}: "
            f"{past:,} of {named.sum():,} records lie past the end of their sequence"
        )
    report_count(past, f"{path.name}: records skipped past the end of their sequence")
    return records.assign(sequence=sequences)[within]


def _blocks(path: Path, reference: Reference) -> pd.DataFrame:
    blocks = _placed(read_regions(path), path, reference)
    blocks = on_strands(blocks[blocks["start"] < blocks["end"]])
    if not len(blocks):
        raise InputError(f"{path}: every interval is empty; BED starts are 0-based, so one base is 'start, start + 1'")
    return blocks.assign(line=2 * blocks["sequence"] + blocks["minus"])


def _intervals(blocks: pd.DataFrame, path: Path, reference: Reference) -> Intervals:
    starts, ends = (np.sort(edges(blocks, edge)) for edge in ("start", "end"))
    transcripts = reference.annotation.transcripts.assign(sequence=reference.sequences)
    if not count_overlaps(starts, ends, edges(transcripts, "start"), edges(transcripts, "end")).any():
        # No refusal: a model must still be able to score a few genes that its tracks pass by.
        log.warning(f"{path}: no interval overlaps a transcript on its strand")
    return starts, ends


def peak_intervals(track: Peaks, reference: Reference) -> Intervals:
    blocks = _blocks(track.peaks, reference)
    if track.confirmed_by or track.excluded_by:
        others = ([_blocks(path, reference) for path in paths] for paths in (track.confirmed_by, track.excluded_by))
        kept = surviving(blocks, next(others), next(others), track.peaks)
        if not len(kept):
            raise InputError(f"{track.peaks}: no peak is left after 'confirmed_by' and 'excluded_by'")
        log.info(f"{track.peaks.name}: {len(kept):,} of {blocks['region'].nunique():,} peaks kept")
        blocks = blocks[blocks["region"].isin(kept)]
    return _intervals(blocks, track.peaks, reference)


def gene_intervals(path: Path, reference: Reference) -> Intervals:
    """Each gene from end to end, even in BED12."""
    genes = _blocks(path, reference).groupby(["region", "sequence", "minus"], as_index=False)
    return _intervals(genes.agg({"start": "min", "end": "max"}), path, reference)


def listed_genes(columns: list[list[str]], path: Path, reference: Reference) -> set[str]:
    """The IDs of the genes that the best-fitting column names, by gene ID, name or transcript ID."""
    transcripts = reference.annotation.transcripts
    known = transcripts.assign(ID=transcripts["gene"]).melt("ID", ["gene", "name", "transcript"])

    def plain(names: pd.Series) -> pd.Series:
        return names.str.upper().str.replace(VERSION, r"\1", regex=True)

    def match(column: list[str]) -> tuple[set[str], pd.Series]:
        entries = pd.Series(column, dtype="str")
        # Letter case is all that tells some fly genes apart, so an exact match comes first.
        inexact = entries[~entries.isin(known["value"])]
        found = known["value"].isin(entries) | loose.isin(plain(inexact))
        return set(known["ID"][found]), inexact[~plain(inexact).isin(loose)]

    loose = plain(known["value"])
    matches = [match(column) for column in columns]
    genes, unknown = max(matches, key=lambda match: len(match[0]))
    if not genes:
        names = some(transcripts["name"].unique())
        raise InputError(f"{path}: none of its genes ({some(unknown)}) is in the annotation ({names})")
    report_count(len(unknown), f"{path.name}: entries that are not in the annotation ({some(unknown)})")
    if others := set().union(*(found for found, _ in matches)) - genes:
        log.warning(f"{path}: only one column is read, and not the genes in others ({some(sorted(others))})")
    return genes


def open_scores(path: Path, reference: Reference, stack: ExitStack) -> ReadScores:
    if is_bigwig(path):
        return _bigwig_reader(stack.enter_context(closing(BigWig(path))), reference)
    return _bedgraph_reader(path, reference)


def _report_unscored(scored: np.ndarray, path: Path, reference: Reference) -> None:
    lacking = reference.annotation.transcripts["chrom"][~np.isin(reference.sequences, scored)]
    report_count(len(lacking), f"{path.name}: transcripts on sequences without any score ({some(lacking.unique())})")


def _bigwig_reader(track: BigWig, reference: Reference) -> ReadScores:
    path, names = track.path, list(track.lengths)
    sequences = reference.names.reconcile(pd.Series(names, dtype="str"), path, f"{path.name}: scores")
    name_of = {sequence: name for sequence, name in zip(sequences.tolist(), names, strict=True) if sequence >= 0}
    if not name_of:
        raise InputError(f"{path}: no scores in the file")
    theirs = np.array([track.lengths[name] for name in name_of.values()])
    ours = np.array(list(reference.genome.lengths.values()))[list(name_of)]
    differs = (ours != theirs) & (ours > (1 - EXCERPT) * theirs)
    if ours[differs].sum() > ours.sum() / 2:  # not at one: two mitochondrial sequences go with hg19
        worst = np.argmax(ours * differs)
        lengths = f"{list(name_of.values())[worst]} has {theirs[worst]:,} bases, not {ours[worst]:,}"
        raise InputError(f"{path}: not of the same assembly as {reference.genome.path}: {lengths}")
    _report_unscored(sequences, path, reference)

    def read(sequence: int, start: int, end: int) -> np.ndarray:
        return track.read(name_of[sequence], start, end) if sequence in name_of else np.full(end - start, np.nan)

    return read


def _bedgraph_reader(path: Path, reference: Reference) -> ReadScores:
    rows = _placed(read_bedgraph(path), path, reference)
    starts, ends = (keyed(rows["sequence"].to_numpy(), rows[edge].to_numpy()) for edge in ("start", "end"))
    order = np.argsort(starts, kind="stable")
    starts, ends, scores = starts[order], ends[order], rows["score"].to_numpy()[order]
    repeated = (starts[1:] == starts[:-1]) & (ends[1:] == ends[:-1]) & (scores[1:] == scores[:-1])
    if len(clashes := np.flatnonzero((starts[1:] < ends[:-1]) & ~repeated)):
        sequence, position = divmod(int(starts[clashes[0] + 1]), GROUP_STRIDE)
        place = f"{reference.genome.names[sequence]}:{position + 1}"
        raise InputError(f"{path}: two intervals give a score to {place}; bedGraph is 0-based, without overlaps")
    _report_unscored(rows["sequence"].unique(), path, reference)

    def read(sequence: int, start: int, end: int) -> np.ndarray:
        low, high = sequence * GROUP_STRIDE + start, sequence * GROUP_STRIDE + end
        near = slice(np.searchsorted(ends, low, "right"), np.searchsorted(starts, high))
        first, last = np.maximum(starts[near], low), np.minimum(ends[near], high)
        dense = np.full(end - start, np.nan)
        dense[ranges(first - low, last - first)] = np.repeat(scores[near], last - first)
        return dense

    return read


def known_places(path: Path, reference: Reference, labelled: Path | None, motif: Motif) -> np.ndarray:
    """The sites of another experiment. Refuses those from which the table `labelled` got its labels."""
    sites = _placed(read_site_list(path, CallThresholds(), motif.letters[motif.centre]), path, reference)
    sequences, starts, strands = (sites[name].to_numpy() for name in ("sequence", "start", "strand"))
    check_sites(reference.genome, sequences, starts, strands, motif, path)
    known = np.unique(edges(on_strands(sites), "start"))
    if labelled and "label" in column_names(labelled):
        batches = read_batches(labelled, ["#chrom", "start", "strand", "label"])
        positives = pd.concat(batch.to_pandas().query("label == 1") for batch in batches)
        positives = positives.assign(sequence=reference.names.find_all(positives["#chrom"]))
        shared = np.isin(edges(on_strands(positives), "start"), known)
        if len(shared) >= FEWEST and shared.mean() >= SAME_SITES:
            raise InputError(
                f"{path}: holds {shared.mean():.0%} of the positives of {labelled}, so as 'neighbours' it would leak "
                "their labels; name the sites of another experiment"
            )
    return known
