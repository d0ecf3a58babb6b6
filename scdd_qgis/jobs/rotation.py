"""Follow the target through maps of several dates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import numpy as np

from ..assessment import rotation as history
from ..assessment.rotation import CLEAR, HIDDEN, KEPT, LEFT, NEVER, NEW, PLANTED, UNOBSERVED
from ..errors import InputError, require_charts
from ..feedback import SILENT, Feedback
from ..outputs import GEOTIFF, HTML, Outputs
from ..raster.aligned import Aligned
from ..raster.area import GroundArea, finest_of
from ..raster.frames import blank, footprint
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.shapes import Shapes
from ..raster.writer import NO_DATA, Kind, Writer
from ..raster.zones import Zones
from ..report.rotation import Dated, FieldHistories, RotationResult, Transition, rotation_page
from ..text import tr
from ..threads import run_in_order
from .dates import dates_of
from .strata import CHANGE, label_of
from .verdicts import Verdicts, how_to_read

MOST_MAPS = 200
MOST_PIXELS = 20_000_000_000
MOST_FIELD_DATES = 20_000_000
_WINDOW_STATES = 1 << 22
FIRST_YEAR = Kind("first_year", np.uint16, 65535)
YEARS_PLANTED = Kind("years_planted", np.uint8, NO_DATA)


@dataclass(frozen=True)
class Series:
    maps: Sequence[Source]
    dates: str = ""  # as typed; by default they come from the names
    grid: Source | None = None
    fields: Shapes | None = None  # in the CRS of ``leading_map``
    rest_years: int = 10
    least_share: float = 0.5  # of a field, for it to count as planted
    map_value: float | None = None
    threshold: float | None = None


def leading_map(maps: Sequence[Source]) -> int:
    """Return which map lends its pixels to the outputs: the first of the finest."""
    if not 2 <= len(maps) <= MOST_MAPS:
        raise InputError(tr("Choose from 2 to {most} maps, one for each date.", most=MOST_MAPS))
    return finest_of(maps)


@contextmanager
def follow(
    series: Series, raster_paths: Sequence[str] = (), html_path: str = "", feedback: Feedback = SILENT
) -> Iterator[RotationResult]:
    """``raster_paths`` are those of the change map, the first year and the years planted, or blanks.

    The files take their names when the context ends.
    """
    if html_path:  # Before the long work, not after it.
        require_charts()
    with ExitStack() as stack:
        maps = _Maps(series, stack, feedback.part(0, 0.1))
        outputs = stack.enter_context(
            Outputs([*maps.files, *([series.fields.path] if series.fields else [])])
        )
        staged = [outputs.stage(path, GEOTIFF) if path else None for path in raster_paths]
        page = outputs.stage(html_path, HTML) if html_path else None
        sums = _Sums(maps, series.fields, feedback)
        grid, tags = maps.frame.grid, {"SCDD_LABEL": maps.label, "SCDD_DATES": ",".join(maps.dates)}
        with ExitStack() as files:
            writers = {
                kind.name: files.enter_context(Writer(path, grid, grid.whole, kind, tags))
                for path, kind in zip(staged, (CHANGE, FIRST_YEAR, YEARS_PLANTED))
                if path
            }
            sums.run(writers, feedback.part(0.1, 1))
        result = sums.result(series)
        for note in result.notes:
            feedback.warn(note)
        for row in result.by_date:
            feedback.info(tr("Mapped area in {date}: {mapped_ha:,.2f} ha.", **row._asdict()))
        if page:
            page.write_text(rotation_page(result), encoding="utf-8")
        yield result


class _Maps:
    """The maps in order of date, read on one grid."""

    def __init__(self, series: Series, stack: ExitStack, feedback: Feedback) -> None:
        leading = leading_map(series.maps)
        rasters = [stack.enter_context(Raster(source)) for source in series.maps]
        self._lead = self.frame = (
            stack.enter_context(Raster(series.grid)) if series.grid else rasters[leading]
        )
        self.files = [file for raster in (*rasters, self._lead) for file in raster.files]
        dated = sorted(zip(dates_of(rasters, series.dates), rasters), key=lambda pair: pair[0])
        self.dates, rasters = [day for day, _ in dated], [raster for _, raster in dated]
        self.years = np.array([int(day[:4]) for day in self.dates])
        self.names, self.label = [raster.name for raster in rasters], label_of(rasters[0])
        for day, raster in dated:
            feedback.info(f"{day}: {raster.name}")
            Aligned(raster, self._lead, SILENT).require_overlap(self._lead)
        if not series.grid:
            self.frame = stack.enter_context(_over_all(self._lead, rasters))
        readings = [how_to_read(r, series.map_value, series.threshold, feedback) for r in rasters]
        self._readers = [Verdicts(*pair, self.frame, feedback) for pair in zip(rasters, readings)]
        self.windows = self._lead.windows(self.frame.grid.whole, min(1 << 19, _WINDOW_STATES // len(rasters)))
        self.workers = self._lead.workers(self.windows)

    def states(self, window: Window) -> list[np.ndarray]:
        """Return each date's states, flattened."""
        layers = []
        for reader in self._readers:
            values, valid = reader.read(window)
            planted = reader.reading.accepts(values)
            layers.append((planted & valid).view(np.uint8) + (~valid).view(np.uint8) * np.uint8(HIDDEN))
        return layers


