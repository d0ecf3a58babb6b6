"""The layers that the dock adds to the canvas."""

from __future__ import annotations

from qgis.core import QgsProject, QgsRasterLayer

# Marks the layers that the dock draws for the moment; its value says which.
PASSING = "scdd/passing"


def add_on_top(layer: QgsRasterLayer, passing: str = "") -> None:
    """A passing layer takes the place of the last of its sort."""
    project = QgsProject.instance()
    if passing:
        remove_passing(passing)
        layer.setCustomProperty(PASSING, passing)
    project.addMapLayer(layer, False)
    project.layerTreeRoot().insertLayer(0, layer)


def remove_passing(sort: str) -> None:
    project = QgsProject.instance()
    if found := [key for key, layer in project.mapLayers().items() if layer.customProperty(PASSING) == sort]:
        project.removeMapLayers(found)
