"""One training algorithm for each descriptor in the table."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from qgis.core import QgsProcessingOutputNumber, QgsProcessingParameterFileDestination

from ..descriptors.table import METHODS, Method, Setting
from ..text import tr
from . import parameters as p
from .base import TRAINING, Algorithm
from .call import Call


class Train(Algorithm):
    GROUP = TRAINING

    def __init__(self, method: Method) -> None:
        super().__init__()
        self._method = method
        self.NAME = f"train_{method.name}"
        self.TITLE = tr("Train {method}", method=method.title)
        self.HELP = (
            method.help
            + "\n"
            + tr(
                "Give an image and points or polygons of the one class to map; no samples of other land are "
                "needed. Then apply the model with Classify.\n"
                "The threshold is set on fields that were held out of the fit, so a rejection fraction of "
                "0.1 misses about 10 % of the pixels of new fields."
            )
        )

    def createInstance(self) -> Train:
        return Train(self._method)

    def declare(self) -> Iterator[Any]:
        yield p.raster("INPUT", tr("Image"), tr("The image to learn from: a file with any number of bands."))
        yield p.features(
            "TRAINING",
            tr("Training samples"),
            tr("Points or polygons of the target, in any CRS. Use many fields."),
        )
        yield p.class_field(
            "TRAINING",
            tr("Needed only if the layer holds other classes too. With none, every feature is target."),
        )
        yield p.class_value(
            tr("The class field's value for the target. Letter case and stray spaces do not matter.")
        )
        yield p.number(
            "REJECTION",
            tr("Rejection fraction"),
            tr("The share of the target that the map may miss. A higher share gives fewer false alarms."),
            0.1,
            0,
            0.9,
        )
        yield from p.advanced(
            *map(_setting, self._method.settings),
            p.flag(
                "STANDARDISE",
                tr("Standardise the bands"),
                tr("Scale each band by its spread over the target, so that no band's units dominate."),
                default=True,
            ),
            *p.exclusion(),
            p.text(
                "LABEL",
                tr("Label"),
                tr("The name of the model and its maps. By default, the class and the method."),
            ),
            p.seed(),
        )
        yield p.described(
            QgsProcessingParameterFileDestination("OUTPUT", tr("Model"), p.MODEL_FILTER),
            tr("The model, as one .scdd file."),
        )
        yield QgsProcessingOutputNumber("SAMPLES", tr("Training pixels used"))
        yield QgsProcessingOutputNumber("GROUPS", tr("Groups of training pixels"))

    def execute(self, call: Call) -> dict[str, Any]:
        from ..features.recipe import FeatureOptions
        from ..jobs.train import Training, train

        crs = call.crs("INPUT")
        training = Training(
            call.raster("INPUT"),
            call.shapes("TRAINING", crs, call.text("CLASS_FIELD")),
            call.text("CLASS_VALUE"),
            call.masks(crs),
            FeatureOptions(call.get("Boolean", "STANDARDISE")),
            rejection=call.get("Double", "REJECTION"),
            seed=call.get("Int", "SEED"),
        )
        settings = {setting.name: _value(call, setting) for setting in self._method.settings}
        output = call.get("FileOutput", "OUTPUT")
        model = train(training, self._method.name, output, settings, call.text("LABEL"), call.feedback)
        p.latest_model[:] = [output]
        return {"OUTPUT": output, "SAMPLES": model.training["samples"], "GROUPS": model.training["groups"]}


def _setting(setting: Setting) -> p.Parameter:
    words = setting.name.upper(), setting.title, setting.help
    if setting.choices:
        return p.choice(*words, list(setting.choices), setting.default)
    return p.number(*words, setting.default, setting.least, setting.most, whole=setting.whole)


def _value(call: Call, setting: Setting) -> float | str | None:
    if setting.choices:
        return call.get("EnumString", setting.name.upper())
    value = call.number(setting.name.upper())
    return int(value) if setting.whole and value is not None else value


ALGORITHMS = [partial(Train, method) for method in METHODS.values()]
