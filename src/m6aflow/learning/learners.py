"""Learners by the name that users give, and scorers by the kind that model files state."""

from collections.abc import Callable, Sequence

import pandas as pd

from m6aflow.learning import boosting, classifiers
from m6aflow.learning.scorer import Scorer
from m6aflow.learning.trees import Forest, Trees

# (labelled rows, the feature columns among theirs, seed, threads)
Learner = Callable[[pd.DataFrame, Sequence[str], int, int], Scorer]

LEARNERS: dict[str, Learner] = {"boosted": boosting.fit_boosted, **classifiers.LEARNERS}
_SCORERS: list[type[Scorer]] = [Trees, Forest, *boosting.SCORERS, *classifiers.SCORERS]
SCORERS = {scorer.kind: scorer for scorer in _SCORERS}
