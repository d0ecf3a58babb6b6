"""A raster of where two maps disagree, and which of them the reference bears out."""

from __future__ import annotations

from contextlib import ExitStack

import numpy as np

from ..feedback import SILENT, Feedback
from ..outputs import GEOTIFF, Outputs
from ..raster.grid import Window
from ..raster.writer import NO_DATA, Kind, Writer
from ..threads import run_in_order
from .compare import Contest, OpenContest
from .tally import spread

AGREED, FIRST_RIGHT, SECOND_RIGHT, UNJUDGED = range(4)
DISAGREEMENT = Kind(
    "disagreement",
    np.uint8,
    NO_DATA,
    {
        AGREED: (255, 255, 255, 0),
        FIRST_RIGHT: (0, 114, 178, 255),
        SECOND_RIGHT: (230, 159, 0, 255),
        UNJUDGED: (153, 153, 153, 255),
    },
)


def disagreement(
    contest: Contest, pair: tuple[int, int], reference: int, path: str, feedback: Feedback = SILENT
) -> None:
    """Write it for two of a contest's maps and one of its references, each given by its index."""
    with ExitStack() as stack:
        opened = OpenContest(contest, stack, feedback)
        grid, maps = opened.base.grid, [opened.maps[index] for index in pair]
        staged = stack.enter_context(Outputs(opened.files)).stage(path, GEOTIFF)
        writer = stack.enter_context(Writer(staged, grid, grid.whole, DISAGREEMENT, {}))

        def work(window: Window) -> tuple[Window, np.ndarray]:
            values, valid = zip(*(verdicts.read(window) for verdicts in maps))
            first, second = (verdicts.reading.accepts(v) for verdicts, v in zip(maps, values))
            positions, known, target = spread(opened.references[reference].read(window))
            if opened.trained:
                known = known & ~opened.trained(window).ravel()[positions]
            codes = np.full(window.size, UNJUDGED, np.uint8)
            codes[positions] = np.where(
                known, np.where(first[positions] == target, FIRST_RIGHT, SECOND_RIGHT), UNJUDGED
            )
            codes[first == second] = AGREED
            codes[~(valid[0] & valid[1])] = NO_DATA
            return window, codes.reshape(window.shape)

        windows = opened.base.windows()
        run_in_order(
            work, windows, lambda result: writer.write(*result), feedback, opened.base.workers(windows)
        )
