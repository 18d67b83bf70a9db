"""Every pair of coders who overlap, worked out together."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, all_pairs_within, dense, tabulate
from reliability_core.data.errors import InputError
from reliability_core.data.labels import item_phrase
from reliability_core.data.ratings import Item
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.coefficients.weights import Weight
from reliability_core.measures.engine.prior import PseudoUnits
from reliability_core.measures.engine.statistic import one_minus_ratio

MOST_PAIRED_RATINGS = 50_000_000


def two_coder_panel(
    item: Item,
    first: Array,
    second: Array,
    units: Array | None = None,
    weight: Weight = "unweighted",
    prior: PseudoUnits | None = None,
) -> Panel:
    """Two columns of label codes as a panel on the whole of the item's scale."""
    units = np.arange(len(first)) if units is None else units
    scale = replace(item.scale, n_declared=len(item.scale))
    both = Item(
        name=item.name,
        scale=scale,
        unit=np.tile(units, 2),
        coder=np.repeat([0, 1], len(units)),
        label=np.concatenate([first, second]),
    )
    return Panel(both, ("first", "second"), weight, prior=prior)


def _require_few_enough_pairs(panel: Panel) -> None:
    patterns = panel.patterns_by_coder
    sizes = patterns.sizes[: len(patterns.counts)]
    n_paired = sizes @ (sizes - 1) / 2
    if n_paired > MOST_PAIRED_RATINGS:
        raise InputError(
            f"Comparing every pair of coders on {item_phrase(panel.item.name)} takes {n_paired:,.0f} comparisons, "
            "past the limit "
            f"of {MOST_PAIRED_RATINGS:,}. Choose fewer coders."
        )


class CoderPairs:
    """The pairs are rows of weights over the two-coder patterns, just as the draws of an interval are."""

    def __init__(self, panel: Panel) -> None:
        _require_few_enough_pairs(panel)
        patterns = panel.patterns_by_coder
        n_coders = len(panel.coder_names)
        n_observed = int(np.searchsorted(patterns.pattern, len(patterns.counts)))  # the pseudo-units' ratings follow
        coder = patterns.coders[patterns.coder[:n_observed]]

        # Every two ratings i and j of one pattern, with the lower coder code first.
        i, j = all_pairs_within(patterns.pattern[:n_observed])
        is_in_order = coder[i] < coder[j]
        i, j = np.where(is_in_order, i, j), np.where(is_in_order, j, i)
        self._pair, pairs = pd.factorize(coder[i] * n_coders + coder[j], sort=True)
        self._cell, cells = pd.factorize(patterns.label[i].astype(np.int64) * panel.n_labels + patterns.label[j])
        self._weights = patterns.counts[patterns.pattern[i]]

        self.first, self.second = np.divmod(pairs, n_coders)
        self.n_units = np.bincount(self._pair, self._weights, len(pairs)).astype(int)
        first_label, second_label = np.divmod(cells, panel.n_labels)
        self._panel = two_coder_panel(panel.item, first_label, second_label, weight=panel.weight)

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
