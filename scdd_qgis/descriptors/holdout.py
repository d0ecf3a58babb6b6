"""Thresholds from the scores of groups that the fit did not see."""

from __future__ import annotations

import numpy as np

FOLDS = 10
# Scores nearer than this, relatively, are one value that float32 could put on either side of a cut.
_TIED = 1e-4


def assign_folds(groups: np.ndarray, rng: np.random.Generator, most: int = FOLDS) -> np.ndarray:
    """Deal whole groups into folds of about equal size; return each sample's fold."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    loads, folds = np.zeros(min(most, len(sizes))), np.empty(len(sizes), int)
    for index in np.lexsort([rng.random(len(sizes)), -sizes]):
        folds[index] = loads.argmin()
        loads[folds[index]] += sizes[index]
    return folds[group]


def threshold(scores: np.ndarray, rejection: float) -> float:
    """Return a cut that rejects at most ``rejection`` of ``scores``, halfway between two of their values."""
    ordered = np.sort(scores)
    kept = ordered[int(rejection * len(ordered))]
    gap = _TIED * (ordered[-1] - kept) or _TIED * abs(kept) or _TIED
    below = ordered[ordered < kept - gap]
    return float((kept + below[-1]) / 2 if len(below) else kept - gap)
