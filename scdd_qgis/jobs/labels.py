"""Polygons or a class raster, read as the class of each of an image's pixels."""

from __future__ import annotations

from contextlib import ExitStack

import numpy as np

from ..errors import InputError
from ..feedback import Feedback
from ..raster.aligned import Aligned
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.shapes import Overlay, Shapes
from ..sampling.classes import class_key, class_keys, no_such_class
from ..text import tr
from ..threads import run_in_order
from .samples import target_features
from .verdicts import require_one_band

MOST_CLASSES = 1000
UNLABELLED = -1


class Labels:
    """``read`` gives each pixel's class, as an index into ``names``, and its polygon or else its class."""

    name: str
    names: list[str]
    files: list[str]
    has_polygons: bool

    def touches(self, window: Window) -> bool:
        return True

    def read(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def find(self, wanted: str) -> int:
        """With nothing ``wanted``, a lone class is the target."""
        keys = class_keys(self.names)
        if not wanted.strip() and len(keys) == 1:
            return 0
        if class_key(wanted) not in keys:
            raise no_such_class(wanted, self.names, self.name)
        return keys.index(class_key(wanted))


class ShapeLabels(Labels):
    def __init__(self, shapes: Shapes, class_value: str, image: Raster, feedback: Feedback) -> None:
        self.name, self.files = shapes.name, [shapes.path]
        if shapes.classes is None or not shapes.geometries:
            target_features(shapes, class_value)  # Its refusals hold here too.
        values = shapes.classes or ["target"] * len(shapes.geometries)
        keys = class_keys(values)
        spelt = {
            key: key if isinstance(v, float) else str(v).strip()
            for key, v in zip(keys[::-1], values[::-1])
            if key
        }
        _limit(len(spelt), shapes.name)
        numbers = {key: number for number, key in enumerate(sorted(spelt, key=lambda key: (len(key), key)))}
        self.names = [spelt[key] for key in numbers]
        self._classes = np.array([numbers.get(key or "", UNLABELLED) for key in keys])
        self._overlay = Overlay(shapes, self._classes != UNLABELLED, image, feedback)
        self._overlay.require_overlap(image)
        self.has_polygons = True

    def touches(self, window: Window) -> bool:
        return self._overlay.touches(window)

    def read(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        positions, parts = self._overlay.samples(window)
        classes, polygons = np.full((2, *window.shape), UNLABELLED, np.int32)
        classes.flat[positions], polygons.flat[positions] = (
            self._classes[self._overlay.features[parts]],
            parts,
        )
        # Where two classes overlap, neither is sure. Any two class numbers differ in some bit.
        for bit in range((len(self.names) - 1).bit_length()):
            contested = self._overlay.contested(window, self._classes >> bit & 1 == 1)
            classes[contested] = polygons[contested] = UNLABELLED
        return classes, polygons


class RasterLabels(Labels):
    def __init__(self, raster: Raster, image: Raster, feedback: Feedback) -> None:
        require_one_band(raster)
        self.name, self.files, self.has_polygons = raster.name, raster.files, False
        self._aligned = Aligned(raster, image, feedback)
        self._aligned.require_overlap(image)
        found: set[np.generic] = set()

        def values_in(window: Window) -> np.ndarray:
            block = raster.read(window)
            return np.unique(block.values[0][block.valid()])

        def add(values: np.ndarray) -> None:
            found.update(values[: MOST_CLASSES + 1])
            _limit(len(found), raster.name)

        run_in_order(values_in, raster.windows(), add, feedback.part(0, 0))
        if not found:
            raise InputError(tr("{name} holds only no-data. Check its no-data value.", name=raster.name))
        self._values = np.array(sorted(found))  # type: ignore[type-var]
        self.names = [str(key) for key in class_keys(self._values)]

    def read(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        block = self._aligned.read(window)
        classes = np.where(block.valid(), np.searchsorted(self._values, block.values[0]), UNLABELLED).astype(
            np.int32
        )
        return classes, classes


def open_labels(
    source: Shapes | Source, class_value: str, image: Raster, stack: ExitStack, feedback: Feedback
) -> Labels:
    if isinstance(source, Shapes):
        return ShapeLabels(source, class_value, image, feedback)
    return RasterLabels(stack.enter_context(Raster(source)), image, feedback)


def _limit(count: int, name: str) -> None:
    if count > MOST_CLASSES:
        raise InputError(
            tr(
                "{name} has more than {most} classes. Choose a field or raster of classes.",
                name=name,
                most=MOST_CLASSES,
            )
        )
