"""Agreement label by label, and what the label shares do to kappa."""

from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, all_pairs_within, dense, ratio, side_by_side, tabulate
from reliability_core.data.ratings import Item
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.intervals import Resampling, infer
from reliability_core.measures.engine.statistic import Statistic, only

LABEL_COLUMNS = [
    *["item", "label", "n_ratings", "share", "agreement", "agreement_lower", "agreement_upper"],
    *["alpha", "alpha_lower", "alpha_upper"],
]


def label_agreement(panel: Panel, resampling: Resampling) -> pd.DataFrame:
    """Per label: how often a second coder gives it when one does, and alpha for it against all others."""
    patterns, k = panel.pairable_patterns, panel.n_labels
    n_patterns = len(patterns.counts)
    pattern, label, count = patterns.observed_cells
    size = patterns.sizes[-1]
    # Three pseudo-units speak for every label at once: all gave it, half gave it, none gave it.
    pattern = np.concatenate([pattern, n_patterns + np.repeat([0, 1], k)])
    label = np.concatenate([label, np.tile(np.arange(k), 2)])
    count = np.concatenate([count, np.repeat([size, size / 2], k)])
    sizes = np.append(patterns.sizes[:n_patterns], [size] * 3)
    matches = count * (count - 1) / (sizes[pattern] - 1)
    features = side_by_side(sizes, *(tabulate(pattern, label, each, (len(sizes), k)) for each in (count, matches)))

    def compute(sums: Array) -> Array:
        total, given, matched = np.split(sums, [1, k + 1], axis=1)
        return np.hstack([ratio(matched, given), 1 - ratio((total - 1) * (given - matched), given * (total - given))])

    prior = np.array([0.5, 1, 0.5])
    statistic = Statistic(features, compute, patterns.counts, prior, patterns.units, patterns.pattern_of_unit)
    result = infer([statistic], only, resampling, n_rare=np.inf)
    given = statistic.sums[1 : k + 1]
    agreement, alpha = np.split(np.array([result.estimate, result.lower, result.upper]), 2, axis=1)
    values = [panel.item.name, panel.scale.labels, given.round().astype(int), given / given.sum()]
    return pd.DataFrame(dict(zip(LABEL_COLUMNS, [*values, *np.maximum(agreement, 0), *alpha], strict=True)))


def paired_labels(item: Item, first: int, second: int) -> tuple[Array, Array, Array]:
    """The units that both coders rated, and each coder's labels on them."""
    one, other = (item.labels_by(coder, len(item.ratings_per_unit)) for coder in (first, second))
    units = np.flatnonzero((one >= 0) & (other >= 0))
    return units, one[units], other[units]


def cross_table(rows: Array, columns: Array, n_labels: int) -> Array:
    return dense(tabulate(rows, columns, None, (n_labels, n_labels))).astype(int)


def pooled_table(panel: Panel) -> Array:
    patterns, shape = panel.pairable_patterns, (panel.n_labels, panel.n_labels)
    pattern, label, count = patterns.observed_cells
    i, j = all_pairs_within(pattern)
    unlike = dense(tabulate(label[i], label[j], patterns.counts[pattern[i]] * count[i] * count[j], shape))
    alike = np.bincount(label, patterns.counts[pattern] * count * (count - 1), panel.n_labels)
    return (unlike + unlike.T + np.diag(alike)).astype(int)


def marginal_indices(panel: Panel) -> dict[str, object]:
    """The commonest label; Byrt's prevalence and bias indices; and the largest kappa that the shares allow."""
    counts = panel.pairable.label_counts
    shares = ratio(counts, counts.sum())
    bias: Any = np.nan
    highest: Any = np.nan
    if panel.n_coders == 2 and panel.n_units and not panel.anonymous:
        _, *labels = paired_labels(panel.item, *panel.item.coders)
        first, second = (ratio(np.bincount(own, minlength=panel.n_labels), len(own)) for own in labels)
        bias = np.abs(first - second).sum() / 2
        highest = ratio(np.minimum(first, second).sum() - first @ second, 1 - first @ second)
    return {
        "item": panel.item.name,
        "commonest_label": panel.scale.labels[counts.argmax()] if counts.any() else "",
        "commonest_share": shares.max() if counts.any() else np.nan,
        "prevalence_index": abs(2 * shares.max() - 1) if 0 < panel.n_labels <= 2 else np.nan,
        "bias_index": bias,
        "max_kappa": float(highest),
    }
