"""What the inventory's tests share."""

import numpy as np
from helpers import SIDE, fresh, point, write_raster, write_vector
from osgeo import gdal, ogr
from qgis.core import QgsProcessingFeedback

# An equal-area grid, on which a pixel is 0.09 ha on the ground.
ALBERS = "EPSG:5070"
EQUAL_AREA = (0, SIDE, 0, 2_000_000, 0, -SIDE)
PIXEL_HA = 0.09


def level_map(folder, values, name=None, transform=EQUAL_AREA, nodata=255, **more):
    path = folder / name if name else fresh(folder, ".tif")
    values = values if isinstance(values, np.ndarray) and values.dtype.kind == "f" else np.uint8(values)
    write_raster(path, values, transform, ALBERS, **more)
    if nodata is not None:  # Set while the file is new, it would fill the blocks that hold only 0.
        dataset = gdal.Open(str(path), gdal.GA_Update)
        dataset.GetRasterBand(1).SetNoDataValue(nodata)
    return path


def points_at(folder, pixels, width, transform=EQUAL_AREA, **fields):
    places = [point(pixel % width, pixel // width, transform) for pixel in pixels]
    return write_vector(fresh(folder, ".gpkg"), places, ALBERS, **fields)


def rows_of(path):
    """A layer's features as dictionaries, with the geometry under 'shape'."""
    store = ogr.Open(str(path))
    return [f.items() | {"shape": f.geometry() and f.geometry().Clone()} for f in store.GetLayer(0)]


def label_sample(path, label_at):
    """Fill in each point's label from its coordinates."""
    store = ogr.Open(str(path), 1)
    layer = store.GetLayer(0)
    layer.StartTransaction()
    for feature in list(layer):
        feature["label"] = label_at(*feature.geometry().GetPoint_2D())
        layer.SetFeature(feature)
    layer.CommitTransaction()


def pixel_at(x, y):
    return int((EQUAL_AREA[3] - y) // SIDE), int(x // SIDE)


def cancelling_at(percent):
    feedback = QgsProcessingFeedback()
    feedback.progressChanged.connect(lambda done: done >= percent and feedback.cancel())
    return feedback
