"""Vector and table outputs, which appear whole like the others when they go to a file."""

from __future__ import annotations

import struct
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

_FIELD_TYPES = {int: "long", float: "double", str: "string"}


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
        self.path = str(path or "")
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
        fields = _fields(columns)

        def feature_of(row: Sequence[Any]) -> QgsFeature:
            feature = QgsFeature(fields)
            feature.setAttributes(list(row[: len(columns)]))
            if len(row) > len(columns):
                shape = QgsGeometry()
                shape.fromWkb(row[-1])
                feature.setGeometry(shape)
            return feature

        return self.copy(
            map(feature_of, rows),
            fields,
            QgsWkbTypes.parseType(geometry),
            crs or QgsCoordinateReferenceSystem(),
        )

    def copy(
        self, features: Iterable[QgsFeature], fields: QgsFields, kind: Any, crs: QgsCoordinateReferenceSystem
    ) -> dict[str, str]:
        if not self.wanted:
            return {}
        if self._staged:
            sink, _ = QgsProcessingUtils.createFeatureSink(
                str(self._staged), self._call.context, fields, kind, crs
            )
            destination = self._call.get("OutputLayer", self._name)
        else:
            sink, destination = self._call.get("Sink", self._name, fields, kind, crs)
        to_csv, count = destination.lower().endswith(".csv"), 0
        try:
            for count, feature in enumerate(features, 1):  # noqa: B007
                self._call.feedback.check()
                if to_csv:
                    feature.setAttributes([spreadsheet_text(value) for value in feature.attributes()])
                if not sink.addFeature(feature, QgsFeatureSink.Flag.FastInsert):
                    raise _unwritable(destination, sink.lastError())
        finally:
            del sink  # This closes the file.
        # Most formats write as they close, and QGIS does not say if that fails.
        if self._staged and count and not _holds(self._staged, count):
            raise _unwritable(destination, tr("the file was cut short"))
        return {self._name: destination}


def point_wkb(x: float, y: float) -> bytes:
    return struct.pack("<BIdd", 1, 1, x, y)


def _holds(path: Path, count: int) -> bool:
    if path.suffix.lower() not in (".gpkg", ".shp", ".csv", ".geojson", ".fgb", ".sqlite"):
        return True  # Others may be write-only, or split their features among layers.
    layer = QgsVectorLayer(str(path), "", "ogr", QgsVectorLayer.LayerOptions(False, False))
    return layer.isValid() and layer.featureCount() == count


def _unwritable(name: str, reason: str) -> FileError:
    return FileError(
        tr("Could not write {name}: {reason}. Check that the disk has room.", name=name, reason=reason)
    )


def _fields(columns: Mapping[str, type]) -> QgsFields:
    """Take each type from a memory layer, whose names for them are the same in every QGIS."""
    fields = QgsFields()
    for name, kind in columns.items():
        field = QgsVectorLayer(f"None?field=a:{_FIELD_TYPES[kind]}", "", "memory").fields().at(0)
        field.setName(name)
        # Otherwise files would round to five decimals, and cut long text.
        field.setLength(0)
        field.setPrecision(0)
        fields.append(field)
    return fields
