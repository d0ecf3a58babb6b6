"""Outputs appear whole or not at all, and never replace an input."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType

from .errors import FileError, InputError
from .text import tr

GEOTIFF = (".tif", ".tiff")
MODEL = (".scdd",)
HTML = (".html", ".htm")
# GDAL would apply an earlier file's statistics, overviews, mask, journal or index to the new one.
_SIDECARS = ("{name}.aux.xml", "{name}.ovr", "{name}.msk", "{name}-wal", "{name}-shm")
_SIDECARS_BY_SUFFIX = {
    ".shp": ("{stem}.qix", "{stem}.sbn", "{stem}.sbx", "{stem}.prj", "{stem}.qpj"),
    ".csv": ("{stem}.csvt",),
}


class Outputs:
    """Stages a job's files beside their destinations, and moves them there if the job succeeds."""

    def __init__(self, inputs: Iterable[str | Path]) -> None:
        self._inputs = [Path(path) for path in inputs]
        self._folders: dict[Path, Path] = {}
        self._scratch: list[Path] = []

    def stage(self, destination: str | Path, suffixes: tuple[str, ...]) -> Path:
        """Check a destination, and return the path to write in its stead."""
        path = Path(destination).resolve()
        try:
            self._check(path, suffixes)
        except OSError as error:
            raise _unwritable(path, error) from error
        staged = self.scratch(path)
        self._folders[path] = staged.parent
        return staged

    def scratch(self, path: Path) -> Path:
        """Return a path of the same name on the same disk, which lasts as long as the job."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._scratch.append(Path(tempfile.mkdtemp(prefix=".scdd-", dir=path.parent)))
        except OSError as error:
            raise _unwritable(path, error) from error
        return self._scratch[-1] / path.name

    def _check(self, path: Path, suffixes: tuple[str, ...]) -> None:
        if path.exists() and any(source.is_file() and path.samefile(source) for source in self._inputs):
            raise also_an_input(path)
        if path in self._folders:
            raise named_twice(path)
        if path.is_dir() or path.suffix.lower() not in suffixes:
            raise InputError(
                tr("The output {path} must be a file that ends in {suffix}.", path=path, suffix=suffixes[0])
            )

    def __enter__(self) -> Outputs:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, _: TracebackType | None) -> None:
        try:
            if error is None:
                for path, folder in self._folders.items():
                    _publish(folder, path)
            elif isinstance(error, OSError) and self._scratch:
                raise _unwritable(self._scratch[0].parent, error) from error
        finally:
            for folder in self._scratch:
                shutil.rmtree(folder, ignore_errors=True)


def also_an_input(path: object) -> InputError:
    return InputError(tr("The output {path} is also an input. Choose another name.", path=path))


def named_twice(path: object) -> InputError:
    return InputError(tr("Two outputs are both named {path}. Give each its own name.", path=path))


def _publish(folder: Path, path: Path) -> None:
    staged = folder / path.name
    if not staged.exists():
        return
    try:
        staged.replace(path)
        for pattern in _SIDECARS_BY_SUFFIX.get(path.suffix.lower(), _SIDECARS):
            path.with_name(pattern.format(name=path.name, stem=path.stem)).unlink(missing_ok=True)
        for sidecar in folder.iterdir():
            sidecar.replace(path.with_name(sidecar.name))
    except OSError as error:
        raise _unwritable(path, error) from error


def _unwritable(path: Path, error: OSError) -> FileError:
    return FileError(
        tr(
            "Could not write {path}: {reason}. Check that the disk has room, that you may write there, "
            "and that the file is not open in QGIS or another program.",
            path=path,
            reason=error.strerror or error,
        )
    )
