"""Choosing method, features and threshold from held-out groups, with no labels of other land."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..descriptors.svdd import SVDD
from ..features.recipe import FeatureOptions, Recipe
from ..features.texture import Texture
from ..feedback import Feedback
from ..kernels.base import Kernel
from .cut import HeldOut
from .table import PENALTY
from .unlabelled import kernel_logistic

TEXTURES = (Texture(), Texture((3, 7)), Texture((5, 15)))
ALL_WINDOWS = Texture((3, 5, 7, 15))
_PENALTIES = (PENALTY, 6 * PENALTY)
_FEWEST_IMAGE_PIXELS = 50
# A descriptor's threshold cannot adapt to other land, so it must rank clearly better to be chosen.
_DESCRIPTOR_HANDICAP = 1.25


@dataclass(frozen=True)
class Candidate:
    method: str
    texture: Texture
    penalty: float | None
    recipe: Recipe
    kernel: Kernel
    held_out: HeldOut
    threshold: float
    lowered: bool = False

    @property
    def handicapped(self) -> float:
        return self.held_out.confusion() * (_DESCRIPTOR_HANDICAP if self.penalty is None else 1)


def candidates(
    target: np.ndarray, groups: np.ndarray, image: np.ndarray, texture: Texture, seed: int, feedback: Feedback
) -> list[Candidate]:
    """Try SVDD and the kernel learner on (layers, n) values that have ``texture``; return the best first."""
    bands = len(target) // texture.layers_per_band
    features = FeatureOptions(landscape=image[:bands])
    svdd = SVDD(random_state=seed).fit(
        target[:bands].T, groups=groups, features=features, feedback=feedback.part(0, 0.1)
    )
    held_out = HeldOut(svdd.held_out_, svdd.score_samples(image[:bands].T))
    found = [Candidate("svdd", Texture(), None, svdd.recipe_, svdd.kernel_, held_out, svdd.offset_)]
    trials = [(t, penalty) for t in TEXTURES if set(t.means) <= set(texture.means) for penalty in _PENALTIES]
    for index, (windows, penalty) in enumerate(trials if image.shape[1] >= _FEWEST_IMAGE_PIXELS else ()):
        rows, part = (
            texture.rows_of(windows, bands),
            feedback.part(0.1, 1).part(index / len(trials), (index + 1) / len(trials)),
        )
        learnt = kernel_logistic(target[rows], groups, image[rows], penalty, seed, part)
        found.append(
            Candidate(
                "kernel_logistic",
                windows,
                penalty,
                learnt.recipe,
                learnt.kernel,
                learnt.held_out,
                *learnt.cut(),
            )
        )
    return sorted(found, key=lambda candidate: candidate.handicapped)
