"""What every public function does first: read the source, and pass on any question or warning."""

import inspect
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reliability_core.data.errors import (
    Choice,
    HumansQuestion,
    LevelQuestion,
    Question,
    ReadingWarning,
)
from reliability_core.data.ratings import Ratings
from reliability_core.output.views.passages import points_to_check
from reliability_core.project.analysis import Analysis
from reliability_core.project.opening import project_of
from reliability_core.project.state import ProjectState
from reliability_core.sheets.options import combined
from reliability_core.sheets.sources import Source


def stated(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if value is not None}


@contextmanager
def asking(options: Mapping[str, Any], chosen: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Each choice of a question gets all the options that the next call needs."""
    try:
        yield
    except Question as question:
        if isinstance(question, LevelQuestion | HumansQuestion):  # their options only add to the others
            kept = stated({**options, **(chosen or {})})
        else:
            kept = stated({"codebook": options.get("codebook")})
        whole = [Choice(each.caption, combined(kept, _without_resets(each.options))) for each in question.choices]
        raise Question(question.text, whole, question.table, question.columns) from None


def _without_resets(options: Mapping[str, Any]) -> dict[str, Any]:
    """A codebook or a reference sheet is kept apart from the other sheets' options anew on each call."""
    tables = {name: stated(own) for name, own in options.get("tables", {}).items()}
    return {**options, "tables": tables} if tables else dict(options)


def analysis_of(
    source: Source | ProjectState,
    options: Mapping[str, Any],
    choices: Mapping[str, Any] | None = None,
    reads_only_chosen: bool = False,
) -> Analysis:
    """With the sheets read, so that a question or a warning comes from the user's call."""
    analysis = Analysis(project_of(source, options, choices, reads_only_chosen=reads_only_chosen))
    if analysis.study.spans:
        warn_of_reading(" ".join(points_to_check(analysis.study.spans)))
    elif (ledger := analysis.everything.ledger).left_out and not isinstance(source, Ratings):
        warn_of_reading(ledger.left_out_sentence)
    return analysis


def warn_of_reading(left_out: str) -> None:
    if left_out:
        warnings.warn(left_out, ReadingWarning, stacklevel=_caller_level())


def _caller_level() -> int:
    """A warning belongs to the user's line, through however many of this package's functions."""
    frame, level = inspect.currentframe(), 0
    while frame and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame, level = frame.f_back, level + 1
    return level
