"""Vector and table outputs, which appear whole like the others when they go to a file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsFeatureSink,
    QgsFields,
    QgsGeometry,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProperty,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsWkbTypes,
)

from ..errors import FileError
from ..text import spreadsheet_text, tr
from .call import Call

_FIELD_TYPES = {int: "long", float: "double", str: "string(0)"}


class Sink:
    """Make it after reading the inputs and before the work, so that a bad destination is refused early."""

    def __init__(self, call: Call, name: str) -> None:
        self._call, self._name, self._staged = call, name, None
        self.wanted = call.given(name)
        value = call.raw(name)
        value = value.sink if isinstance(value, QgsProcessingOutputLayerDefinition) else value
        path = (
            value.valueAsString(call.context.expressionContext())[0]
            if isinstance(value, QgsProperty)
            else value
        )
        # Anything else is a layer in memory or a table of a database, which QGIS must write in place.
        suffixes = tuple(f".{suffix}" for suffix in QgsVectorFileWriter.supportedFormatExtensions())
        if self.wanted and ":" not in str(path)[2:] and Path(path).suffix.lower() in suffixes:
            self._staged = call.stage(path, suffixes)

    def write(
        self,
        columns: Mapping[str, type],
        rows: Iterable[Sequence[Any]],
        geometry: str = "NoGeometry",
        crs: QgsCoordinateReferenceSystem | None = None,
    ) -> dict[str, str]:
        """Write rows of plain values, ending in WKB if there is a geometry. Return the result's entry."""
        if not self.wanted:
            return {}
        layout = _fields(columns), QgsWkbTypes.parseType(geometry), crs or QgsCoordinateReferenceSystem()
        if self._staged:
            sink, _ = QgsProcessingUtils.createFeatureSink(str(self._staged), self._call.context, *layout)
            destination = self._call.get("OutputLayer", self._name)
        else:
            sink, destination = self._call.get("Sink", self._name, *layout)
        to_csv = destination.lower().endswith(".csv")
        try:
            for row in rows:
                self._call.feedback.check()
                feature = QgsFeature(layout[0])
                values = row[: len(columns)]
                feature.setAttributes([*(map(spreadsheet_text, values) if to_csv else values)])
                if len(row) > len(columns):
                    shape = QgsGeometry()
                    shape.fromWkb(row[-1])
                    feature.setGeometry(shape)
                if not sink.addFeature(feature, QgsFeatureSink.Flag.FastInsert):
                    raise FileError(
                        tr("Could not write {name}: {reason}.", name=destination, reason=sink.lastError())
                    )
        finally:
            del sink  # This closes the file.
        return {self._name: destination}


def _fields(columns: Mapping[str, type]) -> QgsFields:
    """Take each type from a memory layer, whose names for them are the same in every QGIS."""
    fields = QgsFields()
    for name, kind in columns.items():
        field = QgsVectorLayer(f"None?field=a:{_FIELD_TYPES[kind]}", "", "memory").fields().at(0)
        field.setName(name)
        fields.append(field)
    return fields
