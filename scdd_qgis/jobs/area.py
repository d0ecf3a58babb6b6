"""Error-adjusted hectares from a strata raster and labelled points."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

import numpy as np

from ..assessment.area import LEAST_POINTS, Tally
from ..errors import InputError, require_charts
from ..feedback import SILENT, Feedback
from ..outputs import HTML, Outputs
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.shapes import Overlay, Shapes
from ..raster.writer import MAP, SCORE, TARGET
from ..raster.zones import Zones, feature_names
from ..report.area import AreaResult, District, area_page, headline
from ..sampling.classes import class_key, class_keys, find_class
from ..text import listing, tr
from ..threads import run_in_order
from .reference import UNSURE
from .strata import LEGENDS, NO_STRATUM, TARGET_TAG, Census, Entry, Sizes, label_of, legend_of, read_strata
from .verdicts import Reading, how_to_read, require_one_band

MOST_DISTRICTS = 10_000


@dataclass(frozen=True)
class Survey:
    """Labelled points, and the raster whose values were their strata."""

    strata: Source
    points: Shapes
    class_value: str = ""
    names: Sequence[object] | None = None  # of the points
    districts: Shapes | None = None
    map_value: float | None = None
    threshold: float | None = None


@contextmanager
def estimate_area(survey: Survey, html_path: str = "", feedback: Feedback = SILENT) -> Iterator[AreaResult]:
    """The report takes its name when the context ends."""
    with ExitStack() as stack:
        raster = stack.enter_context(Raster(survey.strata))
        require_one_band(raster)
        is_score = survey.threshold is not None or raster.metadata.get("SCDD_KIND") == SCORE.name
        reading = how_to_read(raster, survey.map_value, survey.threshold, feedback) if is_score else None
        legend = LEGENDS[MAP.name] if reading else legend_of(raster)
        labels = _Labels(survey, raster, legend)
        zones = _districts(survey.districts, raster, feedback)
        inputs = [*raster.files, survey.points.path, *([survey.districts.path] if survey.districts else [])]
        staged = stack.enter_context(Outputs(inputs)).stage(html_path, HTML) if html_path else None
        if staged:
            require_charts()
        counts = _count(raster, reading, survey.points, zones, feedback)
        result = _estimate(survey, raster, legend, labels, counts, zones.names if zones else [])
        for note in result.notes:
            feedback.warn(note)
        feedback.info(headline(result))
        if staged:
            staged.write_text(area_page(result), encoding="utf-8")
        yield result


class _Labels:
    """What was said of each point."""

    def __init__(self, survey: Survey, raster: Raster, legend: Mapping[int, Entry]) -> None:
        points = survey.points
        if points.classes is None:
            raise InputError(tr("Choose the field of {name} that holds the labels.", name=points.name))
        keys = np.array(class_keys(points.classes), object)
        self.unsure, self.blank = keys == UNSURE, np.array([key is None for key in keys], bool)
        self.sure = ~self.unsure & ~self.blank
        if not self.sure.any():
            raise InputError(
                tr(
                    "No point of {name} is labelled in the field '{field}'. Label them first, and check the "
                    "layer's filter and selection.",
                    name=points.name,
                    field=points.class_field,
                )
            )
        found = set(keys[self.sure])
        self.value = survey.class_value.strip() or _usual_class(found, raster, legend)
        offered = {"target", "other"} if "other" in found else {entry.key for entry in legend.values()}
        if class_key(self.value) in offered and found <= offered:  # The form's words, so none is a finding.
            self.target = keys == class_key(self.value)
        else:
            where = tr("the field '{field}' of {name}", field=points.class_field, name=points.name)
            self.target = find_class(points.classes, self.value, where)[0] & self.sure
            self.value = self.value or str(*found)
        strays = sorted(found - {"target", "other"}) if class_key(self.value) == "target" else []
        if strays and "other" in found and not survey.class_value.strip():
            raise InputError(
                tr(
                    "{name} has labels besides target, other and unsure: {labels}. Correct them.",
                    name=points.name,
                    labels=listing(strays),
                )
            )


def _usual_class(found: set[str], raster: Raster, legend: Mapping[int, Entry]) -> str:
    if found & {"target", "other"}:
        return "target"
    if found <= {"0", "1"}:
        return "1"
    keys = {str(value): entry.key for value, entry in legend.items()}
    drawn_for = keys.get(raster.metadata.get(TARGET_TAG, ""), "")
    return drawn_for if found <= set(keys.values()) else raster.metadata.get("SCDD_CLASS_VALUE", "")


def _districts(shapes: Shapes | None, raster: Raster, feedback: Feedback) -> Zones | None:
    if shapes and len(set(feature_names(shapes))) > MOST_DISTRICTS:
        raise InputError(
            tr(
                "{name} has more than {most:,} districts. Choose a name field that groups them.",
                name=shapes.name,
                most=MOST_DISTRICTS,
            )
        )
    return Zones(shapes, raster, feedback, merge=True) if shapes else None


@dataclass(frozen=True)
class _Counts:
    values: np.ndarray  # (strata,)
    hectares: np.ndarray  # (zones + 1, strata)
    pixels: np.ndarray
    # For each point that has a stratum: its feature, its stratum's place in ``values``, and its zone.
    features: np.ndarray
    strata: np.ndarray
    zones: np.ndarray

    def tally(self, counted: np.ndarray, hits: np.ndarray) -> Tally:
        """Return rows by zone, given which features count and which are target."""
        tables = np.zeros((2, *self.pixels.shape), np.int64)
        for table, chosen in zip(tables, (counted, hits)):
            np.add.at(table, (self.zones, self.strata), chosen[self.features])
        return Tally(self.hectares, self.pixels, *tables)

    def total(self, counted: np.ndarray, hits: np.ndarray) -> Tally:
        return Tally(*(table.sum(axis=0) for table in vars(self.tally(counted, hits)).values()))


def _count(
    raster: Raster, reading: Reading | None, points: Shapes, zones: Zones | None, feedback: Feedback
) -> _Counts:
    census, overlay = Census(raster), Overlay(points, None, raster, feedback)
    if overlay.polygon_count:
        raise InputError(
            tr(
                "{name} holds polygons. An area needs randomly placed points: draw them with 'Design a "
                "validation sample'.",
                name=points.name,
            )
        )
    overlay.require_overlap(raster)
    found: list[np.ndarray] = []

    def work(window: Window) -> tuple[Sizes, np.ndarray]:
        strata, districts = read_strata(raster, reading, window), zones.read(window) if zones else None
        positions, parts = overlay.samples(window) if overlay.touches(window) else np.empty((2, 0), int)
        zone = np.full(len(parts), -1) if districts is None else districts.take(positions)
        under = np.array([overlay.features[parts], strata.take(positions), zone])
        return census.measure(window, strata, districts), under[:, under[1] != NO_STRATUM]

    def add(result: tuple[Sizes, np.ndarray]) -> None:
        census.add(result[0])
        found.append(result[1])

    windows = raster.windows()
    run_in_order(work, windows, add, feedback, raster.workers(windows))
    values, hectares, pixels = census.table(len(zones.names) if zones else 0)
    features, strata, districts = np.concatenate(found, axis=1)
    return _Counts(values, hectares, pixels, features, np.asarray(np.searchsorted(values, strata)), districts)


def _estimate(
    survey: Survey,
    raster: Raster,
    legend: Mapping[int, Entry],
    labels: _Labels,
    counts: _Counts,
    districts: Sequence[str],
) -> AreaResult:
    values = counts.values.tolist()
    names = np.array([f"{v} ({legend[v].title})" if v in legend else str(v) for v in values])
    _require_same_design(survey, raster, counts)
    total = counts.total(labels.sure, labels.target)
    _require_enough(total, names, raster)
    mapped = _mapped_strata(survey.map_value, labels.value, values, raster, legend)
    by_district = counts.tally(labels.sure, labels.target)
    rows = [_district(name, by_district.subset(i), mapped, names) for i, name in enumerate(districts)]
    notes = [*_point_notes(survey, labels, counts)]
    if mapped is None:
        notes.append(
            tr(
                "The accuracies are blank, as it is not clear which stratum is the mapped target. Give the "
                "map's target value."
            )
        )
    if short := [row.name for row in rows if row.short_strata]:
        notes.append(tr("Districts with too few points in a stratum: {names}.", names=listing(short)))
    return AreaResult(
        label_of(raster),
        survey.points.name,
        labels.value,
        names.tolist(),
        total,
        total.area(),
        None if mapped is None else float(total.hectares[mapped].sum()),
        {} if mapped is None else total.accuracies(mapped),
        rows,
        notes,
    )


def _require_same_design(survey: Survey, raster: Raster, counts: _Counts) -> None:
    """Points that were drawn at different rates would bias a stratum that pools them."""
    if survey.points.strata is None:
        return
    drawn = class_keys(stratum for stratum, _ in survey.points.strata)
    pairs = {(stratum, drawn[f]) for stratum, f in zip(counts.strata.tolist(), counts.features) if drawn[f]}
    if len(pairs) > len(dict(pairs)):
        raise InputError(
            tr(
                "The points of {points} were drawn from other strata than those of {name}, or were moved. "
                "Choose the strata raster that was written with the sample. Designing the sample again with "
                "the same settings gives the same raster.",
                points=survey.points.name,
                name=raster.name,
            )
        )


def _require_enough(total: Tally, names: np.ndarray, raster: Raster) -> None:
    short = [
        tr(
            "{stratum}, with {count} on {hectares:,.2f} ha",
            stratum=names[i],
            count=total.points[i],
            hectares=total.hectares[i],
        )
        for i in np.flatnonzero(total.too_few)
    ]
    if short:
        raise InputError(
            tr(
                "Each stratum of {name} needs at least {least} labelled points. These have too few: "
                "{strata}. Label more points there, or make a stratum no-data to leave its land out.",
                name=raster.name,
                least=LEAST_POINTS,
                strata=listing(short),
            )
        )


def _mapped_strata(
    map_value: float | None, class_value: str, values: list[int], raster: Raster, legend: Mapping[int, Entry]
) -> np.ndarray | None:
    """Return which strata the map calls target, if that can be told."""
    if map_value is not None:
        if map_value not in values:
            raise InputError(
                tr(
                    "{name} has no value {value:g}. Its values are: {values}.",
                    name=raster.name,
                    value=map_value,
                    values=listing(values),
                )
            )
        return np.equal(values, map_value)
    key = class_key(class_value)
    if legend:
        named = {entry.key: value for value, entry in legend.items()}
        fallback = int(raster.metadata[TARGET_TAG]) if TARGET_TAG in raster.metadata else named.get("target")
        value = named.get(key or "", fallback)
    else:
        value = TARGET if set(values) <= {-1, 0, 1} else {str(v): v for v in values}.get(key or "")
    return None if value is None else np.equal(values, value)


def _district(name: str, tally: Tally, mapped: np.ndarray | None, strata: np.ndarray) -> District:
    return District(
        name,
        float(tally.hectares.sum()),
        None if mapped is None else float(tally.hectares[mapped].sum()),
        int(tally.points.sum()),
        *tally.area(),
        listing(strata[tally.too_few]),
    )


def _point_notes(survey: Survey, labels: _Labels, counts: _Counts) -> Iterator[str]:
    names = np.array(feature_names(replace(survey.points, classes=survey.names)))
    placed = np.isin(np.arange(len(names)), counts.features)
    for reason, chosen in (
        (tr("Points left out because they are off the raster or on no-data"), ~placed),
        (tr("Unlabelled points, left out"), labels.blank & placed),
        (tr("Unsure points, left out"), labels.unsure & placed),
    ):
        if chosen.any():
            yield f"{reason} ({np.count_nonzero(chosen):,}): {listing(names[chosen], 50)}."
    if (labels.unsure & placed).any():
        low, high = (
            counts.total(~labels.blank, hits).area().value
            for hits in (labels.target, labels.target | labels.unsure)
        )
        yield tr(
            "The estimate would be {low:,.2f} ha if every unsure point were other land, and {high:,.2f} ha "
            "if every one were target.",
            low=low,
            high=high,
        )
