"""The data behind the search box: an index of genes, and small numbered shards that the page loads on demand."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.arrays import offsets_of
from m6aflow.learning.calibration import TIERS
from m6aflow.report.placement import Places
from m6aflow.report.rows import Rows
from m6aflow.transcripts.annotation import Annotation

SITES_A_SHARD = 1 << 13
GENES_A_SHARD = 1 << 9
NO_SHARD = 1 << 30
GENE_KEY = ["chrom", "strand", "gene"]
# How the rows of a transcript, and then the transcripts of a gene, are summed up.
TOTALS = {
    **dict.fromkeys(["start", "first_shard"], "min"),
    **dict.fromkeys(["end", "last_shard", "best"], "max"),
    **dict.fromkeys(["scored", "called", "high"], "sum"),
}
HIGH = TIERS.index("high")


class Lookup:
    def __init__(self, write: Callable[[str, Any], None]) -> None:
        self.write = write
        self.pending: list[pa.Table] = []
        self.shards = 0
        self.transcripts: list[pa.Table] = []

    def add(self, rows: Rows, places: Places | None) -> None:
        table = rows.table.rename_columns({"#chrom": "chrom"})
        waiting = sum(map(len, self.pending))
        shard = self.shards + (waiting + np.cumsum(rows.called) - 1) // SITES_A_SHARD
        each_row = {
            "owner": rows.owner,
            "model": places.model if places else np.full(len(table), -1),
            "start": rows.start,
            "end": rows.start + 1,
            "first_shard": np.where(rows.called, shard, NO_SHARD),
            "last_shard": np.where(rows.called, shard, -1),
            "best": rows.probability,
            "scored": rows.counted,
            "called": rows.counted & rows.called,
            "high": rows.counted & (rows.tier == HIGH),
        }
        totals = pa.table(each_row).group_by(["owner", "model"], use_threads=False).aggregate(list(TOTALS.items()))
        named = table.select([*GENE_KEY, "name", "class", "transcript"]).take(rows.owner_rows[totals["owner"]])
        for name, how in TOTALS.items():
            named = named.append_column(name, totals[f"{name}_{how}"])
        self.transcripts.append(named.append_column("model", totals["model"]))

        self.pending.append(table.filter(rows.called))
        while sum(map(len, self.pending)) >= SITES_A_SHARD:
            self._write_sites()

    def finish(self, annotation: Annotation | None) -> pd.DataFrame:
        """Write what is left, and return the genes."""
        if sum(map(len, self.pending)):
            self._write_sites()
        if not self.transcripts:
            self.write("genes", {"start": []})
            return pd.DataFrame({"called": []})
        pieces = pa.concat_tables(self.transcripts).to_pandas()
        pieces["number"] = pieces.groupby(GENE_KEY, sort=False).ngroup()
        pieces = pieces.sort_values(["number", "transcript"])
        if annotation:
            drawn = pieces["model"] >= 0
            for edge in ("start", "end"):
                pieces[edge] = pieces[edge].mask(drawn, annotation[edge][pieces["model"]])
            self._write_models(pieces[drawn].drop_duplicates(["number", "model"]), annotation)
        pieces["start"] = pieces["start"].mask(pieces["transcript"] == pieces["chrom"], 0)  # a FASTA record
        genes = pieces.groupby("number").agg(
            dict.fromkeys([*GENE_KEY, "name", "class"], "first") | TOTALS | {"model": "max"}
        )
        genes["model_shard"] = np.where(genes.pop("model") >= 0, genes.index // GENES_A_SHARD, -1)
        distinct = pieces.drop_duplicates(["number", "transcript"])
        names = pa.array(distinct["transcript"].tolist(), pa.string())
        lists = pa.ListArray.from_arrays(offsets_of(np.bincount(distinct["number"])), names)
        transcripts = pc.binary_join(lists, "\t").cast(pa.large_string())
        index = pa.Table.from_pandas(genes, preserve_index=False).append_column("transcripts", transcripts)
        self.write("genes", _packed(index))
        return genes

    def _write_sites(self) -> None:
        waiting = pa.concat_tables(self.pending)
        self.write(f"sites-{self.shards}", _packed(waiting.slice(0, SITES_A_SHARD)))
        self.pending, self.shards = [waiting.slice(SITES_A_SHARD)], self.shards + 1

    def _write_models(self, transcripts: pd.DataFrame, annotation: Annotation) -> None:
        edges = np.column_stack([annotation.exon_starts, annotation.exon_ends])
        offsets, coding = annotation.exon_offsets, np.column_stack([annotation["cds_start"], annotation["cds_end"]])
        for shard, part in transcripts.groupby(transcripts["number"] // GENES_A_SHARD):
            models = [
                {
                    "gene": gene,
                    "id": name,
                    "cds": coding[row].tolist(),
                    "exons": edges[offsets[row] : offsets[row + 1]].tolist(),
                }
                for gene, name, row in zip(
                    *(part[name].tolist() for name in ("number", "transcript", "model")), strict=True
                )
            ]
            self.write(f"models-{shard}", models)


def _packed(table: pa.Table) -> dict[str, Any]:
    """Columns as lists. Text that repeats is its distinct values and an index into them for each row.

    A column that equals an earlier one is that one's name: a FASTA record's long name fills four.
    """
    columns: dict[str, Any] = {}
    for name in table.column_names:
        column = table[name].combine_chunks()
        if same := next((earlier for earlier in columns if table[earlier] == table[name]), None):
            columns[name] = same
        elif pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
            columns[name] = column.fill_null(0).to_numpy().tolist()
        else:
            encoded = column.fill_null("").dictionary_encode()
            values = encoded.dictionary.to_pylist()
            repeats = len(values) < len(column)
            columns[name] = {"values": values, "index": encoded.indices.to_numpy().tolist()} if repeats else values
    return columns
