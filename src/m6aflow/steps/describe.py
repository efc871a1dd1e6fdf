"""m6a-encode and m6a-annotate: feature columns for the sites of a table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from m6aflow.arrays import cut_points
from m6aflow.errors import InputError, UsageError, log
from m6aflow.features.catalogue import Catalogue
from m6aflow.features.sequence import SEQUENCE
from m6aflow.formats.tables import column_names, read_batches, require_columns, table_writer
from m6aflow.parallel import ordered_map
from m6aflow.steps.features import FeatureOptions, open_catalogue, preset_features
from m6aflow.steps.reference import BATCH_BASES, Inputs, Reference
from m6aflow.steps.site_tables import FROM_SCAN, SCAN_COLUMNS, scan_settings
from m6aflow.transcripts.sites import FIVEMERS, Sites

KEY = ["chrom", "minus", "transcript"]


def encode(candidates: Path, inputs: Inputs, output: Path | None, threads: int = 1) -> None:
    require_columns(candidates, column_names(candidates), SCAN_COLUMNS, FROM_SCAN)
    _add_features(candidates, Reference.open(inputs), Catalogue(), list(SEQUENCE.meanings), output, threads)


def annotate(candidates: Path, inputs: Inputs, options: FeatureOptions, output: Path | None, threads: int = 1) -> None:
    """The features of a preset or, without one, all that the inputs allow except m6a-encode's."""
    require_columns(candidates, column_names(candidates), SCAN_COLUMNS, FROM_SCAN)
    reference = Reference.open(inputs)
    with open_catalogue(options, reference, threads, candidates) as catalogue:
        if options.preset:
            names = preset_features(options, catalogue, catalogue.family_of)
        else:
            families = [f for f in catalogue.families if not f.optional and f is not SEQUENCE]
            names = [name for f in families if reference.annotated or not f.needs_annotation for name in f.meanings]
        catalogue.require(names, f"the preset {options.preset}", reference.annotated)
        if options.save_structure and not set(names) & set(catalogue.expand(["structure"])):
            raise UsageError("--save-structure has nothing to save, as no feature of this run needs folding")
        _add_features(candidates, reference, catalogue, names, output, threads)


def _add_features(
    candidates: Path,
    reference: Reference,
    catalogue: Catalogue,
    names: Sequence[str],
    output: Path | None,
    threads: int,
) -> None:
    kept = [name for name in column_names(candidates) if name not in names]
    with table_writer(output) as writer:

        def work(table: pa.Table) -> tuple[pa.Table, bytes]:
            matrix = features_of(table, reference, catalogue, names, candidates)
            return writer.prepare(pa.table([*table.columns, *matrix], [*kept, *names]))

        for prepared in ordered_map(work, read_batches(candidates, kept), threads):
            writer.write(prepared)
    log.info(f"{len(names)} features for {writer.rows:,} sites")


def features_of(
    table: pa.Table, reference: Reference, catalogue: Catalogue, names: Sequence[str], source: object
) -> np.ndarray:
    """Find the table's sites again on their molecules, and compute their features."""
    mode, motif = scan_settings(table, source)
    if len(table) and (mode == "fasta") == reference.annotated:
        raise InputError(
            f"{source}: was scanned from {'--fasta' if reference.annotated else 'a genome'}; give the same"
        )
    listed = table.select(["#chrom", "start", "strand", "transcript", "position", "fivemer"]).to_pandas()
    rows, position = _transcript_rows(listed, reference), listed["position"].to_numpy() - 1
    start, fivemer = listed["start"].to_numpy(), pd.Index(FIVEMERS).get_indexer(listed["fivemer"])

    def require(holds: np.ndarray, which: np.ndarray) -> None:
        if not holds.all():
            site = listed.iloc[which[~holds][0]]
            place = f"{site['#chrom']}:{site['start'] + 1} in {site['transcript']}"
            raise InputError(f"{source}: {place} is not in these sequences; give the files that m6a-scan was given")

    require((rows >= 0) & (position >= 0) & (position < reference.sizes(rows, mode)), np.arange(len(rows)))
    order = np.lexsort((position, rows))
    distinct, first = np.unique(rows[order], return_index=True)
    cuts, first = cut_points(reference.sizes(distinct, mode), BATCH_BASES), np.append(first, len(order))
    matrix = np.empty((len(names), len(rows)), np.float32)
    for low, high in zip(cuts[:-1], cuts[1:], strict=True):  # noqa: RUF007
        which, molecules = order[first[low] : first[high]], reference.transcribe(distinct[low:high], mode)
        sites = Sites(
            molecules, molecules.offsets[np.searchsorted(molecules.rows, rows[which])] + position[which], motif
        )
        require((sites.genome_position == start[which]) & (sites.fivemer == fivemer[which]), which)
        matrix[:, which] = catalogue.compute(names, sites)
    return matrix


def _transcript_rows(listed: pd.DataFrame, reference: Reference) -> np.ndarray:
    """The row of each site's transcript, or -1. Of the loci that share an ID, the one that holds the site."""
    transcripts = reference.annotation.transcripts
    named = transcripts.loc[transcripts["transcript"].isin(listed["transcript"].unique()), [*KEY, "start", "end"]]
    sites = listed.assign(chrom=listed["#chrom"], minus=listed["strand"] == "-", at=listed["start"])[[*KEY, "at"]]
    pairs = sites.reset_index(names="site").merge(named.reset_index(names="row"), on=KEY)
    pairs = pairs[(pairs["start"] <= pairs["at"]) & (pairs["at"] < pairs["end"])]
    rows = np.full(len(listed), -1)
    rows[pairs["site"]] = pairs["row"]
    return rows
