"""The sampling frame: the pixels of an image that a rule may draw, read by block."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError, require
from ..feedback import Feedback
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.masks import Masks, OpenMasks
from ..raster.shapes import Shapes
from ..sampling.reservoir import Draw, Reservoir
from ..text import tr
from ..threads import run_in_order
from .labels import UNLABELLED, open_labels
from .samples import SPARSE_WINDOW_PIXELS

# Takes a window's classes and polygons, halo included; gives each pixel's stratum, negative to pass it over.
Stratify = Callable[[np.ndarray, np.ndarray], np.ndarray]
_PER_STRATUM = 1 << 32


@dataclass(frozen=True)
class Population:
    """An image, and the classes to draw from it."""

    image: Source
    source: Shapes | Source
    class_value: str = ""
    masks: Masks = field(default_factory=Masks)
    seed: int = 0


class Frame:
    def __init__(self, population: Population, stack: ExitStack, feedback: Feedback) -> None:
        require("sklearn.cluster")
        self.image = stack.enter_context(Raster(population.image))
        self.labels = open_labels(population.source, population.class_value, self.image, stack, feedback)
        self._masks = OpenMasks(population.masks, self.image, stack, feedback)
        empty = self.image.empty_bands(self.image.bands, feedback)
        self.bands = [band for band in self.image.bands if band not in empty]
        if not self.bands:
            raise InputError(tr("{name} holds only no-data. Check its no-data value.", name=self.image.name))
        self.seed = population.seed

    def strata(self, window: Window, stratify: Stratify, halo: int) -> tuple[np.ndarray, np.ndarray]:
        """Return each pixel's stratum and polygon, flat. Pixels with no data, or masked, are passed over."""
        outer = window.grown(halo).clipped(self.image.grid.whole)
        classes, polygons = self.labels.read(outer)
        strata = stratify(classes, polygons)[window.within(outer)].astype(np.int64)
        if self._masks.inside:
            strata[~self._masks.inside(window)] = UNLABELLED
        if self._masks.excluded:
            strata[self._masks.excluded(window)] = UNLABELLED
        if (strata >= 0).any():
            strata[~self.image.read(window, self.bands).valid()] = UNLABELLED
        return strata.ravel(), polygons[window.within(outer)].ravel()

    def candidates(
        self,
        stratify: Stratify,
        halo: int,
        most: int,
        feedback: Feedback,
        per_polygon: int | None = None,
        everywhere: bool = False,
    ) -> tuple[Draw, np.ndarray]:
        """Return up to ``most`` random pixels of each stratum with their polygons, and each stratum's size.

        With ``per_polygon``, that many are kept of each polygon instead.
        """
        reservoir, sizes = (
            Reservoir(min(most, per_polygon or most), self.seed),
            np.zeros(2 * len(self.labels.names), np.int64),
        )

        def read(window: Window) -> tuple[Draw, np.ndarray]:
            strata, polygons = self.strata(window, stratify, halo)
            chosen = np.flatnonzero(strata >= 0)
            strata, polygons = strata[chosen], polygons[chosen]
            slots = strata * _PER_STRATUM + (polygons if per_polygon else 0)
            return reservoir.shortlist(
                self.image.grid.flat(window, chosen), slots, polygons[None]
            ), np.bincount(strata, minlength=len(sizes))

        def add(result: tuple[Draw, np.ndarray]) -> None:
            reservoir.add(result[0])
            sizes[:] += result[1]

        windows = [window for window in self.image.windows() if everywhere or self.labels.touches(window)]
        run_in_order(read, windows, add, feedback, self.image.workers(windows))
        if not sizes.any():
            raise InputError(
                tr(
                    "No pixel is left to sample: all are no-data, masked, or too near an edge or the "
                    "target. Lower the distances, or check the layers."
                )
            )
        draw = reservoir.in_random_order()
        return draw._replace(strata=draw.strata // _PER_STRATUM), sizes

    def at(
        self, pixels: np.ndarray, read: Callable[[Window, np.ndarray], np.ndarray], feedback: Feedback
    ) -> np.ndarray:
        """Gather (k, n) figures of some pixels; ``read`` gives those at flat positions in a window."""
        order = np.argsort(pixels)
        rows, columns = np.divmod(pixels[order], self.image.grid.width)

        def members(window: Window) -> np.ndarray:
            first, last = np.searchsorted(rows, [window.row, window.bottom])
            return first + np.flatnonzero(
                (columns[first:last] >= window.column) & (columns[first:last] < window.right)
            )

        def work(window: Window) -> tuple[np.ndarray, np.ndarray]:
            inside = members(window)
            return order[inside], read(
                window, (rows[inside] - window.row) * window.width + columns[inside] - window.column
            )

        found: list[tuple[np.ndarray, np.ndarray]] = []
        windows: Sequence[Window] = [
            w for w in self.image.windows(pixels=SPARSE_WINDOW_PIXELS) if len(members(w))
        ]
        run_in_order(work, windows, found.append, feedback, self.image.workers(windows))
        indices, figures = (np.concatenate(parts, axis=-1) for parts in zip(*found))
        return figures[:, np.argsort(indices)]
