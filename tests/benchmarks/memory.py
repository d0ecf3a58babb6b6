"""Peak memory of each step above idle QGIS, on large images. Linux only; it needs 6 GB of scratch disk."""

import re
import sys
import tempfile
import time
from pathlib import Path

from helpers import command, run
from inputs import fields_over, finish, large_image, start_qgis

CASES = {
    "10,980 x 10,980 x 10, tiles": (10_980, 10, ["TILED=YES"]),
    "10,980 x 10,980 x 10, strips": (10_980, 10, []),
    "2,500 x 2,500 x 200, tiles": (2_500, 200, ["TILED=YES"]),
    "2,500 x 2,500 x 200, strips": (2_500, 200, []),
}


def megabytes(name):
    return int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure(step, folder):
    image, fields, model, result, score = (
        folder / n for n in ("i.tif", "f.gpkg", "m.scdd", "m.tif", "s.tif")
    )
    parameters = {
        "train_svdd": {"INPUT": image, "TRAINING": fields, "OUTPUT": model},
        "classify": {"INPUT": image, "MODEL": model, "OUTPUT": result, "OUTPUT_SCORE": score},
        "map_class": {"INPUT": image, "TRAINING": fields, "OUTPUT": folder / "one.tif"},
        "assess": {"INPUT": score, "REFERENCE_RASTER": result},
    }[step]
    idle, start = megabytes("VmRSS"), time.perf_counter()
    run(step, **parameters)
    print(f"{step} {megabytes('VmHWM') - idle:.0f} MB, {time.perf_counter() - start:.1f} s", end="")


if __name__ == "__main__":
    application = start_qgis()
    if sys.argv[1:]:
        measure(sys.argv[1], Path(sys.argv[2]))
    else:
        for title, (side, bands, options) in CASES.items():
            with tempfile.TemporaryDirectory() as scratch:
                large_image(Path(scratch, "i.tif"), side, bands, options)
                fields_over(Path(scratch, "f.gpkg"), side, 40)
                steps = [
                    command(sys.executable, __file__, step, scratch).stdout
                    for step in ("train_svdd", "classify", "assess", "map_class")
                ]
                print(f"{title}: {'; '.join(steps)}")
    finish()
