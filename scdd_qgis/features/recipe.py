"""The linear step from band values to features."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..errors import InputError
from ..shaped import Shaped
from ..text import tr


@dataclass(frozen=True, eq=False)
class Recipe(Shaped):
    """Features are ``(values - centre) * gain``, of values with the bands' scale and offset applied."""

    centre: np.ndarray
    gain: np.ndarray
    SHAPES: ClassVar[dict[str, str]] = {"centre": "b", "gain": "b"}

    @property
    def feature_count(self) -> int:
        return len(self.centre)

    def for_stored(self, scale: np.ndarray, offset: np.ndarray) -> Recipe:
        """Return the recipe that gives the same features from an image's stored values."""
        return Recipe((self.centre - offset) / scale, self.gain * scale)

    def apply(self, values: np.ndarray, dtype: type = np.float64) -> np.ndarray:
        """Turn (bands, n) values into (features, n)."""
        features: np.ndarray = np.empty(values.shape, dtype)
        # Centre in float64 and only then round, or values near 1e6 would lose their detail.
        np.subtract(values, self.centre[:, None], out=features, casting="same_kind")
        features *= self.gain.astype(dtype)[:, None]
        return features


def fit_recipe(values: np.ndarray, standardise: bool = True) -> Recipe:
    """Centre and scale (bands, n) target values."""
    varies = np.ptp(values, axis=1) > 1e-12 * np.abs(values).max(axis=1)
    if not varies.any():
        raise InputError(
            tr(
                "All {count} training pixels have the same values. Add samples from other places.",
                count=values.shape[1],
            )
        )
    # A band that is constant over the target has no spread to measure departures by, so it gets no say.
    gain = varies / np.where(varies, values.std(axis=1), 1) if standardise else np.ones(len(values))
    return Recipe(values.mean(axis=1), gain)
