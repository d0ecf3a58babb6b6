"""The paper in one go: train every descriptor and combiner, map with each, and compare the maps."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..assessment.comparison import Comparison
from ..descriptors.table import RULES
from ..errors import InputError, require_charts
from ..feedback import Feedback
from ..outputs import GEOTIFF, MODEL
from ..raster.image import Raster, Source
from ..raster.shapes import centres
from ..sampling.classes import class_keys
from ..text import tr
from .classify import Mapped, Order, Scene, classify_many
from .compare import Candidate, Contest, compare
from .lesson import Training
from .reference import open_reference
from .samples import target_features
from .split import split
from .train import model_names, train_all, warn_of_earlier

Stage = Callable[[str, tuple[str, ...]], Path]


class Study(NamedTuple):
    maps: list[Mapped]  # the first of the comparison's maps, in its order
    comparison: Comparison


def held_out(training: Training, share: float, feedback: Feedback) -> np.ndarray:
    """Return which features to test on: whole groups of every class."""
    shapes = training.shapes
    is_target, labelled = target_features(shapes, training.class_value)
    places, is_point = centres(shapes)
    usable = labelled & np.isfinite(places).all(axis=1)
    some, nothing = shapes.subset(usable), [None] * np.count_nonzero(usable)
    held, classes = np.zeros(len(usable), bool), some.classes or nothing
    held[usable] = split(
        places[usable], is_point[usable], classes, some.groups or nothing, share, training.seed
    )
    if not (held & is_target).any():
        raise InputError(
            tr(
                "{name} has only one group of the target, so none can be held out. Add more, or give a "
                "reference.",
                name=shapes.name,
            )
        )
    # No model learns from other land, so a class too small to split is better tested on than lost.
    keys = np.array([key or "" for key in class_keys(shapes.classes or [None] * len(held))])
    held |= usable & ~np.isin(keys, keys[held])
    feedback.info(
        tr(
            "With no separate reference, {count} features are held out to test on, {target} of them target.",
            count=np.count_nonzero(held),
            target=np.count_nonzero(held & is_target),
        )
    )
    return held


def study(
    training: Training,
    scene: Scene,
    methods: Sequence[str],
    contest: Contest,
    folder: Path,
    stage: Stage,
    html_path: str,
    about: Sequence[tuple[str, str]],
    feedback: Feedback,
) -> Study:
    """Our maps join the contest's. Every file goes through ``stage``, so the folder changes all at once."""
    names = model_names(methods, RULES)
    kinds = {".scdd": MODEL, ".tif": GEOTIFF, "_score.tif": GEOTIFF}
    staged = {
        name + end: stage(str(folder / (name + end)), kind) for name in names for end, kind in kinds.items()
    }
    _check_early(scene.image, contest, html_path, Feedback(is_cancelled=feedback.is_cancelled))
    with tempfile.TemporaryDirectory(prefix=".scdd-", dir=folder) as scratch:
        models = train_all(training, scratch, methods, list(RULES), False, feedback.part(0, 0.4))
        orders = [Order.of_file(p, p.with_suffix(".tif"), p.with_name(f"{p.stem}_score.tif")) for p in models]
        maps = [_moved(mapped, folder) for mapped in classify_many(scene, orders, feedback.part(0.4, 0.8))]
        ours = [
            Candidate(Source(order.score_path), kept_at=mapped.order.score_path)
            for order, mapped in zip(orders, maps)
        ]
        contest = replace(contest, candidates=[*ours, *contest.candidates], base=0)
        settings = [(tr("Image"), scene.image.path), (tr("Random seed"), str(training.seed))]
        comparison = compare(contest, html_path, feedback.part(0.8, 1), [*settings, *about])
        for name, path in staged.items():
            if Path(scratch, name).exists():
                Path(scratch, name).replace(path)
    warn_of_earlier(folder, (folder / path.name for path in models), feedback)
    return Study(maps, comparison)


def _check_early(image: Source, contest: Contest, html_path: str, quiet: Feedback) -> None:
    """Find a wrong reference before the training, not after it."""
    if html_path:
        require_charts()
    with ExitStack() as stack:
        raster = stack.enter_context(Raster(image))
        for reference in contest.references:
            open_reference(*reference, raster, stack, quiet)


def _moved(mapped: Mapped, folder: Path) -> Mapped:
    paths: dict[str, Any] = {
        name: str(folder / Path(getattr(mapped.order, name)).name)
        for name in ("model_path", "map_path", "score_path")
    }
    return replace(mapped, order=replace(mapped.order, **paths))
