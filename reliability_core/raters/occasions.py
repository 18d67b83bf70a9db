"""Agreement on each occasion, and of each coder with themselves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.ratings import Item, Ratings
from reliability_core.measures.advice import recommend
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.estimates import NO_INTERVAL, estimate
from reliability_core.measures.result import Agreement
from reliability_core.measures.rows import COLUMNS, MetricRow, metric_row, rows_frame

ALL_CODERS = "(all coders)"
MOST_CODERS_WITH_INTERVALS = 200


def by_occasion(result: Agreement, metric: str | None = None) -> pd.DataFrame:
    """Agreement among the coders on each occasion by itself.

    Parameters
    ----------
    result
        From ``agreement``, on ratings with occasions.
    metric
        The default is the recommended one.

    Returns
    -------
    The columns of ``metrics``, with ``occasion``.

    Examples
    --------
    >>> import reliability_core as rc
    >>> rows = rc.by_occasion(rc.load_sample("readers").agreement())
    >>> rows[rows["item"] == "grade"].occasion.tolist()
    ['read 1', 'read 2', 'read 3']
    """
    occasions = result.ratings.require_occasions()
    rows = result.breakdown(occasions.column, metric or result.recommendation.metric)
    in_time = np.argsort(pd.Index(occasions.names).get_indexer(rows.group), kind="stable")
    return rows.iloc[in_time].rename(columns={"group": "occasion"}).reset_index(drop=True)


def within_coders(result: Agreement | Ratings) -> pd.DataFrame:
    """How well each coder agrees with themselves, across occasions.

    Parameters
    ----------
    result
        From ``agreement``, on ratings with occasions. Where only one coder rated, pass the ratings themselves.

    Returns
    -------
    The columns of ``metrics``, with ``coder``: for each item, a row for ``(all coders)`` and one for each coder who
    rated some unit twice. ``n_coders`` is the number of occasions.

    Examples
    --------
    >>> import reliability_core as rc
    >>> rows = rc.within_coders(rc.load_sample("readers").agreement())
    >>> rows[rows.coder == "(all coders)"].metric.tolist()
    ['icc_2_1', 'krippendorff', 'krippendorff']
    """
    result = Agreement(result).resampled(Resampling(), None) if isinstance(result, Ratings) else result
    result.ratings.require_occasions()
    if result.ratings.anonymous:
        raise InputError("The sheet does not say who gave which rating, so no coder can be set against themselves.")
    found = [row for item in result.ratings.items.values() for row in _of_item(result, item)]
    return rows_frame(row for _, row in found).assign(coder=[coder for coder, _ in found])[["coder", *COLUMNS]]


def _of_item(result: Agreement, item: Item) -> Iterator[tuple[str, MetricRow]]:
    """The occasions take the coders' place. For all coders together, a unit is one coder's view of one subject."""
    ratings, occasions = result.ratings, result.ratings.require_occasions()
    item = item.where(~np.isin(item.coder, ratings.coder_codes(occasions.undated_coders)))
    n_subjects = len(occasions.subjects)
    view, views = pd.factorize(item.coder.astype(np.int64) * n_subjects + occasions.subject_of_unit[item.unit])
    coder_of_view, subject_of_view = np.divmod(views, n_subjects)
    repeats = replace(item, unit=view, coder=occasions.of_unit[item.unit], read_codes=None).pairable()
    if not len(repeats.label):
        return
    everyone = Panel(repeats, occasions.names, result.weight, are_coders_sampled=False)
    metric = _metric(everyone)
    groups = subject_of_view if result.group is None else _groups_of_subjects(result)[subject_of_view]
    coders = np.unique(coder_of_view[repeats.unit])
    how = replace(result.resampling, groups=groups if result.group or len(coders) > 1 else None)
    inference = estimate(metric, [everyone], how)
    has_verdict = item.name not in result.unsettled_items
    yield ALL_CODERS, metric_row(item.name, metric, [everyone], inference, how, has_verdict, subject_of_view)

    how = replace(how, groups=groups if result.group else None)
    how = how if len(coders) <= MOST_CODERS_WITH_INTERVALS else NO_INTERVAL
    for coder in coders:
        own = repeats.where(coder_of_view[repeats.unit] == coder)
        panel = Panel(own, occasions.names, result.weight, are_coders_sampled=False)
        inference = estimate(metric, [panel], how)
        yield ratings.coders[coder], metric_row(item.name, metric, [panel], inference, how, has_verdict)


def _metric(panel: Panel) -> str:
    if panel.scale.is_measured and panel.scale.is_ordered:
        return "icc_2_1"
    return recommend(panel.n_coders, panel.scale.level, weighted=weight_name(panel.weight) != "unweighted").metric


def _groups_of_subjects(result: Agreement) -> Array:
    occasions = result.ratings.require_occasions()
    groups = np.zeros(len(occasions.subjects), int)
    groups[occasions.subject_of_unit] = result.resampling.groups
    return groups
