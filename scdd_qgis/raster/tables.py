"""Files that hold several layers."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from osgeo import gdal

from ..errors import FileError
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
    """Put a file's only layer into a file that may be open elsewhere, whole or not at all."""
    if not Path(file).exists():
        source.replace(file)
        return
    if not file.lower().endswith(".gpkg") or name.lower() not in map(str.lower, tables_in(file)):
        _transaction(file, partial(_copy, source, name))
        return
    # After a failed overwrite, GDAL would give the old table the new one's count and extent.
    draft = f"scdd_{uuid.uuid4().hex}"
    _transaction(file, partial(_copy, source, draft))
    try:
        _transaction(file, partial(_swap, draft, name))
    except FileError:
        _transaction(file, partial(_drop, draft))
        raise


def _transaction(file: str, change: Callable[[gdal.Dataset], None]) -> None:
    """Closing takes back what was not committed. No traceback may keep the file open, and so locked."""
    with writing(file):
        store = gdal.OpenEx(file, gdal.OF_VECTOR | gdal.OF_UPDATE | gdal.OF_VERBOSE_ERROR)
    try:
        with writing(file):
            store.StartTransaction()
            change(store)
        with writing(file):
            store.CommitTransaction()
    finally:
        with quietly():
            if hasattr(store, "Close"):  # GDAL 3.8 and later
                store.Close()
            del store


def _copy(source: Path, name: str, store: gdal.Dataset) -> None:
    ours = gdal.OpenEx(str(source), gdal.OF_VECTOR)
    layer = ours.GetLayer(0)
    options = ["OVERWRITE=YES", f"FID={layer.GetFIDColumn()}"]
    table = store.CreateLayer(name, layer.GetSpatialRef(), layer.GetGeomType(), options)
    if table is None:
        return  # GDAL has said why.
    table.CreateFields(layer.schema)
    # Stop at a failure, since SQLite may have ended the transaction.
    if any(table.CreateFeature(feature) for feature in layer):
        raise RuntimeError(tr("the file was cut short"))


def _swap(draft: str, name: str, store: gdal.Dataset) -> None:
    _drop(name, store)
    quoted = name.replace('"', '""')
    store.ExecuteSQL(f'ALTER TABLE "{draft}" RENAME TO "{quoted}"')


def _drop(name: str, store: gdal.Dataset) -> None:
    names = [store.GetLayer(index).GetName().lower() for index in range(store.GetLayerCount())]
    if name.lower() in names:
        store.DeleteLayer(names.index(name.lower()))
