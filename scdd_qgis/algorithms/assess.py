"""Measure a map against reference data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingOutputNumber

from ..assessment.matrix import MEASURES
from ..errors import InputError
from ..text import tr
from . import parameters as p
from .base import ASSESSMENT, Algorithm
from .call import Call

if TYPE_CHECKING:
    from ..raster.image import Source
    from ..raster.shapes import Shapes

_CELLS = {
    "TP": tr("True positives"),
    "FP": tr("False positives"),
    "FN": tr("False negatives"),
    "TN": tr("True negatives"),
}


class Assess(Algorithm):
    NAME = "assess"
    TITLE = tr("Assess accuracy")
    GROUP = ASSESSMENT
    HELP = tr(
        "Measures a map or score raster against reference points, polygons or a reference map.\n"
        "It gives the error matrix, both error rates, precision, recall, F1, overall accuracy, kappa and, "
        "from scores, AUC. If the reference holds the target only, the measures that need other land are "
        "blank.\n"
        "Use a reference that the model was not trained on, or the figures will be too good."
    )

    def declare(self) -> Iterator[Any]:
        yield p.raster(
            "INPUT",
            tr("Map or score raster"),
            tr("From Classify or from another tool. Only scores give an AUC."),
        )
        yield p.features(
            "REFERENCE",
            tr("Reference samples"),
            tr(
                "Points or polygons of known class. Each point is a sample, and so is each pixel of a "
                "polygon."
            ),
            optional=True,
        )
        yield p.class_field(
            "REFERENCE",
            tr(
                "By default, the field that the model was trained with. If the layer lacks it, every "
                "feature is target."
            ),
        )
        yield p.raster(
            "REFERENCE_RASTER",
            tr("Reference map"),
            tr("A raster of classes on any grid, in place of reference samples. Its no-data is left out."),
            optional=True,
        )
        yield p.class_value(tr("The reference's value for the target. Every other value is other land."))
        yield from p.advanced(
            p.number(
                "MAP_VALUE",
                tr("Map's target value"),
                tr("For another tool's map of several classes: the target's value in it."),
            ),
            p.number(
                "THRESHOLD",
                tr("Score threshold"),
                tr(
                    "Scores from this value up are target. By default 0, or 0.5 for another tool's "
                    "probabilities."
                ),
            ),
        )
        yield p.report(tr("The error matrix and the measures, as a web page."))
        for name, title in (_CELLS | MEASURES).items():
            yield QgsProcessingOutputNumber(name, title)

    def execute(self, call: Call) -> dict[str, Any]:
        from ..jobs.assess import assess

        source, html_path = call.raster("INPUT"), call.get("FileOutput", "OUTPUT_HTML")
        result = assess(
            source,
            *_reference(call, source),
            map_value=call.number("MAP_VALUE"),
            threshold=call.number("THRESHOLD"),
            html_path=html_path,
            feedback=call.feedback,
        )
        cells = {name: getattr(result.matrix, name.lower()) for name in _CELLS}
        return cells | result.measures | ({"OUTPUT_HTML": html_path} if html_path else {})


def _reference(call: Call, source: Source) -> tuple[Shapes | Source, str]:
    """Return the reference and its target class."""
    from ..jobs.assess import trained_class

    field, value = call.text("CLASS_FIELD"), call.text("CLASS_VALUE")
    if call.given("REFERENCE") == call.given("REFERENCE_RASTER"):
        raise InputError(tr("Choose either reference samples or a reference map."))
    if call.given("REFERENCE_RASTER"):
        return call.raster("REFERENCE_RASTER"), value
    trained_field, trained_value = trained_class(source)
    if trained_field in call.fields("REFERENCE") and field in ("", trained_field) and not (field and value):
        field, value = trained_field, value or trained_value
        call.feedback.info(tr("The target is '{value}' in the field '{field}'.", value=value, field=field))
    return call.shapes("REFERENCE", call.crs("INPUT"), field), value


ALGORITHMS = [Assess]
