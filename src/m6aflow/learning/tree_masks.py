"""Exact, fast tree scoring: a block of sites walks each tree once, as bit masks.

For each block, every distinct (feature, threshold) gets the mask of the sites that go left. A split is then
two ANDs, whatever the number of sites. The leaves spell, one bit plane at a time, which of the tree's distinct
values each site reached, and a table turns that code into the value.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.cpython.unsafe import numbers

from m6aflow.arrays import offsets_of
from m6aflow.jit import kernel

LEAF = -1
WORDS = 32  # 64-bit words in a mask
BLOCK = 64 * WORDS
CODES = 255  # distinct values that one walk can tell apart; a tree with more is walked again


class Plan(NamedTuple):
    roots: np.ndarray  # of each tree, and the end of the last
    ends: np.ndarray  # the node after each node's subtree
    level: np.ndarray  # left turns on the way to each node, which is its place on the stack of masks
    step: np.ndarray  # a split's index into `thresholds`, or ~code of a leaf
    missing: np.ndarray  # 1 + feature if missing values go left at a split, else 0
    thresholds: np.ndarray  # distinct and sorted within each feature
    threshold_offsets: np.ndarray
    values: np.ndarray  # distinct and sorted within each tree
    value_offsets: np.ndarray


def make_plan(feature: np.ndarray, threshold: np.ndarray, missing_left: np.ndarray, value: np.ndarray) -> Plan:
    leaf = feature == LEAF
    roots, ends, level = _shape(leaf)
    tree = np.searchsorted(roots, np.flatnonzero(leaf), "right") - 1
    thresholds, threshold_offsets, condition = _distinct(feature[~leaf], threshold[~leaf])
    values, value_offsets, code = _distinct(tree, value[leaf])
    step = np.empty(len(feature), np.int32)
    step[~leaf], step[leaf] = condition, ~(code - value_offsets[tree])
    missing = np.where(missing_left, feature + 1, 0).astype(np.int32)
    return Plan(roots, ends, level, step, missing, thresholds, threshold_offsets, values.astype(float), value_offsets)


def _distinct(groups: np.ndarray, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sorted distinct numbers of each group, where each group starts, and where each number went."""
    bits = (numbers + np.float32(0)).view(np.int32).astype(np.int64)
    ascending = np.where(bits < 0, ~(bits & 0x7FFFFFFF), bits)
    _, first, place = np.unique((groups.astype(np.int64) << 32) + ascending, return_index=True, return_inverse=True)
    return numbers[first], offsets_of(np.bincount(groups[first])), place


@kernel
def _shape(leaf: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    ends, level = np.empty(len(leaf), np.int32), np.empty(len(leaf), np.int32)
    roots, trees, height = np.zeros(len(leaf) + 1, np.int64), 0, 0
    for node in range(len(leaf)):
        level[node] = height
        height += -1 if leaf[node] else 1
        if height < 0:
            trees, height = trees + 1, 0
            roots[trees] = node + 1
    for node in range(len(leaf) - 1, -1, -1):
        ends[node] = node + 1 if leaf[node] else ends[ends[node + 1]]
    return roots[: trees + 1].copy(), ends, level


# LLVM does not vectorise loops over rows that might overlap, so the three mask operations say it outright.
MASK = ir.VectorType(ir.IntType(64), WORDS)
intrinsic: Any = extending.intrinsic
trailing_zeros: Any = numbers.trailing_zeros


def _row(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, MASK.as_pointer()), [index])


@intrinsic
def _split(_: Any, stack: Any, level: Any, masks: Any, below: Any, missing: Any) -> Any:
    """Move the sites of stack[level] that are in either mask to stack[level + 1]. False if it had none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        here = _row(context, builder, stack, arguments[0], arguments[1])
        first, second = (_row(context, builder, masks, arguments[2], row) for row in arguments[3:])
        sites = builder.load(here, align=8)
        left = builder.and_(sites, builder.or_(builder.load(first, align=8), builder.load(second, align=8)))
        builder.store(builder.xor(sites, left), here, align=8)
        builder.store(left, builder.gep(here, [ir.IntType(64)(1)]), align=8)
        occupied = builder.bitcast(builder.icmp_unsigned("!=", sites, MASK(None)), ir.IntType(WORDS))
        return builder.icmp_unsigned("!=", occupied, occupied.type(0))

    return types.boolean(stack, types.int64, masks, types.int64, types.int64), generate


@intrinsic
def _add_sites(_: Any, target: Any, row: Any, source: Any, source_row: Any) -> Any:
    """target[row] |= source[source_row]"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        into = _row(context, builder, target, arguments[0], arguments[1])
        added = builder.load(_row(context, builder, source, arguments[2], arguments[3]), align=8)
        builder.store(builder.or_(builder.load(into, align=8), added), into, align=8)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64), generate


