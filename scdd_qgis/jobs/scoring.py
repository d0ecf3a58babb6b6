"""Models bound to an image's bands: windows in, scores out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .. import model_file
from ..feedback import Feedback
from ..kernels.base import CHUNK_BYTES
from ..model import Committee, Detector, Scorer
from ..raster.image import Raster
from .pixels import Patch, View

# Margins stay finite, so that sums and products of them do too.
_FARTHEST = np.float32(1e30)
_JOIN_STEP = 16_384


def view_of(detector: Detector, image: Raster, by_position: bool = False) -> View:
    found = detector.bands.find([band.name for band in image.bands], by_position)
    return View(tuple(image.bands[index] for index in found), detector.texture)


class _Bound:
    def __init__(self, detector: Detector, view: View, exact: bool) -> None:
        self._threshold = np.float32(detector.threshold)
        self._score = detector.kernel.scorer() if exact else detector.kernel.decider(detector.threshold)
        self._recipe = detector.recipe.for_stored(*view.scaling())
        self._step = max(1024, CHUNK_BYTES // (4 * len(self._recipe.centre))) * detector.kernel.chunks_a_call
        self.view = view

    def fill(self, margins: np.ndarray, values: np.ndarray, wanted: np.ndarray, feedback: Feedback) -> None:
        step = self._step
        for start in range(0, len(wanted), step):
            feedback.check()
            run = slice(start, start + step)
            some, out = values[:, run], margins[run]
            places: slice | np.ndarray = slice(None)
            if not wanted[run].all():
                places = np.flatnonzero(wanted[run])
                some = some.take(places, axis=1)
            if some.size:
                scores = self._score(self._recipe.apply(some, np.float32)) - self._threshold
                # A value wild enough to overflow is far from the target, not missing.
                out[places] = np.minimum(np.fmax(scores, -_FARTHEST), _FARTHEST)


class Scoring:
    """Scores several models at once. A detector that they share is scored once.

    A scorer that need not be ``exact`` gets margins of which only the signs hold.
    """

    def __init__(
        self, scorers: Sequence[Scorer], exact: Sequence[bool], image: Raster, by_position: bool
    ) -> None:
        self._scorers = scorers
        self._keys = {
            detector: model_file.fingerprint(detector) for s in scorers for detector in s.detectors()
        }
        in_full = {
            self._keys[d] for scorer, wanted in zip(scorers, exact) for d in _scored_in_full(scorer, wanted)
        }
        self._bound = {
            key: _Bound(detector, view_of(detector, image, by_position), key in in_full)
            for key, detector in {key: detector for detector, key in self._keys.items()}.items()
        }
        self.views = list(dict.fromkeys(bound.view for bound in self._bound.values()))

    def margins(self, patch: Patch, wanted: np.ndarray | None, feedback: Feedback) -> list[np.ndarray]:
        """Return each scorer's flat scores less its threshold: NaN where unusable or not ``wanted``."""
        found: dict[str, np.ndarray] = {}
        for view in self.views:
            usable = patch.usable(view) if wanted is None else patch.usable(view) & wanted.ravel()
            keys = [key for key, bound in self._bound.items() if bound.view == view]
            found |= {key: np.full(len(usable), np.nan, np.float32) for key in keys}
            for run, values in patch.slabs(view, usable):
                for key in keys:
                    self._bound[key].fill(found[key][run], values, usable[run], feedback)
        return [self._joined(scorer, found) for scorer in self._scorers]

    def _joined(self, scorer: Scorer, found: dict[str, np.ndarray]) -> np.ndarray:
        if not isinstance(scorer, Committee):
            return found[self._keys[scorer.detectors()[0]]]
        members = [self._joined(member, found) for member in scorer.members]
        runs = (slice(start, start + _JOIN_STEP) for start in range(0, len(members[0]), _JOIN_STEP))
        return np.concatenate([scorer.join([m[run] for m in members]) for run in runs]) - np.float32(
            scorer.threshold
        )


def _scored_in_full(scorer: Scorer, exact: bool) -> list[Detector]:
    if not isinstance(scorer, Committee):
        return scorer.detectors() if exact else []
    exact = scorer.rule != "vote" and (exact or not scorer.needs_only_signs)
    return [detector for member in scorer.members for detector in _scored_in_full(member, exact)]
