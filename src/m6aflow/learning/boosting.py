"""The default recipe's learner: gradient-boosted trees."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from m6aflow.learning.scorer import Scorer
from m6aflow.learning.trees import Trees

SCORERS: list[type[Scorer]] = []


def fit_boosted(table: pd.DataFrame, features: Sequence[str], seed: int, threads: int) -> Scorer:
    import xgboost

    rows = xgboost.QuantileDMatrix(table[list(features)].to_numpy(np.float32), table["label"], nthread=threads)
    settings = {"objective": "binary:logistic", "eta": 0.08, "max_depth": 6, "colsample_bytree": 0.5}
    return Trees.from_xgboost(xgboost.train(settings | {"seed": seed, "nthread": threads}, rows, 150))
