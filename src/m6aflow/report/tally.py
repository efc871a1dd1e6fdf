"""The counts behind the summary, added up batch by batch."""

from collections import Counter

import numpy as np
import pyarrow.compute as pc

from m6aflow.arrays import offsets_of
from m6aflow.learning.calibration import TIERS
from m6aflow.report.placement import FAR, Places
from m6aflow.report.rows import CLASSES, INTRON, Rows
from m6aflow.transcripts.sites import REGIONS

# Probabilities span orders of magnitude, so their bins are even in the logarithm.
DECADES, BINS_A_DECADE = 5, 8
# For 5′ UTR, CDS, 3′ UTR and non-coding RNA. An mRNA's parts are roughly in proportion to their usual lengths.
METAGENE_BINS = np.array([4, 20, 16, 20])
JUNCTION_EDGES = np.array([0, 25, 50, 100, 200, 400, 800, 1600, 3200, 6400, 12800])


class Tally:
    """Every array has the tiers as its last axis. A first axis of two is exonic and intronic."""

    def __init__(self, lowest_tier: int) -> None:
        self.lowest_tier = lowest_tier
        self.counts = np.zeros((len(CLASSES), len(REGIONS), len(TIERS)), np.int64)
        self.scores = np.zeros((2, DECADES * BINS_A_DECADE, len(TIERS)), np.int64)
        self.metagene = np.zeros((METAGENE_BINS.sum(), len(TIERS)), np.int64)
        self.junctions = np.zeros((2, len(JUNCTION_EDGES), len(TIERS)), np.int64)
        self.fivemers: Counter[str] = Counter()  # of called sites
        self.annotated = False

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def called(self) -> int:
        return int(self.counts[..., self.lowest_tier :].sum())

    def add(self, rows: Rows, places: Places | None) -> None:
        counted, kind = rows.counted, rows.intronic.astype(np.intp)
        _count(self.counts, counted, rows.gene_class, rows.region, rows.tier)
        decades = np.log10(np.maximum(rows.probability, 10.0**-DECADES)) + DECADES
        score_bin = np.minimum((decades * BINS_A_DECADE).astype(np.intp), DECADES * BINS_A_DECADE - 1)
        _count(self.scores, counted, kind, score_bin, rows.tier)
        found = pc.value_counts(rows.table["fivemer"].filter(counted & rows.called))
        self.fivemers.update(dict(zip(*(part.to_pylist() for part in found.flatten()), strict=True)))
        if places is None:
            return
        self.annotated, placed = True, counted & (places.model >= 0)
        distance_bin = np.searchsorted(JUNCTION_EDGES, places.junction, "right") - 1
        _count(self.junctions, placed & (places.junction < FAR), kind, distance_bin, rows.tier)
        exonic = placed & (rows.region != INTRON)
        region = rows.region[exonic]
        part = offsets_of(METAGENE_BINS)[region] + (places.along[exonic] * METAGENE_BINS[region]).astype(np.intp)
        _count(self.metagene, slice(None), part, rows.tier[exonic])


def _count(counts: np.ndarray, chosen: np.ndarray | slice, *indices: np.ndarray) -> None:
    cells = np.ravel_multi_index([index[chosen] for index in indices], counts.shape)
    counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
