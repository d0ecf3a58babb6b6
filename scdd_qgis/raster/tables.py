"""Files that hold several layers."""

from __future__ import annotations

from pathlib import Path

from osgeo import gdal

from ..text import tr
from .checked import quietly, writing


def tables_in(file: str) -> list[str]:
    """Return the layers of a GeoPackage or the like, vectors first."""
    if Path(file).suffix.lower() not in (".gpkg", ".sqlite", ".xlsx", ".ods") or not Path(file).is_file():
        return []
    with quietly():
        if (store := gdal.OpenEx(file, gdal.OF_VECTOR | gdal.OF_RASTER)) is not None:
            vectors = [store.GetLayer(index).GetName() for index in range(store.GetLayerCount())]
            rasters = [store.GetMetadataItem("IDENTIFIER") or Path(file).stem] if store.RasterCount else []
            return vectors + rasters + [name.rpartition(":")[2] for name, _ in store.GetSubDatasets()]
    return []


def copy_table(source: Path, file: str, name: str) -> None:
    """Put a file's only layer into a file that may be open elsewhere, in one transaction."""
    if not Path(file).exists():
        source.replace(file)
        return
    with writing(file):
        ours = gdal.OpenEx(str(source), gdal.OF_VECTOR)
        store = gdal.OpenEx(file, gdal.OF_VECTOR | gdal.OF_UPDATE | gdal.OF_VERBOSE_ERROR)
    try:
        with writing(file):
            layer = ours.GetLayer(0)
            store.StartTransaction()
            table = store.CreateLayer(
                name,
                layer.GetSpatialRef(),
                layer.GetGeomType(),
                ["OVERWRITE=YES", f"FID={layer.GetFIDColumn()}"],
            )
        with writing(file):
            table.CreateFields(layer.schema)
            for feature in layer:
                if table.CreateFeature(feature):  # SQLite may have ended the transaction.
                    raise RuntimeError(tr("the file was cut short"))
        with writing(file):
            store.CommitTransaction()
    finally:
        layer = table = store = ours = None  # Closing takes back what was not committed.
