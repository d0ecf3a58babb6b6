"""Time and peak memory of comparing 16 rasters against a reference map, beside the time to read them.

Linux only. The argument is the side in pixels: 7,072 by default, which is 50 megapixels.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from helpers import command, run, write_raster
from inputs import FIELD, classes_of, finish, reading_time, start_qgis
from memory import megabytes

OPTIONS = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1"]  # as Classify writes
COUNT = 16


def write_inputs(folder, side, kind):
    """Each map errs by whole fields and by single pixels. Like another tool's, none has our metadata."""
    rng, classes = np.random.default_rng(0), classes_of(side)

    def spread(fields):
        return fields.repeat(FIELD, 0).repeat(FIELD, 1)[:side, :side]

    write_raster(folder / "reference.tif", spread(np.uint8(classes)), nodata=0, options=OPTIONS)
    for index in range(COUNT):
        scores = spread(np.float32((classes == 1) - 0.5 + rng.normal(0, 0.2, classes.shape)))
        scores += 0.2 * rng.standard_normal(scores.shape, np.float32)
        if kind == "maps":
            write_raster(folder / f"{index}.tif", np.uint8(scores >= 0), nodata=255, options=OPTIONS)
        else:
            write_raster(folder / f"{index}.tif", scores, nodata=np.nan, options=[*OPTIONS, "PREDICTOR=3"])


def measure(folder):
    inputs, reference = [folder / f"{index}.tif" for index in range(COUNT)], folder / "reference.tif"
    import scipy.special  # noqa: F401 - loading it is not the comparison's time

    start, cpu = time.perf_counter(), time.process_time()
    run(
        "compare",
        INPUTS=inputs,
        REFERENCE_RASTER=reference,
        CLASS_VALUE="1",
        OUTPUT_PAIRS=folder / "pairs.csv",
    )
    comparing, cpu, peak = time.perf_counter() - start, time.process_time() - cpu, megabytes("VmHWM")
    reading = reading_time([*inputs, reference])
    print(
        f"{comparing / reading:.2f} times one thread's {reading:.1f} s to read them "
        f"({cpu / reading:.2f} in CPU time); peak {peak:.0f} MB with QGIS"
    )


if __name__ == "__main__":
    application = start_qgis()
    argument = sys.argv[1] if sys.argv[1:] else "7072"
    if argument.isdigit():
        for kind in ("maps", "score rasters"):
            with tempfile.TemporaryDirectory() as scratch:
                write_inputs(Path(scratch), int(argument), kind)
                print(
                    f"{COUNT} {kind}: {command(sys.executable, __file__, scratch).stdout}", end="", flush=True
                )
    else:
        measure(Path(argument))
    finish()
