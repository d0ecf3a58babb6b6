"""F1 of map_class and SVDD on real scenes, for kinds of training data that a checkerboard of points lacks.

The argument is a folder of scene folders, each with image.tif and a class raster reference.tif.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from helpers import SHARED, TRANSFORM, UTM, classified, point, read, run, write_vector
from inputs import finish, start_qgis
from osgeo import gdal
from scipy.ndimage import binary_erosion, label
from sklearn.metrics import f1_score

PATCH = 15  # Wall-to-wall maps have no fields, so large regions are cut into squares this wide.


def fields_of(mask):
    regions = label(mask, np.ones((3, 3)))[0]
    rows, columns = np.indices(mask.shape) // PATCH
    large = np.bincount(regions.ravel())[regions] > 4 * PATCH**2
    return np.where(mask, regions * mask.size + large * (rows * mask.shape[1] + columns), 0)


def splits(mask, rng):
    """Yield each kind of training data, as the pixels to train on and the fields that they lie in."""
    fields = fields_of(mask)
    names, sizes = np.unique(fields[mask], return_counts=True)
    names = rng.permutation(names[sizes >= 9])
    if len(names) >= 6:
        half = np.isin(fields, names[: min(30, len(names) // 2)])
        yield "half the fields", half, half, fields
        yield "their interiors", half & binary_erosion(mask, np.ones((3, 3))), half, fields
        few = np.isin(fields, names[:3])
        yield "three fields", few, few, fields


def scores(image, classes, scratch):
    transform, rng = gdal.Open(str(image)).GetGeoTransform(), np.random.default_rng(0)
    for code in np.unique(classes[classes > 0]):
        for title, chosen, seen, fields in splits(classes == code, rng):
            pixels = rng.permutation(np.argwhere(chosen))[:1000]
            if len(pixels) < 30:
                continue
            points = [point(column, row, transform) for row, column in pixels]
            crs, groups = gdal.Open(str(image)).GetProjection(), fields[tuple(pixels.T)].astype(str).tolist()
            given = {
                "INPUT": image,
                "TRAINING": write_vector(scratch / f"{code}{title}.gpkg", points, crs, group=groups),
            }
            ours = read(run("map_class", OUTPUT=scratch / "map.tif", **given)["OUTPUT"])
            svdd = classified(scratch, image, run("train_svdd", OUTPUT=scratch / "m.scdd", **given)["OUTPUT"])
            test = (classes > 0) & ~seen
            share = float(np.mean(classes[classes > 0] == code))
            yield title, share, *(f1_score(classes[test] == code, m[test] == 1) for m in (ours, svdd))


def main(folder):
    results = {}
    for source in sorted([*folder.glob("*/image.tif"), *folder.glob("*/ndvi_series.tif")]):
        with tempfile.TemporaryDirectory() as scratch:
            image = shutil.copyfile(source, Path(scratch, "image.tif"))
            dataset = gdal.Open(str(image), gdal.GA_Update)
            if not dataset.GetProjection():
                dataset.SetGeoTransform(TRANSFORM)
                dataset.SetProjection(UTM)
            masks = [
                dataset.GetRasterBand(n + 1).GetMaskBand().ReadAsArray() > 0
                for n in range(dataset.RasterCount)
            ]
            del dataset
            classes = read(source.with_name("reference.tif")) * np.all(masks, axis=0)
            for title, share, *f1 in scores(image, classes, Path(scratch)):
                sizes = ["common (over 30 %)"] * (share > 0.3) + ["rare (under 5 %)"] * (share < 0.05)
                series = ["NDVI series"] * (source.stem != "image")
                for row in [title, *(sizes + series) * (title == "half the fields")]:
                    results.setdefault(row, {}).setdefault(source, []).append(f1)
    for title, scenes in results.items():
        ours, svdd = np.mean([np.mean(tasks, axis=0) for tasks in scenes.values()], axis=0)
        print(f"{title} ({sum(map(len, scenes.values()))} tasks): map_class {ours:.2f}, SVDD {svdd:.2f}")


if __name__ == "__main__":
    application = start_qgis()
    main(Path(sys.argv[1]) if sys.argv[1:] else SHARED / "data")
    finish()
