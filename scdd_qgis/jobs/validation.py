"""Draw a stratified random sample from a map, sized for a wanted margin on the target's area."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..assessment.rotation import NEVER, NEW, UNOBSERVED
from ..assessment.sizing import allocate, expected_shares
from ..errors import InputError, require
from ..feedback import SILENT, Feedback
from ..outputs import GEOTIFF, Outputs
from ..raster.area import GroundArea
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.writer import NO_DATA, TARGET, Writer
from ..sampling.groups import random_keys, ranks_within
from ..sampling.reservoir import Draw, Reservoir
from ..sampling.vicinity import beside, inner
from ..text import tr
from ..threads import run_in_order
from .scored import ScoredMap
from .strata import (
    CHANGE,
    DOUBTFUL,
    LEGENDS,
    STRATA,
    TARGET_TAG,
    Census,
    Sizes,
    as_map,
    inherited_tags,
    label_of,
)

_SCORES_KEPT = 1_000_000
_MOST_DOUBTFUL = 0.25  # of the land that is not mapped


@dataclass(frozen=True)
class Design:
    source: Source
    score: Source | None = None
    margin: float = 0.2
    most_points: int = 2000
    accuracy: float = 0.8
    buffer: int = 1
    near_share: float = 0.5  # rejected land that is near the threshold, as a multiple of the mapped area
    map_value: float | None = None
    threshold: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class Sample:
    """Points in shuffled order."""

    label: str
    kind: str  # of the strata raster
    places: np.ndarray  # (n, 2)
    strata: np.ndarray
    stratum_hectares: np.ndarray
    margin: float


@contextmanager
def design_sample(design: Design, strata_path: str, feedback: Feedback = SILENT) -> Iterator[Sample]:
    """The strata raster takes its name when the context ends."""
    require("scipy.special", "scipy")
    with ExitStack() as stack:
        raster = stack.enter_context(Raster(design.source))
        census = Census(raster)
        if raster.metadata.get("SCDD_KIND") == CHANGE.name:
            kind, target, files = CHANGE, NEW if design.map_value is None else design.map_value, raster.files
            stratify: Callable[[Window], np.ndarray] = partial(_changes, raster)
        else:
            mapped = ScoredMap(
                raster, design.score, design.map_value, design.threshold, stack, feedback.part(0, 0.1)
            )
            kind, target, files = STRATA, TARGET, mapped.files
            near = _near_threshold(mapped, design.near_share, feedback.part(0.1, 0.3))
            stratify = partial(_three_strata, mapped, design.buffer, near)
        staged = stack.enter_context(Outputs(files)).stage(strata_path, GEOTIFF)
        tags = inherited_tags(raster) | {TARGET_TAG: f"{target:g}"}
        with Writer(staged, raster.grid, raster.grid.whole, kind, tags) as writer:
            drawn = _survey(raster, stratify, census, writer, design, feedback.part(0.3, 1))
        yield _sized(raster, kind.name, target, census, drawn, design, feedback)


def _changes(raster: Raster, window: Window) -> np.ndarray:
    block = raster.read(window)
    return np.where(block.valid(), block.values[0], NO_DATA).astype(np.uint8)


def _near_threshold(mapped: ScoredMap, share: float, feedback: Feedback) -> float | None:
    """Return the score above which rejected land is doubtful. Scores share no scale, so go by rank."""
    if not mapped.has_scores or not share:
        return None
    step = math.ceil(math.sqrt(mapped.raster.grid.whole.size / _SCORES_KEPT))

    def thin(window: Window) -> tuple[int, np.ndarray]:
        lattice = np.s_[-window.row % step :: step, -window.column % step :: step]
        target, valid, scores = (layer[lattice] for layer in mapped.with_scores(window))
        return int(np.count_nonzero(target)), scores[valid & ~target & ~np.isnan(scores)]

    found: list[tuple[int, np.ndarray]] = []
    windows = mapped.raster.windows()
    run_in_order(thin, windows, found.append, feedback, mapped.raster.workers(windows))
    rejected = np.sort(np.concatenate([scores for _, scores in found]))
    count = int(min(share * sum(count for count, _ in found), _MOST_DOUBTFUL * len(rejected)))
    return float(rejected[-count - 1]) if count else None


def _three_strata(mapped: ScoredMap, reach: int, near: float | None, window: Window) -> np.ndarray:
    """Only rejected land is doubtful, so that each stratum lies within one class of the map."""
    if near is None:
        target, valid = mapped.read(window.grown(reach))
        doubtful = beside(target, reach)
    else:
        target, valid, scores = mapped.with_scores(window.grown(reach))
        doubtful = beside(target, reach) | (inner(scores, reach) > near)
    strata = as_map(inner(target, reach), inner(valid, reach))
    return strata + (doubtful & (strata == 0)).view(np.uint8) * np.uint8(DOUBTFUL)


def _survey(
    raster: Raster,
    stratify: Callable[[Window], np.ndarray],
    census: Census,
    writer: Writer,
    design: Design,
    feedback: Feedback,
) -> Draw:
    """Write and measure the strata, and draw as many points from each as it could be given."""
    reservoir = Reservoir(design.most_points, design.seed)

    def work(window: Window) -> tuple[Window, np.ndarray, Sizes, Draw]:
        strata = stratify(window)
        rows, columns = np.ogrid[window.row : window.bottom, window.column : window.right]
        pixels = rows.astype(np.int64) * raster.grid.width + columns
        valid = strata != NO_DATA
        queues = 2 * strata.astype(np.int16) + _in_reserve(census.ground, window, pixels, design.seed)
        sizes = {key: size for key, size in census.measure(window, strata).items() if key[1] != NO_DATA}
        return window, strata, sizes, reservoir.shortlist(pixels[valid], queues[valid])

    def keep(result: tuple[Window, np.ndarray, Sizes, Draw]) -> None:
        window, strata, sizes, draw = result
        writer.write(window, strata)
        census.add(sizes)
        reservoir.add(draw)

    windows = raster.windows()
    run_in_order(work, windows, keep, feedback, raster.workers(windows))
    return reservoir.drawn._replace(strata=reservoir.drawn.strata // 2)


def _in_reserve(ground: GroundArea, window: Window, pixels: np.ndarray, seed: int) -> np.ndarray | bool:
    """Put some small pixels, as near a pole, last in line, so that every hectare has the same chance."""
    smallest, largest = ground.pixel_range
    if smallest > 0.99 * largest:
        return False
    return random_keys(pixels, seed + 1) / 2.0**64 > ground.of_pixels(window) / largest


def _sized(
    raster: Raster, kind: str, target: float, census: Census, drawn: Draw, design: Design, feedback: Feedback
) -> Sample:
    values, (hectares,), _ = census.table()
    if target not in values:
        raise InputError(
            tr(
                "{name} has no target pixel, so there is no area to size a sample for. Check the map's "
                "target value.",
                name=raster.name,
            )
        )
    mapped = values == target
    doubtful = ~mapped & (
        np.isin(values, [NEVER, UNOBSERVED], invert=True) if kind == CHANGE.name else values == DOUBTFUL
    )
    stratum = np.searchsorted(values, drawn.strata)
    shares = expected_shares(hectares, mapped, doubtful, design.accuracy)
    available = np.bincount(stratum, minlength=len(values))
    points, margin = allocate(hectares, available, shares, design.margin, design.most_points)
    for value, count, size in zip(values.tolist(), points, hectares):
        title = LEGENDS[kind][value].title
        feedback.info(
            tr(
                "{stratum}: {count:,} points on {hectares:,.2f} ha.",
                stratum=title,
                count=count,
                hectares=size,
            )
        )
    _report_margin(int(points.sum()), margin, design, feedback)
    chosen = np.flatnonzero(ranks_within(stratum, np.arange(len(stratum))) < points[stratum])
    chosen = chosen[np.argsort(random_keys(drawn.pixels[chosen], design.seed + 2))]
    places = raster.grid.centres(drawn.pixels[chosen])
    return Sample(label_of(raster), kind, places, drawn.strata[chosen], hectares[stratum[chosen]], margin)


def _report_margin(count: int, margin: float, design: Design, feedback: Feedback) -> None:
    feedback.info(
        tr("{count:,} points should give a margin of about {margin:.1%}.", count=count, margin=margin)
    )
    if margin > design.margin and count < design.most_points:
        feedback.warn(
            tr("The map has only {count:,} pixels to draw, too few for the wanted margin.", count=count)
        )
    elif margin > design.margin > 0:
        feedback.warn(
            tr(
                "A margin of {margin:.1%} needs more than the {most:,} points allowed.",
                margin=design.margin,
                most=count,
            )
        )
