"""What every method learns from: an image, opened with its samples and masks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError, require, too_few
from ..features.bands import BandChoice
from ..features.recipe import FeatureOptions, Recipe, varying
from ..features.texture import Texture
from ..feedback import Feedback
from ..kernels.base import Kernel
from ..model import QUANTILES, Detector, Model, Scorer
from ..outputs import Outputs
from ..raster.image import MOST_BANDS, Band, Raster, Source
from ..raster.masks import Masks, OpenMasks
from ..raster.shapes import Overlay, Shapes
from ..text import listing, tr
from .background import read_background
from .drift import usual_ranges
from .pixels import View
from .samples import Samples, read_samples, target_features

# For clusters that the user names.
NO_SAMPLES = Shapes("", ())
_FEW_GROUPS = 5
_FEWEST_SAMPLES = 5
_LANDSCAPE_PIXELS = 4_000


@dataclass(frozen=True)
class Training:
    """What to learn from, whatever the method."""

    image: Source
    shapes: Shapes
    class_value: str = ""
    masks: Masks = field(default_factory=Masks)
    features: FeatureOptions = field(default_factory=FeatureOptions)
    rejection: float = 0.1
    seed: int = 0
    bands: Sequence[int] = ()  # band numbers; none means all
    texture: Texture = field(default_factory=Texture)

    @property
    def has_samples(self) -> bool:
        return self.shapes is not NO_SAMPLES

    @property
    def target_name(self) -> str:
        return self.class_value.strip() or self.shapes.name or self.image.name


@contextmanager
def open_lesson(training: Training, feedback: Feedback) -> Iterator[Lesson]:
    """Open the inputs. Files staged in the lesson's ``outputs`` take their names when it ends."""
    require("sklearn.svm")
    with ExitStack() as stack:
        image = stack.enter_context(Raster(training.image))
        masks = OpenMasks(training.masks, image, stack, feedback)
        outputs = stack.enter_context(Outputs([*image.files, *masks.files, training.shapes.path]))
        yield Lesson(training, image, masks, outputs, feedback)


