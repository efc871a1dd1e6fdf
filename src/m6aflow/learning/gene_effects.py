"""Each gene's own offset to the log-odds, fitted alongside a learner and then thrown away.

A well expressed gene has more of its sites detected. Left in, that would be learned from whatever features tell
genes apart, which says nothing about new genes.
"""

import numpy as np


class GeneEffects:
    """Logistic loss with a random intercept for each gene. `firmness` is 1 / variance of their prior."""

    def __init__(self, gene: np.ndarray, label: np.ndarray, weight: np.ndarray, firmness: float) -> None:
        self.gene, self.firmness = gene, firmness
        self.label, self.weight = label.astype(np.float32), weight.astype(np.float32)
        self.effects = np.zeros(gene.max() + 1, np.float32)

    @property
    def prior_log_odds(self) -> float:
        known = (self.weight * self.label).sum(dtype=float)
        return float(np.log((known + 0.5) / (self.weight.sum(dtype=float) - known + 0.5)))

    def derivatives(
        self, log_odds: np.ndarray, rows: np.ndarray | slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """First and second, of the loss of these rows."""
        chance = 0.5 + 0.5 * np.tanh(0.5 * (log_odds + self.effects[self.gene[rows]]))
        return self.weight[rows] * (chance - self.label[rows]), self.weight[rows] * chance * (1 - chance)

    def update(self, first: np.ndarray, second: np.ndarray, rate: float = 1.0) -> None:
        """A Newton step, from the derivatives of all rows."""
        slope = np.bincount(self.gene, first) + self.firmness * self.effects
        self.effects -= rate * np.clip(slope / (np.bincount(self.gene, second) + self.firmness), -1, 1)
