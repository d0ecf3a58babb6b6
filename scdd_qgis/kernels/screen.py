"""Balls around the stored points that prove most samples far from them, or safely among them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .base import PointSet, Score, squared_distances, squared_norms

# Stored points for each ball, from the coarsest screen to the finest.
_POINTS_PER_BALL = (48, 8)
_LEAST_BALLS = 6
# Room for float32 rounding, as a share of each radius and of the points' spread.
_SLACK = 2e-3

SureRadius = Callable[[np.ndarray], np.ndarray]


def settle(x: np.ndarray, accepted: np.ndarray, unsure: np.ndarray, exact: Score) -> np.ndarray:
    """Return infinities for the samples that are decided, and scores for the rest."""
    values = accepted.astype(x.dtype)
    values -= 0.5
    values *= np.inf
    rest = np.flatnonzero(unsure)
    if len(rest):
        values[rest] = exact(x.take(rest, axis=1))
    return values


def screened(
    exact: Score, points: np.ndarray, reach: np.ndarray | float, sure: SureRadius | None = None
) -> Score:
    """Wrap a score that rejects every sample which is beyond each point's ``reach``.

    ``sure`` takes the (balls, points) distances of the balls' centres, and gives the radius within which
    every sample is accepted.
    """
    reach = np.broadcast_to(reach, len(points))
    order = _spread_out(points, len(points) // _POINTS_PER_BALL[-1])
    for share in reversed(_POINTS_PER_BALL):
        if len(points) // share >= _LEAST_BALLS:
            exact = _screen(exact, points[order[: len(points) // share]], points, reach, sure)
    return exact


def _spread_out(points: np.ndarray, count: int) -> list[int]:
    """Choose points one by one, each the farthest from those before it."""
    chosen, gaps = [], np.full(len(points), np.inf)
    for _ in range(count):
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, squared_norms((points - points[chosen[-1]]).T))
    return chosen


def _screen(
    exact: Score, centres: np.ndarray, points: np.ndarray, reach: np.ndarray, sure: SureRadius | None
) -> Score:
    for _ in range(3):  # Lloyd's steps draw the balls tighter.
        members = squared_distances(centres, points).argmin(axis=0) == np.arange(len(centres))[:, None]
        members = members[members.any(axis=1)]
        centres = members @ points / members.sum(axis=1, keepdims=True)
    distances = np.sqrt(squared_distances(centres, points))
    slack = _SLACK * distances.max()
    outer = (members * (distances + reach)).max(axis=1) * (1 + _SLACK) + slack
    near = PointSet(centres, shifts=-(outer**2))
    inner = sure(distances) * (1 - _SLACK) - slack if sure else np.zeros(len(centres))
    within = PointSet(centres[inner > 0], shifts=-(inner[inner > 0] ** 2)) if (inner > 0).any() else None

    def unless_sure(x: np.ndarray) -> np.ndarray:
        if within is None:
            return exact(x)
        inside = within.least(x) < 0
        return settle(x, inside, ~inside, exact)

    return lambda x: settle(x, np.zeros(x.shape[1], bool), near.least(x) <= 0, unless_sure)
