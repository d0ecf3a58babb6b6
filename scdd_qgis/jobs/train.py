"""Train a descriptor on the pixels of an image under points or polygons."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from .. import model_file
from ..descriptors.table import METHODS
from ..errors import InputError
from ..features.bands import BandChoice
from ..features.recipe import FeatureOptions, varying
from ..feedback import SILENT, Feedback
from ..model import QUANTILES, Detector, Model
from ..outputs import MODEL, Outputs
from ..raster.image import Raster, Source
from ..raster.masks import Masks, OpenMasks
from ..raster.shapes import Overlay, Shapes
from ..text import listing, tr
from .samples import Samples, read_samples, target_features

_FEW_GROUPS = 5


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


def train(
    training: Training,
    method: str,
    output: str,
    settings: Mapping[str, Any] | None = None,
    label: str = "",
    feedback: Feedback = SILENT,
) -> Model:
    estimator = METHODS[method].create(
        rejection=training.rejection, random_state=training.seed, **(settings or {})
    )
    with ExitStack() as stack:
        image = stack.enter_context(Raster(training.image))
        masks = OpenMasks(training.masks, image, stack, feedback)
        outputs = stack.enter_context(Outputs([*image.files, *masks.files, training.shapes.path]))
        staged = outputs.stage(output, MODEL)
        bands, samples = gather(training, image, masks, feedback.part(0, 0.5))
        model = fit(training, bands, samples, method, estimator, label, feedback.part(0.5, 1))
        model_file.save(model, staged)
    return model


def gather(
    training: Training, image: Raster, masks: OpenMasks, feedback: Feedback
) -> tuple[BandChoice, Samples]:
    """Read the target's pixels in the bands that hold any data."""
    target, labelled = target_features(training.shapes, training.class_value)
    if not labelled.all():
        feedback.info(tr("Features with no class, left out: {count}.", count=np.count_nonzero(~labelled)))
    overlay = Overlay(training.shapes, target, image, feedback)
    overlay.require_overlap(image)
    empty = image.empty_bands(image.bands, feedback)
    used = [band for band in image.bands if band not in empty]
    if not used:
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
    choice = BandChoice(
        tuple(band.name for band in image.bands),
        tuple(map(image.bands.index, used)),
        tuple(map(image.bands.index, empty)),
    )
    return choice, read_samples(
        image, used, training.shapes, overlay, masks.excluded, training.seed, feedback
    )


def fit(
    training: Training,
    bands: BandChoice,
    samples: Samples,
    method: str,
    estimator: Any,
    label: str,
    feedback: Feedback,
) -> Model:
    count, groups = len(samples.pixels), int(samples.groups.max()) + 1
    estimator.check_sample_count(count)
    if not varying(samples.values).any():
        raise InputError(
            tr(
                "All {count} training pixels have the same values. Add samples from other places.",
                count=count,
            )
        )
    feedback.info(tr("Training on {count} pixels in {groups} groups.", count=count, groups=groups))
    if groups < _FEW_GROUPS:
        feedback.warn(
            tr("With so few groups the threshold is rough. Samples from more fields would steady it.")
        )
    estimator.fit(samples.values.T, groups=samples.groups, features=training.features, feedback=feedback)
    used = len(estimator.held_out_)
    if used < count:
        feedback.info(tr("This method is fitted to {used} of them, drawn evenly across groups.", used=used))
    missed = float(np.mean(estimator.held_out_ < estimator.offset_))
    feedback.info(tr("The threshold rejects {share:.1%} of the pixels of held-out groups.", share=missed))
    parameters = {**estimator.get_params(), **estimator.chosen_, **asdict(training.features)}
    del parameters["random_state"]
    return Model(
        label.strip() or f"{training.class_value.strip() or training.shapes.name} ({METHODS[method].title})",
        method,
        Detector(
            bands,
            estimator.recipe_,
            estimator.kernel_,
            estimator.offset_,
            np.quantile(estimator.held_out_, QUANTILES),
        ),
        parameters,
        training.seed,
        {
            "image": training.image.name,
            "layer": training.shapes.name,
            "class_field": training.shapes.class_field,
            "class_value": training.class_value.strip(),
            "samples": used,
            "groups": groups,
            "held_out_rejection": missed,
        },
    )
