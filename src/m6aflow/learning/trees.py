"""Decision trees as flat arrays, taken over from scikit-learn or XGBoost."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from m6aflow.jit import kernel
from m6aflow.learning.scorer import Scorer, check_array
from m6aflow.learning.tree_masks import LEAF, Plan, make_plan, sum_leaves

DEEPEST = 10_000


class Nodes(NamedTuple):
    """One tree as its library stores it. A site goes left if its value is at most the threshold."""

    left: np.ndarray  # -1 at a leaf
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    missing_left: np.ndarray
    value: np.ndarray  # at a leaf
    cover: np.ndarray  # how much training data reached the node


@dataclass(frozen=True)
class Trees(Scorer):
    """Boosted trees: the leaves that a site reaches add up to its log-odds.

    Nodes are in preorder, tree after tree. With no pointers, a file cannot hold a cycle or a stray child.
    """

    kind: ClassVar[str] = "trees"
    feature: np.ndarray  # LEAF at a leaf
    threshold: np.ndarray
    missing_left: np.ndarray
    value: np.ndarray  # of a leaf, or the mean of the leaves below
    bias: np.ndarray

    @classmethod
    def from_nodes(cls, trees: Iterable[Nodes], bias: float) -> Self:
        columns = []
        for tree in trees:
            left, right = tree.left.astype(np.int64), tree.right.astype(np.int64)
            order, means = _preorder(left, right, tree.value.astype(float), tree.cover.astype(float))
            inner = left >= 0
            parts = (np.where(inner, tree.feature, LEAF), np.where(inner, tree.threshold, 0), tree.missing_left, means)
            columns.append([part[order] for part in parts])
        types = np.int32, np.float32, np.bool_, np.float32
        joined: list[np.ndarray] = [
            np.concatenate([tree[i] for tree in columns]).astype(dtype) for i, dtype in enumerate(types)
        ]
        return cls(*joined, np.array(bias, np.float64))  # type: ignore[call-arg]

    @classmethod
    def from_xgboost(cls, booster: Any) -> Self:
        """A booster with the objective binary:logistic."""
        learner = json.loads(booster.save_raw("json"))["learner"]
        start = float(np.float32(learner["learner_model_param"]["base_score"].strip("[]")))

        def nodes(tree: dict[str, Any]) -> Nodes:
            # XGBoost goes left below the condition, and keeps a leaf's value in the same field.
            condition = np.array(tree["split_conditions"], np.float32)
            left, right, feature = (np.array(tree[key]) for key in ("left_children", "right_children", "split_indices"))
            at_most, cover = np.nextafter(condition, np.float32(-np.inf)), np.array(tree["sum_hessian"])
            return Nodes(left, right, feature, at_most, np.array(tree["default_left"]), condition, cover)

        return cls.from_nodes(map(nodes, learner["gradient_booster"]["model"]["trees"]), np.log(start / (1 - start)))

    @cached_property
    def _plan(self) -> Plan:
        return make_plan(self.feature, self.threshold, self.missing_left, self.value)

    def total(self, matrix: np.ndarray) -> np.ndarray:
        return sum_leaves(self._plan, np.ascontiguousarray(matrix, np.float32)) + self.bias

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        return self._link(self.total(matrix))

    def _link(self, total: np.ndarray) -> np.ndarray:
        return total

    def explain(self, matrix: np.ndarray) -> tuple[float, np.ndarray]:
        """Each split on a site's path credits its feature with the change in the mean of the leaves below."""
        roots, ends = self._plan.roots, self._plan.ends
        rows = np.ascontiguousarray(matrix.T, np.float32)
        credit = _credit_paths(rows, roots, ends, self.feature, self.threshold, self.missing_left, self.value)
        return float(self._link(self.value[roots[:-1]].sum(dtype=float) + self.bias)), credit.T

    def check(self, feature_count: int) -> None:
        shape = (len(self.feature),)
        check_array(self.feature, np.int32, shape)
        check_array(self.threshold, np.float32, shape, finite=False)
        check_array(self.missing_left, np.bool_, shape)
        check_array(self.value, np.float32, shape)
        check_array(self.bias, np.float64, ())
        if not len(self.feature) or self.feature.min() < LEAF or self.feature.max() >= feature_count:
            raise ValueError("a tree refers to a feature out of range")
        # In preorder, a tree is complete exactly when its leaves first outnumber its splits.
        open_splits = np.cumsum(np.where(self.feature == LEAF, -1, 1))
        depth = open_splits - np.minimum.accumulate(np.minimum(open_splits, 0))
        if open_splits[-1] >= open_splits[:-1].min(initial=0) or depth.max() > DEEPEST:
            raise ValueError("a tree is incomplete or too deep")
        if np.isnan(self.threshold).any():
            raise ValueError("a threshold is not a number")


@dataclass(frozen=True)
class Forest(Trees):
    """A random forest: the leaves add up to the share of votes."""

    kind: ClassVar[str] = "forest"

    @classmethod
    def from_sklearn(cls, forest: Any) -> Self:
        def nodes(tree: Any) -> Nodes:
            # Features are float32, so the largest float32 at or below a threshold splits them the same way.
            nearest = tree.threshold.astype(np.float32)
            at_most = np.where(nearest > tree.threshold, np.nextafter(nearest, np.float32(-np.inf)), nearest)
            votes, cover = tree.value[:, 0, 1] / len(forest.estimators_), tree.weighted_n_node_samples
            left, right = tree.children_left, tree.children_right
            return Nodes(left, right, tree.feature, at_most, tree.missing_go_to_left, votes, cover)

        return cls.from_nodes((nodes(estimator.tree_) for estimator in forest.estimators_), 0)

    def _link(self, total: np.ndarray) -> np.ndarray:
        half_vote = 0.5 / (len(self._plan.roots) - 1)  # keeps a unanimous forest finite
        share = np.clip(total, 0, 1)
        return np.log((share + half_vote) / (1 - share + half_vote))


@kernel
def _preorder(
    left: np.ndarray, right: np.ndarray, value: np.ndarray, cover: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    order, pending = np.empty(len(left), np.int64), np.zeros(len(left) + 1, np.int64)
    count, waiting = 0, 1
    while waiting:
        node = order[count] = pending[waiting - 1]
        count, waiting = count + 1, waiting - 1
        if left[node] >= 0:
            pending[waiting], pending[waiting + 1] = right[node], left[node]
            waiting += 2
    means = value.copy()
    for node in order[:count][::-1]:
        if left[node] >= 0:
            a, b = left[node], right[node]
            means[node] = (means[a] * cover[a] + means[b] * cover[b]) / max(cover[a] + cover[b], 1e-30)
    return order[:count], means


@kernel
def _credit_paths(
    rows: np.ndarray,
    roots: np.ndarray,
    ends: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    missing_left: np.ndarray,
    value: np.ndarray,
) -> np.ndarray:
    credit = np.zeros(rows.shape)
    for first in range(0, len(rows), 32):  # a few sites at a time keep both them and the tree in cache
        for root in roots[:-1]:
            for site in range(first, min(first + 32, len(rows))):
                node = root
                while feature[node] != LEAF:
                    x = rows[site, feature[node]]
                    left = (x <= threshold[node]) | (np.isnan(x) & missing_left[node])
                    child = node + 1 + (1 - left) * (ends[node + 1] - node - 1)
                    credit[site, feature[node]] += np.float64(value[child]) - value[node]
                    node = child
    return credit
