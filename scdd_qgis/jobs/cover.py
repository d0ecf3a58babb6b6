"""The target's share of each pixel, learnt from a finer map of part of the image."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..assessment.cover import ERRORS, held_out_errors
from ..errors import InputError, require, require_charts
from ..feedback import SILENT, Feedback
from ..outputs import GEOTIFF, HTML, Outputs
from ..raster.aligned import Aligned
from ..raster.area import GroundArea
from ..raster.frames import blank, fineness, footprint, subdivided
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.masks import Masks, OpenMasks
from ..raster.writer import Kind, Writer
from ..report.cover import CoverResult, cover_page
from ..sampling.groups import in_order_of_appearance, spatial_groups
from ..sampling.reservoir import Draw, Reservoir
from ..text import listing, tr
from ..threads import run_in_order
from .reference import RasterReference
from .samples import MOST_SAMPLES
from .strata import label_of

FRACTION = Kind("fraction", np.float32, np.nan)
LEAST_PIXELS = 100
_LEAST_FINENESS = 1.5
_MOST_PARTS = 16  # a side, of the lattice on which a pixel's share is counted
_LEAST_COVERED = 0.9  # of a pixel, by the reference
_BLOCKS, _FOLDS = 20, 5
_CHUNK = 1 << 15


@dataclass(frozen=True)
class Cover:
    image: Source
    reference: Source
    class_value: str = ""
    method: str = "forest"
    trees: int = 40
    masks: Masks = field(default_factory=Masks)
    seed: int = 0


def map_cover(cover: Cover, path: str, html_path: str = "", feedback: Feedback = SILENT) -> CoverResult:
    require("sklearn.tree")
    if html_path:  # Before the long work, not after it.
        require_charts()
    with ExitStack() as stack:
        image, fine = (stack.enter_context(Raster(source)) for source in (cover.image, cover.reference))
        ground = GroundArea.required(image.grid, image.name)
        masks = OpenMasks(cover.masks, image, stack, feedback)
        outputs = stack.enter_context(Outputs([*image.files, *fine.files, *masks.files]))
        staged, page = outputs.stage(path, GEOTIFF), outputs.stage(html_path, HTML) if html_path else None
        pixels = _Pixels(image, masks, feedback)
        drawn = _draw(pixels, fine, cover, stack, feedback.part(0, 0.1))
        values, truth = np.ascontiguousarray(drawn.extras[:-1].T, np.float32), drawn.extras[-1]
        places = np.column_stack(np.divmod(drawn.pixels, image.grid.width))
        blocks = in_order_of_appearance(spatial_groups(places, cover.seed, _BLOCKS))
        trees, held_out = _fit(cover, values, truth, blocks % _FOLDS, feedback.part(0.1, 0.3))
        tags = {"SCDD_LABEL": label_of(fine), "SCDD_METHOD": cover.method, "SCDD_IMAGE": image.name}
        with Writer(staged, image.grid, image.grid.whole, FRACTION, tags) as writer:
            hectares = _write(pixels, trees, ground, writer, feedback.part(0.3, 1))
        errors = held_out_errors(truth, held_out, blocks)
        result = CoverResult(label_of(fine), hectares, errors, truth, held_out, blocks)
        _report(result, feedback)
        if page:
            page.write_text(cover_page(result), encoding="utf-8")
    return result


class _Pixels:
    """The image's usable pixels, in the bands that hold any data."""

    def __init__(self, image: Raster, masks: OpenMasks, feedback: Feedback) -> None:
        self.image, self._masks = image, masks
        empty = image.empty_bands(image.bands, feedback)
        self._bands = [band for band in image.bands if band not in empty]
        if not self._bands:
            raise InputError(tr("{name} holds only no-data. Check its no-data value.", name=image.name))
        if empty:
            feedback.warn(
                tr("Bands left out because they are empty everywhere: {bands}.", bands=listing(empty))
            )

    def read(self, window: Window, *, to_map: bool) -> tuple[np.ndarray, np.ndarray]:
        """Return (bands, pixels) values and which are usable. Trees need no scale or offset."""
        block = self.image.read(window, self._bands)
        usable = block.valid()
        if self._masks.excluded:
            usable &= ~self._masks.excluded(window)
        if self._masks.inside and to_map:
            usable &= self._masks.inside(window)
        return block.values.reshape(len(self._bands), -1), usable.ravel()


def _parts(fine: Raster, image: Raster) -> int:
    """Return the lattice's points across a pixel: the reference's own pixels if they nest, else more."""
    Aligned(fine, image, SILENT).require_overlap(image)
    ratio = fineness(fine.grid, image.grid)
    if not ratio >= _LEAST_FINENESS:
        raise InputError(
            tr(
                "The pixels of {name} must be at least {least} times finer than the image's, to show the "
                "shares within them. Choose a finer reference map.",
                name=fine.name,
                least=_LEAST_FINENESS,
            )
        )
    nested = subdivided(image.grid, round(ratio)).offset_in(fine.grid) is not None
    return min(_MOST_PARTS, round(ratio) if nested else math.ceil(3 * ratio))


