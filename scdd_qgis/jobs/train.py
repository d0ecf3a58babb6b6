"""Train descriptors on the pixels of an image under points or polygons."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .. import model_file
from ..descriptors.table import METHODS, RULES
from ..errors import InputError
from ..feedback import SILENT, Feedback
from ..model import Committee, Model
from ..outputs import MODEL
from ..text import listing, tr
from .lesson import Lesson, Training, open_lesson

# A member is weak if its proxy of F1 is below this share of the members' median.
_WEAK = 0.8


def train(
    training: Training,
    method: str,
    output: str,
    settings: Mapping[str, Any] | None = None,
    label: str = "",
    feedback: Feedback = SILENT,
) -> Model:
    with open_lesson(training, feedback.part(0, 0.5)) as lesson:
        staged = lesson.outputs.stage(output, MODEL)
        model = fit(lesson, method, settings or {}, label, feedback.part(0.5, 1))
        model_file.save(model, staged)
    return model


def fit(lesson: Lesson, method: str, settings: Mapping[str, Any], label: str, feedback: Feedback) -> Model:
    training, samples = lesson.training, lesson.samples
    label = lesson.label(label, METHODS[method].title)
    estimator = METHODS[method].create(rejection=training.rejection, random_state=training.seed, **settings)
    estimator.fit(samples.values.T, groups=samples.groups, features=lesson.features, feedback=feedback)
    features, used = estimator.features_, len(estimator.held_out_)
    if features.components:
        feedback.info(
            tr(
                "{label}: reduced {layers} layers to {count} components.",
                label=label,
                layers=len(samples.values),
                count=features.components,
            )
        )
    if used < len(samples.pixels):
        feedback.info(
            tr("{label}: fitted to {used} of the pixels, drawn evenly across groups.", label=label, used=used)
        )
    missed = float(np.mean(estimator.held_out_ < estimator.offset_))
    feedback.info(
        tr(
            "{label}: the threshold rejects {share:.1%} of the pixels of held-out groups.",
            label=label,
            share=missed,
        )
    )
    detector = lesson.detector(estimator.recipe_, estimator.kernel_, estimator.offset_, estimator.held_out_)
    parameters = {**estimator.get_params(), **estimator.chosen_}
    del parameters["random_state"]
    parameters |= {name: getattr(features, name) for name in ("standardise", "reduction", "components")}
    return lesson.model(label, method, detector, parameters, samples=used, held_out_rejection=missed)


def train_all(
    training: Training,
    folder: str,
    methods: Sequence[str] = tuple(METHODS),
    rules: Sequence[str] = tuple(RULES),
    prune: bool = False,
    feedback: Feedback = SILENT,
) -> dict[Path, Model]:
    """Write ``<method>.scdd`` and ``combined_<rule>.scdd``. One method's failure does not stop the rest."""
    if not methods:
        raise InputError(tr("Choose at least one descriptor."))
    with open_lesson(training, feedback.part(0, 0.1)) as lesson:
        names = model_names(methods, rules)
        staged = {name: lesson.outputs.stage(Path(folder, f"{name}.scdd"), MODEL) for name in names}
        models = _fit_each(lesson, list(dict.fromkeys(methods)), feedback.part(0.1, 0.95))
        members = _strong(lesson, models, feedback.part(0.95, 1)) if prune else models
        if len(members) > 1:
            scorers, parameters = tuple(m.scorer for m in members), {"members": [m.label for m in members]}
            models = models + [
                lesson.model(
                    lesson.label("", RULES[rule]),
                    f"combined_{rule}",
                    Committee(scorers, rule),
                    parameters,
                )
                for rule in dict.fromkeys(rules)
            ]
        elif rules:
            feedback.warn(tr("Combiners need two descriptors or more, so none was made."))
        for model in models:
            model_file.save(model, staged[model.method])
    written = {Path(folder, f"{model.method}.scdd"): model for model in models}
    warn_of_earlier(Path(folder), written, feedback)
    return written


def model_names(methods: Sequence[str], rules: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*methods, *(f"combined_{rule}" for rule in rules)]))


def warn_of_earlier(folder: Path, written: Iterable[Path], feedback: Feedback) -> None:
    if earlier := sorted(path.name for path in set(folder.glob("*.scdd")) - set(written)):
        feedback.warn(
            tr(
                "The folder also holds earlier models, which 'Classify with all' will apply too: {names}.",
                names=listing(earlier),
            )
        )


def _fit_each(lesson: Lesson, methods: Sequence[str], feedback: Feedback) -> list[Model]:
    lesson.samples  # noqa: B018 - faults of the inputs are no method's failure.
    models = []
    for index, method in enumerate(methods):
        try:
            models.append(
                fit(lesson, method, {}, "", feedback.part(index / len(methods), (index + 1) / len(methods)))
            )
        except (ValueError, ArithmeticError, MemoryError, np.linalg.LinAlgError) as error:
            feedback.warn(
                tr("{method} failed and is left out: {reason}", method=METHODS[method].title, reason=error)
            )
    if not models:
        raise InputError(tr("No descriptor could be trained; the log above says why."))
    return models


def _strong(lesson: Lesson, models: list[Model], feedback: Feedback) -> list[Model]:
    """All miss about as much of the target, so one that accepts far more of the image is wrong more often."""
    values = lesson.background(10_000, feedback)
    proxies = []
    for model in models:
        (detector,) = model.scorer.detectors()
        accepted = np.count_nonzero(
            detector.kernel.score(detector.recipe.apply(values)) >= detector.threshold
        )
        proxies.append((1 - model.training["held_out_rejection"]) ** 2 / (accepted + 1))
    strong = np.array(proxies) >= _WEAK * np.median(proxies)
    if not strong.all():
        weak = listing(model.label for model, keep in zip(models, strong) if not keep)
        feedback.info(
            tr("Left out of the combiners for accepting too much of the image: {labels}.", labels=weak)
        )
    return [model for model, keep in zip(models, strong) if keep]
