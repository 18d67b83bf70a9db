"""Coders against each other, and collapsed into a reference."""

import warnings
from collections.abc import Iterable, Iterator, Sequence, ValuesView
from typing import Any, Unpack

import pandas as pd

from reliability_core.api.calls import analysis_of, asking
from reliability_core.data.errors import (
    InputError,
    ReferenceWarning,
)
from reliability_core.measures.checks import require_overlap
from reliability_core.measures.coefficients.weights import Weight
from reliability_core.output.notebook import (
    AgreementResult,
    presented_agreement,
)
from reliability_core.project.levels import deciding_metric
from reliability_core.project.settings import DEFAULTS
from reliability_core.sheets.keywords import Names, ReadingKeywords
from reliability_core.sheets.label_lists import by_coder, is_label_list
from reliability_core.sheets.sources import Source


def agreement(
    source: Source,
    *other_coders: Iterable[object],
    coders: Names | None = None,
    items: Names | None = None,
    metrics: str | Sequence[str] | None = None,
    weight: Weight = DEFAULTS.weight,
    interval: str = DEFAULTS.interval,
    conf_level: float = DEFAULTS.conf_level,
    bootstrap: int = DEFAULTS.bootstrap,
    seed: int = DEFAULTS.seed,
    group: str | None = None,
    logarithms: bool = False,
    tolerance: float = DEFAULTS.tolerance,
    **reading: Unpack[ReadingKeywords],
) -> AgreementResult:
    """Agreement among coders, for each item and over all of them.

    Numbers do not say their level. Until ``level``, ``labels``, ``weight`` or ``metrics`` does, measurements raise
    ``Question``, and a few whole numbers are given both ways, with no verdict.

    Parameters
    ----------
    source
        Sheets, as for ``read_ratings``, or its result. Or one coder's labels, as a list, an array or a Series.
    *other_coders
        The other coders' labels, for the same units in the same order.
    coders, items
        Only these. Models and final or gold codings are left out unless named, wherever two humans remain.
    metrics
        Names such as ``cohen_kappa``, ``krippendorff`` and ``icc_2_1``, or ``"all"``. The default suits the level.
    weight
        ``unweighted``, ``linear``, ``squared``, or a square table of weights from 0 to 1.
    interval
        ``bayes``, ``percentile``, ``bca``, ``analytic`` or ``wald``.
    conf_level, bootstrap, seed
        The interval's level, its number of draws (0 leaves it out) and their seed.
    group
        A context column whose groups are resampled whole, such as the interview of each segment.
    logarithms
        Compare measurements by their logarithms, as suits skewed ones.
    tolerance
        For ``percent_agreement`` and ``percent_unanimous``, scores that differ by no more than this agree.
    **reading
        The options of ``read_ratings``, such as ``id_col``, ``level`` and ``labels``.

    Returns
    -------
    A result whose ``metrics`` has a row per item and coefficient. Its ``pairs``, ``categories`` and ``confusion()``
    are computed when asked for.

    Examples
    --------
    >>> result = agreement(["a", "b", "c", "a", "b"], ["a", "b", "a", "a", "b"])
    >>> result.metrics[["metric", "estimate"]].round(3)
                  metric  estimate
    0  percent_agreement     0.800
    1        cohen_kappa     0.667
    2       fleiss_kappa     0.655
    3       krippendorff     0.690
    """
    if other_coders:
        source = _labels_by_coder([source, *other_coders])
        coders = list(source) if coders is None else coders
    intervals = {"interval": interval, "conf_level": conf_level, "bootstrap": bootstrap, "seed": seed, "group": group}
    choices = {"coders": coders, "items": items, "metric": deciding_metric(metrics), "weight": weight, **intervals}
    with asking(reading, {} if other_coders else {"coders": coders, "items": items}):
        choices |= {"logarithms": logarithms, "tolerance": tolerance}
        analysis = analysis_of(source, reading, choices, reads_only_chosen=True)
        result = analysis.agreement().with_metrics(metrics)
    if reading.get("labels") is not None:
        result.require_listed_labels()
    _ = result.metrics  # so that a refusal comes from this call
    return presented_agreement(result)


def _labels_by_coder(given: list[Any]) -> dict[str, Any]:
    lists = [list(each) if isinstance(each, Iterator | ValuesView) else each for each in given]
    if not all(map(is_label_list, lists)):
        raise InputError("Several arguments are each one coder's labels. Put several files or sheets in one list.")
    return by_coder(lists)


def coder_reference(
    source: Source,
    method: str | None = None,
    target: object = None,
    *,
    coders: Names | None = None,
    items: Names | None = None,
    **reading: Unpack[ReadingKeywords],
) -> pd.DataFrame:
    """One reference sheet from several coders.

    Ties are never broken: they stay blank, and a ``ReferenceWarning`` names them.

    Parameters
    ----------
    source
        Sheets, as for ``read_ratings``, or its result.
    method
        ``majority``, ``unanimous``, ``soft``, ``median``, ``mean`` or ``dawid_skene``. The default is the majority,
        and for measurements the median. On mixed levels, a method holds for the items that it suits.
    target
        The label whose share a soft reference gives. The default is yes.
    coders, items
        Only these. Models and gold codings vote only if they are named.
    **reading
        The options of ``read_ratings``.

    Returns
    -------
    A row per unit and item that any coder rated: ``id``, ``item``, ``human_label``, ``n_coders`` and ``n_agree``.
    A soft reference has ``human_prop``, ``human_target`` and ``n_target`` in the place of a label.

    Examples
    --------
    >>> sheet = pd.DataFrame({"ana": ["YES", "NO"], "luis": ["YES", "YES"], "bea": ["YES", "NO"]})
    >>> coder_reference(sheet)[["id", "human_label", "n_agree"]]
      id human_label  n_agree
    0  1         YES        3
    1  2          NO        2
    """
    choices = {"coders": coders, "items": items, "method": method, "target": target}
    with asking(reading, {"coders": coders, "items": items}):
        analysis = analysis_of(source, reading, choices, reads_only_chosen=True)
        require_overlap(analysis.ratings)
        reference = analysis.reference()
    for note in reference.notes():
        warnings.warn(note, ReferenceWarning, stacklevel=2)
    return reference.to_frame()
