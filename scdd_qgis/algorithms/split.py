"""The split into training and test samples."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from qgis.core import QgsProcessing

from ..errors import InputError
from ..text import tr
from . import parameters as p
from .base import Algorithm
from .call import Call
from .layers import GROUP_FIELD, features_in_order, is_null, require_geometry
from .sample import SAMPLING
from .sinks import Sink


class SplitSamples(Algorithm):
    NAME = "split_samples"
    TITLE = tr("Split into training and test")
    GROUP = SAMPLING
    HELP = tr(
        "Splits points or polygons into a training and a test layer, keeping groups whole.\n"
        "Pixels of one field are alike, so a test on the same fields would flatter the map. A group is a "
        "value of the 'group' field, or else a polygon, or a cluster of nearby points."
    )

    def declare(self) -> Iterator[Any]:
        yield p.features("INPUT", tr("Samples"), tr("Points or polygons. They keep all their attributes."))
        yield p.class_field(
            "INPUT", tr("Each class is split by itself. By default the field 'class', if there is one.")
        )
        yield p.number(
            "TEST_SHARE",
            tr("Share for testing"),
            tr("It is met as nearly as whole groups allow."),
            0.3,
            0.01,
            0.99,
        )
        yield from p.advanced(p.seed())
        kind = QgsProcessing.SourceType.TypeVectorAnyGeometry
        yield p.sink("OUTPUT_TRAINING", tr("Training samples"), tr("The groups to train on."), kind)
        yield p.sink("OUTPUT_TEST", tr("Test samples"), tr("The groups to assess with."), kind)

    def execute(self, call: Call) -> dict[str, Any]:
        import numpy as np

        from ..jobs.split import split

        source = call.source("INPUT")
        sinks = Sink(call, "OUTPUT_TRAINING"), Sink(call, "OUTPUT_TEST")
        require_geometry(source)
        features = [f for f in features_in_order(source) if not f.geometry().isEmpty()]
        if dropped := max(0, source.featureCount() - len(features)):
            call.feedback.warn(
                tr(
                    "{name}: features dropped for having no point or polygon: {count}.",
                    name=source.sourceName(),
                    count=dropped,
                )
            )

        def column(name: str) -> list[object]:
            index = source.fields().lookupField(name)
            return [None if index < 0 or is_null(feature[index]) else feature[index] for feature in features]

        if (field := call.text("CLASS_FIELD")) and source.fields().lookupField(field) < 0:
            raise InputError(tr("{name} has no field '{field}'.", name=source.sourceName(), field=field))
        centres = [feature.geometry().boundingBox().center() for feature in features]
        held = split(
            np.array([(centre.x(), centre.y()) for centre in centres]),
            np.array([feature.geometry().constGet().dimension() == 0 for feature in features]),
            column(field or "class"),
            column(GROUP_FIELD),
            call.get("Double", "TEST_SHARE"),
            call.get("Int", "SEED"),
            call.feedback,
        )
        layout = source.fields(), source.wkbType(), source.sourceCrs()
        training, test = (
            sink.copy((f for f, is_test in zip(features, held) if is_test == side), *layout)
            for side, sink in enumerate(sinks)
        )
        return training | test


ALGORITHMS = [SplitSamples]
