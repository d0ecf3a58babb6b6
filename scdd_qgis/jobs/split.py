"""Split features into a training and a test set, keeping groups whole."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..errors import InputError, require
from ..feedback import SILENT, Feedback
from ..sampling.classes import class_keys
from ..sampling.groups import held_out_groups, spatial_groups
from ..text import listing, tr

_CLUSTERS = 16


def split(
    places: np.ndarray,
    is_point: np.ndarray,
    classes: Sequence[object],
    groups: Sequence[object],
    share: float,
    seed: int = 0,
    feedback: Feedback = SILENT,
) -> np.ndarray:
    """Return which features are for testing.

    A feature's group is the one given, or else itself if it is a polygon, or a spatial cluster of its class.
    """
    if not len(places):
        raise InputError(tr("The layer has no features with a geometry. Check its filter and selection."))
    require("sklearn.cluster")
    keys = np.array([key or "" for key in class_keys(classes)])
    named = np.array(
        [f"given {key}" if key else f"own {index}" for index, key in enumerate(class_keys(groups))], object
    )
    loose = is_point & np.array([name.startswith("own") for name in named])
    for key in np.unique(keys[loose]):
        members = loose & (keys == key)
        named[members] = [
            f"near {cluster} {key}" for cluster in spatial_groups(places[members], seed, _CLUSTERS)
        ]
    held = held_out_groups(named.astype(str), keys, share, seed)
    if not held.any():
        raise InputError(tr("No class has two groups, so nothing can be held out. Add polygons or points."))
    if whole := sorted(set(keys) - set(keys[held]) - {""}):
        feedback.warn(
            tr("These classes have one group, which stays for training: {names}.", names=listing(whole))
        )
    feedback.info(
        tr(
            "{train} features for training and {test} for testing.",
            train=np.count_nonzero(~held),
            test=held.sum(),
        )
    )
    return held
