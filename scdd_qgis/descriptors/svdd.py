"""Support vector data description."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.svm import OneClassSVM

from .base import Descriptor
from .kernels import RadialSum

WIDTH = 1.0


class SVDD(Descriptor):
    """Minus the squared distance to the centre of the smallest ball around the target in kernel space.

    The kernel is ``exp(-|x - y|^2 / width^2)``, under which this is the one-class SVM's problem.
    """

    most_samples = 2_000

    def __init__(self, width: float | None = None, rejection: float = 0.1, random_state: Any = 0) -> None:
        super().__init__(rejection, random_state)
        self.width = width

    def _choose(self, X: np.ndarray, groups: np.ndarray) -> dict[str, Any]:
        return {"width": self.width or WIDTH * float(np.sqrt(X.var(axis=0).sum())) or 1.0}

    def _fit_kernel(self, X: np.ndarray, seed: int) -> RadialSum:
        gamma = self.chosen_["width"] ** -2.0
        machine = OneClassSVM(gamma=gamma, nu=max(self.rejection, 0.5 / len(X)), tol=1e-6).fit(X)
        points, point = np.unique(machine.support_vectors_, axis=0, return_inverse=True)
        weights = np.bincount(point.ravel(), machine.dual_coef_[0]) / machine.dual_coef_.sum()
        centre_norm = weights @ RadialSum(points, weights, gamma, 0.0).score(points.T)
        return RadialSum(points, 2 * weights, gamma, float(-1 - centre_norm))
