"""Stranded genome positions as points on one line, which is how sites meet tracks."""

import numpy as np
import pandas as pd

from m6aflow.arrays import keyed


def places(sequences: np.ndarray, minus: np.ndarray, positions: np.ndarray) -> np.ndarray:
    return keyed(2 * sequences + minus, positions)


def on_strands(records: pd.DataFrame) -> pd.DataFrame:
    """Records with a column `minus` for their `strand`. One without a strand stands on both."""
    return pd.concat([records[records["strand"] != other].assign(minus=other == "+") for other in "-+"])


def edges(records: pd.DataFrame, edge: str) -> np.ndarray:
    """The places of a column of records that have a `sequence` and `minus`."""
    return places(records["sequence"].to_numpy(), records["minus"].to_numpy(), records[edge].to_numpy())
