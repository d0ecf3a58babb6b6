"""Descriptors that draw one ellipsoid around the target."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.covariance import shrunk_covariance

from .base import Descriptor
from .kernels import Quadratic


def whitening(covariance: np.ndarray) -> np.ndarray:
    """Return W with W'W the inverse covariance. Flat directions get a little thickness."""
    variances, axes = np.linalg.eigh(covariance)
    return axes.T / np.sqrt(np.maximum(variances, 1e-8 * variances[-1] or 1.0))[:, None]


class Gaussian(Descriptor):
    """Minus the squared Mahalanobis distance, with the covariance shrunk towards a sphere."""

    def __init__(self, regularisation: float = 0.1, rejection: float = 0.1, random_state: Any = 0) -> None:
        super().__init__(rejection, random_state)
        self.regularisation = regularisation

    def _fit_kernel(self, X: np.ndarray, seed: int) -> Quadratic:
        centred = X - X.mean(axis=0)
        covariance = centred.T @ centred / max(1, len(X) - 1)
        return Quadratic(X.mean(axis=0), whitening(shrunk_covariance(covariance, self.regularisation)))
