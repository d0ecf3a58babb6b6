"""Measure a map or score raster against reference data."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from ..assessment.matrix import MEASURES, ErrorMatrix
from ..assessment.scores import ScoreCounts
from ..errors import InputError
from ..feedback import SILENT, Feedback
from ..outputs import HTML, Outputs
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.shapes import Shapes
from ..report.assessment import assessment_page
from ..text import tr
from ..threads import run_in_order
from .reference import RasterReference, ShapeReference, open_reference
from .verdicts import Reading, how_to_read, scaled


@dataclass(frozen=True)
class Assessment:
    matrix: ErrorMatrix
    measures: dict[str, float | None]


def trained_class(source: Source) -> tuple[str, str]:
    """Return the class field and value that one of our rasters was trained on, or blanks."""
    with Raster(source) as raster:
        return raster.metadata.get("SCDD_CLASS_FIELD", ""), raster.metadata.get("SCDD_CLASS_VALUE", "")


def assess(
    source: Source,
    reference: Shapes | Source,
    class_value: str = "",
    *,
    map_value: float | None = None,
    threshold: float | None = None,
    html_path: str = "",
    feedback: Feedback = SILENT,
) -> Assessment:
    with ExitStack() as stack:
        raster = stack.enter_context(Raster(source))
        reading = how_to_read(raster, map_value, threshold, feedback.part(0, 0.1))
        truth = open_reference(reference, class_value, raster, stack, feedback)
        outputs = stack.enter_context(Outputs([*raster.files, *truth.files]))
        staged = outputs.stage(html_path, HTML) if html_path else None
        matrix, auc, notes = _count(raster, reading, truth, feedback.part(0.1, 1))
        measures = matrix.measures(auc)
        for note in notes:
            feedback.warn(note)
        feedback.info(f"TP {matrix.tp:,}, FP {matrix.fp:,}, FN {matrix.fn:,}, TN {matrix.tn:,}")
        for name, value in measures.items():
            if value is not None:
                feedback.info(f"{MEASURES[name]}: {value:.4f}")
        if staged:
            label = raster.metadata.get("SCDD_LABEL", raster.name)
            page = assessment_page(label, raster.name, truth.name, class_value, matrix, measures, notes)
            staged.write_text(page, encoding="utf-8")
    return Assessment(matrix, measures)


def _count(
    raster: Raster, reading: Reading, reference: ShapeReference | RasterReference, feedback: Feedback
) -> tuple[ErrorMatrix, float | None, list[str]]:
    totals = np.zeros(6, np.int64)
    scores = ScoreCounts(np.empty(0), np.empty(0, bool))

    def work(window: Window) -> tuple[list[int], ScoreCounts | None]:
        truth, block = reference.read(window), raster.read(window)
        mapped = block.valid().ravel()[truth.positions]
        values, target = (
            scaled(raster, block.values.ravel()[truth.positions][mapped]),
            truth.is_target[mapped],
        )
        accepted = reading.accepts(values)
        cells = [accepted & target, accepted & ~target, ~accepted & target, ~accepted & ~target, ~mapped]
        return [*(int(np.count_nonzero(cell)) for cell in cells), truth.contested], ScoreCounts(
            values, target
        ) if reading.is_score else None

    def add(result: tuple[list[int], ScoreCounts | None]) -> None:
        totals[:] += result[0]
        if result[1]:
            scores.add(result[1])

    run_in_order(work, reference.windows, add, feedback, raster.workers(reference.windows))
    *cells, unmapped, contested = totals.tolist()
    matrix = ErrorMatrix(*cells)
    if not matrix.total:
        raise InputError(
            tr(
                "No sample of {reference} lies on a mapped pixel of {name}: all are on no-data.",
                reference=reference.name,
                name=raster.name,
            )
        )
    return matrix, scores.auc(), _notes(matrix, unmapped, contested)


def _notes(matrix: ErrorMatrix, unmapped: int, contested: int) -> list[str]:
    notes = []
    if unmapped:
        notes.append(
            tr("Reference samples left out because the map has no data there: {count:,}.", count=unmapped)
        )
    if contested:
        notes.append(
            tr(
                "Pixels left out because polygons call them both target and other: {count:,}.",
                count=contested,
            )
        )
    if not matrix.fp + matrix.tn:
        notes.append(
            tr(
                "The reference holds target samples only, so the measures that need other land are blank. "
                "If it has several classes, choose its class field."
            )
        )
    if not matrix.tp + matrix.fn:
        notes.append(tr("No target sample lies on the map, so the measures that need the target are blank."))
    return notes
