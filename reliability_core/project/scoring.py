"""What a project's coders are held against, for their scorecards."""

from contextlib import suppress

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.labels import find_label
from reliability_core.data.ratings import Item
from reliability_core.data.wording import quoted
from reliability_core.measures.result import drawing_whole
from reliability_core.project.analysis import Analysis
from reliability_core.project.levels import ORDERED, with_level
from reliability_core.raters.comparisons import against_labels, against_the_others
from reliability_core.raters.scorecard import PassMark, Scorecard
from reliability_core.sheets.propose.vocabulary import GOLD


def reference_coder(analysis: Analysis) -> str | None:
    ratings, chosen = analysis.study.ratings, analysis.settings.reference
    return next(iter(ratings.references), None) if chosen is None else ratings.coders[ratings.coder_codes(chosen)[0]]


def standards(analysis: Analysis) -> list[str]:
    """Those that this project has, the best first."""
    has = {"reference": reference_coder(analysis), "others": True, "decisions": analysis.project.has_decisions}
    return [name for name, is_there in has.items() if is_there]


def standard(analysis: Analysis) -> str:
    known = standards(analysis)
    return chosen if (chosen := analysis.settings.against or "") in known else known[0]


def require_standard(analysis: Analysis) -> None:
    if analysis.settings.against not in (None, *standards(analysis)):
        raise InputError(f"This study has no {analysis.settings.against} to score the coders against.", see=["against"])


def reported_scorecard(analysis: Analysis) -> Scorecard | None:
    """Where the user asked for one, or there is a gold coding. A final one came from the coders' own votes."""
    settings = analysis.settings
    if settings.against is not None or settings.pass_mark is not None:
        return scorecard_of(analysis)
    if analysis.has_team and (reference_coder(analysis) or "") in GOLD:
        with suppress(InputError):  # such a coding may cover other items
            return scorecard_of(analysis)
    return None


def scorecard_of(analysis: Analysis, tolerance: float | None = None) -> Scorecard:
    """``tolerance`` stands in for the project's, and may be 0."""
    return analysis.cached(_scorecard, analysis, tolerance)


def _scorecard(analysis: Analysis, tolerance: float | None) -> Scorecard:
    if analysis.study.ratings.anonymous:
        raise InputError("The sheet does not say who gave which rating, so there is nobody to score.")
    settings, against = analysis.settings, standard(analysis)
    reference = [reference_coder(analysis) or ""] if against == "reference" else []
    coders = [coder for coder in analysis.coders if coder not in reference]
    ratings = with_level(analysis.of_coders((*coders, *reference)), ORDERED)
    scored = ratings.coder_codes(map(analysis.shown, coders))
    comparisons = {}
    for name, item in ratings.items.items():
        item = item if against == "decisions" else item.rescaled()  # a decision may take a label that no coder gave
        if item.scale.level != "nominal":
            item.scale.require_order(name)
        if against == "others":
            comparisons[name] = against_the_others(item)
        elif against == "decisions":
            comparisons[name] = against_labels(item, _decided(analysis.project.review, item, len(ratings.units)))
        else:
            (code,) = ratings.coder_codes(map(analysis.shown, reference))
            comparisons[name] = against_labels(item.of_coders(scored), item.labels_by(code, len(ratings.units)))
    if not (comparisons := {name: each for name, each in comparisons.items() if len(each.rating)}):
        what = quoted(ratings.references) if reference else {"others": "another coder"}.get(against, "a decision")
        raise InputError(f"No coder shares a unit with {what or 'the reference'}. Choose other coders or items.")
    return Scorecard(
        ratings,
        comparisons,
        against,
        drawing_whole(settings.resampling(), ratings, analysis.group),
        (settings.tolerance or None) if tolerance is None else tolerance,
        None if settings.pass_mark is None else PassMark(settings.pass_on, settings.pass_mark),
    )


def _decided(review: pd.DataFrame, item: Item, n_units: int) -> Array:
    labels = np.full(n_units, -1)
    for unit, label in review.loc[(review["item"] == item.name) & (review.unit >= 0), ["unit", "label"]].to_numpy():
        code = find_label(item.scale.labels, label)
        labels[unit] = -1 if code is None else code
    return labels
