"""Builders of parameters, each with its help, and the parameters that algorithms share."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMapLayer,
    QgsProcessingParameterNumber,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ..text import tr

MODEL_FILTER = tr("SCDD models (*.scdd)")
# The model and the folder that were made last, for the next dialog: temporary files are hard to find.
latest: dict[str, str] = {}
_TYPES = QgsProcessing.SourceType


def described(parameter: Parameter, help: str) -> Parameter:
    parameter.setHelp(help)
    return parameter


def advanced(*parameters: Parameter) -> tuple[Parameter, ...]:
    for parameter in parameters:
        parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
    return parameters


def raster(name: str, title: str, help: str, *, optional: bool = False) -> Parameter:
    return described(QgsProcessingParameterRasterLayer(name, title, optional=optional), help)


def features(name: str, title: str, help: str, *, optional: bool = False) -> Parameter:
    types = [_TYPES.TypeVectorPoint, _TYPES.TypeVectorPolygon]
    return described(QgsProcessingParameterFeatureSource(name, title, types, optional=optional), help)


def mask(name: str, title: str, help: str) -> Parameter:
    types = [_TYPES.TypeRaster, _TYPES.TypeVectorPolygon]
    return described(QgsProcessingParameterMapLayer(name, title, optional=True, types=types), help)


def text(name: str, title: str, help: str) -> Parameter:
    return described(QgsProcessingParameterString(name, title, optional=True), help)


def flag(name: str, title: str, help: str, *, default: bool) -> Parameter:
    return described(QgsProcessingParameterBoolean(name, title, default), help)


def choice(
    name: str, title: str, help: str, options: list[str], default: Any, *, several: bool = False
) -> Parameter:
    """The options are the values that scripts give, so they are not translated."""
    parameter = QgsProcessingParameterEnum(name, title, options, several, default, usesStaticStrings=True)
    return described(parameter, help)


def number(
    name: str,
    title: str,
    help: str,
    default: Any = None,
    least: float = -1e300,
    most: float = 1e300,
    *,
    whole: bool = False,
) -> Parameter:
    """A number with no default may be left empty."""
    kind = QgsProcessingParameterNumber.Type.Integer if whole else QgsProcessingParameterNumber.Type.Double
    return described(
        QgsProcessingParameterNumber(name, title, kind, default, default is None, least, most), help
    )


def model() -> Parameter:
    parameter = QgsProcessingParameterFile("MODEL", tr("Model"), fileFilter=MODEL_FILTER)
    return described(_offering_latest(parameter), tr("A .scdd file from one of the training algorithms."))


def model_folder() -> Parameter:
    parameter = QgsProcessingParameterFile(
        "MODELS", tr("Folder of models"), QgsProcessingParameterFile.Behavior.Folder
    )
    return described(_offering_latest(parameter), tr("Every .scdd file in it is applied."))


def _offering_latest(parameter: Parameter) -> Parameter:
    if (path := latest.get(parameter.name())) and Path(path).exists():
        parameter.setGuiDefaultValueOverride(path)
    return parameter


def seed() -> Parameter:
    help = tr("The same inputs and seed give the same result.")
    return number("SEED", tr("Random seed"), help, 0, 0, 2**31 - 1, whole=True)


def class_field(layer: str, help: str) -> Parameter:
    return described(
        QgsProcessingParameterField("CLASS_FIELD", tr("Class field"), None, layer, optional=True), help
    )


def class_value(help: str) -> Parameter:
    return text("CLASS_VALUE", tr("Target class"), help)


def study_area() -> Parameter:
    return mask(
        "STUDY_AREA", tr("Study area"), tr("Work only inside these polygons, or where this raster is not 0.")
    )


def exclusion() -> tuple[Parameter, Parameter]:
    return (
        mask(
            "EXCLUDE",
            tr("Area to leave out (such as clouds)"),
            tr("Polygons, or a raster that is not 0 where the image is to be left out."),
        ),
        *advanced(
            text(
                "EXCLUDE_VALUES",
                tr("Values to leave out"),
                tr(
                    "Leave out only these values of that raster, such as 3,8,9,10 for Sentinel-2's scene "
                    "classification."
                ),
            )
        ),
    )


def reading() -> tuple[Parameter, ...]:
    """How to read a map or score raster as target or other."""
    return advanced(
        number(
            "MAP_VALUE",
            tr("Map's target value"),
            tr("For another tool's map of several classes: the target's value in it."),
        ),
        number(
            "THRESHOLD",
            tr("Score threshold"),
            tr(
                "Scores from this value up are target. By default 0, or 0.5 for another tool's probabilities."
            ),
        ),
    )


def sink(
    name: str, title: str, help: str, kind: Any = _TYPES.TypeVector, *, optional: bool = False
) -> Parameter:
    """An optional one is off in the toolbox until the user asks for it."""
    return described(QgsProcessingParameterFeatureSink(name, title, kind, None, optional, not optional), help)


def report(help: str) -> Parameter:
    filters = tr("HTML files (*.html)")
    return described(
        QgsProcessingParameterFileDestination("OUTPUT_HTML", tr("Report"), filters, optional=True), help
    )
