"""Kernels that measure the distance to the nearest stored points or edges."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from ..shaped import expect
from .base import Kernel, PointSet, Score, squared_norms
from .screen import screened

# Up to here, finding the minimum k times over beats partitioning.
_FEW = 16


def k_nearest(squares: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the (k, samples) indices and values of the least in each row, the greatest last."""
    if k > _FEW:
        indices = np.argpartition(squares, k - 1, axis=1)[:, :k]
        return indices.T, np.take_along_axis(squares, indices, 1).T
    indices, values = np.empty((k, len(squares)), np.intp), np.empty((k, len(squares)), squares.dtype)
    flat, starts = squares.reshape(-1), np.arange(0, squares.size, squares.shape[1])
    for rank in range(k):
        places = squares.argmin(axis=1, out=indices[rank]) + starts
        values[rank], flat[places] = flat[places], np.inf
    return indices, values


@dataclass(frozen=True, eq=False)
class _Points(Kernel):
    points: np.ndarray
    SHAPES: ClassVar[dict[str, str]] = {"points": "md"}

    @cached_property
    def _squares(self) -> PointSet:
        return PointSet(self.points)


class Nearest(_Points):
    """Minus the distance to the nearest point."""

    def score(self, x: np.ndarray) -> np.ndarray:
        return -np.sqrt(np.maximum(self._squares.least(x), 0))


@dataclass(frozen=True, eq=False)
class Neighbours(_Points):
    """Minus a squared distance: to the k-th neighbour (kappa), to the k neighbours' mean (delta), or the
    mean of those to the k neighbours (gamma)."""

    k: int
    variant: str

    def __post_init__(self) -> None:
        super().__post_init__()
        expect(
            0 < self.k <= len(self.points) and self.variant in ("kappa", "delta", "gamma"),
            "no such neighbours",
        )

    def score(self, x: np.ndarray) -> np.ndarray:
        if self.k == 1:
            return -self._squares.least(x)
        result, points = np.empty(x.shape[1], x.dtype), self.points.astype(x.dtype)
        for run, squares in self._squares.chunks(x, by_sample=True):
            indices, values = k_nearest(squares, self.k)
            if self.variant == "delta":
                result[run] = squared_norms(points[indices].mean(axis=0).T - x[:, run])
            else:
                result[run] = values[-1] if self.variant == "kappa" else values.mean(axis=0)
        return -result

    def decider(self, threshold: float) -> Score:
        if self.variant == "delta":  # The neighbours' mean can be near though none of them is.
            return self.score
        reach = np.sqrt(max(0.0, -threshold))
        exact = partial(self._counted, -threshold) if self.variant == "kappa" else self.score
        return screened(
            exact, self.points, reach, lambda distances: reach - np.sort(distances)[:, self.k - 1]
        )

    def _counted(self, limit: float, x: np.ndarray) -> np.ndarray:
        """The k-th neighbour is within the limit if k points are, and counting is quicker than ranking."""
        counts = np.empty(x.shape[1], np.uint32)
        for run, squares in self._squares.chunks(x):
            (squares <= x.dtype.type(limit)).view(np.uint8).sum(
                axis=0, dtype=_counter(len(squares)), out=counts[run]
            )
        return np.where(counts >= self.k, np.inf, -np.inf).astype(x.dtype)


def _counter(most: int) -> type:
    return np.uint16 if most < 1 << 16 else np.uint32


@dataclass(frozen=True, eq=False)
class NearestRatio(_Points):
    """Minus the squared distance to the nearest point, over that point's ``gap``."""

    gaps: np.ndarray
    SHAPES: ClassVar[dict[str, str]] = {"points": "md", "gaps": "m"}

    def __post_init__(self) -> None:
        super().__post_init__()
        expect(self.gaps.min() > 0, "a gap is not positive")

    def score(self, x: np.ndarray) -> np.ndarray:
        nearest = np.empty(x.shape[1], np.intp)
        for run, squares in self._squares.chunks(x, by_sample=True):
            squares.argmin(axis=1, out=nearest[run])
        # Measured afresh, because a small gap would magnify the matrix product's rounding.
        offsets = x - self.points.T.astype(x.dtype).take(nearest, axis=1)
        return -squared_norms(offsets) / self.gaps.astype(x.dtype)[nearest]

    def decider(self, threshold: float) -> Score:
        return screened(self.score, self.points, np.sqrt(max(0.0, -threshold) * self.gaps))


@dataclass(frozen=True, eq=False)
class Segments(_Points):
    """Minus the distance to the nearest segment, each from ``point - half`` to ``point + half``."""

    halves: np.ndarray
    SHAPES: ClassVar[dict[str, str]] = {"points": "md", "halves": "md"}

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(squared_norms(self.halves.T))

    def score(self, x: np.ndarray) -> np.ndarray:
        # With s the place along a segment, the square is |x - point|^2 - s^2 + max(|s| - length, 0)^2.
        directions = self.halves / np.where(self._lengths > 0, self._lengths, 1)[:, None]
        matrix = np.column_stack([directions, -(directions * self.points).sum(axis=1)]).astype(x.dtype)
        augmented, result = np.vstack([x, np.ones_like(x[:1])]), np.empty(x.shape[1], x.dtype)
        lengths = self._lengths.astype(x.dtype)
        for run, squares in self._squares.chunks(x, by_sample=True):
            along = augmented[:, run].T @ matrix.T
            np.abs(along, out=along)
            inside = np.minimum(along, lengths)
            along += along
            along -= inside
            along *= inside
            squares -= along
            squares.min(axis=1, out=result[run])
        return -np.sqrt(np.maximum(result, 0))

    def decider(self, threshold: float) -> Score:
        reach = max(0.0, -threshold)
        return screened(
            self.score, self.points, reach + self._lengths, lambda distances: reach - distances.min(axis=1)
        )
