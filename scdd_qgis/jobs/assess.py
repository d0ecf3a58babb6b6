"""Measure a map or score raster against reference data."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass

from ..assessment.matrix import MEASURES, ErrorMatrix
from ..feedback import SILENT, Feedback
from ..outputs import HTML, Outputs
from ..raster.image import Raster, Source
from ..raster.shapes import Shapes
from ..report.assessment import assessment_page
from .reference import open_reference
from .tally import tally
from .verdicts import Verdicts, how_to_read


@dataclass(frozen=True)
class Assessment:
    matrix: ErrorMatrix
    measures: dict[str, float | None]


def trained_class(*sources: Source) -> tuple[str, str]:
    """Return the class field and value that our rasters were trained on: the first found, or blanks."""
    for source in sources:
        with Raster(source) as raster:
            if field := raster.metadata.get("SCDD_CLASS_FIELD"):
                return field, raster.metadata.get("SCDD_CLASS_VALUE", "")
    return "", ""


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
        counted = tally([Verdicts(raster, reading, raster, feedback)], truth, feedback.part(0.1, 1))
        matrix, measures, notes = counted.matrices[0], counted.measures()[0], counted.notes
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
