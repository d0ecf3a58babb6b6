"""Compare maps or score rasters against references, and show where two of them disagree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..assessment.comparison import Comparison, Evaluation
from ..assessment.mcnemar import all_pairs
from ..assessment.ranking import PRESETS, PROXY, SHARE
from ..errors import InputError, require_charts
from ..feedback import SILENT, Feedback
from ..outputs import HTML, Outputs
from ..raster.area import finest_of
from ..raster.image import Raster, Source
from ..raster.masks import Marker
from ..raster.shapes import Overlay, Shapes
from ..report.comparison import comparison_page
from ..text import tr
from .provenance import overview, provenance
from .reference import WholeImage, open_reference
from .tally import Tally, tally
from .verdicts import Verdicts, read_among_others

MOST_MAPS = 200
_RARE = 0.1


class Candidate(NamedTuple):
    source: Source
    label: str = ""  # by default its own, or else its name
    map_value: float | None = None
    threshold: float | None = None
    kept_at: str = ""  # for the report, if the file has yet to move there


class Reference(NamedTuple):
    data: Shapes | Source  # shapes are in the CRS of the contest's base map
    class_value: str = ""


@dataclass(frozen=True)
class Contest:
    """What to compare, on what, and how to score it."""

    candidates: Sequence[Candidate]
    references: Sequence[Reference]
    training: Shapes | None = None  # its pixels are left out
    confidence: float = 0.95
    weights: Mapping[str, float] = field(default_factory=lambda: PRESETS["distinct"])
    scale: float | None = None
    base: int | None = None  # the map whose grid is used; by default the finest


def finest(sources: Sequence[Source]) -> int:
    """Return which raster has the smallest pixels. All are compared on its grid."""
    if not 0 < len(sources) <= MOST_MAPS:
        raise InputError(tr("Choose from 1 to {most} maps to compare.", most=MOST_MAPS))
    return finest_of(sources)


class OpenContest:
    """A contest's maps on one grid. Its rasters stay open until ``stack`` closes."""

    def __init__(self, contest: Contest, stack: ExitStack, feedback: Feedback) -> None:
        base = finest([c.source for c in contest.candidates]) if contest.base is None else contest.base
        rasters = [stack.enter_context(Raster(candidate.source)) for candidate in contest.candidates]
        self.base, quiet = rasters[base], feedback.part(0, 0)
        self.maps = [
            Verdicts(raster, read_among_others(raster, c.map_value, c.threshold, quiet), self.base, feedback)
            for raster, c in zip(rasters, contest.candidates)
        ]
        self.labels = distinct(
            [c.label or r.metadata.get("SCDD_LABEL") or r.name for c, r in zip(contest.candidates, rasters)]
        )
        self.references = [open_reference(*item, self.base, stack, feedback) for item in contest.references]
        self.files = [path for item in (*rasters, *self.references) for path in item.files]
        self.trained: Marker | None = None
        if contest.training:
            self.trained = Overlay(contest.training, None, self.base, feedback).covered
            self.files.append(contest.training.path)


def compare(
    contest: Contest, html_path: str = "", feedback: Feedback = SILENT, about: Sequence[tuple[str, str]] = ()
) -> Comparison:
    """``about`` adds rows to the report's account of how to repeat it."""
    if html_path:
        require_charts()
    with ExitStack() as stack:
        opened = OpenContest(contest, stack, feedback)
        outputs = stack.enter_context(Outputs(opened.files))
        staged = outputs.stage(html_path, HTML) if html_path else None
        names = distinct([reference.name for reference in opened.references])
        step = (0.9 if staged else 1) / len(names)
        evaluations = [
            _evaluate(
                opened, index, name, contest.confidence, feedback.part(index * step, (index + 1) * step)
            )
            for index, name in enumerate(names)
        ]
        comparison = Comparison(
            opened.labels, evaluations, contest.confidence, contest.weights, contest.scale
        )
        _log(comparison, feedback)
        if staged:
            picture = overview(opened.maps[comparison.best], opened.base, feedback.part(0.9, 1))
            paths = [candidate.kept_at or candidate.source.path for candidate in contest.candidates]
            maps = zip(opened.labels, paths, opened.maps)
            record = [*about, *provenance(maps, contest.references, contest.training)]
            staged.write_text(comparison_page(comparison, picture, record), encoding="utf-8")
    return comparison


