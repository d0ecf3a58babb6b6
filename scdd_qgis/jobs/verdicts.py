"""Reading a map or a score raster, ours or another tool's, as target or other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..feedback import Feedback
from ..raster.aligned import Aligned
from ..raster.grid import Window
from ..raster.image import Raster
from ..raster.writer import MAP, SCORE, TARGET
from ..text import tr
from ..threads import run_in_order

ALL = slice(None)
_PROBES = 4


@dataclass(frozen=True)
class Reading:
    """A map's target is one value; a score raster's is every value from a threshold up."""

    is_score: bool
    level: float
    presumed: bool = False  # from a few windows only, to be a map of 0 and 1

    def accepts(self, values: np.ndarray) -> np.ndarray:
        level = values.dtype.type(self.level) if values.dtype.kind == "f" else self.level
        return values >= level if self.is_score else values == level


_OURS = {MAP.name: Reading(False, TARGET), SCORE.name: Reading(True, 0)}


class Verdicts:
    """A map or score raster, read on the grid of ``base``."""

    def __init__(self, raster: Raster, reading: Reading, base: Raster, feedback: Feedback) -> None:
        self.raster, self.reading = raster, reading
        self._quiet = Feedback(is_cancelled=feedback.is_cancelled)  # for worker threads
        self._aligned = Aligned(raster, base, feedback)
        self._aligned.require_overlap(base)

    def read(self, window: Window, positions: np.ndarray | slice = ALL) -> tuple[np.ndarray, np.ndarray]:
        """Return the values at flat positions of a window, and which of them are data."""
        block = self._aligned.read(window)
        values, valid = scaled(self.raster, block.values.ravel()[positions]), block.valid().ravel()[positions]
        if self.reading.presumed and _beyond_one(values) and _beyond_one(values * valid):
            raise _unclear(self.raster, _span(self.raster, self.raster.windows(), self._quiet))
        return values, valid


def _beyond_one(values: np.ndarray) -> bool:
    return bool(values.max(initial=0) > 1 or (values.dtype.kind != "u" and values.min(initial=0) < -1))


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
    if own := _OURS.get(raster.metadata.get("SCDD_KIND", "")):
        return own
    span = _span(raster, raster.windows(), feedback)
    return _announced(raster, span.reading(), span, feedback)


def read_among_others(
    raster: Raster, map_value: float | None, threshold: float | None, feedback: Feedback
) -> Reading:
    """Of several rasters, a value or a threshold is meant only for those of another tool that it suits.

    The reading may be presumed, which only ``Verdicts`` checks.
    """
    require_one_band(raster)
    if own := _OURS.get(raster.metadata.get("SCDD_KIND", "")):
        return own
    told = map_value is not None or threshold is not None
    span = _span(raster, raster.windows(), feedback) if told else _survey(raster, feedback)
    reading = span.reading()
    binary = reading is not None and not reading.is_score
    if map_value is not None and not span.fractional and (not binary or abs(map_value) <= 1):
        reading = Reading(False, map_value)
    elif threshold is not None and not binary:
        reading = Reading(True, threshold)
    return _announced(raster, reading, span, feedback)


class _Span(NamedTuple):
    least: float
    most: float
    fractional: bool
    partial: bool  # found in some windows only

    def reading(self) -> Reading | None:
        if not self.fractional and self.least >= -1 and self.most <= 1:
            return Reading(False, TARGET, self.partial)
        if self.fractional and self.least < 0:
            return Reading(True, 0)
        return Reading(True, 0.5) if self.fractional and self.most <= 1 else None


def _survey(raster: Raster, feedback: Feedback) -> _Span:
    """Read a few windows, and all of them only if those leave doubt."""
    windows = raster.windows()
    span = _span(raster, windows[:: max(1, len(windows) // _PROBES)], feedback)
    stored = scaled(raster, raster.read(Window(0, 0, 1, 1)).values)
    settled = span.least < 0 if span.fractional else stored.dtype.kind != "f" and span.reading() is not None
    return span if settled or not span.partial else _span(raster, windows, feedback)


def _span(raster: Raster, windows: list[Window], feedback: Feedback) -> _Span:
    def summarise(window: Window) -> tuple[float, float, bool]:
        block = raster.read(window)
        values = scaled(raster, block.values[0] if block.gaps[0] is None else block.values[0][block.valid()])
        if not values.size:
            return np.inf, -np.inf, False
        fractional = values.dtype.kind == "f" and bool((values != np.floor(values)).any())
        return float(values.min()), float(values.max()), fractional

    found: list[tuple[float, float, bool]] = []
    run_in_order(summarise, windows, found.append, feedback, raster.workers(windows))
    least, most, fractional = zip(*found)
    return _Span(min(least), max(most), any(fractional), len(windows) < len(raster.windows()))


def _announced(raster: Raster, reading: Reading | None, span: _Span, feedback: Feedback) -> Reading:
    # In our strata, clusters and counts of years, a 1 does not mean target.
    coded = raster.metadata.get("SCDD_KIND") and reading == span.reading() and not span.fractional
    if reading is None or coded:
        raise _unclear(raster, span)
    if reading.is_score:
        feedback.info(
            tr(
                "{name} is read as scores, with the target from {level:g} up.",
                name=raster.name,
                level=reading.level,
            )
        )
    return reading


def _unclear(raster: Raster, span: _Span) -> InputError:
    return InputError(
        tr(
            "{name} holds values from {least:g} to {most:g}, so it is not clear which are the target. "
            "Give the map's target value or a score threshold (in Processing, under the advanced "
            "parameters).",
            name=raster.name,
            least=span.least,
            most=span.most,
        )
    )
