"""Clean a map and turn it into field polygons."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError, require
from ..feedback import SILENT, Feedback
from ..outputs import GEOTIFF, Outputs
from ..raster.area import GroundArea
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.patches import polygonise, sieve
from ..raster.writer import MAP, NO_DATA, TARGET, Kind, Writer
from ..sampling.vicinity import inner, majority
from ..text import tr
from ..threads import run_in_order
from .scored import ScoredMap
from .strata import as_map, inherited_tags, label_of

MOST_FIELDS = 2_000_000
_NUMBERS = Kind("fields", np.int32, 0)
_STRIP_ROWS = 256
# A field of nominally the minimum area stays, though a projection's scale makes it a shade smaller.
_TOLERANCE = 0.997


@dataclass(frozen=True)
class Cleaning:
    source: Source
    score: Source | None = None
    majority: int = 3  # the filter's side in pixels
    least_hectares: float = 0.25
    map_value: float | None = None
    threshold: float | None = None


@dataclass(frozen=True)
class Fields:
    label: str
    count: int
    hectares: float
    hectares_before: float
    rows: Iterator[tuple[int, float, int, float | None, bytes]]  # number, hectares, pixels, mean score, WKB


@contextmanager
def find_fields(cleaning: Cleaning, map_path: str = "", feedback: Feedback = SILENT) -> Iterator[Fields]:
    """The rows can be read inside the context, and the cleaned map takes its name when it ends."""
    if cleaning.majority and not cleaning.majority % 2:
        raise InputError(tr("The majority filter's side must be odd, such as 3 or 5, or 0 for no filter."))
    require("scipy.ndimage", "scipy")
    with ExitStack() as stack:
        raster = stack.enter_context(Raster(cleaning.source))
        ground, least = GroundArea.required(raster.grid, raster.name), cleaning.least_hectares * _TOLERANCE
        mapped = ScoredMap(
            raster, cleaning.score, cleaning.map_value, cleaning.threshold, stack, feedback.part(0, 0.05)
        )
        staged = stack.enter_context(Outputs(mapped.files)).stage(map_path, GEOTIFF) if map_path else None
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="scdd-")))
        before = _smooth(
            mapped, cleaning.majority // 2, ground, scratch / "map.tif", feedback.part(0.05, 0.15)
        )
        # The sieve counts pixels, so it takes only what is too small anywhere on the map.
        if (least_pixels := math.ceil(least / ground.pixel_range[1])) > 1:
            sieve(scratch / "map.tif", min(least_pixels, 2**31 - 1), feedback.part(0.15, 0.35))
        label = tr("{label}, cleaned", label=label_of(raster))
        with Raster(Source(str(scratch / "map.tif"))) as cleaned:
            patches = _Patches(cleaned, mapped, ground, feedback.part(0.35, 0.45))
            sums = patches.keep(least)
            tags = inherited_tags(raster) | {"SCDD_LABEL": label}
            patches.write(scratch / "fields.tif", staged, tags, feedback.part(0.45, 0.55))
        outlines = stack.enter_context(closing(polygonise(scratch / "fields.tif", feedback.part(0.55, 1))))
        rows = (_row(number, sums[number - 1], wkb) for number, wkb in outlines)
        fields = Fields(label_of(raster), len(sums), float(sums[:, 0].sum()), before, rows)
        (feedback.info if fields.count else feedback.warn)(
            tr(
                "Fields: {count:,}. Mapped area: {after:,.2f} ha, and {before:,.2f} ha before cleaning.",
                count=fields.count,
                after=fields.hectares,
                before=before,
            )
        )
        yield fields


def _row(number: int, sums: np.ndarray, wkb: bytes) -> tuple[int, float, int, float | None, bytes]:
    hectares, pixels, score, scored = sums.tolist()
    return number, hectares, int(pixels), score / scored if scored else None, wkb


def _smooth(mapped: ScoredMap, reach: int, ground: GroundArea, path: Path, feedback: Feedback) -> float:
    """Write the filtered map, and return the mapped hectares before the filter."""
    raster = mapped.raster
    hectares: list[float] = []

    def work(window: Window) -> tuple[Window, np.ndarray, float]:
        target, valid = mapped.read(window.grown(reach))
        smooth = as_map(majority(target, valid, reach), inner(valid, reach))
        return window, smooth, ground.hectares(window, inner(target, reach))

    def write(result: tuple[Window, np.ndarray, float]) -> None:
        writer.write(*result[:2])
        hectares.append(result[2])

    with Writer(path, raster.grid, raster.grid.whole, MAP, {}) as writer:
        windows = raster.windows()
        run_in_order(work, windows, write, feedback, raster.workers(windows))
    return sum(hectares)


class _Patches:
    """The target's patches: numbered strip by strip as pieces, then joined across the seams."""

    def __init__(self, cleaned: Raster, mapped: ScoredMap, ground: GroundArea, feedback: Feedback) -> None:
        self._cleaned, self._mapped, self._ground = cleaned, mapped, ground
        self._strips = cleaned.grid.whole.split(cleaned.grid.width, _STRIP_ROWS)
        # A pixel takes about 16 times its stored byte while it is measured.
        self._workers = cleaned.workers([strip._replace(height=4 * strip.height) for strip in self._strips])
        self._firsts = [0]  # the pieces before each strip
        self._sums: list[np.ndarray] = []
        self._seams = [np.empty((2, 0), np.int64)]
        self._above = np.full(cleaned.grid.width, -1)
        run_in_order(self._measure, self._strips, self._add, feedback, self._workers)

    def _pieces(self, strip: Window) -> tuple[np.ndarray, np.ndarray, int]:
        from scipy import ndimage

        values = self._cleaned.read(strip).values[0]
        return values, *ndimage.label(values == TARGET)

    def _measure(self, strip: Window) -> tuple[np.ndarray, np.ndarray]:
        """Return each piece's hectares, pixels, total score and scored pixels, and the strip's two edges."""
        _, pieces, count = self._pieces(strip)
        runs = self._ground.runs(strip, [pieces])
        terms = [runs.hectares, runs.lengths, *np.zeros((2, len(runs.starts)))]
        if count and self._mapped.has_scores:
            scores = self._mapped.scores(strip).ravel()
            known = ~np.isnan(scores)
            terms[2:] = [
                np.add.reduceat(a, runs.starts, dtype=float) for a in (np.where(known, scores, 0), known)
            ]
        owners = pieces.take(runs.starts)
        return np.column_stack([np.bincount(owners, term)[1:] for term in terms]), pieces[[0, -1]]

    def _add(self, result: tuple[np.ndarray, np.ndarray]) -> None:
        sums, edges = result
        top, bottom = np.where(edges > 0, edges + self._firsts[-1] - 1, -1)
        self._seams.append(
            np.unique(np.array([self._above, top])[:, (self._above >= 0) & (top >= 0)], axis=1)
        )
        self._above = bottom
        self._sums.append(sums)
        self._firsts.append(self._firsts[-1] + len(sums))
        if self._firsts[-1] > MOST_FIELDS:
            raise InputError(
                tr(
                    "{name} has more than {most:,} patches. Raise the minimum area or the majority filter.",
                    name=self._mapped.raster.name,
                    most=MOST_FIELDS,
                )
            )

    def keep(self, least_hectares: float) -> np.ndarray:
        """Number the patches that are large enough from 1, and return their sums."""
        from scipy.sparse import coo_matrix, csgraph

        seams, count = np.concatenate(self._seams, axis=1), self._firsts[-1]
        links = coo_matrix((np.ones(seams.shape[1], bool), tuple(seams)), (count + 1, count + 1))
        patch = csgraph.connected_components(links, directed=False)[1][:count]
        sums = np.column_stack([np.bincount(patch, term) for term in np.concatenate(self._sums).T])
        kept = sums[:, 0] >= least_hectares
        self._numbers = (np.cumsum(kept) * kept)[patch]
        return sums[kept]

    def write(
        self, numbers_path: Path, map_path: Path | None, tags: dict[str, str], feedback: Feedback
    ) -> None:
        def work(index: int) -> tuple[Window, np.ndarray, np.ndarray]:
            values, pieces, count = self._pieces(self._strips[index])
            numbers = np.r_[0, self._numbers[self._firsts[index] :][:count]].astype(np.int32)[pieces]
            return self._strips[index], numbers, as_map(numbers > 0, values != NO_DATA)

        def write(result: tuple[Window, np.ndarray, np.ndarray]) -> None:
            for writer, layer in zip(writers, result[1:]):
                writer.write(result[0], layer)

        grid = self._cleaned.grid
        with ExitStack() as stack:
            wanted = [(path, kind) for path, kind in ((numbers_path, _NUMBERS), (map_path, MAP)) if path]
            writers = [
                stack.enter_context(Writer(path, grid, grid.whole, kind, tags)) for path, kind in wanted
            ]
            run_in_order(work, range(len(self._strips)), write, feedback, self._workers)