def distinct(labels: Sequence[str]) -> list[str]:
    """Number the labels that repeat."""
    counts, result = Counter(labels), list[str]()
    for label in labels:
        numbered = (f"{label} #{number}" for number in range(1, 2 * len(labels)))
        result.append(
            label if counts[label] == 1 else next(n for n in numbered if n not in counts and n not in result)
        )
    return result


def _evaluate(
    opened: OpenContest, index: int, name: str, confidence: float, feedback: Feedback
) -> Evaluation:
    counted = tally(opened.maps, opened.references[index], feedback.part(0, 0.8), opened.trained)
    first = counted.weighted[0]
    if not first.tp + first.fn:
        raise InputError(
            tr(
                "No target sample of {name} lies on the maps, so they cannot be ranked. Check the target "
                "class, and that the models were trained on other samples.",
                name=name,
            )
        )
    pairs = all_pairs(counted.groups, counted.both_wrong, confidence)
    notes = [*counted.notes, counted.grouping]
    if 0 < (share := (first.tp + first.fn) / first.total) < _RARE:
        notes.append(
            tr(
                "The target is {share:.1%} of the reference. Overall accuracy and AUC flatter maps of so "
                "rare a class, and McNemar's test, which compares overall accuracy, favours maps that "
                "accept little.",
                share=share,
            )
        )
    evaluation = Evaluation(
        name, counted.matrices, counted.weighted, counted.measures(), counted.scores, pairs, pairs, notes
    )
    if first.fp + first.tn:
        return evaluation
    return _by_proxy(evaluation, counted, accepted_shares(opened, feedback.part(0.8, 1)), confidence)


def accepted_shares(opened: OpenContest, feedback: Feedback) -> np.ndarray:
    """Return the share that each map accepts of the pixels that all of them cover."""
    return np.array(
        [
            matrix.fp / matrix.total
            for matrix in tally(opened.maps, WholeImage(opened.base), feedback).matrices
        ]
    )


def _by_proxy(evaluation: Evaluation, counted: Tally, shares: np.ndarray, confidence: float) -> Evaluation:
    """Recall² over the share accepted is precision times recall over the target's share, a constant."""
    measures = [
        {**known, SHARE: share, PROXY: (known["RECALL"] or 0) ** 2 / share if share else 0.0}
        for known, share in zip(evaluation.measures, shares.tolist())
    ]
    # The proxy's root is a mean over the samples, so the paired test applies to it too.
    gains = np.divide(1, np.sqrt(shares), out=np.zeros(len(shares)), where=shares > 0)
    note = tr(
        "The ranking is by a proxy: recall squared over the share of the image that a map accepts. It holds "
        "only for samples that were kept out of training. The pairs compare recall alone. Add samples of "
        "other land to measure accuracy."
    )
    contests = all_pairs(counted.groups, counted.both_wrong, confidence, gains)
    return replace(evaluation, measures=measures, contests=contests, notes=[*evaluation.notes, note])


def _log(comparison: Comparison, feedback: Feedback) -> None:
    for evaluation in comparison.evaluations:
        feedback.info(
            tr("{name}: {count:,} samples.", name=evaluation.name, count=evaluation.matrices[0].total)
        )
        for note in evaluation.notes:
            feedback.info(note)
    for index in comparison.order:
        feedback.info(
            f"{comparison.ranks[index]}. {comparison.labels[index]}: {comparison.totals[index]:.2f}"
        )
    by_proxy = any(evaluation.by_proxy for evaluation in comparison.evaluations)
    (feedback.warn if by_proxy else feedback.info)(comparison.verdict())
