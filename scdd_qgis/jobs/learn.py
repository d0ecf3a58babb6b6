"""Train the learners that look at other land: unlabelled pixels, or labelled classes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .. import model_file
from ..descriptors.holdout import assign_folds
from ..errors import InputError
from ..feedback import SILENT, Feedback
from ..learners.cut import Spread
from ..learners.table import PENALTY, SUPERVISED, UNLABELLED
from ..model import Model
from ..outputs import MODEL
from ..sampling.classes import class_keys
from ..solvers import QUIET_SOLVERS
from ..text import tr
from ..threads import run_in_order
from .lesson import Lesson, Training, open_lesson
from .samples import Samples, target_features

MOST_CLASSES = 100
_MOST_LABELLED = 4_000
_FOLDS = 4


def _trained(
    training: Training, output: str, feedback: Feedback, fit: Callable[[Lesson, Feedback], Model]
) -> Model:
    with open_lesson(training, feedback.part(0, 0.2)) as lesson, QUIET_SOLVERS:
        staged = lesson.outputs.stage(output, MODEL)
        model = fit(lesson, feedback.part(0.2, 1))
        model_file.save(model, staged)
    return model


def target_and_image(lesson: Lesson, feedback: Feedback) -> tuple[Samples, np.ndarray, Spread]:
    """Return the target's samples, the (layers, n) values of random pixels, and how the samples lie."""
    from ..learners.unlabelled import IMAGE_PIXELS, MOST_TARGETS

    samples = lesson.samples.thinned(lesson.training.seed, MOST_TARGETS)
    if len(samples.pixels) < len(lesson.samples.pixels):
        feedback.info(
            tr(
                "Drew {kept} of {count} training pixels, evenly across groups.",
                kept=MOST_TARGETS,
                count=len(lesson.samples.pixels),
            )
        )
    grid = lesson.image.grid
    spread = Spread.of(*np.divmod(lesson.samples.pixels, grid.width), grid.whole.size)
    return samples, lesson.background(IMAGE_PIXELS, feedback), spread


def train_unlabelled(
    training: Training,
    method: str,
    output: str,
    penalty: float = PENALTY,
    label: str = "",
    feedback: Feedback = SILENT,
) -> Model:
    def fit(lesson: Lesson, feedback: Feedback) -> Model:
        from ..learners import unlabelled

        samples, image, spread = target_and_image(lesson, feedback.part(0, 0.5))
        learn = unlabelled.biased_svm if method == "biased_svm" else unlabelled.kernel_logistic
        values = unlabelled.with_edges(samples.values, image, training.texture, training.seed)
        learnt = learn(values, samples.groups, image, penalty, training.seed, feedback.part(0.5, 1))
        cut, held_out = learnt.cut(spread)[0], learnt.held_out
        report_cut(held_out.recall(cut), held_out.share(cut), feedback)
        detector = lesson.detector(learnt.recipe, learnt.kernel, cut, held_out.target)
        summary = {"samples": len(samples.pixels), "held_out_rejection": 1 - held_out.recall(cut)}
        return lesson.model(
            lesson.label(label, UNLABELLED[method]), method, detector, {"penalty": penalty}, **summary
        )

    return _trained(training, output, feedback, fit)


def report_cut(recall: float, share: float, feedback: Feedback) -> None:
    feedback.info(
        tr(
            "The threshold keeps {recall:.1%} of the pixels of held-out groups, and accepts {share:.1%} of "
            "the image.",
            recall=recall,
            share=share,
        )
    )


def train_supervised(
    training: Training, method: str, output: str, label: str = "", feedback: Feedback = SILENT
) -> Model:
    def fit(lesson: Lesson, feedback: Feedback) -> Model:
        from ..learners import supervised

        samples, classes = _labelled(lesson, feedback.part(0, 0.3))
        is_target, scores = classes == 0, np.empty(len(classes))
        fits: list[tuple] = []
        folds = np.full(
            len(classes), -2
        )  # Other land is never held out: only the target's scores are wanted.
        folds[is_target] = assign_folds(
            samples.groups[is_target], np.random.default_rng(training.seed), _FOLDS
        )

        def fit_without(fold: int) -> tuple:
            seen = folds != fold
            recipe, kernel = supervised.fit(
                method, samples.values[:, seen], classes[seen], is_target[seen], training.seed
            )
            scores[~seen] = kernel.score(recipe.apply(samples.values[:, ~seen]))
            return recipe, kernel

        run_in_order(fit_without, range(-1, folds.max() + 1), fits.append, feedback.part(0.3, 1))
        missed = float(np.mean(scores[is_target] < 0))
        feedback.info(tr("It misses {share:.1%} of the target pixels of held-out groups.", share=missed))
        detector = lesson.detector(fits[0][0], fits[0][1], 0.0, scores[is_target])
        summary = {"samples": len(classes), "classes": len(np.unique(classes)), "held_out_rejection": missed}
        return lesson.model(
            lesson.label(label, SUPERVISED[method]), f"supervised_{method}", detector, {}, **summary
        )

    return _trained(training, output, feedback, fit)


def _labelled(lesson: Lesson, feedback: Feedback) -> tuple[Samples, np.ndarray]:
    """Return the samples of every class, and their classes. The target's is 0."""
    shapes, parts = lesson.shapes, [lesson.samples]
    is_target, labelled = target_features(shapes, lesson.training.class_value)
    keys = np.array([key or "" for key in class_keys(shapes.classes or [None] * len(labelled))])
    others = np.unique(keys[labelled & ~is_target])
    if len(others) > MOST_CLASSES:
        raise InputError(
            tr(
                "{name} has more than {most} classes. Choose a field or raster of classes.",
                name=shapes.name,
                most=MOST_CLASSES,
            )
        )
    for index, key in enumerate(others):
        try:
            parts.append(
                lesson.samples_of(keys == key, feedback.part(index / len(others), (index + 1) / len(others)))
            )
        except InputError as error:
            feedback.warn(tr("Skipped {name}: {reason}", name=key, reason=error))
    pixels, counts = np.unique(np.concatenate([part.pixels for part in parts]), return_counts=True)
    if disputed := int(np.sum(counts > 1)):
        feedback.warn(tr("Pixels left out for lying in two classes: {count:,}.", count=disputed))
    most = max(100, _MOST_LABELLED // len(parts))
    parts = [
        part.subset(~np.isin(part.pixels, pixels[counts > 1])).thinned(lesson.training.seed, most)
        for part in parts
    ]
    if len(np.unique(parts[0].groups)) < 2 or not any(len(part.pixels) for part in parts[1:]):
        raise InputError(
            tr(
                "A supervised classifier needs samples of the target and of other land. Choose a layer and "
                "a class field that have both, or use 'Map one class'."
            )
        )
    return Samples.joined(parts), np.repeat(np.arange(len(parts)), [len(part.pixels) for part in parts])
