"""How many target and other samples have each score, in bounded memory."""

from __future__ import annotations

import numpy as np

MOST_LEVELS = 1 << 18
_SIGN = np.uint32(1 << 31)


class ScoreCounts:
    """Exact up to MOST_LEVELS distinct scores. Past that, scores lose their lowest bits until they fit."""

    def __init__(self, scores: np.ndarray, is_target: np.ndarray) -> None:
        bits = (scores.astype(np.float32) + np.float32(0)).view(np.uint32)  # Adding 0 turns -0 into 0.
        keys = np.where(bits >= _SIGN, ~bits, bits | _SIGN)  # These sort as the scores do.
        self._dropped = 0
        self._sides = [np.unique(keys[side], return_counts=True) for side in (is_target, ~is_target)]
        self._shrink(0)

    def add(self, other: ScoreCounts) -> None:
        self._shrink(other._dropped)
        other._shrink(self._dropped)
        for index, (ours, theirs) in enumerate(zip(self._sides, other._sides)):
            keys, counts = np.concatenate([ours[0], theirs[0]]), np.concatenate([ours[1], theirs[1]])
            order = np.argsort(keys, kind="stable")
            self._sides[index] = _merged(keys[order], counts[order])
        self._shrink(0)

    def _shrink(self, at_least: int) -> None:
        while self._dropped < at_least or sum(len(keys) for keys, _ in self._sides) > MOST_LEVELS:
            step = max(1, at_least - self._dropped)
            self._sides = [_merged(keys >> np.uint32(step), counts) for keys, counts in self._sides]
            self._dropped += step

    def auc(self) -> float | None:
        """Return the chance that a target sample outscores another, with ties counting half."""
        (target_keys, targets), (other_keys, others) = self._sides
        if not len(targets) or not len(others):
            return None
        below = np.r_[0, np.cumsum(others)]
        beaten = sum(below[np.searchsorted(other_keys, target_keys, side)] for side in ("left", "right")) / 2
        return float(targets @ beaten / targets.sum() / others.sum())


def _merged(keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Add up the counts of equal keys, which must be sorted."""
    if not len(keys):
        return keys, counts
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    return keys[starts], np.add.reduceat(counts, starts)
