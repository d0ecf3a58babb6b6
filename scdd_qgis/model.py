"""A trained model: all that is needed to score pixels, and a record of how it was made."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .descriptors.kernels import Kernel
from .features.bands import BandChoice
from .features.recipe import Recipe
from .shaped import Shaped, expect

QUANTILES = np.linspace(0, 1, 201)


@dataclass(frozen=True, eq=False)
class Detector(Shaped):
    """Accepts the pixels whose features the kernel scores at ``threshold`` or above."""

    bands: BandChoice
    recipe: Recipe
    kernel: Kernel
    threshold: float
    held_out: np.ndarray  # evenly spaced quantiles of the held-out target scores
    SHAPES: ClassVar[dict[str, str]] = {"held_out": "q"}

    def __post_init__(self) -> None:
        super().__post_init__()
        expect(len(self.bands.used) == len(self.recipe.centre), "the recipe does not fit the bands")
        expect(self.recipe.feature_count == self.kernel.feature_count, "the kernel does not fit the recipe")

    @property
    def reach(self) -> float:
        """How far above the threshold the most typical target pixels score."""
        return float(np.quantile(self.held_out, 0.9) - self.threshold) or 1.0


@dataclass(frozen=True, eq=False)
class Model:
    label: str
    method: str
    scorer: Detector
    parameters: dict
    seed: int
    training: dict
