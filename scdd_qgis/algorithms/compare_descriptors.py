"""Train, map and compare every descriptor in one dialog."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingOutputMultipleLayers,
    QgsProcessingParameterField,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterMultipleLayers,
)
from qgis.PyQt.QtCore import QThread

from ..errors import InputError
from ..text import tr
from . import layers
from . import parameters as p
from .base import ASSESSMENT, Algorithm
from .call import Call
from .classify import area_parameters, scene_of
from .compare import ABOUT, Results, result_parameters, scoring_of, scoring_parameters
from .references import default_class
from .study_layers import StudyLayers
from .training import descriptors, feature_parameters, rejection, sample_parameters, training_of
from .vector_files import Layout, Place, write_file

if TYPE_CHECKING:
    import numpy as np

    from ..jobs.compare import Reference
    from ..jobs.lesson import Training


class CompareDescriptors(Algorithm):
    NAME = "compare_descriptors"
    TITLE = tr("Compare descriptors")
    GROUP = ASSESSMENT
    HELP = tr(
        "Trains every descriptor and combiner on one class, maps the image with each, and ranks the maps.\n"
        "The pixels that were trained on are kept out of the assessment. With no separate reference, whole "
        "polygons or groups of the training layer are held out to test on; if that layer holds the target "
        "only, the ranking is by a proxy.\n"
        "The maps open as a group with the best in view, and the SCDD dock is set up to explore them."
    )
    _layers: StudyLayers | None = None

    def declare(self) -> Iterator[Any]:
        yield from sample_parameters(
            tr("Points or polygons. If they hold other classes too, they can serve as the reference.")
        )
        yield p.features(
            "REFERENCE",
            tr("Reference samples"),
            tr(
                "Points or polygons of known class. With no reference, part of the training layer is held "
                "out."
            ),
            optional=True,
        )
        yield p.raster(
            "REFERENCE_RASTER",
            tr("Reference map"),
            tr("A raster of classes on any grid, in place of reference samples."),
            optional=True,
        )
        yield p.text(
            "REFERENCE_VALUE",
            tr("Target class in the reference"),
            tr("By default, the same as in the training samples."),
        )
        shared = {parameter.name(): parameter for parameter in (*feature_parameters(), *area_parameters())}
        yield from p.advanced(
            p.described(
                QgsProcessingParameterField(
                    "REFERENCE_FIELD", tr("Class field of the reference"), None, "REFERENCE", optional=True
                ),
                tr("By default, the same as in the training samples."),
            ),
            p.number(
                "TEST_SHARE",
                tr("Share to hold out"),
                tr("Of each class, when there is no separate reference."),
                0.3,
                0.01,
                0.99,
            ),
            descriptors(),
            rejection(),
            *shared.values(),
            p.described(
                QgsProcessingParameterMultipleLayers(
                    "MORE_MAPS",
                    tr("More maps for the board"),
                    QgsProcessing.SourceType.TypeRaster,
                    optional=True,
                ),
                tr(
                    "Maps or score rasters made elsewhere. They should not have been trained on the "
                    "reference."
                ),
            ),
            *scoring_parameters(),
        )
        yield p.flag(
            "LOAD", tr("Open the maps"), tr("Add them to the project, if there is one."), default=True
        )
        yield p.described(
            QgsProcessingParameterFolderDestination("OUTPUT", tr("Folder of models and maps")),
            tr(
                "It gets each method's model, map and scores, and the samples used. Files of the same name "
                "are replaced."
            ),
        )
        yield from result_parameters()
        yield QgsProcessingOutputMultipleLayers("OUTPUT_MAPS", tr("Maps"))
        yield QgsProcessingOutputMultipleLayers("OUTPUT_SCORES", tr("Score rasters"))

    def execute(self, call: Call) -> dict[str, Any]:
        from ..jobs.compare import Candidate, Contest, Reference
        from ..jobs.samples import target_features
        from ..jobs.study import held_out, study

        training, scene, scoring = training_of(call), scene_of(call), scoring_of(call)
        more = [layers.raster_source(layer) for layer in call.layer_list("MORE_MAPS")]
        reference, folder = (
            _separate_reference(call, training),
            Path(call.get("FileOutput", "OUTPUT")).resolve(),
        )
        results, shapes = Results(call), training.shapes
        trained = target_features(shapes, training.class_value)[0]
        if reference is None:
            held = held_out(training, call.get("Double", "TEST_SHARE"), call.feedback)
            uri = _copy_samples(call, held, folder / "held_out_samples.gpkg")
            test = replace(shapes.subset(held), name=tr("Held-out samples"), path=uri)
            reference, trained = Reference(test, training.class_value), trained & ~held
        else:
            layer = (
                call.vector_layer("REFERENCE")
                if call.given("REFERENCE")
                else call.raster_layer("REFERENCE_RASTER")
            )
            uri = "" if layer is None else layer.source()
        used = replace(
            shapes.subset(trained), path=_copy_samples(call, trained, folder / "trained_samples.gpkg")
        )
        found = study(
            replace(training, shapes=used),
            scene,
            call.choices("METHODS"),
            Contest([Candidate(source) for source in more], [reference], used, **scoring),
            folder,
            call.stage,
            results.staged_html,
            ABOUT,
            call.feedback,
        )
        if call.get("Boolean", "LOAD"):
            self._layers = StudyLayers(found, more, reference, uri, used.path)
        p.latest["MODEL"] = found.maps[
            next(i for i in found.comparison.order if i < len(found.maps))
        ].order.model_path
        return results.of(found.comparison) | {
            "OUTPUT": str(folder),
            "OUTPUT_MAPS": [mapped.order.map_path for mapped in found.maps],
            "OUTPUT_SCORES": [mapped.order.score_path for mapped in found.maps],
        }

    def postProcessAlgorithm(self, context: QgsProcessingContext, feedback: object) -> dict[str, Any]:
        """A step of a model may end on another thread than the project's, and must leave it alone."""
        project = context.project()
        if self._layers and project and project.thread() == QThread.currentThread():
            self._layers.add_to(project)
        return {}


def _separate_reference(call: Call, training: Training) -> Reference | None:
    from ..jobs.compare import Reference

    if call.given("REFERENCE") and call.given("REFERENCE_RASTER"):
        raise InputError(tr("Choose either reference samples or a reference map."))
    given, trained = (
        (call.text("REFERENCE_FIELD"), call.text("REFERENCE_VALUE")),
        (training.shapes.class_field, training.class_value),
    )
    if call.given("REFERENCE_RASTER"):
        return Reference(call.raster("REFERENCE_RASTER"), given[1] or trained[1])
    if not call.given("REFERENCE"):
        return None
    field, value = default_class(call.fields("REFERENCE"), given, trained)
    shapes = call.shapes("REFERENCE", call.crs("INPUT"), field)
    if shapes.geometries == training.shapes.geometries:
        return None
    return Reference(shapes, value or (trained[1] if field else ""))


def _copy_samples(call: Call, chosen: np.ndarray, path: Path) -> str:
    """Keep some of the training layer's features, so that the dock and later runs can use the same."""
    source = call.source("TRAINING")
    features = layers.features_in_order(source)
    layout = Layout(source.fields(), source.wkbType(), source.sourceCrs())
    write_file(call.stage_vector(Place(str(path))), compress(features, chosen), layout)
    return str(path)


ALGORITHMS = [CompareDescriptors]
