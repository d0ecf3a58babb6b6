"""Apply a model to an image."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from qgis.core import (
    QgsProcessingOutputNumber,
    QgsProcessingParameterExtent,
    QgsProcessingParameterRasterDestination,
)

from ..text import tr
from . import parameters as p
from .base import MAPPING, Algorithm
from .call import Call
from .styling import present, style_map, style_score


class Classify(Algorithm):
    NAME = "classify"
    TITLE = tr("Classify")
    GROUP = MAPPING
    HELP = tr(
        "Maps the target class by applying a trained model to an image of any size.\n"
        "The map holds 1 for the target, 0 for other land and 255 for no data. The score says how like the "
        "target each pixel is; pixels of 0 or more are mapped.\n"
        "The mapped area is measured on the ground, whatever the CRS. It counts pixels, so it includes the "
        "map's errors."
    )

    def declare(self) -> Iterator[Any]:
        yield p.raster(
            "INPUT", tr("Image"), tr("The image to map, with the bands that the model was trained on.")
        )
        yield p.model()
        yield p.mask(
            "STUDY_AREA",
            tr("Study area"),
            tr("Map only inside these polygons, or where this raster is not 0."),
        )
        yield from p.exclusion()
        yield from p.advanced(
            p.described(
                QgsProcessingParameterExtent("EXTENT", tr("Extent"), optional=True),
                tr("Crop the outputs to the image's pixels in this rectangle."),
            ),
            p.flag(
                "BY_POSITION",
                tr("Match bands by position"),
                tr("Ignore band names, and take the bands in the order of the training image."),
                default=False,
            ),
        )
        yield p.described(
            QgsProcessingParameterRasterDestination("OUTPUT", tr("Map")),
            tr("A GeoTIFF: 1 target, 0 other, 255 no data."),
        )
        yield p.described(
            QgsProcessingParameterRasterDestination("OUTPUT_SCORE", tr("Score"), optional=True),
            tr("A GeoTIFF of scores: the higher, the more like the target. The map accepts 0 and above."),
        )
        yield QgsProcessingOutputNumber("TARGET_PIXELS", tr("Target pixels"))
        yield QgsProcessingOutputNumber("MAPPED_HA", tr("Mapped area (ha)"))

    def execute(self, call: Call) -> dict[str, Any]:
        from ..jobs.classify import Scene, classify

        crs = call.crs("INPUT")
        scene = Scene(
            call.raster("INPUT"),
            call.extent("EXTENT", crs),
            call.masks(crs),
            call.get("Boolean", "BY_POSITION"),
        )
        map_path, score_path = call.get("OutputLayer", "OUTPUT"), call.get("OutputLayer", "OUTPUT_SCORE")
        mapped = classify(scene, call.get("File", "MODEL"), map_path, score_path, call.feedback)
        label = mapped.model.label
        present(call.context, map_path, label, style_map, rank=1)
        present(
            call.context,
            score_path,
            tr("{label} score", label=label),
            partial(style_score, reach=mapped.model.scorer.reach),
        )
        results = {"OUTPUT": map_path, "TARGET_PIXELS": mapped.target_pixels, "MAPPED_HA": mapped.hectares}
        return results | ({"OUTPUT_SCORE": score_path} if score_path else {})


ALGORITHMS = [Classify]
