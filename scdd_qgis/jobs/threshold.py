"""Try other thresholds on a score raster, and save the map and model of the one chosen."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from .. import model_file
from ..assessment.scores import ScoreCounts
from ..errors import InputError
from ..feedback import SILENT, Feedback
from ..outputs import GEOTIFF, MODEL, Outputs
from ..raster.area import GroundArea
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.writer import MAP, NO_DATA, Writer
from ..text import tr
from ..threads import run_in_order
from .provenance import made_by, model_beside, model_tags
from .verdicts import Reading, Verdicts, how_to_read


@dataclass(frozen=True)
class Histogram:
    """How much of a raster has each score."""

    counts: ScoreCounts
    level: float  # the threshold as it stands
    in_hectares: bool  # or else in pixels, for want of a CRS
    has_model: bool  # whether one of our models made it
    model_path: str  # empty if that model is not to be found

    def mapped(self, thresholds: np.ndarray) -> np.ndarray:
        return self.counts.accepted(thresholds).sum(axis=0)

    def span(self) -> tuple[float, float]:
        """Return the scores worth trying. Far below the threshold their tail has no end."""
        levels = self.counts.levels()
        above = self.mapped(levels)
        low, high = (float(levels[above >= share * above[0]][-1]) for share in (0.995, 0.0005))
        if high > self.level:
            low = max(low, self.level - 3 * (high - self.level))
        low, high = min(low, self.level), max(high, self.level)
        margin = 0.02 * (high - low) or 1.0
        return low - margin, high + margin


def histogram(source: Source, threshold: float | None, feedback: Feedback = SILENT) -> Histogram:
    with Raster(source) as raster:
        reading = how_to_read(raster, None, threshold, feedback.part(0, 0))
        scores, ground = Verdicts(raster, reading, raster, feedback), GroundArea.of(raster.grid)
        counts = ScoreCounts.empty()

        def work(window: Window) -> ScoreCounts:
            values, valid = scores.read(window)
            hectares = ground.of_pixels(window).ravel()[valid] if ground else None
            return ScoreCounts(
                values[valid], np.zeros(np.count_nonzero(valid), bool), hectares, counts.dropped
            )

        windows = raster.windows()
        run_in_order(work, windows, counts.add, feedback, raster.workers(windows))
        if not len(counts.levels()):
            raise InputError(tr("{name} holds no data.", name=raster.name))
        return Histogram(
            counts, reading.level, ground is not None, "SCDD_MODEL" in raster.metadata, model_beside(raster)
        )


def save_threshold(
    source: Source,
    threshold: float,
    label: str,
    map_path: str,
    models: tuple[str, str] | None = None,
    feedback: Feedback = SILENT,
) -> None:
    """Write the map of scores from ``threshold`` up. ``models`` are the raster's model and its new copy."""
    with ExitStack() as stack:
        raster = stack.enter_context(Raster(source))
        outputs = stack.enter_context(Outputs([*raster.files, *(models or ())[:1]]))
        staged = outputs.stage(map_path, GEOTIFF)
        tags = {
            k: v
            for k, v in raster.metadata.items()
            if k.startswith("SCDD_") and not k.startswith("SCDD_MODEL")
        }
        if models:
            new = outputs.stage(models[1], MODEL)
            _shift_model(raster, Path(models[0]), threshold, label, new)
            tags |= model_tags(models[1], model_file.digest(new), map_path)
        writer = stack.enter_context(
            Writer(staged, raster.grid, raster.grid.whole, MAP, tags | {"SCDD_LABEL": label})
        )
        scores = Verdicts(raster, Reading(True, threshold), raster, feedback)

        def work(window: Window) -> tuple[Window, np.ndarray]:
            values, valid = scores.read(window)
            return window, np.where(valid, scores.reading.accepts(values), np.uint8(NO_DATA)).reshape(
                window.shape
            )

        windows = raster.windows()
        run_in_order(work, windows, lambda result: writer.write(*result), feedback, raster.workers(windows))


def _shift_model(raster: Raster, path: Path, shift: float, label: str, new_path: Path) -> None:
    """A score raster holds scores less the model's threshold."""
    model = model_file.load(path)
    if not made_by(raster, path):
        raise InputError(
            tr(
                "{model} is not the model that made {name}. Choose that model, or classify again.",
                model=path.name,
                name=raster.name,
            )
        )
    scorer: Any = model.scorer  # Every kind is a dataclass with a threshold.
    scorer = replace(scorer, threshold=scorer.threshold + shift)
    parameters = model.parameters | {"threshold_shift": model.parameters.get("threshold_shift", 0) + shift}
    model_file.save(replace(model, label=label, scorer=scorer, parameters=parameters), new_path)
