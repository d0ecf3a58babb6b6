"""All scoring. Kernels need numpy alone, so a model gives the same map wherever it is opened.

Samples are the columns of ``x``, of shape (features, n). Kernels compute in the type of ``x``:
float32 for rasters, float64 for the estimators. Higher scores are more like the target.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from ..shaped import Shaped, expect
from .sketch import sketch

CHUNK_BYTES = 500_000
# Below this, float32 exponentials turn denormal, which many processors are slow at.
_LEAST_EXPONENT = -70.0
# Above this, the terms that were raised to the least exponent are lost in rounding.
_FAINT = -50.0
# As a share of the threshold. A looser sketch is smaller, but leaves more samples undecided.
_SKETCH_TOLERANCE = 0.05

Scorer = Callable[[np.ndarray], np.ndarray]


class Kernel(Shaped):
    @property
    def feature_count(self) -> int:
        return self.lengths()["d"]

    def score(self, x: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def decider(self, threshold: float) -> Scorer:
        """Return a cheaper function whose values are on the same side of ``threshold`` as the scores."""
        return self.score


def squared_norms(x: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", x, x)


class PointSet:
    """Squared distances to fixed points, times a factor, as one matrix product."""

    def __init__(self, points: np.ndarray, factor: float = 1.0) -> None:
        self._origin = points.mean(axis=0)[:, None]  # Keeps the terms that cancel small.
        points = points - self._origin.T
        norms = squared_norms(points.T)
        self._factor, self._radius = factor, float(np.sqrt(norms.max()))
        self._matrix = factor * np.column_stack([-2 * points, np.ones(len(points)), norms])

    def chunks(self, x: np.ndarray, least: float | None = None) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield each run of samples and its (points, samples) results, in a buffer that is then reused."""
        count, matrix = x.shape[1], self._matrix.astype(x.dtype)
        augmented = np.empty((len(x) + 2, count), x.dtype)
        np.subtract(x, self._origin.astype(x.dtype), out=augmented[:-2])
        augmented[-2], augmented[-1] = squared_norms(augmented[:-2]), 1
        step = max(64, CHUNK_BYTES // (len(matrix) * x.itemsize) // 16 * 16)
        starts = np.arange(0, count, step)
        lowest = self._factor * (np.sqrt(np.maximum.reduceat(augmented[-2], starts)) + self._radius) ** 2
        buffer = np.empty(len(matrix) * min(step, count), x.dtype)
        for start, low in zip(starts.tolist(), lowest.tolist()):
            run = slice(start, min(start + step, count))
            out = buffer[: len(matrix) * (run.stop - start)].reshape(len(matrix), -1)
            np.matmul(matrix, augmented[:, run], out=out)
            yield run, out if least is None or low >= least else np.maximum(out, least, out=out)


@dataclass(frozen=True, eq=False)
class Quadratic(Kernel):
    """Minus the squared length of ``matrix @ (x - centre)``."""

    centre: np.ndarray
    matrix: np.ndarray
    SHAPES: ClassVar[dict[str, str]] = {"centre": "d", "matrix": "kd"}

    def score(self, x: np.ndarray) -> np.ndarray:
        return -squared_norms(self.matrix.astype(x.dtype) @ (x - self.centre.astype(x.dtype)[:, None]))


@dataclass(frozen=True, eq=False)
class LogRadialSum(Kernel):
    """The log of the sum of ``weight * exp(-gamma |x - point|^2)``, which keeps falling however far x is."""

    points: np.ndarray
    weights: np.ndarray
    gamma: float
    SHAPES: ClassVar[dict[str, str]] = {"points": "md", "weights": "m"}

    def __post_init__(self) -> None:
        super().__post_init__()
        expect(self.gamma > 0 and self.weights.min() > 0, "a factor is not positive")

    @cached_property
    def _exponents(self) -> PointSet:
        return PointSet(self.points, -self.gamma)

    def score(self, x: np.ndarray) -> np.ndarray:
        scores = self._log_sums(x)
        faint = np.flatnonzero(scores < _FAINT)
        if len(faint):
            scores[faint] = self._log_sums(x.take(faint, axis=1), rescale=True)
        return scores

    def decider(self, threshold: float) -> Scorer:
        if threshold < _FAINT:
            return partial(self._log_sums, rescale=True)
        level = float(np.exp(min(threshold, -_FAINT)))
        rough = sketch(self.points, self.weights, self.gamma, _SKETCH_TOLERANCE * level)
        if rough is None:
            return self._log_sums
        exponents = PointSet(rough.points, -self.gamma)

        def decide(x: np.ndarray) -> np.ndarray:
            margins = _radial_sums(exponents, rough.weights, x) - x.dtype.type(level)
            values = np.sign(margins) + x.dtype.type(threshold)
            close = np.flatnonzero(np.abs(margins) <= rough.error)
            if len(close):
                values[close] = self._log_sums(x.take(close, axis=1))
            return values

        return decide

    def _log_sums(self, x: np.ndarray, rescale: bool = False) -> np.ndarray:
        """Results below _FAINT are right only with ``rescale``, which takes out each largest term first."""
        if not rescale:
            return np.log(_radial_sums(self._exponents, self.weights, x))
        sums, largest = np.empty((2, x.shape[1]), x.dtype)
        weights = self.weights.astype(x.dtype)
        for run, exponents in self._exponents.chunks(x):
            exponents -= exponents.max(axis=0, out=largest[run])
            np.maximum(exponents, _LEAST_EXPONENT, out=exponents)
            np.matmul(weights, np.exp(exponents, out=exponents), out=sums[run])
        return np.log(sums) + largest


def _radial_sums(exponents: PointSet, weights: np.ndarray, x: np.ndarray) -> np.ndarray:
    sums, weights = np.empty(x.shape[1], x.dtype), weights.astype(x.dtype)
    for run, values in exponents.chunks(x, least=_LEAST_EXPONENT):
        np.matmul(weights, np.exp(values, out=values), out=sums[run])
    return sums