def _over_all(lead: Raster, rasters: Sequence[Raster]) -> Raster:
    extent = footprint([raster.grid for raster in rasters], lead.grid)
    if extent.size > MOST_PIXELS:
        raise InputError(
            tr(
                "At the pixel size of {name}, the maps cover more than {most:,} pixels. Under the advanced "
                "parameters, choose a coarser or smaller grid.",
                name=lead.name,
                most=MOST_PIXELS,
            )
        )
    return blank(lead.grid.cropped(extent), lead.name)


@dataclass(frozen=True)
class _Part:
    window: Window
    layers: dict[str, np.ndarray]
    by_date: np.ndarray
    by_pair: np.ndarray
    fields: np.ndarray
    by_field: np.ndarray


class _Sums:
    """Hectares by date, by pair of dates and by field. Pixels of one history are handled as runs."""

    def __init__(self, maps: _Maps, fields: Shapes | None, feedback: Feedback) -> None:
        count = len(maps.dates)
        if fields and len(fields.geometries) * count > MOST_FIELD_DATES:
            raise InputError(
                tr(
                    "Fields times dates may be at most {most:,}. Select some of the fields.",
                    most=MOST_FIELD_DATES,
                )
            )
        self._maps, self._ground = maps, GroundArea.required(maps.frame.grid, maps.frame.name)
        self._zones = Zones(fields, maps.frame, feedback) if fields else None
        self._pairs = list(dict.fromkeys([*zip(range(count), range(1, count)), (0, count - 1)]))
        self._by_date = np.zeros((count, 4))  # the three states, then planted on land that every date shows
        self._by_pair = np.zeros((len(self._pairs), len(CHANGE.colours)))
        self._by_field = np.zeros((count, len(self._zones.names) if self._zones else 0, 3))

    def run(self, writers: dict[str, Writer], feedback: Feedback) -> None:
        def add(part: _Part) -> None:
            for name, writer in writers.items():
                writer.write(part.window, part.layers[name])
            self._by_date += part.by_date
            self._by_pair += part.by_pair
            self._by_field[:, part.fields] += part.by_field

        wanted = set(writers)
        run_in_order(
            lambda w: self._measure(w, wanted), self._maps.windows, add, feedback, self._maps.workers
        )

    def _measure(self, window: Window, wanted: set[str]) -> _Part:
        layers = self._maps.states(window)
        zones = [self._zones.read(window)] if self._zones else []
        starts, lengths, hectares = self._ground.runs(window, layers + zones)
        states = np.array([layer.take(starts) for layer in layers])
        hidden = states == HIDDEN
        ever, always = ~hidden.all(axis=0), ~hidden.any(axis=0)
        seen, common = hectares * ever, hectares * always
        by_date = [[*np.bincount(state, seen, 3), common @ (state == PLANTED)] for state in states]
        changes = [history.change(states[first], states[second]) for first, second in self._pairs]
        by_pair = [np.bincount(change, seen, self._by_pair.shape[1]) for change in changes]
        rasters = {
            kind.name: np.where(ever, values, kind.dtype(kind.nodata)).repeat(lengths).reshape(window.shape)
            for kind, values in (
                (CHANGE, changes[-1]),
                (FIRST_YEAR, history.first_year(states, self._maps.years)),
                (YEARS_PLANTED, history.years_planted(states, self._maps.years)),
            )
            if kind.name in wanted
        }
        owners = zones[0].take(starts) if zones else np.empty(0, int)
        inside = np.flatnonzero(owners >= 0)
        fields, field = np.unique(owners[inside], return_inverse=True)
        by_field = [np.bincount(3 * field + s[inside], hectares[inside], 3 * len(fields)) for s in states]
        shape = len(states), len(fields), 3
        return _Part(
            window, rasters, np.array(by_date), np.array(by_pair), fields, np.reshape(by_field, shape)
        )

    def result(self, series: Series) -> RotationResult:
        dates = self._maps.dates
        by_date = [
            Dated(day, sums[PLANTED], sums[3], sums[PLANTED] + sums[CLEAR], sums[HIDDEN], name)
            for day, name, sums in zip(dates, self._maps.names, self._by_date.tolist())
        ]
        if not any(row.observed_ha for row in by_date):
            raise InputError(tr("The maps hold only no-data. Check their no-data value."))
        transitions = [
            Transition(dates[first], dates[second], *sums[[KEPT, NEW, LEFT, NEVER, UNOBSERVED]].tolist())
            for (first, second), sums in zip(self._pairs, self._by_pair)
        ]
        fields = self._histories(self._zones.names, series) if self._zones else None
        return RotationResult(self._maps.label, by_date, transitions, fields, list(_notes(by_date, fields)))

    def _histories(self, names: list[str], series: Series) -> FieldHistories:
        states, shares = history.field_states(self._by_field, series.least_share)
        years = self._maps.years
        rest = history.shortest_rest(states, years)
        return FieldHistories(
            names,
            self._by_field[0].sum(axis=1),
            states,
            shares,
            history.first_year(states, years),
            history.years_planted(states, years),
            rest,
            rest < series.rest_years,
            series.rest_years,
        )


def _notes(by_date: Sequence[Dated], fields: FieldHistories | None) -> Iterator[str]:
    for row in by_date:
        share = row.unobserved_ha / (row.unobserved_ha + row.observed_ha)
        if share >= 0.005:
            yield tr(
                "{date}: {share:.0%} of the land is unobserved, and its target is not in the mapped area.",
                date=row.date,
                share=share,
            )
    if fields and (unseen := np.count_nonzero((fields.states == HIDDEN).all(axis=0))):
        yield tr("Fields that no date shows, or that lie under a larger field: {count:,}.", count=unseen)
