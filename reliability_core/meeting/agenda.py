"""What a team should discuss first."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, all_pairs_within, ratio
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.coefficients.weights import level_distance
from reliability_core.measures.estimates import point_estimate
from reliability_core.measures.result import Agreement
from reliability_core.measures.rows import rows_frame

CONFUSION_COLUMNS = ["item", "first", "second", "n_units", "share", "alpha", "alpha_if_merged"]


def weakest_items(result: Agreement) -> pd.DataFrame:
    """The items by Krippendorff's alpha, lowest first.

    Parameters
    ----------
    result
        From ``agreement``.

    Returns
    -------
    The columns of ``metrics``, and ``n_split``, the number of units on which the coders differ.

    Examples
    --------
    >>> import reliability_core as rc
    >>> rc.weakest_items(rc.load_sample("themes").agreement())["item"].tolist()
    ['access', 'comfort', 'safety', 'time', 'cost']
    """
    n_split = [len(_split(panel)[0]) for panel in result.panels.values()]
    table = rows_frame(result.item_rows("krippendorff")).assign(n_split=n_split)
    return table.sort_values("estimate", kind="stable", ignore_index=True)


class Confusion(NamedTuple):
    panel: Panel
    first: int
    second: int
    n_units: int
    share: float  # of the item's disagreement


def confused_labels(result: Agreement, most: int = 10) -> pd.DataFrame:
    """The pairs of labels that most often split a unit, on items with three or more labels.

    Parameters
    ----------
    result
        From ``agreement``.
    most
        How many pairs to list.

    Returns
    -------
    A row per pair, with its ``share`` of the item's disagreement. ``alpha_if_merged`` is exploratory: it is chosen
    after seeing the data, so a merged codebook must be tested on new units.

    Examples
    --------
    >>> import reliability_core as rc
    >>> rc.confused_labels(rc.agreement(list("aabbcc"), list("abbacc")))[["first", "second", "n_units"]]
      first second  n_units
    0     a      b        2
    """
    found = [each for panel in result.panels.values() for each in _confusions(panel, most)]
    found.sort(key=lambda each: -each.n_units)
    rows = []
    for panel, first, second, n_units, share in found[:most]:
        labels = panel.scale.labels[first], panel.scale.labels[second]
        alpha = point_estimate("krippendorff", [panel])
        rows.append([panel.item.name, *labels, n_units, share, alpha, _alpha_if_merged(panel, first, second)])
    return pd.DataFrame(rows, columns=CONFUSION_COLUMNS)


def _confusions(panel: Panel, most: int) -> list[Confusion]:
    if panel.scale.is_continuous or not panel.n_units or panel.n_labels < 3:
        return []
    patterns = panel.pairable_patterns
    pattern, label, count = patterns.observed_cells
    i, j = all_pairs_within(pattern)
    pair, cells = pd.factorize(label[i] * panel.n_labels + label[j], sort=True)
    units = patterns.counts[pattern[i]]
    n_units = np.bincount(pair, units)
    coincidences = np.bincount(pair, units * count[i] * count[j] / (patterns.sizes[pattern[i]] - 1))
    firsts, seconds = np.divmod(cells, panel.n_labels)
    return [
        Confusion(panel, firsts[top], seconds[top], int(n_units[top]), coincidences[top] / coincidences.sum())
        for top in np.argsort(-n_units, kind="stable")[:most]
    ]


def _alpha_if_merged(panel: Panel, first: int, second: int) -> float:
    """On an ordered scale only neighbours can merge."""
    if panel.scale.level != "nominal" and second != first + 1:
        return np.nan
    item = panel.pairable
    merged = replace(item, label=np.where(item.label == second, first, item.label))
    return point_estimate("krippendorff", [Panel(merged, panel.coder_names)])


def _split(panel: Panel) -> tuple[Array, Array]:
    """The units on which coders differ, and the mean distance between two of their ratings."""
    if not panel.n_units:
        return np.zeros(0, int), np.zeros(0)
    patterns = panel.pairable_patterns
    apart = ratio(level_distance(panel.item).within(patterns), patterns.sizes * (patterns.sizes - 1))
    differs = (np.bincount(patterns.label_cells[0]) > 1)[patterns.pattern_of_unit]
    return patterns.units[differs], apart[patterns.pattern_of_unit[differs]]


def split_units(result: Agreement) -> pd.DataFrame:
    """Each unit and item on which the coders differ, most split first.

    Parameters
    ----------
    result
        From ``agreement``.

    Returns
    -------
    ``id``, ``item``, ``split`` (the mean distance between two ratings), ``n_coders``, and ``unit``, a position in
    ``ratings.units``.

    Examples
    --------
    >>> import reliability_core as rc
    >>> rc.split_units(rc.agreement(list("aab"), list("abb"), list("acb")))["id"].tolist()
    ['2']
    """
    parts = []
    for name, panel in result.panels.items():
        units, apart = _split(panel)
        columns = {"id": result.ratings.units[units], "item": name, "split": apart.round(9)}
        parts.append(pd.DataFrame({**columns, "n_coders": panel.item.ratings_per_unit[units], "unit": units}))
    table = pd.concat(parts, ignore_index=True)
    return table.sort_values(["split", "n_coders"], ascending=False, kind="stable", ignore_index=True)
