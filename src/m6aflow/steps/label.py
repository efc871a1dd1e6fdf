"""m6a-label: known sites turn candidates into a labelled table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from m6aflow.arrays import keyed
from m6aflow.errors import InputError, log, report_count, some
from m6aflow.formats.genome import Genome
from m6aflow.formats.names import SequenceNames, read_aliases
from m6aflow.formats.output import refuse_overwrite
from m6aflow.formats.samplesheet import group_site_files
from m6aflow.formats.site_lists import CallThresholds, read_site_list
from m6aflow.formats.tables import column_names, read_batches, require_columns, table_writer
from m6aflow.learning.labelling import Labelling, choose_rows
from m6aflow.steps.assembly import check_sites
from m6aflow.steps.site_tables import FROM_SCAN, LABEL_COLUMNS, SCAN_COLUMNS, scan_settings
from m6aflow.transcripts.motif import Motif


def label(
    candidates: Path,
    sites: Sequence[Path],
    genome_path: Path,
    aliases: Path | None,
    thresholds: CallThresholds,
    rules: Labelling,
    output: Path | None,
) -> None:
    require_columns(candidates, column_names(candidates), SCAN_COLUMNS, FROM_SCAN)
    datasets = group_site_files(sites)
    refuse_overwrite([output], [path for paths in datasets.values() for path in paths])
    genome = Genome.open(genome_path)
    names = SequenceNames(genome.path, genome.lengths, read_aliases(aliases))
    _, motif = scan_settings(next(read_batches(candidates, ["mode", "motif"])), candidates)
    known = [
        np.unique(np.concatenate([_read_places(path, genome, names, motif, thresholds) for path in paths]))
        for paths in datasets.values()
    ]

    table = _read_candidates(candidates, names, rules.region)
    table["support"] = sum(_reported(table["place"].to_numpy(), places).astype(np.int16) for places in known)
    reported, matched = (
        len(np.unique(places // 3)) for places in (np.concatenate(known), table["place"][table["support"] > 0])
    )
    log.info(f"{reported:,} known sites in {len(known)} data set(s)")
    if not matched:
        raise InputError(
            f"{some(sites)}: no site is among the candidates in {candidates}; check the assembly and strands"
        )
    report_count(reported - matched, f"Known sites dropped as they are not on {motif} in a scanned transcript")
    chosen = choose_rows(table, rules)
    _write(candidates, chosen, output)
    tested = chosen["label"][chosen["split"] == "test"]
    log.info(f"{chosen['label'].sum():,} positives in {len(chosen):,} rows; test: {tested.sum():,} in {len(tested):,}")


def _places(sequences: np.ndarray, rows: pd.DataFrame) -> np.ndarray:
    """One number for a base on a strand; the remainder by 3 is 0 for no strand, 1 for + and 2 for -."""
    strand = (rows["strand"] == "+").to_numpy() + 2 * (rows["strand"] == "-").to_numpy()
    return 3 * keyed(sequences, rows["start"].to_numpy()) + strand


def _reported(places: np.ndarray, known: np.ndarray) -> np.ndarray:
    """A site without a strand takes the candidate's: the modified base is on one strand only."""
    ends = np.append(known, -1)
    return np.logical_or.reduce([ends[np.searchsorted(known, x)] == x for x in (places, places - places % 3)])


def _read_places(
    path: Path, genome: Genome, names: SequenceNames, motif: Motif, thresholds: CallThresholds
) -> np.ndarray:
    sites = read_site_list(path, thresholds, motif.letters[motif.centre])
    sequences = names.reconcile(sites["chrom"], path, f"{path.name}: sites")
    sites, sequences = sites[sequences >= 0], sequences[sequences >= 0]
    check_sites(genome, sequences, sites["start"].to_numpy(), sites["strand"].to_numpy(), motif, path)
    report_count((sites["strand"] == ".").sum(), f"{path.name}: sites that take their strand from the genome")
    return _places(sequences, sites)


def _read_candidates(path: Path, names: SequenceNames, region: str) -> pd.DataFrame:
    """Only what labelling needs, as numbers: 20 bytes a row."""
    genes: dict[str, int] = {}
    parts = []
    for batch in read_batches(path, ["#chrom", "start", "strand", "gene", "region"]):
        rows = batch.to_pandas()
        sequences = names.find_all(rows["#chrom"])
        if (sequences < 0).any():
            raise InputError(
                f"{path}: was not scanned from {names.path}, which lacks {rows['#chrom'][sequences < 0].iloc[0]}"
            )
        codes, distinct = pd.factorize(rows["gene"])
        gene = np.array([genes.setdefault(name, len(genes)) for name in distinct.tolist()], np.int32)[codes]
        intronic = (rows["region"] == "intron").to_numpy()
        inside = {"all": True, "exon": ~intronic}.get(region, (rows["region"] == region).to_numpy())
        columns = {"chrom": sequences.astype(np.int32), "gene": gene, "intronic": intronic, "in_region": inside}
        parts.append(pd.DataFrame({"place": _places(sequences, rows), **columns}))
    return pd.concat(parts, ignore_index=True)


def _write(candidates: Path, chosen: pd.DataFrame, output: Path | None) -> None:
    kept = [name for name in column_names(candidates) if name not in LABEL_COLUMNS]
    with table_writer(output) as writer:
        first = 0
        for batch in read_batches(candidates, kept):
            labels = chosen.loc[first : first + len(batch) - 1]
            table = batch.take(labels.index.to_numpy() - first)
            for name in LABEL_COLUMNS:
                table = table.append_column(name, pa.array(labels[name], pa.string() if name == "split" else None))
            writer.write(writer.prepare(table))
            first += len(batch)
