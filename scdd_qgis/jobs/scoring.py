"""A model bound to an image's bands: blocks of stored values in, scores out."""

from __future__ import annotations

import numpy as np

from ..descriptors.kernels import CHUNK_BYTES
from ..feedback import Feedback
from ..model import Detector
from ..raster.image import Block, Raster

_LOWEST = np.finfo(np.float32).min


class BoundDetector:
    def __init__(self, detector: Detector, image: Raster, by_position: bool) -> None:
        self._detector = detector
        self.bands = [
            image.bands[i] for i in detector.bands.find([band.name for band in image.bands], by_position)
        ]
        scale, offset = np.array([(band.scale, band.offset) for band in self.bands]).T
        self._recipe = detector.recipe.for_stored(scale, offset)

    def margins(self, block: Block, wanted: np.ndarray, exact: bool, feedback: Feedback) -> np.ndarray:
        """Return float32 scores less the threshold, NaN where not ``wanted``. Unless ``exact``, only signs hold."""
        kernel, threshold = self._detector.kernel, self._detector.threshold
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
                features = self._recipe.apply(some, np.float32)
                scores = kernel.score(features) if exact else kernel.sign_score(features, threshold)
                # A value wild enough to overflow is far from the target, not missing.
                out[places] = np.fmax(scores - np.float32(threshold), _LOWEST)
        return margins.reshape(wanted.shape)
