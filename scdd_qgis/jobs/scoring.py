"""A model bound to an image's bands: blocks of stored values in, scores out."""

from __future__ import annotations

import numpy as np

from ..descriptors.kernels import CHUNK_BYTES
from ..feedback import Feedback
from ..model import Detector
from ..raster.image import Block, Raster

_LOWEST = np.finfo(np.float32).min


class BoundDetector:
    def __init__(self, detector: Detector, image: Raster, by_position: bool, exact: bool) -> None:
        """Unless ``exact``, only the signs of the margins hold."""
        self._threshold = np.float32(detector.threshold)
        self._score = detector.kernel.score if exact else detector.kernel.decider(detector.threshold)
        self.bands = [
            image.bands[i] for i in detector.bands.find([band.name for band in image.bands], by_position)
        ]
        scale, offset = np.array([(band.scale, band.offset) for band in self.bands]).T
        self._recipe = detector.recipe.for_stored(scale, offset)

    def margins(self, block: Block, wanted: np.ndarray, feedback: Feedback) -> np.ndarray:
        """Return scores less the threshold, NaN where not ``wanted``."""
        values, chosen = block.values.reshape(len(block.values), -1), wanted.ravel()
        margins = np.empty(len(chosen), np.float32)
        step = max(1024, CHUNK_BYTES // (4 * len(values)))
        for start in range(0, len(chosen), step):
            feedback.check()
            run = slice(start, start + step)
            some, out = values[:, run], margins[run]
            places: slice | np.ndarray = slice(None)
            if not chosen[run].all():
                places = np.flatnonzero(chosen[run])
                some, out[:] = some.take(places, axis=1), np.nan
            if some.size:
                scores = self._score(self._recipe.apply(some, np.float32))
                # A value wild enough to overflow is far from the target, not missing.
                out[places] = np.fmax(scores - self._threshold, _LOWEST)
        return margins.reshape(wanted.shape)
