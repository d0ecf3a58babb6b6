"""One run of an algorithm: its parameters as the plain values that jobs take."""

from __future__ import annotations

import re
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsMapLayer,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsProperty,
    QgsRasterLayer,
)

from ..errors import InputError
from ..feedback import Feedback
from ..outputs import Outputs
from ..text import listing, tr
from . import layers

if TYPE_CHECKING:
    from ..raster.grid import Bounds
    from ..raster.image import Source
    from ..raster.masks import Masks
    from ..raster.shapes import Shapes


class Call(ExitStack):
    """A context: files staged through it take their names when it ends without an error."""

    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> None:
        super().__init__()
        self._input_files: list[str] = []
        self._outputs: Outputs | None = None
        self._algorithm, self._parameters, self.context = algorithm, parameters, context
        self.feedback = Feedback(
            feedback.pushInfo,
            feedback.pushWarning,
            lambda share: feedback.setProgress(100 * share),
            feedback.isCanceled,
        )

    def get(self, kind: str, name: str, *more: Any) -> Any:
        """Return what ``parameterAs<kind>`` gives."""
        return getattr(self._algorithm, f"parameterAs{kind}")(self._parameters, name, self.context, *more)

    def raw(self, name: str) -> Any:
        return self._parameters.get(name)

    def stage(self, destination: str, suffixes: tuple[str, ...]) -> Path:
        """Stage a file that the algorithm writes itself, having read its input layers."""
        self._outputs = self._outputs or self.enter_context(Outputs(self._input_files))
        return self._outputs.stage(destination, suffixes)

    def has(self, name: str) -> bool:
        return self._algorithm.parameterDefinition(name) is not None

    def choices(self, name: str) -> list[str]:
        """Read an enum. QGIS's own reader would put the default in place of a misspelt option."""
        definition = self._algorithm.parameterDefinition(name)
        value = self.raw(name) if self.given(name) else definition.defaultValue()
        if isinstance(value, QgsProperty):
            value = self.text(name)
        chosen = [str(item).strip() for item in (value if isinstance(value, list) else str(value).split(","))]
        if unknown := [item for item in chosen if item not in definition.options()]:
            raise InputError(
                tr(
                    "{title}: '{text}' is not one of {options}.",
                    title=self._title(name),
                    text=unknown[0],
                    options=listing(definition.options()),
                )
            )
        return chosen

    def choice(self, name: str) -> str:
        return self.choices(name)[0]

    def whole_numbers(self, name: str) -> list[int]:
        numbers = self.numbers(name)
        if not all(number.is_integer() for number in numbers):
            raise InputError(tr("{title}: give whole numbers.", title=self._title(name)))
        return [int(number) for number in numbers]

    def given(self, name: str) -> bool:
        return not layers.is_null(self._parameters.get(name)) and self._parameters[name] != ""

    def text(self, name: str) -> str:
        return self.get("String", name) or ""

    def number(self, name: str) -> float | None:
        """Return None for an optional number that was left empty."""
        if not self.given(name) and self._algorithm.parameterDefinition(name).defaultValue() is None:
            return None
        return self.get("Double", name)

    def numbers(self, name: str) -> list[float]:
        value = self.raw(name)
        text = ",".join(map(str, value)) if isinstance(value, list) else self.text(name)
        try:
            return [float(item) for item in re.split(r"[\s,;]+", text) if item]
        except ValueError:
            raise InputError(
                tr("{title}: '{text}' is not a list of numbers.", title=self._title(name), text=text)
            ) from None

    def raster_layer(self, name: str) -> QgsRasterLayer:
        layer = self.get("RasterLayer", name)
        if layer is None:
            raise self._not_loaded(name)
        self._input_files.append(layers.file_of(layer))
        return layer

    def layer_list(self, name: str) -> list[QgsMapLayer]:
        """QGIS skips a layer that it cannot load, and a map would go missing unnoticed."""
        found, given = self.get("LayerList", name) if self.given(name) else [], self.raw(name)
        if isinstance(given, list) and len(found) < len(given):
            raise InputError(
                tr(
                    "Only {found} of {count} layers could be loaded. Check their paths.",
                    found=len(found),
                    count=len(given),
                )
            )
        self._input_files += map(layers.file_of, found)
        return found

    def raster(self, name: str) -> Source:
        return layers.raster_source(self.raster_layer(name))

    def crs(self, name: str) -> QgsCoordinateReferenceSystem:
        return self.raster_layer(name).crs()

    def fields(self, name: str) -> list[str]:
        source = self.get("Source", name)
        return source.fields().names() if source else []

    def source(self, name: str) -> QgsProcessingFeatureSource:
        source = self.get("Source", name)
        if source is None:
            raise self._not_loaded(name)
        layer = self.get("VectorLayer", name)
        self._input_files.append(layers.file_of(layer) if layer else "")
        return source

    def shapes(self, name: str, crs: QgsCoordinateReferenceSystem, class_field: str = "") -> Shapes:
        source, path = self.source(name), self._input_files[-1]
        return layers.read_shapes(
            source, path, class_field, crs, self.context.transformContext(), self.feedback
        )

    def masks(self, crs: QgsCoordinateReferenceSystem) -> Masks:
        from ..raster.masks import Masks

        return Masks(
            self._mask("STUDY_AREA", crs), self._mask("EXCLUDE", crs), self.numbers("EXCLUDE_VALUES")
        )

    def _mask(self, name: str, crs: QgsCoordinateReferenceSystem) -> Source | Shapes | None:
        if not self.has(name) or not self.given(name):
            return None
        layer = self.get("Layer", name)
        return layers.raster_source(layer) if isinstance(layer, QgsRasterLayer) else self.shapes(name, crs)

    def extent(self, name: str, crs: QgsCoordinateReferenceSystem) -> Bounds | None:
        if not self.given(name):
            return None
        box = self.get("Extent", name, crs)
        return box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()

    def _title(self, name: str) -> str:
        return self._algorithm.parameterDefinition(name).description()

    def _not_loaded(self, name: str) -> InputError:
        return InputError(
            tr("{title}: could not load the layer '{value}'.", title=self._title(name), value=self.text(name))
        )