def _draw(pixels: _Pixels, fine: Raster, cover: Cover, stack: ExitStack, feedback: Feedback) -> Draw:
    """Return a random sample of the pixels under the reference, with their values and then their share."""
    image, reservoir = pixels.image, Reservoir(MOST_SAMPLES, cover.seed)
    parts = _parts(fine, image)
    lattice = stack.enter_context(blank(subdivided(image.grid, parts), image.name))
    reference = RasterReference(fine, cover.class_value, lattice, feedback)

    def work(window: Window) -> Draw:
        truth = reference.read(Window(*(parts * side for side in window)))
        target = np.zeros(window.size * parts**2, bool)
        target[truth.positions] = truth.is_target
        known, hits = (
            marks.reshape(window.height, parts, -1).sum(1, np.int16).reshape(-1, parts).sum(1)
            for marks in (truth.positions, target)
        )
        values, usable = pixels.read(window, to_map=False)
        chosen = np.flatnonzero(usable & (known >= _LEAST_COVERED * parts**2))
        row, column = np.divmod(chosen, window.width)
        indices = (window.row + row) * image.grid.width + window.column + column
        extras = np.vstack([values[:, chosen], hits[chosen] / known[chosen]])
        return reservoir.shortlist(indices, np.zeros(len(chosen)), extras)

    side = min(256, 2048 // parts)
    windows = footprint([fine.grid], image.grid).clipped(image.grid.whole).split(side, side)
    run_in_order(work, windows, reservoir.add, feedback, image.workers(windows))
    _require_enough(reservoir.drawn, fine)
    return reservoir.drawn


def _require_enough(drawn: Draw, fine: Raster) -> None:
    if len(drawn.pixels) < LEAST_PIXELS:
        raise InputError(
            tr(
                "{name} covers {count} usable pixels of the image, and {least} are needed. It must map other "
                "land as well as the target: its no-data is left out.",
                name=fine.name,
                count=len(drawn.pixels),
                least=LEAST_PIXELS,
            )
        )
    if not np.ptp(drawn.extras[-1]):
        raise InputError(
            tr(
                "The target's share is the same in every pixel under {name}. Choose a reference map that "
                "shows both the target and other land on the image.",
                name=fine.name,
            )
        )


def _grow(cover: Cover, values: np.ndarray, truth: np.ndarray, seed: int) -> Any:
    """Return one regression tree: alone, or as a random forest grows it."""
    from sklearn.tree import DecisionTreeRegressor

    if cover.method == "tree":
        leaf = max(5, round(math.sqrt(len(truth)) / 3))
        return DecisionTreeRegressor(max_depth=12, min_samples_leaf=leaf, random_state=seed).fit(
            values, truth
        )
    bands = values.shape[1]
    tried = min(bands, max(3, round(math.sqrt(bands))))
    rows = np.random.default_rng(seed).integers(len(truth), size=min(len(truth), MOST_SAMPLES // 2))
    tree = DecisionTreeRegressor(max_depth=12, min_samples_leaf=5, max_features=tried, random_state=seed)
    return tree.fit(values[rows], truth[rows])


def _fit(
    cover: Cover, values: np.ndarray, truth: np.ndarray, folds: np.ndarray, feedback: Feedback
) -> tuple[list[Any], np.ndarray]:
    """Return the trees of all the pixels, and each pixel's share from the trees that left its fold out.

    Trees are grown one by one on our pool, which can be cancelled and starts no process.
    """
    count = cover.trees if cover.method == "forest" else 1
    seeds = np.random.default_rng(cover.seed).integers(2**31, size=count).tolist()
    trees: list[Any] = []
    held_out = np.zeros(len(truth))

    def work(task: tuple[int, int]) -> tuple[np.ndarray, Any]:
        out = folds == task[0]
        return out, _grow(cover, values[~out], truth[~out], task[1])

    def add(result: tuple[np.ndarray, Any]) -> None:
        out, tree = result
        if out.any():
            held_out[out] += tree.predict(values[out]) / count
        else:
            trees.append(tree)

    run_in_order(work, [(fold, seed) for fold in range(-1, _FOLDS) for seed in seeds], add, feedback)
    return trees, held_out


def _write(
    pixels: _Pixels, trees: Sequence[Any], ground: GroundArea, writer: Writer, feedback: Feedback
) -> float:
    hectares = []

    def work(window: Window) -> tuple[Window, np.ndarray, float]:
        values, usable = pixels.read(window, to_map=True)
        shares, places = np.full(window.shape, np.nan, np.float32), np.flatnonzero(usable)
        for start in range(0, len(places), _CHUNK):
            feedback.check()
            chunk = places[start : start + _CHUNK]
            rows = np.ascontiguousarray(values.take(chunk, axis=1).T, np.float32)
            shares.flat[chunk] = sum(tree.predict(rows, check_input=False) for tree in trees) / len(trees)
        return window, shares, ground.hectares(window, np.nan_to_num(shares))

    def write(result: tuple[Window, np.ndarray, float]) -> None:
        writer.write(*result[:2])
        hectares.append(result[2])

    windows = pixels.image.windows()
    run_in_order(work, windows, write, feedback, pixels.image.workers(windows))
    return sum(hectares)


def _report(result: CoverResult, feedback: Feedback) -> None:
    feedback.info(tr("Mapped area: {hectares:,.2f} ha.", hectares=result.hectares))
    for name, value in result.errors.items():
        feedback.info(f"{ERRORS[name]}: {value:.4f}")
    if result.errors["R2"] < 0.1:
        feedback.warn(
            tr("On held-out blocks the shares are little better than their mean. Do not rely on them.")
        )
