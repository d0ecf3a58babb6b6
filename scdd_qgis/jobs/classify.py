"""Apply models to an image, block by block on all cores."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import model_file
from ..errors import InputError
from ..feedback import SILENT, Feedback
from ..model import Model
from ..outputs import GEOTIFF, Outputs
from ..raster.area import GroundArea
from ..raster.grid import Bounds, Window
from ..raster.image import Raster, Source
from ..raster.masks import Masks, OpenMasks
from ..raster.writer import MAP, NO_DATA, SCORE, Writer
from ..text import listing, tr
from ..threads import run_in_order, single_blas_thread
from .drift import warn_of_drift
from .pixels import Patch
from .provenance import model_tags
from .scoring import Scoring, view_of

MOST_MODELS = 100
_PROBES = 64  # pixels of each window that are kept to judge the image's values by


@dataclass(frozen=True)
class Scene:
    """An image, and where on it to map."""

    image: Source
    extent: Bounds | None = None  # in the image's CRS
    masks: Masks = field(default_factory=Masks)
    by_position: bool = False


@dataclass(frozen=True)
class Order:
    """A model, its file if it has one, and the rasters wanted of it."""

    model: Model
    model_path: str
    map_path: str
    score_path: str = ""
    digest: str = ""

    @classmethod
    def of_file(cls, model_path: str | Path, map_path: str | Path, score_path: str | Path = "") -> Order:
        model = model_file.load(model_path)
        return cls(model, str(model_path), str(map_path), str(score_path), model_file.digest(model_path))


@dataclass
class Mapped:
    order: Order
    hectares: float | None  # None for an image with no CRS
    target_pixels: int = 0
    valid_pixels: int = 0

    @property
    def model(self) -> Model:
        return self.order.model


class _Part(NamedTuple):
    """One model's share of one window."""

    layers: list[np.ndarray]
    hectares: float
    target_pixels: int
    valid_pixels: int


def classify(
    scene: Scene, model_path: str, map_path: str, score_path: str = "", feedback: Feedback = SILENT
) -> Mapped:
    return classify_many(scene, [Order.of_file(model_path, map_path, score_path)], feedback)[0]


def classify_folder(
    scene: Scene, models: str, folder: str, scores: bool, feedback: Feedback = SILENT
) -> list[Mapped]:
    """Apply every model in a folder. One that cannot be applied is reported, and the others go on."""
    paths = sorted(path for path in Path(models).glob("[!.]*") if path.suffix.lower() == ".scdd")
    if not 0 < len(paths) <= MOST_MODELS:
        raise InputError(
            tr(
                "{folder} holds {count} .scdd models. Choose a folder of 1 to {most}.",
                folder=models,
                count=len(paths),
                most=MOST_MODELS,
            )
        )
    orders, failures = [], []
    with Raster(scene.image) as image:
        for path in paths:
            try:
                order = Order.of_file(
                    path,
                    Path(folder, f"{path.stem}.tif"),
                    Path(folder, f"{path.stem}_score.tif") if scores else "",
                )
                for detector in order.model.scorer.detectors():
                    view_of(detector, image, scene.by_position)
                orders.append(order)
            except InputError as error:
                failures.append(tr("Skipped {name}: {reason}", name=path.name, reason=error))
    if not orders:
        raise InputError(failures[0])
    for failure in failures:
        feedback.warn(failure)
    return classify_many(scene, orders, feedback)


def classify_many(scene: Scene, orders: Sequence[Order], feedback: Feedback = SILENT) -> list[Mapped]:
    """Make every order's rasters in one pass over the image."""
    with ExitStack() as stack:
        image = stack.enter_context(Raster(scene.image))
        masks = OpenMasks(scene.masks, image, stack, feedback)
        outputs = stack.enter_context(
            Outputs([*image.files, *masks.files, *(order.model_path for order in orders)])
        )
        return MapMaker(scene, image, masks, outputs, [(o.map_path, o.score_path) for o in orders]).make(
            orders, feedback
        )