class Lesson:
    """Pixels are read when they are first asked for, so outputs can be checked before that."""

    def __init__(
        self, training: Training, image: Raster, masks: OpenMasks, outputs: Outputs, feedback: Feedback
    ) -> None:
        self.training, self.image, self.masks, self.outputs = training, image, masks, outputs
        self.shapes, self._feedback = training.shapes, feedback
        used, empty = _bands_to_use(image, training.bands, feedback)
        position = image.bands.index
        self.bands = BandChoice(
            tuple(band.name for band in image.bands), tuple(map(position, used)), tuple(map(position, empty))
        )
        self.use_texture(training.texture)

    def use_texture(self, texture: Texture) -> None:
        """Choose the layers to read; call it before ``samples``."""
        count = len(self.bands.used) * texture.layers_per_band
        if count > MOST_BANDS:
            raise InputError(
                tr(
                    "The bands and their windows make {count} layers; the limit is {most}. Choose fewer.",
                    count=count,
                    most=MOST_BANDS,
                )
            )
        self.view = View(tuple(self.image.bands[index] for index in self.bands.used), texture)

    def samples_of(self, features: np.ndarray, feedback: Feedback) -> Samples:
        overlay = Overlay(self.shapes, features, self.image, feedback)
        overlay.require_overlap(self.image)
        return read_samples(
            self.image, self.view, self.shapes, overlay, self.masks.excluded, self.training.seed, feedback
        )

    @cached_property
    def samples(self) -> Samples:
        """The target's."""
        is_target, labelled = target_features(self.shapes, self.training.class_value)
        if not labelled.all():
            self._feedback.info(
                tr("Features with no class, left out: {count}.", count=np.count_nonzero(~labelled))
            )
        samples = self.samples_of(is_target, self._feedback)
        count, groups = len(samples.pixels), int(samples.groups.max()) + 1
        if count < _FEWEST_SAMPLES:
            raise too_few(count, _FEWEST_SAMPLES)
        if not varying(samples.values[: len(self.view.bands)]).any():
            raise InputError(
                tr(
                    "All {count} training pixels have the same values. Add samples from other places.",
                    count=count,
                )
            )
        self._feedback.info(tr("Training on {count} pixels in {groups} groups.", count=count, groups=groups))
        if groups < _FEW_GROUPS:
            self._feedback.warn(
                tr("With so few groups the threshold is rough. Samples from more fields would steady it.")
            )
        return samples

    def background(self, count: int, feedback: Feedback) -> np.ndarray:
        """Return the (layers, n) values of random pixels of the image."""
        values = read_background(self.image, self.view, self.masks, count, self.training.seed, feedback)
        if values.shape[1] < _FEWEST_SAMPLES:
            raise InputError(
                tr(
                    "Next to no pixel of {name} is left to map. Check the study area and the area to leave "
                    "out.",
                    name=self.image.name,
                )
            )
        return values

    @cached_property
    def features(self) -> FeatureOptions:
        """The user's options, with pixels of the image if components are to be found."""
        layers, count = self.samples.values.shape
        options = self.training.features.settled(layers, count, self.training.seed)
        if not options.components:
            return options
        values = self.background(_LANDSCAPE_PIXELS, self._feedback.part(1, 1))
        return replace(options, landscape=values)

    @cached_property
    def _band_ranges(self) -> list[list[float]]:
        values = read_background(
            self.image, self.view.plain, self.masks, 2000, 0, self._feedback.part(1, 1), budget=0
        )
        return usual_ranges(
            values, self.samples.values[: len(self.view.bands)] if self.training.has_samples else values
        )

    def detector(
        self,
        recipe: Recipe,
        kernel: Kernel,
        threshold: float,
        held_out: np.ndarray,
        texture: Texture | None = None,
    ) -> Detector:
        return Detector(
            self.bands,
            recipe,
            kernel,
            threshold,
            np.quantile(held_out, QUANTILES),
            texture or self.view.texture,
        )

    def model(
        self, label: str, method: str, scorer: Scorer, parameters: Mapping[str, Any], **summary: Any
    ) -> Model:
        """Wrap a scorer with the record of how it was made."""
        training = self.training
        record: dict[str, Any] = {
            "image": training.image.name,
            "samples": 0,
            "groups": 0,
            "band_ranges": self._band_ranges,
        }
        if training.has_samples:
            record |= {
                "layer": training.shapes.name,
                "class_field": training.shapes.class_field,
                "class_value": training.class_value.strip(),
                "samples": len(self.samples.pixels),
                "groups": int(self.samples.groups.max()) + 1,
            }
        return Model(label, method, scorer, dict(parameters), training.seed, record | summary)

    def label(self, given: str, method_title: str) -> str:
        return given.strip() or f"{self.training.target_name} ({method_title})"


def _bands_to_use(image: Raster, numbers: Sequence[int], feedback: Feedback) -> tuple[list[Band], list[Band]]:
    """Return the chosen bands that hold data, and those that are empty."""
    if unknown := sorted(set(numbers) - {band.number for band in image.bands}):
        raise InputError(
            tr(
                "{name} has no data band {unknown}. Its bands are: {bands}.",
                name=image.name,
                unknown=listing(unknown),
                bands=listing(image.bands),
            )
        )
    chosen = [band for band in image.bands if band.number in numbers or not numbers]
    empty = image.empty_bands(chosen, feedback)
    if len(empty) == len(chosen):
        raise InputError(tr("{name} holds only no-data. Check its no-data value.", name=image.name))
    if empty:
        feedback.warn(tr("Bands left out because they are empty everywhere: {bands}.", bands=listing(empty)))
    if image.alpha:
        feedback.info(
            tr(
                "Band {bands} is marked as transparency (alpha), so it only masks the others.",
                bands=listing(image.alpha),
            )
        )
    if image.has_palette:
        feedback.warn(
            tr(
                "{name} has a colour palette. The model learns its stored numbers, not its colours.",
                name=image.name,
            )
        )
    return [band for band in chosen if band not in empty], empty
