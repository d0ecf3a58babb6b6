"""The linear step from band values to features."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..shaped import Shaped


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
        # Values near 1e6 lose their detail in float32, unless both sides of the subtraction fit it.
        exact = np.can_cast(values.dtype, dtype) and self._centre_fits_float32
        centre = self.centre.astype(dtype) if exact else self.centre
        np.subtract(values, centre[:, None], out=features, casting="same_kind")
        features *= self.gain.astype(dtype)[:, None]
        return features

    @cached_property
    def _centre_fits_float32(self) -> bool:
        return bool(np.array_equal(self.centre.astype(np.float32), self.centre))


@dataclass(frozen=True)
class FeatureOptions:
    """How to make a recipe from the target's samples."""

    standardise: bool = True

    def fit(self, values: np.ndarray) -> Recipe:
        """Centre and scale (bands, n) values."""
        mean, spread, varies = values.mean(axis=1), values.std(axis=1), varying(values)
        # A band that is constant over the target has no spread to measure departures by, so it gets no say.
        gain = (
            varies / np.where(varies, spread, 1)
            if self.standardise and varies.any()
            else np.ones(len(values))
        )
        rounded = mean.astype(np.float32).astype(np.float64)  # As good a centre, and quicker to subtract.
        return Recipe(np.where(np.abs(rounded - mean) <= spread, rounded, mean), gain)


AS_THEY_ARE = FeatureOptions(standardise=False)


def varying(values: np.ndarray) -> np.ndarray:
    """Say which rows hold more than one value."""
    return np.ptp(values, axis=1) > 1e-12 * np.abs(values).max(axis=1)
