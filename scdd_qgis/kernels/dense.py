"""Kernels that are a few dense matrices."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .base import Kernel, log_sum_exp, runs, squared_norms


def affine(matrix: np.ndarray, bias: np.ndarray, x: np.ndarray) -> np.ndarray:
    result = matrix.astype(x.dtype) @ x
    result += bias.astype(x.dtype)[:, None]
    return result


@dataclass(frozen=True, eq=False)
class Quadratic(Kernel):
    """Minus the squared length of ``matrix @ (x - centre)``."""

    centre: np.ndarray
    matrix: np.ndarray
    SHAPES: ClassVar[dict[str, str]] = {"centre": "d", "matrix": "kd"}

    def score(self, x: np.ndarray) -> np.ndarray:
        return -squared_norms(affine(self.matrix, -self.matrix @ self.centre, x))


@dataclass(frozen=True, eq=False)
class Mixture(Kernel):
    """The log of the sum over components of ``exp(height - |matrix @ (x - centre)|^2)``."""

    centres: np.ndarray
    matrices: np.ndarray
    heights: np.ndarray
    SHAPES: ClassVar[dict[str, str]] = {"centres": "md", "matrices": "mdd", "heights": "m"}

    def score(self, x: np.ndarray) -> np.ndarray:
        count, features = self.centres.shape
        bias = -np.einsum("mij,mj->mi", self.matrices, self.centres)
        matrix = np.column_stack([self.matrices.reshape(-1, features), bias.ravel()]).astype(x.dtype)
        augmented, squares = np.vstack([x, np.ones_like(x[:1])]), np.empty((count, x.shape[1]), x.dtype)
        for run in runs(x, len(matrix)):
            whitened = (matrix @ augmented[:, run]).reshape(count, features, -1)
            np.einsum("mij,mij->mj", whitened, whitened, out=squares[:, run])
        return log_sum_exp(self.heights.astype(x.dtype)[:, None] - squares, np.ones(count, x.dtype))


@dataclass(frozen=True, eq=False)
class Network(Kernel):
    """Minus the squared error with which a network of one tanh layer gives ``x`` back."""

    encoder: np.ndarray
    encoder_bias: np.ndarray
    decoder: np.ndarray
    decoder_bias: np.ndarray
    SHAPES: ClassVar[dict[str, str]] = {
        "encoder": "hd",
        "encoder_bias": "h",
        "decoder": "dh",
        "decoder_bias": "d",
    }

    def score(self, x: np.ndarray) -> np.ndarray:
        hidden = affine(self.encoder, self.encoder_bias, x)
        error = affine(self.decoder, self.decoder_bias, np.tanh(hidden, out=hidden))
        error -= x
        return -squared_norms(error)
