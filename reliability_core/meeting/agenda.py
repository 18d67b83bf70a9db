"""What a team should discuss first."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, all_pairs_within, ratio
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.coefficients.weights import level_distance
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.estimates import estimate
from reliability_core.measures.result import Agreement

CONFUSION_COLUMNS = ["item", "first", "second", "n_units", "share", "alpha", "alpha_if_merged"]


def weakest_items(result: Agreement) -> pd.DataFrame:
    """The items by Krippendorff's alpha, lowest first, with the number of units on which coders differ."""
    rows = [
        result.row("krippendorff", name) | {"n_split": len(_split(panel)[0])} for name, panel in result.panels.items()
    ]
    return pd.DataFrame(rows).sort_values("estimate", kind="stable", ignore_index=True)


def confused_labels(result: Agreement, most: int = 10) -> pd.DataFrame:
    """The pairs of labels that most often split a unit, on items with three or more labels.

    ``share`` is their part of the item's disagreement. ``alpha_if_merged`` is exploratory: it is chosen after seeing
    the data, so a merged codebook must be tested on new units.
    """
    found = []
    for panel in result.panels.values():
        if panel.scale.is_continuous or not panel.n_units or panel.n_labels < 3:
            continue
        patterns = panel.pairable_patterns
        pattern, label, count = patterns.observed_cells
        i, j = all_pairs_within(pattern)
        pair, cells = pd.factorize(label[i] * panel.n_labels + label[j], sort=True)
        units = patterns.counts[pattern[i]]
        n_units, weight = (
            np.bincount(pair, units),
            np.bincount(pair, units * count[i] * count[j] / (patterns.sizes[pattern[i]] - 1)),
        )
        found += [
            (int(n_units[top]), weight[top] / weight.sum(), panel, *divmod(int(cells[top]), panel.n_labels))
            for top in np.argsort(-n_units, kind="stable")[:most]
        ]
    found.sort(key=lambda entry: -entry[0])
    rows = [
        [
            panel.item.name,
            panel.scale.labels[first],
            panel.scale.labels[second],
            n,
            share,
            *_alphas(panel, first, second),
        ]
        for n, share, panel, first, second in found[:most]
    ]
    return pd.DataFrame(rows, columns=CONFUSION_COLUMNS)


def _alphas(panel: Panel, first: int, second: int) -> list[float]:
    """Alpha now and with two labels as one. On an ordered scale only neighbours can merge."""
    item = panel.pairable
    merged = Panel(replace(item, label=np.where(item.label == second, first, item.label)), panel.coder_names)
    now, then = (estimate("krippendorff", [each], Resampling(bootstrap=0))[0][0] for each in (panel, merged))
    return [now, then if panel.scale.level == "nominal" or second == first + 1 else np.nan]


def _split(panel: Panel) -> tuple[Array, Array]:
    """The units on which coders differ, and the mean distance between two of their ratings."""
    if not panel.n_units:
        return np.zeros(0, int), np.zeros(0)
    patterns = panel.pairable_patterns
    apart = ratio(level_distance(panel.item).within(patterns), patterns.sizes * (patterns.sizes - 1))
    differs = (np.bincount(patterns.label_cells[0]) > 1)[patterns.pattern_of_unit]
    return patterns.units[differs], apart[patterns.pattern_of_unit[differs]]


def split_units(result: Agreement) -> pd.DataFrame:
    """Each unit and item on which coders differ, most split first. ``unit`` is a position in ``ratings.units``."""
    parts = []
    for name, panel in result.panels.items():
        units, apart = _split(panel)
        columns = {"id": result.ratings.units[units], "item": name, "split": apart.round(9)}
        parts.append(pd.DataFrame({**columns, "n_coders": panel.item.ratings_per_unit[units], "unit": units}))
    table = pd.concat(parts, ignore_index=True)
    return table.sort_values(["split", "n_coders"], ascending=False, kind="stable", ignore_index=True)
