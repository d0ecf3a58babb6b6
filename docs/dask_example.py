"""Apply a saved model to an archive of images on a Dask cluster. It needs no QGIS.

python dask_example.py forest.scdd archive maps > areas.csv
"""

from __future__ import annotations

import argparse
import csv
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from distributed import Client, LocalCluster, as_completed

from scdd_qgis.errors import ScddError
from scdd_qgis.feedback import Feedback
from scdd_qgis.jobs.classify import Scene, classify
from scdd_qgis.raster.image import Source
from scdd_qgis.text import spreadsheet_text


def map_one(model: str, image: str, output: str) -> dict[str, object]:
    """Run on a worker. Only paths and a few figures travel, never pixels."""
    warnings: list[str] = []
    try:
        mapped = classify(Scene(Source(image)), model, output, feedback=Feedback(warn=warnings.append))
    except ScddError as error:
        return {"image": image, "error": str(error)}
    figures = {"target_pixels": mapped.target_pixels, "mapped_ha": mapped.hectares}
    return {"image": image, "map": output, **figures, "warnings": " ".join(warnings)}


@contextmanager
def connect(scheduler: str | None) -> Iterator[Client]:
    if scheduler:
        with Client(scheduler) as client:
            yield client
        return
    # One task at a time, as each uses every core; and nothing listens beyond this machine.
    private = {
        "host": "127.0.0.1",
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=1, threads_per_worker=1, **private) as cluster, Client(cluster) as client:
        yield client


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a .scdd file")
    parser.add_argument("archive", type=Path, help="the folder of images")
    parser.add_argument("maps", type=Path, help="the folder for the maps, laid out as the archive is")
    parser.add_argument("--pattern", default="*.tif", help="the images' names (default: *.tif)")
    parser.add_argument("--scheduler", help="a running cluster's address (default: start one here)")
    options = parser.parse_args()
    model, archive, maps = (path.resolve() for path in (options.model, options.archive, options.maps))
    if maps.is_relative_to(archive) or archive.is_relative_to(maps):
        parser.error("Keep the two folders apart, so that no map replaces an image or is taken for one.")
    images = sorted(archive.rglob(options.pattern))
    outputs = [(maps / image.relative_to(archive)).with_suffix(".tif") for image in images]
    if not images or len(set(outputs)) < len(images):
        parser.error("--pattern must match some images, and no two that differ only by their extension.")

    table = csv.DictWriter(sys.stdout, ["image", "map", "target_pixels", "mapped_ha", "warnings", "error"])
    table.writeheader()
    failed = False
    with connect(options.scheduler) as client:
        paths = [str(model)] * len(images), [*map(str, images)], [*map(str, outputs)]
        for _, row in as_completed(client.map(map_one, *paths, pure=False), with_results=True):
            table.writerow({name: spreadsheet_text(value) for name, value in row.items()})
            failed |= "error" in row
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
