"""The report for a paper."""

import os
from typing import Literal, Unpack

from reliability_core.api.calls import analysis_of, asking, stated
from reliability_core.data.ratings import Ratings
from reliability_core.measures.coefficients.weights import Weight
from reliability_core.output.report import Report, checked_report
from reliability_core.project.file import is_project_path
from reliability_core.project.opening import is_sheet
from reliability_core.project.settings import SETTING_TYPES
from reliability_core.project.state import ProjectState
from reliability_core.sheets.keywords import Names, ReadingKeywords
from reliability_core.sheets.sources import Source


class ReportKeywords(ReadingKeywords, total=False):
    weight: Weight
    interval: str
    conf_level: float
    bootstrap: int
    seed: int
    group: str | None
    target: object
    margin: float
    epsilon: float
    blanks_wrong: bool | None
    random_sample: bool
    hide_names: bool
    tolerance: float
    icc: Literal["icc_1_1", "icc_1_k", "icc_2_1", "icc_2_k"]
    against: Literal["reference", "decisions", "others"] | None
    pass_on: Literal["exact", "within_tolerance", "kappa"]
    pass_mark: float | None
    logarithms: bool
    overlap: float


def report(
    source: Source | ProjectState,
    *,
    coders: Names | None = None,
    items: Names | None = None,
    metric: str | None = None,
    method: str | None = None,
    model: Names | None = None,
    humans: Names | None = None,
    reference: Source | None = None,
    **choices: Unpack[ReportKeywords],
) -> Report:
    """The text, tables and figures for a paper.

    Parameters
    ----------
    source
        Sheets, a ``Project`` or a project file. A project's own choices hold, unless others are given.
    coders, items
        Only these. ``humans`` is another name for ``coders``.
    metric
        The coefficient to report. The default is the recommended one.
    method, model, reference
        As for ``validate_sample``.
    **choices
        The other keywords of ``agreement``, ``validate_sample``, ``scorecard`` and ``read_ratings``; ``epsilon``;
        ``random_sample`` if the humans' units were drawn at random from the corpus; ``hide_names``; and ``icc``, the
        form for measurements.

    Returns
    -------
    A report with its ``paragraph``, ``bibtex``, ``tables`` and ``charts``. ``save(path)`` writes it in the format
    that the suffix names.

    Examples
    --------
    >>> from reliability_core import load_sample
    >>> report(load_sample("themes")).paragraph[:43]
    'Three coders coded 200 units on five items.'
    """
    named = {"coders": humans if coders is None else coders, "items": items, "models": model, "reference": reference}
    is_read = isinstance(source, ProjectState | Ratings) or is_project_path(source)
    # As a reading option, ``models`` says who is one. Once that is settled, it can only say whom to score.
    are_settings = SETTING_TYPES.keys() if is_read or "reading" in choices else SETTING_TYPES.keys() - {"models"}
    settings = {name: value for name, value in choices.items() if name in are_settings}
    settings |= stated({"metric": metric, "method": method, **named})
    options = {name: value for name, value in choices.items() if name not in are_settings}
    given = [*(source if isinstance(source, list | tuple) else [source]), options.get("codebook")]
    if is_sheet(reference):
        given.append(reference)
    paths = tuple(each for each in given if isinstance(each, str | os.PathLike))
    with asking(options, {"items": items}):
        return checked_report(analysis_of(source, options, settings), paths)
