"""Means and standard deviations over square windows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..text import tr

WIDEST = 51
MOST_WINDOWS = 8


@dataclass(frozen=True)
class Texture:
    """Window sides in pixels. The layers are the bands, their means for each side, then their spreads."""

    means: tuple[int, ...] = ()
    spreads: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        sides = self.means + self.spreads
        if len(sides) > MOST_WINDOWS or not all(side % 2 == 1 and 3 <= side <= WIDEST for side in sides):
            raise InputError(
                tr(
                    "Give at most {count} window sizes, each an odd number from 3 to {widest}.",
                    count=MOST_WINDOWS,
                    widest=WIDEST,
                )
            )

    @property
    def halo(self) -> int:
        return max(self.means + self.spreads, default=1) // 2

    @property
    def layers_per_band(self) -> int:
        return 1 + len(self.means) + len(self.spreads)

    def scaling(self, scale: np.ndarray, offset: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the scale and offset of each layer, given those of the bands."""
        levels, spreads = 1 + len(self.means), len(self.spreads)
        return np.concatenate([scale] * levels + [np.abs(scale)] * spreads), np.concatenate(
            [offset] * levels + [0 * offset] * spreads
        )

    def layers(self, values: np.ndarray, valid: np.ndarray) -> np.ndarray:
        """Turn (bands, rows, columns) that include the halo into layers that do not.

        Only ``valid`` pixels count. Each pixel's sums are made in the same order wherever the block's edge
        falls, so blocks meet without a seam.
        """
        if not self.halo:
            return values
        # Sums of small whole numbers are exact in float32.
        small = values.dtype.itemsize <= 2 and (2 * self.halo + 1) ** 2 < 256
        dtype, whole = np.float32 if small else np.float64, valid.all()
        shares = {
            s: 1 / (dtype(s * s) if whole else np.maximum(self._sums(valid.astype(dtype), s), 1))
            for s in {*self.means, *self.spreads}
        }
        layers = np.empty((self.layers_per_band, len(values), *self._sums(valid, 1).shape), dtype)
        for band, stored in enumerate(values):
            plain = (stored if whole else np.where(valid, stored, 0)).astype(dtype)
            layers[0, band] = self._sums(plain, 1)
            for index, side in enumerate(self.means, 1):
                np.multiply(self._sums(plain, side), shares[side].astype(dtype), out=layers[index, band])
            for index, side in enumerate(self.spreads, 1 + len(self.means)):
                layers[index, band] = self._spread(plain.astype(np.float64), valid, side)
        return layers.reshape(-1, *layers.shape[2:])

    def _spread(self, plain: np.ndarray, valid: np.ndarray, side: int) -> np.ndarray:
        count = side * side if valid.all() else np.maximum(self._sums(valid.astype(np.float64), side), 1)
        return (
            np.sqrt(np.maximum(count * self._sums(plain**2, side) - self._sums(plain, side) ** 2, 0)) / count
        )

    def _sums(self, array: np.ndarray, side: int) -> np.ndarray:
        trim = self.halo - side // 2
        array = array[trim : array.shape[0] - trim, trim : array.shape[1] - trim]
        return _running_sums(_running_sums(array, side).T, side).T


def _running_sums(array: np.ndarray, length: int) -> np.ndarray:
    """Add up each ``length`` rows in a row, by doubling."""
    if length == 1:
        return array
    if length % 2:
        return _running_sums(array[:-1], length - 1) + array[length - 1 :]
    half = _running_sums(array, length // 2)
    return half[: -(length // 2)] + half[length // 2 :]
