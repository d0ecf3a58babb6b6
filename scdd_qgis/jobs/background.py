"""A random sample of an image's pixels, at a cost that does not grow with the image."""

from __future__ import annotations

import numpy as np

from ..feedback import Feedback
from ..raster.grid import Window
from ..raster.image import Raster
from ..raster.masks import OpenMasks
from ..sampling.reservoir import Draw, Reservoir
from ..threads import run_in_order
from .pixels import Patch, View

_WINDOW_PIXELS = 1 << 16


def read_background(
    image: Raster,
    view: View,
    masks: OpenMasks,
    count: int,
    seed: int,
    feedback: Feedback,
    budget: int = 400 << 20,
) -> np.ndarray:
    """Return the (layers, n) values of up to ``count`` usable pixels, in random order.

    An image of more than ``budget`` bytes is sampled in random windows that add up to about that much.
    """
    windows = image.windows(pixels=_WINDOW_PIXELS)
    windows = [windows[index] for index in np.random.default_rng(seed).permutation(len(windows))]
    pixel_bytes, halo = image.pixel_bytes * view.texture.layers_per_band, view.texture.halo
    enough = max(16, budget // (max(window.size for window in windows) * pixel_bytes))
    if len(windows) > enough:  # Keep each halo inside its own stored block.
        windows = [window.grown(-halo) if min(window.shape) > 8 * halo else window for window in windows]
    reservoir, useful = Reservoir(count, seed), 0

    def read(window: Window) -> Draw | None:
        inside = masks.inside(window).ravel() if masks.inside else True
        if not np.any(inside):
            return None
        patch = Patch(image, window, [view], masks.excluded)
        positions = np.flatnonzero(patch.usable(view) & inside)
        if not len(positions):
            return None
        draw = reservoir.shortlist(
            image.grid.flat(window, positions), np.zeros(len(positions), int), positions[None]
        )
        return draw._replace(extras=patch.at(view, draw.extras[0]))

    def keep(draw: Draw | None) -> None:
        nonlocal useful
        if draw:
            useful += 1
            reservoir.add(draw)

    while windows and useful < enough:  # Windows of no-data do not count.
        batch, windows = windows[: max(4, enough - useful)], windows[max(4, enough - useful) :]
        run_in_order(read, batch, keep, feedback.part(useful / enough, 1), image.workers(batch))
    return reservoir.drawn.extras
