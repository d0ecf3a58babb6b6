"""The ``scdd`` Processing provider."""

from __future__ import annotations

from typing import ClassVar

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..descriptors.table import METHODS
from ..shipped import icon_path, version
from ..text import tr
from .assess import Assess
from .classify import Classify
from .train import Train

PROVIDER_ID = "scdd"


class Provider(QgsProcessingProvider):
    # The registry owns the C++ half; this keeps the Python half for scripts that drop the plugin object.
    alive: ClassVar[Provider | None] = None

    def id(self) -> str:
        return PROVIDER_ID

    def name(self) -> str:
        return "SCDD"

    def longName(self) -> str:
        return tr("SCDD: map one class from its samples alone")

    def versionInfo(self) -> str:
        return version()

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        return icon_path("scdd")

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]

    def loadAlgorithms(self) -> None:
        for algorithm in (*map(Train, METHODS.values()), Classify(), Assess()):
            self.addAlgorithm(algorithm)
