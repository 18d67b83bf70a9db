"""Agreement label by label, and what the label shares do to kappa."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, all_pairs_within, dense, ratio, side_by_side, tabulate
from reliability_core.data.ratings import Item
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.intervals import Resampling, infer
from reliability_core.measures.engine.statistic import Statistic, only

LABEL_COLUMNS = [
    "item",
    "label",
    "n_ratings",
    "share",
    "agreement",
    "agreement_lower",
    "agreement_upper",
    "alpha",
    "alpha_lower",
    "alpha_upper",
]


def label_agreement(panel: Panel, resampling: Resampling) -> pd.DataFrame:
    """Per label: how often a second coder gives it when one does, and alpha for it against all others."""
    n_labels = panel.n_labels
    statistic = _label_statistic(panel)
    result = infer([statistic], only, resampling, n_rare=np.inf)
    given = statistic.sums[1 : n_labels + 1]
    return pd.DataFrame(
        {
            "item": panel.item.name,
            "label": panel.scale.labels,
            "n_ratings": given.round().astype(int),
            "share": given / given.sum(),
            "agreement": np.maximum(result.estimate[:n_labels], 0),
            "agreement_lower": np.maximum(result.lower[:n_labels], 0),
            "agreement_upper": np.maximum(result.upper[:n_labels], 0),
            "alpha": result.estimate[n_labels:],
            "alpha_lower": result.lower[n_labels:],
            "alpha_upper": result.upper[n_labels:],
        }
    )


def _label_statistic(panel: Panel) -> Statistic:
    """Each label's specific agreement, then each label's alpha.

    The features are the number of ratings, how often each label was given, and how often it was matched.
    """
    patterns = panel.pairable_patterns
    n_labels = panel.n_labels
    n_patterns = len(patterns.counts)
    pattern, label, count = patterns.observed_cells

    # Three pseudo-units speak for every label at once: all gave it, half gave it, none gave it.
    pseudo_size = patterns.sizes[-1]
    pattern = np.concatenate([pattern, n_patterns + np.repeat([0, 1], n_labels)])
    label = np.concatenate([label, np.tile(np.arange(n_labels), 2)])
    count = np.concatenate([count, np.repeat([pseudo_size, pseudo_size / 2], n_labels)])
    sizes = np.append(patterns.sizes[:n_patterns], [pseudo_size] * 3)

    matches = count * (count - 1) / (sizes[pattern] - 1)
    shape = (len(sizes), n_labels)
    features = side_by_side(sizes, tabulate(pattern, label, count, shape), tabulate(pattern, label, matches, shape))

    def compute(sums: Array) -> Array:
        total, given, matched = np.split(sums, [1, n_labels + 1], axis=1)
        alpha = 1 - ratio((total - 1) * (given - matched), given * (total - given))
        return np.hstack([ratio(matched, given), alpha])

    return replace(Statistic.on(patterns, features, compute), prior=np.array([0.5, 1, 0.5]))


def paired_labels(item: Item, first: int, second: int) -> tuple[Array, Array, Array]:
    """The units that both coders rated, and each coder's labels on them."""
    n_units = len(item.ratings_per_unit)
    one = item.labels_by(first, n_units)
    other = item.labels_by(second, n_units)
    units = np.flatnonzero((one >= 0) & (other >= 0))
    return units, one[units], other[units]


def cross_table(rows: Array, columns: Array, n_labels: int) -> Array:
    return dense(tabulate(rows, columns, None, (n_labels, n_labels))).astype(int)


def pooled_table(panel: Panel) -> Array:
    """(labels, labels): the ordered pairs of ratings on one unit, whoever gave them."""
    patterns = panel.pairable_patterns
    shape = (panel.n_labels, panel.n_labels)
    pattern, label, count = patterns.observed_cells
    i, j = all_pairs_within(pattern)
    unlike = dense(tabulate(label[i], label[j], patterns.counts[pattern[i]] * count[i] * count[j], shape))
    alike = np.bincount(label, patterns.counts[pattern] * count * (count - 1), panel.n_labels)
    return (unlike + unlike.T + np.diag(alike)).astype(int)


def marginal_indices(panel: Panel) -> dict[str, object]:
    """The commonest label; Byrt's prevalence and bias indices; and the largest kappa that the shares allow."""
    counts = panel.pairable.label_counts
    shares = ratio(counts, counts.sum())
    bias, max_kappa = _bias_and_max_kappa(panel)
    return {
        "item": panel.item.name,
        "commonest_label": panel.scale.labels[counts.argmax()] if counts.any() else "",
        "commonest_share": shares.max() if counts.any() else np.nan,
        "prevalence_index": abs(2 * shares.max() - 1) if 0 < panel.n_labels <= 2 else np.nan,
        "bias_index": bias,
        "max_kappa": max_kappa,
    }


def _bias_and_max_kappa(panel: Panel) -> tuple[float, float]:
    """Both compare the label shares of two known coders, and are NaN for any other panel."""
    if panel.n_coders != 2 or not panel.n_units or panel.anonymous:
        return np.nan, np.nan
    units, first_labels, second_labels = paired_labels(panel.item, *panel.item.coders)
    first = ratio(np.bincount(first_labels, minlength=panel.n_labels), len(units))
    second = ratio(np.bincount(second_labels, minlength=panel.n_labels), len(units))
    bias = np.abs(first - second).sum() / 2
    by_chance = first @ second
    highest_agreement = np.minimum(first, second).sum()
    return bias, float(ratio(highest_agreement - by_chance, 1 - by_chance))
