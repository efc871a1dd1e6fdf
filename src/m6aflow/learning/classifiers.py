"""The classifiers of the two papers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from m6aflow.learning.scorer import Scorer
from m6aflow.learning.trees import Forest


def fit_forest(table: pd.DataFrame, features: Sequence[str], seed: int, threads: int) -> Scorer:
    """The defaults of R's randomForest: 500 full trees, the square root of the features at each split."""
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(500, random_state=seed, n_jobs=threads)
    return Forest.from_sklearn(forest.fit(table[list(features)].to_numpy(np.float32), table["label"]))


LEARNERS = {"forest": fit_forest}
SCORERS: list[type[Scorer]] = []
