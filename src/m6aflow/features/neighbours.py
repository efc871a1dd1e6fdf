"""How near other modified sites are. Measured among the labelled sites themselves, this gives the labels away."""

import numpy as np
import pandas as pd

from m6aflow.features.places import places

FAR = 2000
NEIGHBOUR_FEATURES = {
    "clust_f1000": "other known sites within 1,000 nt",
    "clust_f100": "other known sites within 100 nt",
    "dist_nearest_p2000": "distance to the nearest other known site, up to 2,000 nt",
    "dist_nearest_p200": "distance to the nearest other known site, up to 200 nt",
}


def neighbours(at: np.ndarray, known: np.ndarray) -> dict[str, np.ndarray]:
    """`known` are distinct places, ascending. A site is never its own neighbour."""
    before, after = np.searchsorted(known, at), np.searchsorted(known, at, "right")

    def within(radius: int) -> np.ndarray:
        return before - np.searchsorted(known, at - radius) + np.searchsorted(known, at + radius, "right") - after

    fenced = np.concatenate([[-(1 << 62)], known, [1 << 62]])
    nearest = np.minimum(at - fenced[before], fenced[after + 1] - at) - 1
    columns = within(1000), within(100), np.minimum(nearest, FAR), np.minimum(nearest, 200)
    return dict(zip(NEIGHBOUR_FEATURES, columns, strict=True))


def leaking_neighbours(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """The papers' form, for the reproduction alone: the neighbours are the other rows (#chrom, start, strand)."""
    at = places(pd.factorize(table["#chrom"])[0], (table["strand"] == "-").to_numpy(), table["start"].to_numpy())
    return {name: column.astype(np.float32) for name, column in neighbours(at, np.unique(at)).items()}
