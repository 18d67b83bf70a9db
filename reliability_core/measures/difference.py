"""The difference between two coefficients, drawn from the same units."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, is_used
from reliability_core.data.errors import InputError
from reliability_core.data.ids import units_across_sheets
from reliability_core.data.labels import as_texts, name_key
from reliability_core.data.ratings import OVERALL, Item
from reliability_core.measures.coefficients.registry import METRICS, Panel
from reliability_core.measures.engine.intervals import infer
from reliability_core.measures.engine.statistic import pooled
from reliability_core.measures.estimates import statistics_for
from reliability_core.measures.result import Agreement

COLUMNS = ["item", "first", "second", "difference", "ci_lower", "ci_upper", "n_first", "n_second", "n_shared"]


def difference(
    first: Agreement,
    second: Agreement,
    *,
    metric: str | None = None,
    second_metric: str | None = None,
    shared_only: bool = True,
) -> pd.DataFrame:
    """``second`` minus ``first`` for each item that both have, and overall, with ``first``'s kind of interval.

    Units are matched by id and drawn together. With ``shared_only=False`` each side keeps all its units.
    """
    metric = metric or (
        first.recommendation[0] if first.recommendation[0] == second.recommendation[0] else "krippendorff"
    )
    second_metric = second_metric or metric
    first.title(metric), second.title(second_metric)  # refuses unknown metrics
    unit_of = _second_units(first, second)
    n_units = max(len(first.ratings.units), int(unit_of.max()) + 1)
    groups = first.resampling.groups
    if groups is not None:
        groups = np.append(groups, groups.max() + 1 + np.arange(n_units - len(groups)))
    others = {name_key(name): panel for name, panel in second.panels.items()}
    if len(first.panels) == 1 == len(others):
        others = {name_key(next(iter(first.panels))): next(iter(others.values()))}
    pools: dict[str, list[tuple[Panel, Panel]]] = {}
    for name, panel in first.panels.items():
        if other := others.get(name_key(name)):
            other = _on(other, replace(other.item, unit=unit_of[other.item.unit]))
            if shared_only:
                shared = is_used(panel.pairable.unit, n_units) & is_used(other.pairable.unit, n_units)
                panel, other = (_on(each, each.item.where(shared[each.item.unit])) for each in (panel, other))
            pools[name] = [(panel, other)]
    if not pools:
        raise InputError("The two sets of ratings share no item. Give an item the same name in both.")
    levels = {panel.scale.level for (pair,) in pools.values() for panel in pair}
    if len(pools) > 1 and len(levels) == 1 and METRICS[metric].pools and METRICS[second_metric].pools:
        pools[OVERALL] = [pair for (pair,) in pools.values()]
    resampling = replace(first.resampling, groups=groups)
    rows = []
    for name, pairs in pools.items():
        sides = [
            statistics_for(own, panels)
            for own, panels in zip((metric, second_metric), zip(*pairs, strict=True), strict=True)
        ]
        used = [is_used(np.concatenate([pair[side].pairable.unit for pair in pairs]), n_units) for side in (0, 1)]
        figures = [np.nan] * 5
        if all(sides):

            def combine(parts: list[Array], split: int = len(sides[0])) -> Array:
                one, other = pooled(parts[:split]), pooled(parts[split:])
                return np.hstack([other - one, one, other])

            result = infer([*sides[0], *sides[1]], combine, resampling, (-2, 2), 1 / len(pairs))
            figures = [*result.estimate[1:], *result[0]]
        rows.append([name, *figures, used[0].sum(), used[1].sum(), (used[0] & used[1]).sum()])
    return pd.DataFrame(rows, columns=COLUMNS)


def _on(panel: Panel, item: Item) -> Panel:
    return Panel(item, panel.coder_names, panel.weight, panel.anonymous)


def _second_units(first: Agreement, second: Agreement) -> Array:
    ids = first.ratings.units, second.ratings.units
    if ids[0] is ids[1]:
        return np.arange(len(ids[0]))
    return units_across_sheets([as_texts(each) for each in ids])[len(ids[0]) :]
