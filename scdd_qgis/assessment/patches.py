"""Counts for small patches of samples, and the independent groups that the patches make up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .scores import run_starts

# Enough blocks to measure their spread, and few enough that each outreaches a neighbourhood.
BLOCKS = 50
_PARTS_OF_A_LARGE_GROUP = 10


class Patches(NamedTuple):
    """A patch is one point, or what one polygon or a reference map has in one cell of a lattice."""

    parts: np.ndarray  # (n,) the point or polygon; 0 for a reference map
    places: np.ndarray  # (2, n) row and column of a pixel in it
    counts: np.ndarray  # (2 + maps, n): samples, target samples, then each map's errors

    def subset(self, chosen: np.ndarray) -> Patches:
        return Patches(*(array[..., chosen] for array in self))


def sums_by_key(keys: np.ndarray, rows: Sequence[np.ndarray] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return an index of each distinct key, in order of key, and each row's sums for them."""
    starts = run_starts(keys)  # Neighbours mostly share a key, so this leaves little to sort.
    order = np.argsort(keys[starts], kind="stable")
    firsts = run_starts(keys[starts[order]])
    kind = np.int32 if rows[0].dtype == bool else np.int64
    sums = [
        np.add.reduceat(np.add.reduceat(row, starts, dtype=kind)[order], firsts, dtype=kind) for row in rows
    ]
    return starts[order[firsts]], np.array(sums)


def blocks(places: np.ndarray, cell: int, wanted: int = BLOCKS) -> np.ndarray:
    """Number the places by the largest square blocks of which ``wanted`` hold some, or by ``cell``."""
    rows, columns = places // cell - places.min(axis=1, keepdims=True) // cell
    side = int(max(rows.max(), columns.max())) + 1
    while True:
        names, numbers = np.unique(rows // side * (columns.max() + 1) + columns // side, return_inverse=True)
        if len(names) >= wanted or side == 1:
            return numbers
        side = min(side - 1, max(1, int(0.9 * side)))


def with_large_groups_cut(groups: np.ndarray, patches: Patches, cell: int) -> np.ndarray:
    """Cut into blocks each group that holds over a third of the samples: it would leave nothing to test."""
    groups, sizes = groups.copy(), np.bincount(groups, patches.counts[0])
    for large in np.flatnonzero(sizes > sizes.sum() / 3):
        inside = groups == large
        groups[inside] = groups.max() + 1 + blocks(patches.places[:, inside], cell, _PARTS_OF_A_LARGE_GROUP)
    return groups


def crowded(points: Patches) -> bool:
    """Say whether many points lie in touching pixels and share their errors far more than chance has it."""
    order = np.lexsort(points.places[::-1])
    down, across = np.diff(points.places[:, order])
    touching = np.flatnonzero((down == 0) & (across <= 1))
    if len(touching) <= len(order) / 4:
        return False
    left, right = order[touching], order[touching + 1]
    agreement = np.zeros(len(touching))
    for errors in points.counts[2:]:
        agreement += (errors[left] - errors.mean()) * (errors[right] - errors.mean())
    return bool(agreement.sum() > 4 * np.linalg.norm(agreement))
