"""Each coder against a standard."""

from collections.abc import Mapping
from typing import Any, Literal, Unpack

import pandas as pd

from reliability_core.api.calls import analysis_of, asking, stated
from reliability_core.data.errors import require_number
from reliability_core.output.writers.own_pages import own_pages
from reliability_core.project.scoring import require_standard, scorecard_of
from reliability_core.project.settings import SETTING_TYPES
from reliability_core.raters.scorecard import Scorecard
from reliability_core.sheets.keywords import Names, ReadingKeywords
from reliability_core.sheets.sources import Source


def scorecard(
    source: Source,
    *,
    reference: Source | None = None,
    against: Literal["reference", "decisions", "others"] | None = None,
    tolerance: float | None = None,
    pass_mark: float | None = None,
    pass_on: Literal["exact", "within_tolerance", "kappa"] | None = None,
    by_occasion: bool = True,
    coders: Names | None = None,
    items: Names | None = None,
    interval: str | None = None,
    conf_level: float | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
    group: str | None = None,
    **reading: Unpack[ReadingKeywords],
) -> pd.DataFrame:
    """Each coder against a gold coding, the team's decisions or the other coders.

    Numbers whose level is not stated are taken to be ordered.

    Parameters
    ----------
    source
        Sheets, as for ``read_ratings``, or a project.
    reference
        A coder's name or a reference sheet. The default is the sheets' final or gold coding.
    against
        The default is the reference, or without one the other coders.
    tolerance
        How far off a score may be for ``within_tolerance``. The default is one step, as 1 is on a scale of 1 to 6.
    pass_mark, pass_on
        The least that passes, from 0 to 1, and the figure that must reach it. The default is ``exact``.
    by_occasion
        If false, a row covers all occasions.
    coders, items
        Only these.
    interval, conf_level, bootstrap, seed, group
        As for ``agreement``.
    **reading
        The options of ``read_ratings``, such as ``occasion_col``.

    Returns
    -------
    A row per ``coder``, ``item`` and ``occasion``: ``n``, ``exact``, ``within_tolerance``, ``kappa`` and ``bias``, with
    intervals, and ``passed``. Over all occasions, ``lean`` says who scores clearly higher or lower, and ``drift``
    whether there is a clear ``bias_trend`` or ``exact_trend``.

    Examples
    --------
    >>> sheet = pd.DataFrame({"ana": [1, 2, 3, 4], "luis": [2, 3, 3, 6], "gold": [1, 2, 3, 4]})
    >>> scorecard(sheet, reference="gold")[["coder", "exact", "within_tolerance", "bias"]]
      coder  exact  within_tolerance  bias
    0   ana   1.00              1.00   0.0
    1  luis   0.25              0.75   1.0
    """
    choices = {name: value for name, value in locals().items() if name in SETTING_TYPES}
    return _scorecard(source, choices, reading).table(by_occasion)


def scorecard_pages(source: Source, **choices: Any) -> dict[str, bytes]:
    """A Word document to hand each coder, with their figures and the units that they missed, and nobody else's name.

    Parameters
    ----------
    source, **choices
        As for ``scorecard``.

    Returns
    -------
    Each file's content by its name.

    Examples
    --------
    >>> list(scorecard_pages(pd.DataFrame({"ana": list("aabb"), "luis": list("abab"), "bea": list("aaab")})))
    ['ana.docx', 'luis.docx', 'bea.docx']
    """
    settings = {name: choices.pop(name) for name in list(choices) if name in SETTING_TYPES}
    return own_pages(_scorecard(source, settings, choices))


def _scorecard(source: Source, choices: dict[str, Any], reading: Mapping[str, Any]) -> Scorecard:
    tolerance = choices.pop("tolerance", None)
    require_number("The tolerance", tolerance or 0, 0, 10**15)
    with asking(reading, {"coders": choices.get("coders"), "items": choices.get("items")}):
        analysis = analysis_of(source, reading, stated(choices))
        require_standard(analysis)
        return scorecard_of(analysis, tolerance)
