"""Large synthetic inputs for the benchmarks."""

import os
import sys
import time

import numpy as np
from helpers import TRANSFORM, UTM, box, reference_system, write_vector
from osgeo import gdal
from qgis.core import QgsApplication

import scdd_qgis

FIELD = 32  # pixels a side
CLASSES = 6


def start_qgis():
    gdal.UseExceptions()
    application = QgsApplication([], False)
    application.initQgis()
    scdd_qgis.register()
    return application


def finish():
    """Skip QGIS's teardown, which can crash with layers still open."""
    sys.stdout.flush()
    os._exit(0)


def seconds(work, *arguments, **keywords):
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def reading_time(names):
    start = time.perf_counter()
    for name in names:
        dataset = gdal.Open(str(name))
        for row in range(0, dataset.RasterYSize, 256):
            dataset.ReadAsArray(0, row, dataset.RasterXSize, min(256, dataset.RasterYSize - row))
            dataset.FlushCache()
    return time.perf_counter() - start


def classes_of(side):
    """The class, from 1, of each field."""
    count = -(-side // FIELD)
    return np.random.default_rng(side).integers(1, CLASSES + 1, (count, count))


def large_image(path, side, bands, options, nodata_share=0.0):
    """Square fields of six classes, with correlated bands, a tint for each field and noise for each pixel."""
    rng = np.random.default_rng(bands)
    mixing, means = rng.uniform(-0.3, 1, (bands, 4)).astype(np.float32), rng.normal(0, 500, (CLASSES + 1, 4))
    dataset = gdal.GetDriverByName("GTiff").Create(str(path), side, side, bands, gdal.GDT_UInt16, options)
    dataset.SetGeoTransform(TRANSFORM)
    dataset.SetSpatialRef(reference_system(UTM))
    noise = rng.integers(0, 60, (bands, FIELD, side + FIELD), np.uint16)
    for index, classes in enumerate(classes_of(side)):
        height, shift = min(FIELD, side - index * FIELD), rng.integers(FIELD)
        tints = (means[classes] + rng.normal(0, 90, (len(classes), 4))).T.repeat(FIELD, 1)[:, None, :side]
        latent = tints.astype(np.float32) + 70 * rng.standard_normal((4, height, side), np.float32)
        values = (np.tensordot(mixing, latent, 1) + 6000).astype(np.uint16) + noise[
            :, :height, shift : shift + side
        ]
        values[:, :, : int(2 * nodata_share * index * FIELD)] = 0  # A slanted edge, as scenes have.
        dataset.WriteArray(values, 0, index * FIELD)
    for number in range(bands if nodata_share else 0):
        dataset.GetRasterBand(number + 1).SetNoDataValue(0)
    return path


def fields_over(path, side, count, only_target=True):
    """Polygons inside random fields, with their class in ``code``. Class 1 is the target."""
    classes = classes_of(side)[:-1, :-1]
    corners = np.random.default_rng(0).permutation(np.argwhere((classes == 1) | (not only_target)))[:count]
    boxes = [box(FIELD * column + 4, FIELD * row + 4, 12, 12) for row, column in corners]
    return write_vector(path, boxes, code=[int(classes[row, column]) for row, column in corners])
