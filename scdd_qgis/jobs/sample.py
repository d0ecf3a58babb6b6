"""Draw training points from polygons or a class raster, by one of four rules."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..features.texture import Texture
from ..feedback import SILENT, Feedback
from ..raster.grid import Window
from ..sampling import rules
from ..sampling.groups import in_order_of_appearance, spatial_groups
from ..sampling.reservoir import Draw
from ..text import tr
from .frame import Frame, Population, Stratify
from .labels import UNLABELLED
from .pixels import Patch, View

MOST_POINTS = 1_000_000
_MOST_CANDIDATES = 4_000_000
# Candidates for each point wanted, where spacing turns some away.
_SPARE = 30
_RASTER_GROUPS = 16


@dataclass(frozen=True)
class Points:
    places: np.ndarray  # (n, 2) in the image's CRS
    classes: list[str]
    groups: np.ndarray
    bands: dict[int, np.ndarray]  # each band's values by its number, if they were asked for


@dataclass(frozen=True)
class Stratified:
    """``size`` random pixels of each class, or in all if ``proportional``. Distances are in pixels."""

    size: int
    proportional: bool = False
    buffer: int = 0
    cap: int | None = None
    distance: float = 0

    def draw(self, frame: Frame, wanted: str, feedback: Feedback) -> Draw:
        """Return the points, with their classes as strata and their polygons as extras."""
        if self.cap and not frame.labels.has_polygons:
            raise InputError(tr("A cap for each polygon needs polygons. Clear it to sample a class raster."))
        classes = [frame.labels.find(wanted)] if wanted.strip() else list(range(len(frame.labels.names)))
        if self.size * (1 if self.proportional else len(classes)) > MOST_POINTS:
            raise InputError(tr("That makes more than {most:,} points. Ask for fewer.", most=MOST_POINTS))
        stratify = self._stratifier(classes)
        spare = _SPARE if self._spacing > 1 else 1
        most = min(self.size * spare, max(self.size, _MOST_CANDIDATES // len(classes)))
        candidates, sizes = frame.candidates(
            stratify, self._halo, most, feedback.part(0, 0.8), self.cap and self.cap * spare
        )
        sizes = sizes.reshape(-1, 2).sum(axis=1)[classes]
        quotas = rules.apportion(self.size, sizes) if self.proportional else np.full(len(classes), self.size)
        drawn = self._pick(
            frame, candidates, dict(zip(classes, quotas.tolist())), stratify, feedback.part(0.8, 1)
        )
        drawn = drawn._replace(strata=drawn.strata // 2)
        for number, quota in zip(classes, quotas):
            _state_shortfall(frame.labels.names[number], int(np.sum(drawn.strata == number)), quota, feedback)
        return drawn

    @property
    def _halo(self) -> int:
        return self.buffer

    @property
    def _spacing(self) -> float:
        return self.distance

    def _stratifier(self, wanted: list[int]) -> Stratify:
        """Stratum 2c is the inside of class c, and 2c + 1 is its edge."""

        def stratify(classes: np.ndarray, polygons: np.ndarray) -> np.ndarray:
            usable = np.isin(classes, wanted) if len(wanted) == 1 else classes != UNLABELLED
            inside = usable & ~rules.near_a_change(polygons, self.buffer) if self.buffer else usable
            return self._with_edges(np.where(inside, 2 * classes, UNLABELLED), classes, usable)

        return stratify

    def _with_edges(self, strata: np.ndarray, classes: np.ndarray, usable: np.ndarray) -> np.ndarray:
        return strata

    def _pick(
        self, frame: Frame, candidates: Draw, quotas: dict[int, int], stratify: Stratify, feedback: Feedback
    ) -> Draw:
        return _picked(
            frame, candidates, {2 * number: n for number, n in quotas.items()}, self._spacing, self.cap
        )


@dataclass(frozen=True)
class Boundary(Stratified):
    """A ``share`` of each class's points lie within ``width`` of another class or of unlabelled land."""

    share: float = 0.5
    width: int = 1

    @property
    def _halo(self) -> int:
        return max(self.buffer, self.width)

    def _with_edges(self, strata: np.ndarray, classes: np.ndarray, usable: np.ndarray) -> np.ndarray:
        return np.where(usable & rules.near_a_change(classes, self.width), 2 * classes + 1, strata)

    def _pick(
        self, frame: Frame, candidates: Draw, quotas: dict[int, int], stratify: Stratify, feedback: Feedback
    ) -> Draw:
        split: dict[int, int] = {}
        for number, quota in quotas.items():
            edge = round(self.share * quota)
            split |= {2 * number + 1: edge, 2 * number: quota - edge}
        return _picked(frame, candidates, split, self._spacing, self.cap)


