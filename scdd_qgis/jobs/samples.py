"""Reading the pixels under training features."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..feedback import Feedback
from ..raster.grid import Window
from ..raster.image import Band, Raster
from ..raster.masks import Marker
from ..raster.shapes import Overlay, Shapes
from ..sampling.classes import class_keys, find_class
from ..sampling.groups import in_order_of_appearance, random_keys, spatial_groups, spread_over_groups
from ..text import listing, tr
from ..threads import run_in_order
from .pixels import Patch, View

MOST_SAMPLES = 20_000
_MOST_VALUES = 4_000_000
# Small windows, so that scattered samples cost few decoded blocks.
SPARSE_WINDOW_PIXELS = 1 << 17
_UNGROUPED = -1
# With fewer pixels than this beside a group, holding it out would leave nothing to learn from.
_TOO_FEW_BESIDE = 20


@dataclass(frozen=True)
class Samples:
    pixels: np.ndarray  # (n,) flat indices, ascending
    groups: np.ndarray  # (n,)
    values: np.ndarray  # (layers, n), with scale and offset applied

    def thinned(self, seed: int, most: int) -> Samples:
        return self.subset(spread_over_groups(self.groups, random_keys(self.pixels, seed), most))

    def subset(self, chosen: np.ndarray) -> Samples:
        return Samples(self.pixels[chosen], self.groups[chosen], self.values[:, chosen])

    @staticmethod
    def joined(parts: Sequence[Samples]) -> Samples:
        return Samples(
            *(
                np.concatenate([getattr(p, name) for p in parts], -1)
                for name in ("pixels", "groups", "values")
            )
        )


def target_features(shapes: Shapes, class_value: str) -> tuple[np.ndarray, np.ndarray]:
    """Return which features are target, and which have a class. With no class field, all are target."""
    if not shapes.geometries:
        raise InputError(tr("{name} has no features. Check its filter and selection.", name=shapes.name))
    if shapes.classes is not None:
        where = tr("the field '{field}' of {name}", field=shapes.class_field, name=shapes.name)
        return find_class(shapes.classes, class_value, where)
    if class_value.strip():
        raise InputError(
            tr(
                "Choose the field of {name} that holds the class '{value}', or clear the class to use every "
                "feature.",
                name=shapes.name,
                value=class_value,
            )
        )
    everything = np.ones(len(shapes.geometries), bool)
    return everything, everything


def part_groups(overlay: Overlay, shapes: Shapes) -> np.ndarray:
    """Return each part's group: a polygon is its own, and a point may have one in its ``group`` field."""
    groups = np.arange(len(overlay.features))
    keys = class_keys(shapes.groups or [None] * len(shapes.geometries))
    numbers = {key: len(groups) + number for number, key in enumerate(sorted(set(filter(None, keys))))}
    points = overlay.features[overlay.polygon_count :]
    groups[overlay.polygon_count :] = [numbers.get(keys[feature] or "", _UNGROUPED) for feature in points]
    return groups


def read_samples(
    image: Raster,
    view: View,
    shapes: Shapes,
    overlay: Overlay,
    excluded: Marker | None,
    seed: int,
    feedback: Feedback,
) -> Samples:
    """Read each pixel under the overlay once, thinning the largest groups if there are too many."""
    groups, bands = part_groups(overlay, shapes), view.bands
    most = min(MOST_SAMPLES, max(2_000, _MOST_VALUES // len(bands) // view.texture.layers_per_band))
    kept: list[Samples] = []
    counts = np.zeros(3, np.int64)
    gaps = np.zeros(len(bands), np.int64)

    def read(window: Window) -> tuple[Samples, np.ndarray, np.ndarray]:
        positions, parts = overlay.samples(window)
        order = np.lexsort([groups[parts], parts >= overlay.polygon_count, positions])
        positions, first = np.unique(positions[order], return_index=True)
        pixels, group = image.grid.flat(window, positions), groups[parts[order[first]]]
        rows, columns = np.divmod(pixels, image.grid.width)
        # Texture is dear, so make it only around the samples.
        top, left = int(rows.min(initial=window.bottom - 1)), int(columns.min(initial=window.right - 1))
        around = Window(
            left, top, int(columns.max(initial=left)) + 1 - left, int(rows.max(initial=top)) + 1 - top
        )
        positions, patch = (
            (rows - top) * around.width + columns - left,
            Patch(image, around, [view], excluded),
        )
        usable = patch.usable(view)
        lacking = np.array(
            [np.zeros(len(positions), bool) if g is None else g.ravel()[positions] for g in patch.gaps()]
        )
        valid, missing, usable = ~lacking.any(axis=0), lacking.sum(axis=1), np.flatnonzero(usable[positions])
        chosen = usable[spread_over_groups(group[usable], random_keys(pixels[usable], seed), most)]
        values = patch.at(view, positions[chosen])
        return (
            Samples(pixels[chosen], group[chosen], values),
            np.array([len(valid), valid.sum(), len(usable)]),
            missing,
        )

    def keep(result: tuple[Samples, np.ndarray, np.ndarray]) -> None:
        kept.append(result[0])
        counts[:] += result[1]
        gaps[:] += result[2]
        if sum(len(part.pixels) for part in kept) > 2 * most:
            kept[:] = [Samples.joined(kept).thinned(seed, most)]

    windows = [window for window in image.windows(pixels=SPARSE_WINDOW_PIXELS) if overlay.touches(window)]
    run_in_order(read, windows, keep, feedback, image.workers(windows))
    _report(counts, [band for band, count in zip(bands, gaps) if count], most, feedback)
    samples = Samples.joined(kept).thinned(seed, most)
    samples = samples.subset(np.argsort(samples.pixels))
    return Samples(samples.pixels, _complete_groups(samples, image, seed), samples.values)


def _report(counts: np.ndarray, bands_with_gaps: list[Band], most: int, feedback: Feedback) -> None:
    covered, valid, usable = counts.tolist()
    if not valid:
        raise InputError(
            tr(
                "All {count} training pixels are on no-data, in bands: {bands}. Draw samples where every "
                "band has data.",
                count=covered,
                bands=listing(bands_with_gaps),
            )
        )
    if not usable:
        raise InputError(
            tr(
                "All {count} training pixels are in the area to leave out. Add samples outside it.",
                count=valid,
            )
        )
    if valid < covered:
        feedback.info(tr("Training pixels dropped for no-data: {count}.", count=covered - valid))
    if usable < valid:
        feedback.info(tr("Training pixels dropped in the area to leave out: {count}.", count=valid - usable))
    if usable > most:
        feedback.info(
            tr(
                "Drew {kept} of {count} training pixels, evenly across groups.",
                kept=most,
                count=usable,
            )
        )


def _complete_groups(samples: Samples, image: Raster, seed: int) -> np.ndarray:
    """Cluster the points that have no group, and cut up a lone group so that some of it can be held out."""
    groups = samples.groups.copy()
    names, sizes = np.unique(groups, return_counts=True)
    lone = len(groups) - sizes.max() < min(_TOO_FEW_BESIDE, len(groups) / 3)
    loose = (groups == _UNGROUPED) | (lone & (groups == names[sizes.argmax()]))
    if loose.any():
        places = np.column_stack(np.divmod(samples.pixels[loose], image.grid.width))
        groups[loose] = groups.max() + 1 + spatial_groups(places, seed)
    return in_order_of_appearance(groups)
