"""Hybrid classification: cluster the image, tie clusters to the target, then classify by them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .. import model_file
from ..errors import InputError, require_charts
from ..features.recipe import FeatureOptions, Recipe
from ..feedback import SILENT, Feedback
from ..kernels.base import PointSet
from ..learners import clusters
from ..learners.table import SUPERVISED
from ..model import Model
from ..outputs import GEOTIFF, HTML, MODEL
from ..raster.grid import Window
from ..raster.writer import NO_DATA, Kind, Writer
from ..report.clusters import Clusters, cluster_colour, clusters_page
from ..sampling.groups import spread_over_groups
from ..solvers import QUIET_SOLVERS
from ..text import listing, tr
from ..threads import run_in_order
from .lesson import Lesson, Training, open_lesson
from .pixels import Patch

_IMAGE_PIXELS = 20_000
_MOST_FOR_SVM = 3_000
_MOST_FEATURES = 20


@dataclass(frozen=True)
class Hybrid:
    count: int = 20
    isodata: bool = False
    classifier: str = "maximum_likelihood"
    target_clusters: Sequence[int] = ()  # from 1; none means that the samples decide


def train_hybrid(
    training: Training,
    hybrid: Hybrid,
    output: str,
    map_path: str = "",
    html_path: str = "",
    label: str = "",
    feedback: Feedback = SILENT,
) -> tuple[Model, Clusters]:
    if not training.has_samples and not hybrid.target_clusters:
        raise InputError(
            tr(
                "Give training samples, or the numbers of the target's clusters. To see the clusters first, "
                "give any one number."
            )
        )
    if html_path:
        require_charts()
    with open_lesson(training, feedback.part(0, 0.1)) as lesson, QUIET_SOLVERS:
        from ..learners.supervised import FITS

        wanted = ((output, MODEL), (map_path, GEOTIFF), (html_path, HTML))
        model_at, map_at, html_at = (
            lesson.outputs.stage(path, kind) if path else None for path, kind in wanted
        )
        values = lesson.background(_IMAGE_PIXELS, feedback.part(0.1, 0.3))
        # The samples play no part in this, so that a cluster keeps its number from run to run.
        recipe = FeatureOptions(components=_MOST_FEATURES if len(values) > _MOST_FEATURES else None).fit(
            values
        )
        X = recipe.apply(values).T
        centres = clusters.spectral_classes(X, hybrid.count, hybrid.isodata, training.seed)
        used, members = np.unique(clusters.nearest_centre(X, centres), return_inverse=True)
        centres = centres[used]
        found = _tie(lesson, hybrid, recipe, centres, values, members)
        feedback.info(
            tr(
                "Of {count} clusters, these are the target: {numbers}.",
                count=len(centres),
                numbers=listing(found.target_numbers, 200),
            )
        )
        kept = spread_over_groups(
            members, np.arange(len(X)), _MOST_FOR_SVM if hybrid.classifier == "svm" else len(X)
        )
        kernel = FITS[hybrid.classifier](
            X[kept], members[kept], found.is_target[members[kept]], training.seed
        )
        typical = (
            recipe.apply(lesson.samples.values) if training.has_samples else X[found.is_target[members]].T
        )
        parameters = {
            "clusters": len(centres),
            "isodata": hybrid.isodata,
            "classifier": hybrid.classifier,
            "target_clusters": found.target_numbers,
        }
        title = tr("hybrid {classifier}", classifier=SUPERVISED[hybrid.classifier])
        model = lesson.model(
            lesson.label(label, title),
            "hybrid",
            lesson.detector(recipe, kernel, 0.0, kernel.score(typical)),
            parameters,
        )
        if model_at:
            model_file.save(model, model_at)
        if html_at:
            html_at.write_text(clusters_page(model.label, found), encoding="utf-8")
        if map_at:
            _write_clusters(lesson, recipe, centres, model.label, map_at, feedback.part(0.4, 1))
    return model, found


def _tie(
    lesson: Lesson,
    hybrid: Hybrid,
    recipe: Recipe,
    centres: np.ndarray,
    values: np.ndarray,
    members: np.ndarray,
) -> Clusters:
    count, samples = len(centres), None
    if count < 2:
        raise InputError(
            tr("{name} has the same values everywhere, so it forms one cluster.", name=lesson.image.name)
        )
    shares = np.bincount(members, minlength=count) / len(members)
    if lesson.training.has_samples:
        nearest = clusters.nearest_centre(recipe.apply(lesson.samples.values).T, centres)
        samples = np.bincount(nearest, minlength=count) / len(nearest)
    if samples is None or hybrid.target_clusters:
        if not set(hybrid.target_clusters) < set(range(1, count + 1)):
            raise InputError(
                tr("The clusters are numbered 1 to {count}. Name some of them, but not all.", count=count)
            )
        is_target = np.isin(np.arange(1, count + 1), hybrid.target_clusters)
    else:
        is_target = clusters.tied_to_target(samples, shares)
    bands = lesson.view.bands
    means = np.array([values[: len(bands), members == index].mean(axis=1) for index in range(count)])
    return Clusters([band.name or str(band.number) for band in bands], means, shares, samples, is_target)


def _write_clusters(
    lesson: Lesson, recipe: Recipe, centres: np.ndarray, label: str, path: Path, feedback: Feedback
) -> None:
    image, view, distances = lesson.image, lesson.view, PointSet(centres)
    stored = recipe.for_stored(*view.scaling())
    kind = Kind(
        "clusters", np.uint8, NO_DATA, {n: (*cluster_colour(n), 255) for n in range(1, len(centres) + 1)}
    )

    def work(window: Window) -> tuple[Window, np.ndarray]:
        patch, numbers = Patch(image, window, [view], lesson.masks.excluded), np.empty(window.size, np.uint8)
        usable = patch.usable(view) & (lesson.masks.inside(window).ravel() if lesson.masks.inside else True)
        for slab, values in patch.slabs(view, usable):
            for run, squares in distances.chunks(stored.apply(values, np.float32), by_sample=True):
                numbers[slab][run] = squares.argmin(axis=1) + 1
        return window, np.where(usable, numbers, np.uint8(NO_DATA)).reshape(window.shape)

    windows = image.windows(square=view.texture.halo > 0)
    with Writer(
        path, image.grid, image.grid.whole, kind, {"SCDD_LABEL": label, "SCDD_IMAGE": image.name}
    ) as writer:
        run_in_order(work, windows, lambda result: writer.write(*result), feedback, image.workers(windows))
