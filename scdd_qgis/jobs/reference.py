"""Reference data as samples on a map's grid, window by window."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from ..feedback import Feedback
from ..raster.aligned import Aligned
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.shapes import Overlay, Shapes
from ..sampling.classes import class_key, no_such_class
from ..text import tr
from .samples import SPARSE_WINDOW_PIXELS, target_features
from .verdicts import require_one_band

_MOST_CLASSES = 65_536


@dataclass(frozen=True)
class Truth:
    """The reference samples in one window."""

    positions: np.ndarray  # picks them from the flattened window: indices or a mask
    is_target: np.ndarray
    contested: int = 0  # pixels left out for lying under both a target polygon and another


class ShapeReference:
    """Each point is a sample, and so is each pixel of the polygons."""

    def __init__(self, shapes: Shapes, class_value: str, image: Raster, feedback: Feedback) -> None:
        self.name, self.files = shapes.name, [shapes.path]
        self._target, labelled = target_features(shapes, class_value)
        if not labelled.all():
            feedback.info(tr("Features with no class, left out: {count}.", count=np.count_nonzero(~labelled)))
        self._overlay = Overlay(shapes, labelled, image, feedback)
        self._overlay.require_overlap(image)
        self.windows = [w for w in image.windows(pixels=SPARSE_WINDOW_PIXELS) if self._overlay.touches(w)]

    def read(self, window: Window) -> Truth:
        positions, parts = self._overlay.samples(window)
        contested = self._overlay.contested(window, self._target).ravel()
        clear = ~contested[positions] | (parts >= self._overlay.polygon_count)
        return Truth(
            positions[clear], self._target[self._overlay.features[parts[clear]]], int(contested.sum())
        )


class RasterReference:
    """Each pixel of the map is a sample, with the class of the reference pixel under its centre."""

    def __init__(self, raster: Raster, class_value: str, image: Raster, feedback: Feedback) -> None:
        require_one_band(raster)
        self.name, self.files, self.windows = raster.name, raster.files, image.windows()
        self._aligned = Aligned(raster, image, feedback)
        self._aligned.require_overlap(image)
        self._value = _target_value(raster, class_value, feedback)

    def read(self, window: Window) -> Truth:
        block = self._aligned.read(window)
        labelled = block.valid().ravel()
        return Truth(labelled, block.values.ravel()[labelled] == self._value)


def open_reference(
    reference: Shapes | Source, class_value: str, image: Raster, stack: ExitStack, feedback: Feedback
) -> ShapeReference | RasterReference:
    if isinstance(reference, Shapes):
        return ShapeReference(reference, class_value, image, feedback)
    return RasterReference(stack.enter_context(Raster(reference)), class_value, image, feedback)


def _target_value(raster: Raster, wanted: str, feedback: Feedback) -> np.generic:
    """Find the wanted class in a raster. With none wanted, a raster of 0 and 1 means 1."""
    key, found = class_key(wanted), {}
    for window in raster.windows():
        feedback.check()
        block = raster.read(window)
        values = np.unique(block.values[0][block.valid()])
        found.update({class_key(value): value for value in values[:_MOST_CLASSES]})
        if key in found:
            return found[key]
        if len(found) >= _MOST_CLASSES:
            break
    if key is None and "1" in found and set(found) <= {"0", "1"}:
        return found["1"]
    raise no_such_class(wanted, found, raster.name)
