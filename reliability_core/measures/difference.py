"""The difference between two coefficients, drawn from the same units."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, is_used
from reliability_core.data.errors import InputError, require_choice
from reliability_core.data.ids import units_across_sheets
from reliability_core.data.labels import as_texts, name_key
from reliability_core.data.ratings import Item
from reliability_core.measures.coefficients.registry import METRICS, Panel
from reliability_core.measures.engine.intervals import Resampling, infer
from reliability_core.measures.engine.statistic import pooled
from reliability_core.measures.estimates import estimate, statistics_for
from reliability_core.measures.pools import OVERALL
from reliability_core.measures.result import Agreement

COLUMNS = ["item", "first", "second", "difference", "ci_lower", "ci_upper", "n_first", "n_second", "n_shared"]
PanelPair = tuple[Panel, Panel]


def difference(
    first: Agreement,
    second: Agreement,
    *,
    metric: str | None = None,
    second_metric: str | None = None,
    shared_only: bool = True,
) -> pd.DataFrame:
    """One result's coefficient minus another's, with an interval that draws the same units for both.

    Parameters
    ----------
    first, second
        Results of ``agreement``. Units are matched by id, and the interval is of ``first``'s kind.
    metric
        The default is the one that is recommended for both, or else alpha, as it is for measurements.
    second_metric
        Another coefficient for ``second``.
    shared_only
        If false, each side keeps the units that the other lacks.

    Returns
    -------
    A row for each item that both have, and overall: ``first``, ``second``, ``difference`` (second minus first), its
    interval, and the numbers of units.

    Examples
    --------
    >>> import reliability_core as rc
    >>> ana = list("aabbaabb")
    >>> before, after = rc.agreement(ana, list("abbaaabb")), rc.agreement(ana, list("aabbaaba"))
    >>> rc.difference(before, after).difference.tolist()
    [0.25]
    """
    if metric is None:
        metric = first.recommendation.metric
        if metric != second.recommendation.metric or METRICS[metric].icc_form:
            metric = "krippendorff"
    metrics = (metric, second_metric or metric)
    for name in metrics:
        require_choice("metric", name, METRICS)

    unit_of = _second_units(first, second)
    n_units = max(len(first.ratings.units), int(unit_of.max()) + 1)
    pairs = _matched_panels(first, second, unit_of)
    if shared_only:
        pairs = {name: _on_shared_units(pair, n_units) for name, pair in pairs.items()}

    pools = {name: [pair] for name, pair in pairs.items()}
    levels = {panel.scale.level for pair in pairs.values() for panel in pair}
    if len(pairs) > 1 and len(levels) == 1 and all(METRICS[name].pools for name in metrics):
        pools[OVERALL] = list(pairs.values())
    resampling = _with_further_units(first.resampling, n_units)
    rows = [[name, *_figures(own, metrics, resampling), *_sizes(own, n_units)] for name, own in pools.items()]
    return pd.DataFrame(rows, columns=COLUMNS)


def _second_units(first: Agreement, second: Agreement) -> Array:
    """The second result's units as codes among the first's. Those that it alone has get further codes."""
    own, other = first.ratings.units, second.ratings.units
    if own is other:
        return np.arange(len(own))
    return units_across_sheets([as_texts(own), as_texts(other)])[len(own) :]


def _with_further_units(resampling: Resampling, n_units: int) -> Resampling:
    """A unit that only the second result has is a group by itself."""
    groups = resampling.groups
    if groups is None:
        return resampling
    return replace(resampling, groups=np.append(groups, groups.max() + 1 + np.arange(n_units - len(groups))))


def _matched_panels(first: Agreement, second: Agreement, unit_of: Array) -> dict[str, PanelPair]:
    others = {name_key(name): panel for name, panel in second.panels.items()}
    if len(first.panels) == 1 == len(others):  # then their names do not matter
        others = dict(zip(map(name_key, first.panels), others.values(), strict=True))
    pairs = {}
    for name, panel in first.panels.items():
        if other := others.get(name_key(name)):
            pairs[name] = panel, _with_item(other, replace(other.item, unit=unit_of[other.item.unit]))
    if not pairs:
        raise InputError("The two sets of ratings share no item. Give an item the same name in both.")
    return pairs


def _on_shared_units(pair: PanelPair, n_units: int) -> PanelPair:
    one, other = pair
    shared = is_used(one.pairable.unit, n_units) & is_used(other.pairable.unit, n_units)
    return (
        _with_item(one, one.item.where(shared[one.item.unit])),
        _with_item(other, other.item.where(shared[other.item.unit])),
    )


def _with_item(panel: Panel, item: Item) -> Panel:
    return Panel(item, panel.coder_names, panel.weight, panel.anonymous, tolerance=panel.tolerance)


def _figures(pairs: list[PanelPair], metrics: tuple[str, str], resampling: Resampling) -> list[float]:
    """The two coefficients, their difference and its interval."""
    if any(panel.is_fitted(metric) for panel, metric in zip(pairs[0], metrics, strict=True)):
        return _drawn_apart(pairs[0], metrics, resampling)
    firsts = statistics_for(metrics[0], [one for one, _ in pairs])
    seconds = statistics_for(metrics[1], [other for _, other in pairs])
    if not firsts or not seconds:
        return [np.nan] * 5

    def combine(parts: list[Array]) -> Array:
        one, other = pooled(parts[: len(firsts)]), pooled(parts[len(firsts) :])
        return np.hstack([other - one, one, other])

    result = infer([*firsts, *seconds], combine, resampling, bounds=(-2, 2), prior_share=1 / len(pairs))
    return [*result.estimate[1:], *result[0]]


def _drawn_apart(pair: PanelPair, metrics: tuple[str, str], resampling: Resampling) -> list[float]:
    """A fitted ICC has no units to draw with the other side's. Where they are shared, this errs on the wide side."""
    one, other = (
        estimate(metric, [panel], replace(resampling, interval="bayes", seed=resampling.seed + side))
        for side, (panel, metric) in enumerate(zip(pair, metrics, strict=True))
    )
    n_draws = min(len(one.draws), len(other.draws))
    tail = (1 - resampling.conf_level) / 2
    ends = np.nanquantile(other.draws[:n_draws] - one.draws[:n_draws], [tail, 1 - tail]) if n_draws else [np.nan] * 2
    return [one[0][0], other[0][0], other[0][0] - one[0][0], *ends]


def _sizes(pairs: list[PanelPair], n_units: int) -> list[int]:
    in_first = is_used(np.concatenate([one.pairable.unit for one, _ in pairs]), n_units)
    in_second = is_used(np.concatenate([other.pairable.unit for _, other in pairs]), n_units)
    return [int(each.sum()) for each in (in_first, in_second, in_first & in_second)]
