"""The reference parameters that the assessing algorithms share, and the class that they default to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from qgis.core import QgsCoordinateReferenceSystem

from ..errors import InputError
from ..text import tr
from . import layers
from . import parameters as p
from .call import Call

if TYPE_CHECKING:
    from ..raster.image import Source
    from ..raster.shapes import Shapes

Class = tuple[str, str]  # a field, and the target's value in it
VALIDATION_CLASS = "label", "target"


def reference_parameters() -> Iterator[Any]:
    yield p.features(
        "REFERENCE",
        tr("Reference samples"),
        tr(
            "Points or polygons of known class. Each point is a sample, and so is each pixel of a polygon. "
            "The points of a stratified validation sample are weighted by stratum."
        ),
        optional=True,
    )
    yield p.class_field(
        "REFERENCE",
        tr(
            "By default, the field that the model was trained with, or a validation sample's label. If the "
            "layer lacks it, every feature is target."
        ),
    )
    yield p.raster(
        "REFERENCE_RASTER",
        tr("Reference map"),
        tr("A raster of classes on any grid, in place of reference samples. Its no-data is left out."),
        optional=True,
    )
    yield p.class_value(tr("The reference's value for the target. Every other value is other land."))
    yield from p.reading()


def default_class(fields: Sequence[str], given: Class, trained: Class) -> Class:
    """Fill in what the user left blank, from a validation sample's form or from the model's training."""
    field, value = given
    usual_field, usual_value = VALIDATION_CLASS if layers.is_stratified([*fields]) else trained
    known = [name for name in fields if name.lower() == usual_field.lower()]
    return (known[0], value or usual_value) if known and field.lower() in ("", usual_field.lower()) else given


def read_reference(
    call: Call, crs: QgsCoordinateReferenceSystem, trained: Class
) -> tuple[Shapes | Source, str]:
    """Return the reference and its target class."""
    given = call.text("CLASS_FIELD"), call.text("CLASS_VALUE")
    if call.given("REFERENCE") == call.given("REFERENCE_RASTER"):
        raise InputError(tr("Choose either reference samples or a reference map."))
    if call.given("REFERENCE_RASTER"):
        return call.raster("REFERENCE_RASTER"), given[1]
    field, value = default_class(call.fields("REFERENCE"), given, trained)
    if (field, value) != given:
        call.feedback.info(tr("The target is '{value}' in the field '{field}'.", value=value, field=field))
    return call.shapes("REFERENCE", crs, field), value
