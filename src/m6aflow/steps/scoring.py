"""A model's verdict on a batch of sites, as table columns."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.errors import InputError, require_choice
from m6aflow.features.catalogue import Catalogue
from m6aflow.learning.calibration import TIERS, tiers
from m6aflow.learning.model import Model
from m6aflow.transcripts.sites import Sites

SITES_AT_ONCE = 1 << 16
DECIMALS = 6
REASONS = 3


@dataclass(frozen=True)
class Reporting:
    """The options that say which sites are reported, and with what."""

    min_probability: float = 0.0
    min_confidence: str = "none"
    explain: bool = False

    def __post_init__(self) -> None:
        require_choice("min_confidence", self.min_confidence, TIERS)


@dataclass(frozen=True)
class Scoring:
    model: Model
    catalogue: Catalogue
    reporting: Reporting

    def of_sites(self, sites: Sites) -> pa.Table:
        """Columns probability, confidence, perhaps explanation, and reported."""
        verdicts: list[pa.Table] = []
        order = []
        for intronic in (False, True):  # apart, as a model may need far fewer features for introns
            rows, needed = np.flatnonzero(sites.intronic == intronic), self.model.features_read(intronic)
            for part in np.array_split(rows, 1 + len(rows) // SITES_AT_ONCE):
                if len(part) or not verdicts:
                    matrix = self.catalogue.compute(self.model.features, sites.take(part), needed)
                    verdicts.append(self.of_matrix(matrix, np.full(len(part), intronic)))
                    order.append(part)
        return pa.concat_tables(verdicts).take(np.argsort(np.concatenate(order), kind="stable"))

    def of_matrix(self, matrix: np.ndarray, intronic: np.ndarray) -> pa.Table:
        exact = self.model.probability(matrix, intronic)
        probability, tier = exact.round(DECIMALS), tiers(self.model.thresholds, exact, intronic)
        reported = (probability >= self.reporting.min_probability) & (
            tier >= TIERS.index(self.reporting.min_confidence)
        )
        columns = {"probability": probability, "confidence": pa.array(TIERS).take(tier)}
        if self.reporting.explain:
            reasons = self._reasons(matrix[:, reported], intronic[reported])
            columns["explanation"] = reasons.take(pa.array(np.cumsum(reported) - 1, mask=~reported))
        return pa.table({**columns, "reported": reported})

    def _reasons(self, matrix: np.ndarray, intronic: np.ndarray) -> pa.Array:
        """The largest contributions in words. Features that mean the same are added up first."""
        try:
            _, contributions = self.model.explain(matrix, intronic)
        except NotImplementedError as error:
            raise InputError(f"--explain needs a model of trees or logistic regression, not {error}") from error
        meanings, topic = np.unique([self.catalogue.meaning(name) for name in self.model.features], return_inverse=True)
        summed = np.array([contributions[topic == i].sum(axis=0) for i in range(len(meanings))]).T
        largest = np.argsort(-np.abs(summed), axis=1, kind="stable")[:, :REASONS]
        texts = []
        for which, size in zip(largest.T, np.take_along_axis(summed, largest, axis=1).T, strict=True):
            digits = pa.array([f"{value:+.2g}" for value in size.tolist()], pa.string())
            texts.append(pc.binary_join_element_wise(pa.array(meanings.tolist()).take(which), " (", digits, ")", ""))
        return pc.binary_join_element_wise(*texts, "; ")


def with_verdicts(sites: pa.Table, verdicts: pa.Table) -> pa.Table:
    """The sites with their verdicts, and with BED's score, 0 to 1000, from the probability."""
    table = pa.table([*sites.columns, *verdicts.columns], [*sites.column_names, *verdicts.column_names])
    if "score" not in sites.column_names:
        return table
    score = np.rint(1000 * verdicts["probability"].to_numpy()).astype(np.int64)
    return table.set_column(sites.column_names.index("score"), "score", pa.array(score))


def only_reported(table: pa.Table) -> pa.Table:
    reported, rest = table["reported"], table.drop_columns("reported")
    return rest if pc.all(reported, min_count=0).as_py() else rest.filter(reported)
