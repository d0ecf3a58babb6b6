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
from ..features.recipe import FeatureOptions, varying
from ..features.texture import Texture
from ..feedback import Feedback
from ..model import Model, Scorer
from ..outputs import Outputs
from ..raster.image import MOST_BANDS, Band, Raster, Source
from ..raster.masks import Masks, OpenMasks
from ..raster.shapes import Overlay, Shapes
from ..text import listing, tr
from .background import read_background
from .drift import usual_ranges
from .pixels import View
from .samples import Samples, read_samples, target_features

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
    def target_name(self) -> str:
        return self.class_value.strip() or self.shapes.name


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
        self._feedback = feedback
        self.is_target, self.labelled = target_features(training.shapes, training.class_value)
        if not self.labelled.all():
            feedback.info(
                tr("Features with no class, left out: {count}.", count=np.count_nonzero(~self.labelled))
            )
        self.overlay = Overlay(training.shapes, self.is_target, image, feedback)
        self.overlay.require_overlap(image)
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

    def samples_under(self, overlay: Overlay, feedback: Feedback) -> Samples:
        return read_samples(
            self.image,
            self.view,
            self.training.shapes,
            overlay,
            self.masks.excluded,
            self.training.seed,
            feedback,
        )

    @cached_property
    def samples(self) -> Samples:
        samples = self.samples_under(self.overlay, self._feedback)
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

    def background(self, count: int, feedback: Feedback) -> tuple[np.ndarray, np.ndarray]:
        """Return random pixels of the image and their (layers, n) values."""
        return read_background(self.image, self.view, self.masks, count, self.training.seed, feedback)

    @cached_property
    def features(self) -> FeatureOptions:
        """The user's options, with pixels of the image if components are to be found."""
        layers, count = self.samples.values.shape
        options = self.training.features.settled(layers, count, self.training.seed)
        if not options.components:
            return options
        _, values = self.background(_LANDSCAPE_PIXELS, self._feedback.part(1, 1))
        return replace(options, landscape=values if values.size else None)

    @cached_property
    def _band_ranges(self) -> list[list[float]]:
        plain = View(self.view.bands, Texture())
        _, values = read_background(
            self.image, plain, self.masks, 2000, 0, self._feedback.part(1, 1), budget=0
        )
        return usual_ranges(values, self.samples.values[: len(plain.bands)])

    def model(
        self, label: str, method: str, scorer: Scorer, parameters: Mapping[str, Any], **summary: Any
    ) -> Model:
        """Wrap a scorer with the record of how it was made."""
        training = self.training
        record = {
            "image": training.image.name,
            "layer": training.shapes.name,
            "class_field": training.shapes.class_field,
            "class_value": training.class_value.strip(),
            "samples": len(self.samples.pixels),
            "groups": int(self.samples.groups.max()) + 1,
            "band_ranges": self._band_ranges,
        }
        return Model(label, method, scorer, dict(parameters), training.seed, record | summary)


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
