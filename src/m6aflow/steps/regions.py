"""Peaks or other regions, and the rank of each site within them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from m6aflow.arrays import count_overlaps, keyed, owners_of, ranges
from m6aflow.formats.bed import read_regions
from m6aflow.steps.reference import Reference
from m6aflow.transcripts.sites import Sites


class Regions:
    """Blocks of regions, keyed like `Reference.ranks` and sorted by start."""

    def __init__(self, path: Path, reference: Reference) -> None:
        blocks = read_regions(path)
        sequences = reference.names.reconcile(blocks["chrom"], path, "Regions")
        rank_of = np.full(len(reference.genome.names) + 1, -1)
        rank_of[reference.sequences] = reference.ranks
        rank = rank_of[sequences]
        blocks = blocks.assign(start=keyed(rank, blocks["start"].to_numpy()), end=keyed(rank, blocks["end"].to_numpy()))
        self.blocks = blocks[(rank >= 0) & (blocks["start"] < blocks["end"])].sort_values("start", kind="stable")
        self.starts, self.ends = self.blocks["start"].to_numpy(), self.blocks["end"].to_numpy()
        self.reach, self.reference = np.maximum.accumulate(self.ends), reference

    def spans(self) -> tuple[np.ndarray, np.ndarray]:
        regions = self.blocks.groupby("region")
        return regions["start"].min().to_numpy(), regions["end"].max().to_numpy()

    def touching(self, rows: np.ndarray) -> np.ndarray:
        """Those of the transcripts that overlap a region."""
        low, high = (
            keyed(self.reference.ranks[rows], self.reference.annotation[edge][rows]) for edge in ("start", "end")
        )
        return rows[count_overlaps(self.starts, np.sort(self.ends), low, high) > 0]

    def pair(self, sites: Sites) -> pd.DataFrame:
        """A row for each site in each region that holds it: site (its index), region and name."""
        molecules = sites.molecules
        places = keyed(self.reference.ranks[molecules.rows][sites.molecule], sites.genome_position)
        order = np.argsort(places)
        low, high = (places[order[0]], places[order[-1]]) if len(sites) else (0, -1)
        near = slice(np.searchsorted(self.reach, low, "right"), np.searchsorted(self.starts, high, "right"))
        first, last = (np.searchsorted(places[order], edges[near]) for edges in (self.starts, self.ends))
        pairs = self.blocks.iloc[near].iloc[owners_of(last - first)].assign(site=order[ranges(first, last - first)])
        other_strand = np.where(molecules["minus"][sites.molecule[pairs["site"]]], "+", "-")
        return pairs.loc[pairs["strand"].to_numpy() != other_strand, ["site", "region", "name"]]


def ranked(table: pa.Table, pairs: pd.DataFrame, order: np.ndarray) -> pa.Table:
    """Each site once for each of its regions, in `order`, with the region's name and its rank there."""
    place = np.argsort(order)[pairs["site"]]
    pairs = pairs.assign(place=place, probability=table["probability"].to_numpy()[pairs["site"]])
    pairs = pairs.sort_values(["place", "region"])
    rank = pairs.groupby("region")["probability"].rank(method="first", ascending=False).to_numpy(np.int64)
    table = table.take(pairs["site"].to_numpy())
    return table.append_column("peak", pa.array(pairs["name"], pa.string())).append_column("rank", pa.array(rank))
