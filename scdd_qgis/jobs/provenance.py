"""What a report needs beside its figures: a picture of a map, and where the inputs came from."""

from __future__ import annotations

import os
import platform
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import numpy as np

from .. import model_file
from ..errors import ModelFileError
from ..feedback import Feedback
from ..raster.grid import Window
from ..raster.image import Raster, Source
from ..raster.shapes import Shapes
from ..raster.versions import GDAL_VERSION
from ..text import tr
from ..threads import run_in_order
from .verdicts import Verdicts

_PICTURE_SIDE = 900


def overview(verdicts: Verdicts, base: Raster, feedback: Feedback) -> np.ndarray:
    """Return every so many pixels of a map: 1 target, 0 other, NaN no data."""
    step = -(-max(base.grid.whole.shape) // _PICTURE_SIDE)
    picture = np.full([-(-length // step) for length in base.grid.whole.shape], np.nan, np.float32)

    def work(window: Window) -> None:
        values, valid = (
            a.reshape(window.shape)[-window.row % step :: step, -window.column % step :: step]
            for a in verdicts.read(window)
        )
        place = Window(-(-window.column // step), -(-window.row // step), *values.shape[::-1])
        picture[place.within(base.grid.whole)] = np.where(valid, verdicts.reading.accepts(values), np.nan)

    windows = base.windows()
    run_in_order(work, windows, bool, feedback, base.workers(windows))
    return picture[::-1] if base.grid.transform[5] > 0 else picture


def model_tags(model_path: str, digest: str, raster_path: str) -> dict[str, str]:
    """Return the metadata by which a raster's model is found again."""
    tags = {"SCDD_MODEL": Path(model_path).name, "SCDD_MODEL_DIGEST": digest}
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        tags["SCDD_MODEL_PATH"] = Path(os.path.relpath(model_path, Path(raster_path).parent)).as_posix()
    return tags


def model_beside(raster: Raster) -> str:
    """Return the path of the model that made one of our rasters, if it is where it was and is unchanged."""
    folder = Path(raster.source.path).parent
    for name in filter(None, map(raster.metadata.get, ("SCDD_MODEL_PATH", "SCDD_MODEL"))):
        if made_by(raster, folder / name):
            return str(folder / name)
    return ""


def made_by(raster: Raster, model_path: Path) -> bool:
    try:
        small = model_path.is_file() and model_path.stat().st_size <= model_file.MOST_BYTES
        return small and model_file.digest(model_path) == raster.metadata.get("SCDD_MODEL_DIGEST")
    except (OSError, ModelFileError):
        return False


def provenance(
    maps: Iterable[tuple[str, str, Verdicts]],
    references: Sequence[tuple[Shapes | Source, str]],
    training: Shapes | None,
) -> Iterator[tuple[str, str]]:
    """Yield the rows that a reader needs in order to repeat a comparison, given each map's label and path."""
    for label, path, verdicts in maps:
        yield label, "; ".join([path, *_origin(verdicts)])
    for data, value in references:
        field = data.class_field if isinstance(data, Shapes) else ""
        target = f"{field} = {value}" if field else value
        yield tr("Reference: {name}", name=data.name), "; ".join(filter(None, [data.path, target]))
    if training:
        yield tr("Training samples left out"), training.path or training.name
    libraries = [f"{name} {_version(name)}" for name in ("numpy", "scipy", "scikit-learn", "matplotlib")]
    yield (
        tr("Versions"),
        ", ".join([f"Python {platform.python_version()}", f"GDAL {GDAL_VERSION}", *libraries]),
    )


def _origin(verdicts: Verdicts) -> Iterator[str]:
    raster, reading = verdicts.raster, verdicts.reading
    yield tr("target {sign} {level:g}", sign="≥" if reading.is_score else "=", level=reading.level)
    if "SCDD_IMAGE" in raster.metadata:
        yield tr("image {name}", name=raster.metadata["SCDD_IMAGE"])
    if digest := raster.metadata.get("SCDD_MODEL_DIGEST"):
        yield tr(
            "model {name} (SHA-256 {digest}…)", name=raster.metadata.get("SCDD_MODEL", ""), digest=digest[:12]
        )
    with suppress(ModelFileError):  # The model may be gone, or from a newer release.
        model = model_file.load(model_beside(raster))
        yield tr("method {method}, seed {seed}", method=model.method, seed=model.seed)
        yield from (
            f"{k} {v:.4g}" if isinstance(v, float) else f"{k} {v}" for k, v in model.parameters.items()
        )


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "?"
