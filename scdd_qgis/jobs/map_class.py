"""From an image and target samples to a map, choosing method, features and threshold on the way."""

from __future__ import annotations

from dataclasses import dataclass

from .. import model_file
from ..errors import require_charts
from ..features.texture import Texture
from ..feedback import SILENT, Feedback
from ..learners.diagnosis import odd_groups
from ..outputs import HTML, MODEL
from ..raster.grid import Bounds
from ..report import choice as report
from ..solvers import QUIET_SOLVERS
from ..text import tr
from .classify import MapMaker, Mapped, Order, Scene
from .learn import report_cut, target_and_image
from .lesson import Training, open_lesson

# Past this, windows would add more layers than the samples can use.
_MOST_BANDS_WITH_WINDOWS = 400


@dataclass(frozen=True)
class Destinations:
    map: str
    score: str = ""
    model: str = ""
    html: str = ""


def map_class(
    training: Training,
    to: Destinations,
    extent: Bounds | None = None,
    windows: bool = True,
    label: str = "",
    feedback: Feedback = SILENT,
) -> Mapped:
    if to.html:
        require_charts()
    with open_lesson(training, feedback.part(0, 0.1)) as lesson:
        from ..learners.choice import ALL_WINDOWS, candidates

        scene = Scene(training.image, extent, training.masks)
        maker = MapMaker(scene, lesson.image, lesson.masks, lesson.outputs, [(to.map, to.score)])
        model_at, html_at = (
            lesson.outputs.stage(path, kind) if path else None
            for path, kind in ((to.model, MODEL), (to.html, HTML))
        )
        lesson.use_texture(
            ALL_WINDOWS if windows and len(lesson.view.bands) <= _MOST_BANDS_WITH_WINDOWS else Texture()
        )
        samples, image, spread = target_and_image(lesson, feedback.part(0.1, 0.25))
        with QUIET_SOLVERS:
            tried = candidates(
                samples.values,
                samples.groups,
                image,
                lesson.view.texture,
                spread,
                training.seed,
                feedback.part(0.25, 0.4),
            )
        best, held_out = tried[0], tried[0].held_out
        odd = odd_groups(
            held_out.target, samples.groups, lesson.image.grid.centres(samples.pixels), best.threshold
        )
        feedback.info(tr("Chose {choice}.", choice=report.describe(best)))
        report_cut(held_out.recall(best.threshold), held_out.share(best.threshold), feedback)
        for warning in report.warnings(best, odd):
            feedback.warn(warning)
        model = lesson.model(
            label.strip() or training.target_name,
            best.method,
            lesson.detector(best.recipe, best.kernel, best.threshold, held_out.target, best.texture),
            {"mean_windows": list(best.texture.means), "chosen_from": len(tried)},
            samples=len(samples.pixels),
            held_out_rejection=1 - held_out.recall(best.threshold),
        )
        if model_at:
            model_file.save(model, model_at)
        order = Order(model, to.model, to.map, to.score, model_file.digest(model_at) if model_at else "")
        (mapped,) = maker.make([order], feedback.part(0.4, 1))
        if html_at:
            page = report.choice_page(
                model, tried, odd, mapped.hectares, mapped.target_pixels / max(1, mapped.valid_pixels)
            )
            html_at.write_text(page, encoding="utf-8")
    return mapped
