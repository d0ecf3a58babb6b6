"""A map and its scores, which are the same raster or two."""

from __future__ import annotations

from contextlib import ExitStack

import numpy as np

from ..feedback import Feedback
from ..raster.grid import Window
from ..raster.image import Raster, Source
from .verdicts import Reading, Verdicts, how_to_read, require_one_band


class ScoredMap:
    def __init__(
        self,
        raster: Raster,
        score: Source | None,
        map_value: float | None,
        threshold: float | None,
        stack: ExitStack,
        feedback: Feedback,
    ) -> None:
        self.raster, self.files, self._score = raster, list(raster.files), None
        self._map = Verdicts(raster, how_to_read(raster, map_value, threshold, feedback), raster, feedback)
        self.has_scores = bool(score) or self._map.reading.is_score
        if score:
            scores = stack.enter_context(Raster(score))
            require_one_band(scores)
            self._score = Verdicts(scores, Reading(True, 0), raster, feedback)
            self.files += scores.files

    def read(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        """Return which pixels are target, and which have data."""
        return self._verdicts(window, *self._map.read(window))

    def scores(self, window: Window) -> np.ndarray:
        """Return NaN where there is none."""
        return _with_gaps(window, *(self._score or self._map).read(window))

    def with_scores(self, window: Window) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        own = self._map.read(window)
        return *self._verdicts(window, *own), self.scores(window) if self._score else _with_gaps(window, *own)

    def _verdicts(
        self, window: Window, values: np.ndarray, valid: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return (self._map.reading.accepts(values) & valid).reshape(window.shape), valid.reshape(window.shape)


def _with_gaps(window: Window, values: np.ndarray, valid: np.ndarray) -> np.ndarray:
    return np.where(valid, values, np.float32(np.nan)).reshape(window.shape)
