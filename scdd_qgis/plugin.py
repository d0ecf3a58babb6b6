"""What QGIS loads."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsApplication

from .algorithms.provider import PROVIDER_ID, Provider


class Plugin:
    def __init__(self, iface: Any) -> None:
        self._iface = iface

    def initProcessing(self) -> None:
        registry = QgsApplication.processingRegistry()
        if registry.providerById(PROVIDER_ID) is None:
            Provider.alive = Provider()
            registry.addProvider(Provider.alive)

    def initGui(self) -> None:
        self.initProcessing()

    def unload(self) -> None:
        QgsApplication.processingRegistry().removeProvider(PROVIDER_ID)
        Provider.alive = None
