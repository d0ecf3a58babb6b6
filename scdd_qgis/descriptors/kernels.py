"""All scoring. Kernels need numpy alone, so a model gives the same map wherever it is opened.

Samples are the columns of ``x``, of shape (features, n). Kernels compute in the type of ``x``:
float32 for rasters, float64 for the estimators. Higher scores are more like the target.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..shaped import Shaped, expect

CHUNK_BYTES = 500_000
# Below this, float32 exponentials turn denormal, which many processors are slow at.
_LEAST_EXPONENT = -80.0


class Kernel(Shaped):
    @property
    def feature_count(self) -> int:
        return self.lengths()["d"]

    def score(self, x: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def sign_score(self, x: np.ndarray, threshold: float) -> np.ndarray:
        """Return values on the same side of ``threshold`` as the scores, where that is less work."""
        return self.score(x)


def squared_norms(x: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", x, x)


class PointSet:
    """Squared distances to fixed points, times a factor, as one matrix product."""

    def __init__(self, points: np.ndarray, factor: float = 1.0) -> None:
        self._origin = points.mean(axis=0)[:, None]  # Keeps the terms that cancel small.
        points = points - self._origin.T
        self._matrix = factor * np.column_stack([-2 * points, np.ones(len(points)), (points**2).sum(axis=1)])

    def chunks(self, x: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield each run of samples and its (points, samples) distances, in a buffer that is then reused."""
        count, matrix = x.shape[1], self._matrix.astype(x.dtype)
        augmented = np.empty((len(x) + 2, count), x.dtype)
        np.subtract(x, self._origin.astype(x.dtype), out=augmented[:-2])
        augmented[-2], augmented[-1] = squared_norms(augmented[:-2]), 1
        step = max(64, CHUNK_BYTES // (len(matrix) * x.itemsize) // 16 * 16)
        buffer = np.empty(len(matrix) * min(step, count), x.dtype)
        for start in range(0, count, step):
            run = slice(start, min(start + step, count))
            out = buffer[: len(matrix) * (run.stop - start)].reshape(len(matrix), -1)
            yield run, np.matmul(matrix, augmented[:, run], out=out)


@dataclass(frozen=True, eq=False)
class Quadratic(Kernel):
    """Minus the squared length of ``matrix @ (x - centre)``."""

    centre: np.ndarray
    matrix: np.ndarray
    SHAPES: ClassVar[dict[str, str]] = {"centre": "d", "matrix": "kd"}

    def score(self, x: np.ndarray) -> np.ndarray:
        return -squared_norms(self.matrix.astype(x.dtype) @ (x - self.centre.astype(x.dtype)[:, None]))


@dataclass(frozen=True, eq=False)
class RadialSum(Kernel):
    """``bias`` plus the weighted sum of ``exp(-gamma |x - point|^2)``."""

    points: np.ndarray
    weights: np.ndarray
    gamma: float
    bias: float
    SHAPES: ClassVar[dict[str, str]] = {"points": "md", "weights": "m"}

    def __post_init__(self) -> None:
        super().__post_init__()
        expect(self.gamma > 0, "gamma is not positive")

    @cached_property
    def _exponents(self) -> PointSet:
        return PointSet(self.points, -self.gamma)

    def score(self, x: np.ndarray) -> np.ndarray:
        scores, weights = np.empty(x.shape[1], x.dtype), self.weights.astype(x.dtype)
        for run, exponents in self._exponents.chunks(x):
            np.matmul(weights, np.exp(exponents, out=exponents), out=scores[run])
        return scores + x.dtype.type(self.bias)
