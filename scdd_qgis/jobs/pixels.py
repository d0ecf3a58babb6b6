"""A window of an image as the layers that a model sees: its bands and their texture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..features.texture import Texture
from ..raster.grid import Window
from ..raster.image import Band, Raster
from ..raster.masks import Marker


@dataclass(frozen=True)
class View:
    bands: tuple[Band, ...]
    texture: Texture

    def scaling(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each layer's scale and offset."""
        return self.texture.scaling(*np.array([(band.scale, band.offset) for band in self.bands]).T)

    def physical(self, stored: np.ndarray) -> np.ndarray:
        """Apply the scale and offset to (layers, n) values."""
        scale, offset = self.scaling()
        return stored * scale[:, None] + offset[:, None]


class Patch:
    """A window and its halo, read once for all the views that need it."""

    def __init__(self, image: Raster, window: Window, views: Sequence[View], excluded: Marker | None) -> None:
        self._window = window
        self._outer = window.grown(max(view.texture.halo for view in views))
        self._bands = list(dict.fromkeys(band.number for view in views for band in view.bands))
        by_number = {band.number: band for view in views for band in view.bands}
        self._block = image.read(self._outer, [by_number[number] for number in self._bands])
        self._excluded = excluded(self._outer) if excluded else None

    def gaps(self) -> list[np.ndarray | None]:
        """Return where each band has no data in the window."""
        return [gap if gap is None else gap[self._window.within(self._outer)] for gap in self._block.gaps]

    def band_values(self, bands: Sequence[Band], positions: np.ndarray) -> np.ndarray:
        """Return (bands, n) values at flat positions in the window, with scale and offset applied."""
        inner = self._block.values[(slice(None), *self._window.within(self._outer))]
        stored = inner[(slice(None), *np.divmod(positions, self._window.width))]
        return View(tuple(bands), Texture()).physical(
            stored[[self._bands.index(band.number) for band in bands]]
        )

    def layers(self, view: View) -> tuple[np.ndarray, np.ndarray]:
        """Return (layers, pixels) stored values, and which pixels have data and are not excluded."""
        indices = [self._bands.index(band.number) for band in view.bands]
        values = (
            self._block.values if indices == list(range(len(self._bands))) else self._block.values[indices]
        )
        usable = self._block.valid(indices)
        if self._excluded is not None:  # A cloud must not tint the texture beside it either.
            usable &= ~self._excluded
        rows, columns = self._window.grown(view.texture.halo).within(self._outer)
        layers = view.texture.layers(values[:, rows, columns], usable[rows, columns])
        return layers.reshape(len(layers), -1), usable[self._window.within(self._outer)].ravel()