class MapMaker:
    """Checks the extent and the outputs when it is made, so that a job can do so before it trains."""

    def __init__(
        self,
        scene: Scene,
        image: Raster,
        masks: OpenMasks,
        outputs: Outputs,
        paths: Sequence[tuple[str, str]],
    ) -> None:
        self._image, self._masks, self._by_position = image, masks, scene.by_position
        self._area = image.grid.window_over(scene.extent) if scene.extent else image.grid.whole
        if not self._area.size:
            raise InputError(
                tr("The extent lies outside {name}. Choose one on the image, or clear it.", name=image.name)
            )
        self.staged = [[outputs.stage(path, GEOTIFF) for path in pair if path] for pair in paths]
        self._ground = GroundArea.of(image.grid)

    def make(self, orders: Sequence[Order], feedback: Feedback) -> list[Mapped]:
        image, results = self._image, [Mapped(order, 0.0 if self._ground else None) for order in orders]
        probes: list[np.ndarray] = []
        with ExitStack() as stack:
            stack.enter_context(single_blas_thread())
            scorers, exact = [o.model.scorer for o in orders], [bool(o.score_path) for o in orders]
            scoring = Scoring(scorers, exact, image, self._by_position)
            writers = [
                [
                    stack.enter_context(Writer(path, image.grid, self._area, kind, _tags(order, image)))
                    for path, kind in zip(paths, (MAP, SCORE))
                ]
                for order, paths in zip(orders, self.staged)
            ]

            def write(result: tuple[Window, list[_Part], np.ndarray | None]) -> None:
                window, parts, probe = result
                if probe is not None:
                    probes.append(probe)
                for mapped, pair, part in zip(results, writers, parts):
                    for writer, layer in zip(pair, part.layers):
                        writer.write(window, layer)
                    mapped.target_pixels += part.target_pixels
                    mapped.valid_pixels += part.valid_pixels
                    if mapped.hectares is not None:
                        mapped.hectares += part.hectares

            # Each model's results wait in memory for the writer, so many models take smaller windows.
            pixels = (1 << 21) // len(orders) if len(orders) > 4 else None
            windows = image.windows(
                self._area, pixels, square=any(view.texture.halo for view in scoring.views)
            )
            run_in_order(
                lambda w: self._work(scoring, exact, w, feedback),
                windows,
                write,
                feedback,
                image.workers(windows),
            )
        bands = scoring.views[0].bands
        if not results[0].valid_pixels and (empty := image.empty_bands(bands, feedback)):
            raise InputError(
                tr(
                    "The model needs bands that are empty in {name}: {bands}. Train it without them.",
                    name=image.name,
                    bands=listing(empty),
                )
            )
        if (values := np.concatenate([np.empty((len(bands), 0)), *probes], axis=1)).size:
            warn_of_drift(orders[0].model, bands, np.median(values, axis=1), feedback)
        _report(results, feedback)
        return results

    def _work(
        self, scoring: Scoring, exact: list[bool], window: Window, feedback: Feedback
    ) -> tuple[Window, list[_Part], np.ndarray | None]:
        wanted, probe = self._masks.inside(window) if self._masks.inside else None, None
        if wanted is None or wanted.any():
            patch = Patch(self._image, window, scoring.views, self._masks.excluded)
            margins = scoring.margins(patch, wanted, feedback)
            probed = np.linspace(0, window.size - 1, _PROBES).astype(int)
            probe = patch.at(scoring.views[0].plain, probed[~np.isnan(margins[0][probed])])
        else:
            margins = [np.full(window.size, np.nan, np.float32)] * len(exact)
        return (
            window,
            [self._part(window, m.reshape(window.shape), keep) for m, keep in zip(margins, exact)],
            probe,
        )

    def _part(self, window: Window, margins: np.ndarray, with_score: bool) -> _Part:
        target, missing = margins >= 0, np.isnan(margins)
        labels = target.view(np.uint8) | missing.view(np.uint8) * np.uint8(NO_DATA)
        return _Part(
            [labels, margins] if with_score else [labels],
            self._ground.hectares(window, target) if self._ground else 0.0,
            int(np.count_nonzero(target)),
            window.size - int(np.count_nonzero(missing)),
        )


def _tags(order: Order, image: Raster) -> dict[str, str]:
    tags = {
        "SCDD_LABEL": order.model.label,
        "SCDD_METHOD": order.model.method,
        "SCDD_IMAGE": image.name,
        "SCDD_CLASS_FIELD": str(order.model.training.get("class_field", "")),
        "SCDD_CLASS_VALUE": str(order.model.training.get("class_value", "")),
    }
    return tags | (model_tags(order.model_path, order.digest, order.map_path) if order.model_path else {})


def _report(results: Sequence[Mapped], feedback: Feedback) -> None:
    for mapped in results:
        if not mapped.valid_pixels:
            feedback.warn(tr("No pixel could be mapped: all are no-data or masked."))
            continue
        share = mapped.target_pixels / mapped.valid_pixels
        line = tr(
            "{label}: {count:,} target pixels, {share:.1%} of those mapped.",
            label=mapped.model.label,
            count=mapped.target_pixels,
            share=share,
        )
        area = (
            ""
            if mapped.hectares is None
            else " " + tr("Mapped area: {hectares:,.2f} ha.", hectares=mapped.hectares)
        )
        feedback.info(line + area)
    if results[0].hectares is None:
        feedback.warn(tr("The image has no CRS, so its area in hectares is unknown."))
