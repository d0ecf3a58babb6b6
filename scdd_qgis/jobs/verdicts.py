"""Reading a map or a score raster, ours or another tool's, as target or other."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..feedback import Feedback
from ..raster.grid import Window
from ..raster.image import Raster
from ..raster.writer import MAP, SCORE, TARGET
from ..text import tr
from ..threads import run_in_order


@dataclass(frozen=True)
class Reading:
    """A map's target is one value; a score raster's is every value from a threshold up."""

    is_score: bool
    level: float

    def accepts(self, values: np.ndarray) -> np.ndarray:
        level = values.dtype.type(self.level) if values.dtype.kind == "f" else self.level
        return values >= level if self.is_score else values == level


def scaled(raster: Raster, stored: np.ndarray) -> np.ndarray:
    """Apply the first band's scale and offset, if it has any."""
    band = raster.bands[0]
    return stored if (band.scale, band.offset) == (1, 0) else stored * band.scale + band.offset


def require_one_band(raster: Raster) -> None:
    if len(raster.bands) != 1:
        raise InputError(
            tr(
                "{name} has {count} bands, where a map of one band is needed.",
                name=raster.name,
                count=len(raster.bands),
            )
        )


def how_to_read(
    raster: Raster, map_value: float | None, threshold: float | None, feedback: Feedback
) -> Reading:
    require_one_band(raster)
    if map_value is not None and threshold is not None:
        raise InputError(tr("Give the map's target value or a score threshold, not both."))
    if map_value is not None:
        return Reading(False, map_value)
    if threshold is not None:
        return Reading(True, threshold)
    kind = raster.metadata.get("SCDD_KIND")
    if kind == MAP.name:
        return Reading(False, TARGET)
    if kind == SCORE.name:
        return Reading(True, 0)
    reading = _from_values(raster, feedback)
    if reading.is_score:
        feedback.info(
            tr(
                "{name} is read as scores, with the target from {level:g} up.",
                name=raster.name,
                level=reading.level,
            )
        )
    return reading


def _from_values(raster: Raster, feedback: Feedback) -> Reading:
    def summarise(window: Window) -> tuple[float, float, bool]:
        block = raster.read(window)
        values = scaled(raster, block.values[0][block.valid()])
        if not values.size:
            return np.inf, -np.inf, False
        return (
            values.min(),
            values.max(),
            values.dtype.kind == "f" and bool((values != np.floor(values)).any()),
        )

    found: list[tuple[float, float, bool]] = []
    windows = raster.windows()
    run_in_order(summarise, windows, found.append, feedback, raster.workers(windows))
    least, (_, most, fractional) = np.min(found, axis=0)[0], np.max(found, axis=0)
    if not fractional and least >= -1 and most <= 1:
        return Reading(False, TARGET)
    if fractional and least < 0:
        return Reading(True, 0)
    if fractional and most <= 1:
        return Reading(True, 0.5)
    raise InputError(
        tr(
            "{name} holds values from {least:g} to {most:g}, so it is not clear which are the target. "
            "Under the advanced parameters, give the map's target value or a score threshold.",
            name=raster.name,
            least=least,
            most=most,
        )
    )
