"""The project's rasters that could be maps, and showing one of them on the canvas."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from qgis.core import QgsMapLayer, QgsProject, QgsRasterLayer

from ..algorithms.layers import raster_source
from ..errors import ScddError
from ..raster.image import Raster
from ..raster.writer import MAP, SCORE
from ..text import tr

# Marks the layers that the dock draws for the moment; its value says which.
PASSING = "scdd/passing"


class Entry(NamedTuple):
    id: str
    name: str
    tags: dict[str, str]

    @property
    def kind(self) -> str:
        return self.tags.get("SCDD_KIND", "")

    @property
    def label(self) -> str:
        """The layer's name, less the word that we added to a score raster's."""
        own = self.tags.get("SCDD_LABEL", "")
        return own if self.name == tr("{label} score", label=own) else self.name

    @property
    def origin(self) -> dict[str, str]:
        """The same for a map and the scores that it was cut from."""
        return {key: value for key, value in self.tags.items() if key not in ("SCDD_KIND", "SCDD_MODEL_PATH")}


class Candidates:
    """One-band raster files, ours first, and else in the order of the layers panel."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._tags: dict[tuple[str, str], dict[str, str] | None] = {}

    def refresh(self) -> None:
        project = QgsProject.instance()
        in_tree = [node.layer() for node in project.layerTreeRoot().findLayers()]
        layers = {
            (layer.id(), layer.source()): layer
            for layer in [*in_tree, *project.mapLayers().values()]
            if _could_be_map(layer)
        }
        self._tags = {
            key: self._tags[key] if key in self._tags else _tags_of(layer) for key, layer in layers.items()
        }
        found = [
            Entry(key[0], layers[key].name(), tags) for key, tags in self._tags.items() if tags is not None
        ]
        self.entries = {entry.id: entry for entry in found if entry.kind in ("", MAP.name, SCORE.name)}
        # A map whose scores are here too is seldom wanted, so it goes last.
        self.entries = dict(
            sorted(self.entries.items(), key=lambda item: (not self.ticked_by_default(item[1]), item[1].kind))
        )

    def twin(self, entry: Entry, kind: str) -> Entry | None:
        """Return the map of one of our score rasters, or the scores of a map."""
        others = (other for other in self.entries.values() if other.kind == kind != entry.kind)
        return next((other for other in others if other.origin == entry.origin), None)

    def ticked_by_default(self, entry: Entry) -> bool:
        """Scores say all that their map does, and more."""
        return bool(entry.kind) and not self.twin(entry, SCORE.name)

    def show(self, layer_id: str, others: Iterable[str]) -> None:
        """Show a layer, as its map if it has one. Hide our rasters and ``others``, which might cover it."""
        root, entry = QgsProject.instance().layerTreeRoot(), self.entries.get(layer_id)
        shown = (self.twin(entry, MAP.name) or entry).id if entry else layer_id
        hidden = {*others, *(e.id for e in self.entries.values() if e.kind)}
        for node in root.findLayers():
            if node.layerId() == shown:
                node.setItemVisibilityCheckedParentRecursive(True)
            elif node.layerId() in hidden or (node.layer() and node.layer().customProperty(PASSING)):
                node.setItemVisibilityChecked(False)


def _could_be_map(layer: QgsMapLayer | None) -> bool:
    return (
        isinstance(layer, QgsRasterLayer)
        and layer.isValid()
        and layer.providerType() == "gdal"
        and layer.bandCount() == 1
        and not layer.customProperty(PASSING)
    )


def _tags_of(layer: QgsRasterLayer) -> dict[str, str] | None:
    try:
        with Raster(raster_source(layer)) as raster:
            return raster.metadata | {"grid": repr(raster.grid)}
    except ScddError:
        return None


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
