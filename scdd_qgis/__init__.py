"""SCDD for QGIS: map one land-cover class from samples of that class alone."""

from __future__ import annotations

from typing import Any


def classFactory(iface: Any) -> Any:
    """Return the plugin. QGIS calls this; ``iface`` is None in ``qgis_process``."""
    from . import translation

    translation.install()  # First, because importing the plugin translates its titles.
    from .plugin import Plugin

    return Plugin(iface)


def register() -> None:
    """Add the ``scdd`` provider to the running ``QgsApplication`` of a script."""
    classFactory(None).initProcessing()
