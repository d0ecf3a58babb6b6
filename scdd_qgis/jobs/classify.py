"""Apply a model to an image, block by block on all cores."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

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
from .scoring import BoundDetector


@dataclass(frozen=True)
class Scene:
    """An image, and where on it to map."""

    image: Source
    extent: Bounds | None = None  # in the image's CRS
    masks: Masks = field(default_factory=Masks)
    by_position: bool = False


@dataclass
class Mapped:
    model: Model
    hectares: float | None  # None for an image with no CRS
    target_pixels: int = 0
    valid_pixels: int = 0


def classify(
    scene: Scene, model_path: str, map_path: str, score_path: str = "", feedback: Feedback = SILENT
) -> Mapped:
    model = model_file.load(model_path)
    with ExitStack() as stack:
        image = stack.enter_context(Raster(scene.image))
        stack.enter_context(single_blas_thread())
        detector = BoundDetector(model.scorer, image, scene.by_position, exact=bool(score_path))
        area = _area_to_map(image, scene.extent)
        masks = OpenMasks(scene.masks, image, stack, feedback)
        outputs = stack.enter_context(Outputs([*image.files, *masks.files, model_path]))
        staged = [outputs.stage(path, GEOTIFF) for path in (map_path, score_path) if path]
        tags = _tags(model, Path(model_path).name, image.name)
        writers = [
            stack.enter_context(Writer(path, image.grid, area, kind, tags))
            for path, kind in zip(staged, (MAP, SCORE))
        ]
        ground = GroundArea.of(image.grid)
        mapped = Mapped(model, 0.0 if ground else None)

        def work(window: Window) -> tuple[Window, list[np.ndarray], Mapped]:
            wanted = masks.inside(window) if masks.inside else np.ones(window.shape, bool)
            if masks.excluded and wanted.any():
                wanted &= ~masks.excluded(window)
            if wanted.any():
                block = image.read(window, detector.bands)
                wanted &= block.valid()
                margins = detector.margins(block, wanted, feedback)
            else:
                margins = np.full(window.shape, np.nan, np.float32)
            target = margins >= 0
            hectares = ground.hectares(window, target) if ground else None
            labels = target.view(np.uint8) | (~wanted).view(np.uint8) * np.uint8(NO_DATA)
            return (
                window,
                [labels, margins],
                Mapped(model, hectares, int(np.count_nonzero(target)), int(np.count_nonzero(wanted))),
            )

        def write(result: tuple[Window, list[np.ndarray], Mapped]) -> None:
            window, layers, part = result
            for writer, layer in zip(writers, layers):
                writer.write(window, layer)
            mapped.target_pixels += part.target_pixels
            mapped.valid_pixels += part.valid_pixels
            if mapped.hectares is not None and part.hectares:
                mapped.hectares += part.hectares

        windows = image.windows(area)
        run_in_order(work, windows, write, feedback, image.workers(windows))
        if not mapped.valid_pixels and (empty := image.empty_bands(detector.bands, feedback)):
            raise InputError(
                tr(
                    "The model needs bands that are empty in {name}: {bands}. Train it without them.",
                    name=image.name,
                    bands=listing(empty),
                )
            )
    _report(mapped, feedback)
    return mapped


def _area_to_map(image: Raster, extent: Bounds | None) -> Window:
    area = image.grid.window_over(extent) if extent else image.grid.whole
    if not area.size:
        raise InputError(
            tr("The extent lies outside {name}. Choose one on the image, or clear it.", name=image.name)
        )
    return area


def _tags(model: Model, model_name: str, image_name: str) -> dict[str, str]:
    return {
        "SCDD_LABEL": model.label,
        "SCDD_METHOD": model.method,
        "SCDD_MODEL": model_name,
        "SCDD_IMAGE": image_name,
        "SCDD_CLASS_FIELD": str(model.training.get("class_field", "")),
        "SCDD_CLASS_VALUE": str(model.training.get("class_value", "")),
    }


def _report(mapped: Mapped, feedback: Feedback) -> None:
    if not mapped.valid_pixels:
        feedback.warn(tr("No pixel could be mapped: all are no-data or masked."))
        return
    feedback.info(
        tr(
            "{label}: {count:,} target pixels, {share:.1%} of those mapped.",
            label=mapped.model.label,
            count=mapped.target_pixels,
            share=mapped.target_pixels / mapped.valid_pixels,
        )
    )
    if mapped.hectares is None:
        feedback.warn(tr("The image has no CRS, so its area in hectares is unknown."))
    else:
        feedback.info(tr("Mapped area: {hectares:,.2f} ha.", hectares=mapped.hectares))
