"""Every pair of coders who overlap, worked out together."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, all_pairs_within, dense, tabulate
from reliability_core.data.errors import InputError
from reliability_core.data.ratings import Item
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.coefficients.weights import Weight
from reliability_core.measures.engine.statistic import one_minus_ratio

MOST_PAIRED_RATINGS = 50_000_000


def two_coder_panel(
    item: Item, first: Array, second: Array, units: Array | None = None, weight: Weight = "unweighted"
) -> Panel:
    """Two columns of label codes as a panel on the whole of the item's scale."""
    units = np.arange(len(first)) if units is None else units
    scale = replace(item.scale, n_declared=len(item.scale))
    both = Item(item.name, scale, np.tile(units, 2), np.repeat([0, 1], len(units)), np.concatenate([first, second]))
    return Panel(both, ("first", "second"), weight)


class CoderPairs:
    """The pairs are rows of weights over the two-coder patterns, just as the draws of an interval are."""

    def __init__(self, panel: Panel) -> None:
        patterns, item = panel.patterns_by_coder, panel.item
        observed = int(np.searchsorted(patterns.pattern, len(patterns.counts)))
        sizes = patterns.sizes[: len(patterns.counts)]
        if (n_paired := sizes @ (sizes - 1) / 2) > MOST_PAIRED_RATINGS:
            raise InputError(
                f"Comparing every pair of coders on “{item.name}” takes {n_paired:,.0f} comparisons, past the limit "
                f"of {MOST_PAIRED_RATINGS:,}. Choose fewer coders."
            )
        i, j = all_pairs_within(patterns.pattern[:observed])
        coder = patterns.coders[patterns.coder[:observed]]
        i, j = np.where(coder[i] < coder[j], i, j), np.where(coder[i] < coder[j], j, i)
        pair, pairs = pd.factorize(coder[i] * len(panel.coder_names) + coder[j], sort=True)
        cell, cells = pd.factorize(patterns.label[i].astype(np.int64) * panel.n_labels + patterns.label[j])
        self.first, self.second = np.divmod(pairs, len(panel.coder_names))
        self._pair, self._cell, self._weights = pair, cell, patterns.counts[patterns.pattern[i]]
        self.n_units = np.bincount(pair, self._weights, len(pairs)).astype(int)
        self._panel = two_coder_panel(item, cells // panel.n_labels, cells % panel.n_labels, weight=panel.weight)

    def disagreements(self, metric: str) -> Array:
        """(pairs, 2): observed and expected disagreement on the units that each pair shares."""
        if not len(self.first):
            return np.zeros((0, 2))
        statistic = self._panel.statistic(metric)
        shape = (len(self.first), len(statistic.counts))
        weights = tabulate(self._pair, statistic.pattern_of_unit[self._cell], self._weights, shape)
        starts = range(0, shape[0], statistic.rows_at_once)
        batches = (dense(weights[start : start + statistic.rows_at_once] @ statistic.observed) for start in starts)
        return np.concatenate([statistic.compute(sums) for sums in batches])


def pair_estimates(panels: list[Panel], pairs: list[CoderPairs], metric: str) -> pd.DataFrame:
    """A row per pair (``first`` and ``second`` are coder codes), with the metric pooled over the panels."""
    n_coders = len(panels[0].coder_names)
    keys = np.concatenate([each.first * n_coders + each.second for each in pairs])
    parts = np.nan_to_num(np.concatenate([each.disagreements(metric) for each in pairs]))
    row, distinct = pd.factorize(keys, sort=True)
    pooled = np.column_stack([np.bincount(row, part, len(distinct)) for part in parts.T])
    n_units = np.zeros(len(distinct), int)
    np.maximum.at(n_units, row, np.concatenate([each.n_units for each in pairs]))
    first, second = np.divmod(distinct, n_coders)
    return pd.DataFrame({"first": first, "second": second, "n_units": n_units, "estimate": one_minus_ratio(pooled)})
