"""The descriptors on offer. Reading this table imports neither numpy nor scikit-learn."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import Any

from ..errors import require
from ..text import tr


@dataclass(frozen=True)
class Setting:
    """A parameter of an estimator. A default of None leaves the value to be chosen from the data."""

    name: str
    title: str
    help: str
    default: float | str | None
    least: float = 0
    most: float = 1e9
    whole: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Method:
    name: str
    estimator: str  # module.Class, within this package
    title: str
    help: str
    settings: tuple[Setting, ...] = ()

    def create(self, **parameters: Any) -> Any:
        require("sklearn.svm")
        module, name = self.estimator.split(".")
        return getattr(importlib.import_module(f".{module}", __package__), name)(**parameters)


_REGULARISATION = Setting(
    "regularisation",
    tr("Regularisation"),
    tr(
        "How far the covariance is pulled towards a sphere, from 0 to 1. Raise it for many bands and few "
        "samples."
    ),
    0.1,
    most=1,
)

METHODS = {
    method.name: method
    for method in (
        Method(
            "gaussian",
            "gaussian.Gaussian",
            tr("Gaussian"),
            tr(
                "Draws one ellipsoid around the target's band values. It is the quickest method, "
                "and a good first choice for a class that looks alike everywhere."
            ),
            (_REGULARISATION,),
        ),
        Method(
            "svdd",
            "svdd.SVDD",
            tr("SVDD"),
            tr(
                "Support vector data description draws a smooth boundary of any shape around the target's "
                "band values. It suits a class with several looks, such as a crop at several stages."
            ),
            (
                Setting(
                    "width",
                    tr("Kernel width"),
                    tr(
                        "In feature units; a smaller width gives a tighter boundary. Leave empty to choose "
                        "it from the samples."
                    ),
                    None,
                    least=1e-9,
                ),
            ),
        ),
    )
}