@intrinsic
def _spell(_: Any, codes: Any, word: Any, bits: Any) -> Any:
    """Append one bit to each of the 64 byte codes that belong to a word."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bytes_type = ir.VectorType(ir.IntType(8), 64)
        data = context.make_array(codes)(context, builder, arguments[0]).data
        place = builder.gep(builder.bitcast(data, bytes_type.as_pointer()), [arguments[1]])
        flags = builder.zext(builder.bitcast(arguments[2], ir.VectorType(ir.IntType(1), 64)), bytes_type)
        so_far = builder.load(place, align=1)
        builder.store(builder.add(builder.add(so_far, so_far), flags), place, align=1)
        return context.get_dummy_value()

    return types.void(codes, types.int64, types.uint64), generate


@kernel
def _aligned_masks(count: int) -> np.ndarray:
    """Unfilled masks that start on a cache line."""
    words = np.empty(count * WORDS + 8, np.uint64)
    skip = np.int64(-np.int64(words.ctypes.data) % 64 // 8)
    return words[skip : skip + count * WORDS].reshape(count, WORDS)


@kernel
def _fill_masks(
    plan: Plan, matrix: np.ndarray, first: int, masks: np.ndarray, mask_of: np.ndarray, missing_of: np.ndarray
) -> None:
    """Point each threshold to its mask. Thresholds with no site between them share one; masks[0] is empty."""
    count, used = min(BLOCK, matrix.shape[1] - first), 1
    bins = np.empty(count, np.uint32)
    for feature in range(len(plan.threshold_offsets) - 1):
        low, high = plan.threshold_offsets[feature], plan.threshold_offsets[feature + 1]
        if low == high:
            continue
        x, thresholds, slots = (matrix[feature, first : first + count], plan.thresholds[low:high], mask_of[low:])
        _bin(x, thresholds, bins)
        slots[: len(thresholds) + 2] = 0
        for site in range(count):
            slots[bins[site]] = 1
        start = used
        for i in range(len(thresholds) + 2):
            used += slots[i]
            slots[i] = used - 1 if used > start else 0
        masks[start:used] = 0
        for bit in range(64):  # not site by site: neighbours often share a word, and would wait for each other
            for site in range(bit, count, 64):
                masks[slots[bins[np.uint64(site)]], np.uint64(site >> 6)] |= np.uint64(1) << np.uint64(bit)
        last = np.int64(slots[len(thresholds)])
        missing_of[feature + 1] = used - 1 if used - 1 != last else 0
        for slot in range(start + 1, last + 1):
            _add_sites(masks, slot, masks, slot - 1)


@kernel
def _bin(x: np.ndarray, thresholds: np.ndarray, bins: np.ndarray) -> None:
    """How many thresholds lie below each value; one more than there are for a missing value."""
    for site in range(len(x)):
        bins[site] = 0
    size = len(thresholds)
    stride = 1 + size // 48
    # Every stride-th threshold is compared with all sites at once; a search without branches does the rest.
    for i in range(stride - 1, size, stride):
        threshold = thresholds[i]
        for site in range(len(x)):
            bins[site] += np.uint32(stride) if x[site] > threshold else np.uint32(0)
    left = stride - 1
    while left:
        half = (left + 1) // 2
        for site in range(len(x)):
            probe = min(np.uint32(bins[site] + half - 1), np.uint32(size - 1))
            bins[site] = np.uint32(probe + 1) if x[site] > thresholds[probe] else bins[site]
        left -= half
    for site in range(len(x)):
        bins[site] = np.uint32(size + 1) if np.isnan(x[site]) else bins[site]


@kernel
def sum_leaves(plan: Plan, matrix: np.ndarray) -> np.ndarray:
    """The sum of each site's leaves, tree by tree, so that it is the same in any block."""
    total = np.zeros(matrix.shape[1])
    masks = _aligned_masks(1 + np.minimum(np.diff(plan.threshold_offsets) + 2, BLOCK).sum())
    masks[0] = 0
    mask_of, missing_of = (
        np.zeros(len(plan.thresholds) + 2, np.uint32),
        np.zeros(len(plan.threshold_offsets), np.uint32),
    )
    stack, planes = _aligned_masks(plan.level.max() + 2), _aligned_masks(8)
    codes, table = _aligned_masks(8).reshape(-1).view(np.uint8), np.zeros(CODES + 1)
    ends, levels, steps, missing = plan.ends, plan.level, plan.step, plan.missing
    for first in range(0, len(total), BLOCK):
        _fill_masks(plan, matrix, first, masks, mask_of, missing_of)
        sums = total[first : first + BLOCK]
        for tree in range(len(plan.roots) - 1):
            values = plan.values[plan.value_offsets[tree] : plan.value_offsets[tree + 1]]
            for skipped in range(0, max(len(values) - 1, 1), CODES):
                top = min(len(values) - 1 - skipped, CODES)
                stack[0], planes[:] = ~np.uint64(0), 0
                node, stop = np.uint64(plan.roots[tree]), np.uint64(plan.roots[tree + 1])
                while node < stop:
                    step, level = np.int64(steps[node]), np.int64(levels[node])
                    if step >= 0:
                        below, absent = mask_of[np.uint64(step)], missing_of[np.uint64(missing[node])]
                        reached = _split(stack, level, masks, np.int64(below), np.int64(absent))
                        node = node + np.uint64(1) if reached else np.uint64(ends[node])
                        continue
                    code = int(~step - skipped)
                    code = code if 0 < code <= CODES else 0
                    while code:
                        _add_sites(planes, np.int64(trailing_zeros(code)), stack, level)
                        code &= code - 1
                    node += np.uint64(1)
                codes[:] = 0
                for plane in range(7, -1, -1):
                    if top >> plane:
                        for word in range(WORDS):
                            _spell(codes, word, planes[plane, word])
                table[0] = 0 if skipped else values[0]
                for code in range(1, top + 1):
                    table[code] = values[skipped + code] - (values[0] if skipped else 0)
                for site in range(len(sums)):
                    sums[site] += table[codes[site]]
    return total