@dataclass(frozen=True)
class Cluster(Stratified):
    """Square patches of ``side`` pixels around random centres, cut back to the centre's class and polygon."""

    side: int = 5

    @property
    def _spacing(self) -> float:
        return max(self.distance, (self.side - 1) * 2**0.5 + 0.01)  # No two patches share a pixel.

    def _pick(
        self, frame: Frame, candidates: Draw, quotas: dict[int, int], stratify: Stratify, feedback: Feedback
    ) -> Draw:
        grid, quotas = frame.image.grid, {2 * number: quota for number, quota in quotas.items()}
        # Patches are cut short at edges, so allow for their holding only one row each.
        centres = _picked(
            frame,
            candidates,
            {s: -(-n // self.side) + 10 for s, n in quotas.items()},
            self._spacing,
            self.cap,
        )
        steps = np.indices((self.side, self.side)).reshape(2, -1) - (self.side - 1) // 2
        steps = steps[:, np.argsort((steps**2).sum(axis=0), kind="stable")]
        rows, columns = np.array(np.divmod(centres.pixels, grid.width))[..., None] + steps[:, None]
        patch, step = np.nonzero((rows >= 0) & (rows < grid.height) & (columns >= 0) & (columns < grid.width))
        pixels = rows[patch, step] * grid.width + columns[patch, step]
        strata, polygons = frame.at(
            pixels, lambda w, at: np.array(frame.strata(w, stratify, self._halo))[:, at], feedback
        )
        kept = (strata == centres.strata[patch]) & (polygons == centres.extras[0, patch])
        members = Draw(pixels, strata, (polygons if frame.labels.has_polygons else patch)[None]).subset(
            np.flatnonzero(kept)
        )
        return _picked(frame, members, quotas, 0, self.cap)


@dataclass(frozen=True)
class OtherLand:
    """One random pixel in each cell of a square grid, more than ``clearance`` pixels from the target."""

    size: int
    clearance: int = 3
    distance: float = 0

    def draw(self, frame: Frame, wanted: str, feedback: Feedback) -> Draw:
        target, anywhere = frame.labels.find(wanted), frame.labels.has_polygons

        def stratify(classes: np.ndarray, _: np.ndarray) -> np.ndarray:
            # Land outside the polygons is the point of this rule, but a class raster's no-data is unknown.
            known = True if anywhere else classes != UNLABELLED
            return np.where(known & ~rules.grown(classes == target, self.clearance), 0, UNLABELLED)

        most = min(self.size * _SPARE, _MOST_CANDIDATES)
        candidates, _ = frame.candidates(stratify, self.clearance, most, feedback, everywhere=True)
        candidates = _picked(frame, candidates, {0: most}, self.distance, None)
        drawn = candidates.subset(
            rules.one_a_cell(*np.divmod(candidates.pixels, frame.image.grid.width), self.size)
        )
        _state_shortfall(OTHER, len(drawn.pixels), self.size, feedback)
        return drawn


OTHER = "other"


def sample(
    population: Population,
    rule: Stratified | OtherLand,
    with_values: bool = False,
    feedback: Feedback = SILENT,
) -> Points:
    with ExitStack() as stack:
        frame = Frame(population, stack, feedback)
        drawn = rule.draw(frame, population.class_value, feedback.part(0, 0.9))
        if not len(drawn.pixels):
            raise InputError(tr("No pixel meets these settings. Lower the distances or the boundary share."))
        drawn = drawn.subset(np.lexsort([drawn.pixels, drawn.strata]))
        view = View(tuple(frame.bands), Texture())

        def values(window: Window, positions: np.ndarray) -> np.ndarray:
            return Patch(frame.image, window, [view], None).at(view, positions)

        layers = frame.at(drawn.pixels, values, feedback.part(0.9, 1)) if with_values else np.empty((0, 0))
        names = [OTHER] if isinstance(rule, OtherLand) else frame.labels.names
        return Points(
            frame.image.grid.centres(drawn.pixels),
            [names[number] for number in drawn.strata],
            _groups(frame, drawn, rule),
            {band.number: layer for band, layer in zip(frame.bands, layers)},
        )


def _picked(frame: Frame, candidates: Draw, quotas: dict[int, int], distance: float, cap: int | None) -> Draw:
    """Fill each stratum's quota in the candidates' order. The scarcest strata choose first."""
    picker, picked = rules.Picker(distance, cap), []
    for members, quota in sorted(
        ((np.flatnonzero(candidates.strata == s), n) for s, n in quotas.items()),
        key=lambda pair: len(pair[0]),
    ):
        rows, columns = np.divmod(candidates.pixels[members], frame.image.grid.width)
        picked.append(members[picker.pick(rows, columns, candidates.extras[0, members], quota)])
    return candidates.subset(np.concatenate(picked))


def _groups(frame: Frame, drawn: Draw, rule: Stratified | OtherLand) -> np.ndarray:
    """Number the groups from 1: polygons, else patches, else spatial clusters of each class."""
    if isinstance(rule, OtherLand):
        return -np.arange(1, len(drawn.pixels) + 1)  # Negative, so as not to clash when layers are merged.
    groups = drawn.extras[0].astype(np.int64)
    if not frame.labels.has_polygons and not isinstance(rule, Cluster):
        places = np.column_stack(np.divmod(drawn.pixels, frame.image.grid.width))
        for number in np.unique(drawn.strata):
            members = drawn.strata == number
            groups[members] = number * _RASTER_GROUPS + spatial_groups(
                places[members], frame.seed, _RASTER_GROUPS
            )
    return in_order_of_appearance(groups) + 1


def _state_shortfall(name: str, count: int, wanted: int, feedback: Feedback) -> None:
    if count < wanted:
        feedback.warn(
            tr(
                "Class {name}: {count} of the {wanted} points asked for. No more pixels meet the settings.",
                name=name,
                count=count,
                wanted=wanted,
            )
        )
