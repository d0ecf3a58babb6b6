"""Reference data as samples on a map's grid, window by window."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from ..assessment.scores import run_starts
from ..feedback import Feedback
from ..raster.aligned import Aligned
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.shapes import Overlay, Shapes
from ..sampling.classes import class_key, class_keys, no_such_class
from ..text import tr
from .samples import SPARSE_WINDOW_PIXELS, target_features
from .verdicts import require_one_band

_MOST_CLASSES = 65_536
UNSURE = "unsure"


@dataclass(frozen=True)
class Truth:
    """The reference samples in one window."""

    positions: np.ndarray  # picks them from the flattened window: indices or a mask
    is_target: np.ndarray
    contested: int = 0  # pixels left out for lying under both a target polygon and another
    parts: np.ndarray | None = None  # the point or polygon of each sample


class ShapeReference:
    """Each point is a sample, and so is each pixel of the polygons."""

    def __init__(self, shapes: Shapes, class_value: str, image: Raster, feedback: Feedback) -> None:
        self.name, self.files = shapes.name, [shapes.path]
        self.shapes, self.notes = shapes, []
        self._target, labelled = target_features(shapes, class_value)
        if not labelled.all():
            self.notes.append(
                tr("Features with no class, left out: {count}.", count=np.count_nonzero(~labelled))
            )
        if shapes.strata is not None and shapes.classes is not None:
            unsure = np.array([key == UNSURE for key in class_keys(shapes.classes)])
            labelled = labelled & ~unsure
            if unsure.any():
                self.notes.append(
                    tr("Points labelled unsure, left out: {count}.", count=np.count_nonzero(unsure))
                )
        self.overlay = Overlay(shapes, labelled, image, feedback)
        self.overlay.require_overlap(image)
        self.windows = [w for w in image.windows(pixels=SPARSE_WINDOW_PIXELS) if self.overlay.touches(w)]

    def read(self, window: Window) -> Truth:
        positions, parts = self.overlay.samples(window)
        contested = self.overlay.contested(window, self._target).ravel()
        clear = ~contested[positions] | (parts >= self.overlay.polygon_count)
        parts = parts[clear]
        return Truth(
            positions[clear], self._target[self.overlay.features[parts]], int(contested.sum()), parts
        )


class RasterReference:
    """Each pixel of the map is a sample, with the class of the reference pixel under its centre."""

    def __init__(self, raster: Raster, class_value: str, image: Raster, feedback: Feedback) -> None:
        require_one_band(raster)
        self.name, self.files, self.windows = raster.name, raster.files, image.windows()
        self.notes: list[str] = []
        self._aligned = Aligned(raster, image, feedback)
        self._aligned.require_overlap(image)
        self._value = _target_value(raster, class_value, feedback)

    def read(self, window: Window) -> Truth:
        block = self._aligned.read(window)
        labelled = block.valid().ravel()
        is_target = block.values.ravel() == self._value
        return Truth(labelled, is_target if block.gaps[0] is None else is_target[labelled])


class WholeImage:
    """Every pixel as a sample of other land: the false positive rate is then the share that a map accepts."""

    def __init__(self, image: Raster) -> None:
        self.name, self.windows = image.name, image.windows()
        self.notes: list[str] = []

    def read(self, window: Window) -> Truth:
        return Truth(np.ones(window.size, bool), np.zeros(window.size, bool))


def open_reference(
    reference: Shapes | Source, class_value: str, image: Raster, stack: ExitStack, feedback: Feedback
) -> ShapeReference | RasterReference:
    if isinstance(reference, Shapes):
        return ShapeReference(reference, class_value, image, feedback)
    return RasterReference(stack.enter_context(Raster(reference)), class_value, image, feedback)


def raster_classes(
    raster: Raster, feedback: Feedback, most: int, until: str | None = None
) -> dict[str | None, np.generic]:
    """Return a raster's values by class key, stopping at ``most`` of them or at the key ``until``."""
    found: dict[str | None, np.generic] = {}
    for window in raster.windows():
        feedback.check()
        block = raster.read(window)
        values = block.values[0][block.valid()]
        values = np.unique(values[run_starts(values)])  # Classes come in runs, which spares most of the sort.
        found.update({class_key(value): value for value in values[:most]})
        if until in found or len(found) >= most:
            break
    return found


def _target_value(raster: Raster, wanted: str, feedback: Feedback) -> np.generic:
    """Find the wanted class in a raster. With none wanted, a raster of 0 and 1 means 1."""
    key = class_key(wanted)
    found = raster_classes(raster, feedback, _MOST_CLASSES, key)
    if not found:
        raster.require_data(feedback)
    if key is None and set(found) <= {"0", "1"}:
        key = "1"
    if key not in found:
        raise no_such_class(wanted, found, raster.name)
    return found[key]
