"""Models against humans."""

from collections.abc import Sequence
from typing import Any, Literal, Unpack

import pandas as pd

from reliability_core.api.calls import analysis_of, asking, stated
from reliability_core.data.errors import (
    InputError,
)
from reliability_core.output.notebook import (
    ValidationResult,
    presented_validation,
)
from reliability_core.project.settings import DEFAULTS
from reliability_core.sheets.keywords import Names, ReadingKeywords
from reliability_core.sheets.label_lists import is_label_list
from reliability_core.sheets.sources import Source
from reliability_core.sheets.themes import name_different_themes, shared_themes
from reliability_core.validation.annotator_test import AltTest
from reliability_core.validation.themes import NOTHING_SHARED, theme_table


def validate_sample(
    source: Source,
    *,
    model: Names,
    humans: Names | None = None,
    items: Names | None = None,
    coders: Names | None = None,
    method: str | None = None,
    reference: Source | None = None,
    target: object = None,
    blanks_wrong: bool | None = None,
    margin: float = DEFAULTS.margin,
    weight: Literal["squared", "quadratic", "linear"] | None = None,
    interval: str = DEFAULTS.interval,
    conf_level: float = DEFAULTS.conf_level,
    bootstrap: int = DEFAULTS.bootstrap,
    seed: int = DEFAULTS.seed,
    group: str | None = None,
    logarithms: bool = False,
    **reading: Unpack[ReadingKeywords],
) -> ValidationResult:
    """Score one or more models against a reference, and set them against the humans' own agreement.

    Refusals and answers outside the codebook count as wrong.

    Parameters
    ----------
    source
        Sheets, as for ``read_ratings``, or its result.
    model
        The coder, or the coders, to score.
    humans
        The default is everyone who is neither a model nor a final or gold coding.
    items, coders
        Read only these.
    method, target
        How the humans are collapsed, as in ``coder_reference``.
    reference
        A coder's name or a reference sheet, in the place of the collapsed humans.
    blanks_wrong
        Whether the model's blanks are wrong everywhere, or nowhere. By default they are in the verdict alone.
    margin
        How far the model's alpha may be below the humans' own and still match it.
    weight
        ``squared`` (the default) or ``linear``, for the weighted kappa of ordered items.
    interval, conf_level, bootstrap, seed, group, logarithms
        As for ``agreement``.
    **reading
        The options of ``read_ratings``.

    Returns
    -------
    A result with the tables ``verdicts``, ``scores``, ``ceiling``, ``gap``, ``failures`` and ``ranking``.

    Examples
    --------
    >>> result = validate_sample({"ana": list("abab"), "gpt": list("abaa")}, model="gpt")
    >>> result.scores[["metric", "estimate"]].head(2)
                  metric  estimate
    0  percent_agreement      0.75
    1        cohen_kappa      0.50
    """
    intervals = {"interval": interval, "conf_level": conf_level, "bootstrap": bootstrap, "seed": seed, "group": group}
    scoring = {
        "blanks_wrong": blanks_wrong,
        "margin": margin,
        "weight": weight or DEFAULTS.weight,
        "logarithms": logarithms,
    }
    truth = {"method": method, "reference": reference, "target": target}
    choices = {"models": model, "coders": humans, "items": items, **truth, **scoring, **intervals}
    with asking(reading, {"coders": coders, "items": items}):
        analysis = analysis_of(source, stated({**reading, "coders": coders}), choices)
        return presented_validation(analysis.validation(analysis.settings.coders))


def alt_test(
    source: Source,
    *,
    model: str,
    humans: Names | None = None,
    items: Names | None = None,
    coders: Names | None = None,
    epsilon: float = DEFAULTS.epsilon,
    scoring: Literal["accuracy", "neg_rmse"] | None = None,
    **reading: Unpack[ReadingKeywords],
) -> AltTest:
    """The alternative annotator test (Calderon, Reichart and Dror, 2025), over all items.

    Parameters
    ----------
    source, model, humans, items, coders, **reading
        As for ``validate_sample``.
    epsilon
        The model's head start: 0.2 against experts, 0.15 against skilled coders and 0.1 against crowd workers.
    scoring
        ``accuracy``, or ``neg_rmse`` for scores, which is the default where every item is ordered.

    Returns
    -------
    The ``winning_rate``, the ``advantage_probability``, whether it ``passed``, and a table of the ``humans``.

    Examples
    --------
    >>> from reliability_core import load_sample
    >>> ratings = load_sample("themes").study.ratings
    >>> alt_test(ratings, model="model_large").winning_rate
    1.0
    """
    if scoring == "neg_rmse":
        reading.setdefault("level", "interval")
    result = validate_sample(source, model=model, humans=humans, items=items, coders=coders, bootstrap=0, **reading)
    return result.alt_test(epsilon=epsilon, scoring=scoring)


def code_agreement(
    llm_coded: Source,
    human_coded: Source,
    id_col: Names | None = None,
    themes: Sequence[str] | None = None,
    conf_level: float = DEFAULTS.conf_level,
    *,
    interval: str = DEFAULTS.interval,
    bootstrap: int = DEFAULTS.bootstrap,
    seed: int = DEFAULTS.seed,
    **reading: Any,
) -> pd.DataFrame:
    """A model against one human, theme by theme.

    Parameters
    ----------
    llm_coded, human_coded
        A sheet each, with a row per unit and a yes/no column per theme.
    id_col
        The column that matches their rows, if it is not found.
    themes
        The default is the yes/no columns that both sheets have.
    conf_level, interval, bootstrap, seed
        As for ``agreement``.
    **reading
        The options of ``read_ratings``.

    Returns
    -------
    A row per theme: ``n``, both prevalences, ``agreement``, ``kappa`` with ``kappa_low`` and ``kappa_high``, and the
    model's ``precision``, ``recall`` and ``f1``.

    Examples
    --------
    >>> human = pd.DataFrame({"id": [1, 2, 3, 4], "cost": [1, 1, 0, 0]})
    >>> code_agreement(human.assign(cost=[1, 0, 0, 0]), human)[["theme", "kappa", "precision", "recall"]]
      theme  kappa  precision  recall
    0  cost    0.5        1.0     0.5
    """
    options = stated({"id_col": id_col, "columns": themes})
    if themes is None and "reading" not in reading and not is_label_list(llm_coded):
        # They are themes however well the two agree on them, which spares a question.
        options["roles"] = dict.fromkeys(shared_themes(human_coded, llm_coded), "rating")
    choices = {"interval": interval, "conf_level": conf_level, "bootstrap": bootstrap, "seed": seed}
    with asking(reading):
        analysis = analysis_of({"human": human_coded, "llm": llm_coded}, options | reading, choices)
    if name_different_themes(analysis.study.ratings.reading):
        raise InputError(NOTHING_SHARED)
    return theme_table(analysis.study.ratings, themes is not None, analysis.settings.resampling())
