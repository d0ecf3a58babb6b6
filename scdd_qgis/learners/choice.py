"""Choosing method, features and threshold from held-out groups, with no labels of other land."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..descriptors.svdd import SVDD
from ..features.recipe import FeatureOptions, Recipe
from ..features.texture import Texture
from ..feedback import Feedback
from ..kernels.base import Kernel
from .cut import HeldOut, Spread
from .table import PENALTY
from .unlabelled import kernel_logistic, with_edges

TEXTURES = (Texture(), Texture((3, 7)), Texture((5, 15)))
ALL_WINDOWS = Texture((3, 5, 7, 15))
_FEWEST_IMAGE_PIXELS = 50
_FEWEST_FOR_WINDOWS = 50
# A descriptor's threshold cannot adapt to other land, so it must rank clearly better to be chosen.
_DESCRIPTOR_HANDICAP = 1.25
# Windows flatter samples that come in patches.
_WINDOW_HANDICAP = 1.15


@dataclass(frozen=True)
class Candidate:
    method: str
    texture: Texture
    recipe: Recipe
    kernel: Kernel
    held_out: HeldOut
    threshold: float
    lowered: bool = False

    @property
    def handicapped(self) -> float:
        handicap = (
            _DESCRIPTOR_HANDICAP if self.method == "svdd" else _WINDOW_HANDICAP if self.texture.halo else 1
        )
        return self.held_out.confusion() * handicap


def candidates(
    target: np.ndarray,
    groups: np.ndarray,
    image: np.ndarray,
    texture: Texture,
    spread: Spread,
    seed: int,
    feedback: Feedback,
) -> list[Candidate]:
    """Try SVDD and the kernel learner on (layers, n) values that have ``texture``; return the best first."""
    bands = len(target) // texture.layers_per_band
    features = FeatureOptions(landscape=image[:bands])
    svdd = SVDD(random_state=seed).fit(
        target[:bands].T, groups=groups, features=features, feedback=feedback.part(0, 0.1)
    )
    held_out = HeldOut(svdd.held_out_, svdd.score_samples(image[:bands].T))
    found = [Candidate("svdd", Texture(), svdd.recipe_, svdd.kernel_, held_out, svdd.offset_)]
    trials = [windows for windows in TEXTURES if set(windows.means) <= set(texture.means)]
    for index, windows in enumerate(trials if image.shape[1] >= _FEWEST_IMAGE_PIXELS else ()):
        rows, part = texture.rows_of(windows, bands), feedback.part((index + 1) / 4, (index + 2) / 4)
        samples = with_edges(target[rows], image[rows], windows, seed)
        learnt = kernel_logistic(samples, groups, image[rows], PENALTY, seed, part)
        found.append(
            Candidate(
                "kernel_logistic", windows, learnt.recipe, learnt.kernel, learnt.held_out, *learnt.cut(spread)
            )
        )
        # Past a clear gap, windows could only seem better by turning away true edges.
        if len(groups) < _FEWEST_FOR_WINDOWS or (
            not index and learnt.held_out.stands_apart(found[-1].threshold)
        ):
            break
    return sorted(found, key=lambda candidate: candidate.handicapped)
