"""Percent agreement and the chance-corrected coefficients, each as observed and expected disagreement."""

from collections.abc import Callable

import numpy as np

from reliability_core.data.arrays import Array, Matrix, all_pairs_within, midranks, ratio, side_by_side, tabulate
from reliability_core.measures.engine.distances import Distance, Nominal, Squared
from reliability_core.measures.engine.patterns import Patterns
from reliability_core.measures.engine.statistic import Compute, Statistic, one_minus_ratio


def _against(patterns: Patterns, distance: Distance, chance_sums: list[Matrix], expected: Callable) -> Statistic:
    """Gwet's form: the mean distance within units that have two ratings, against ``expected`` of further sums."""
    pairs = patterns.sizes * (patterns.sizes - 1)
    features = side_by_side(pairs > 0, distance.within(patterns) / np.maximum(pairs, 1), *chance_sums)

    def compute(sums: Array) -> Array:
        return np.column_stack([ratio(sums[:, 1], sums[:, 0]), expected(sums[:, 2:])])

    return Statistic.on(patterns, features, compute)


def _label_shares(patterns: Patterns, distance: Distance) -> list[Matrix]:
    """A count of rated units, then each unit's shares of the labels."""
    pattern, label, count = patterns.label_cells
    return [np.ones(len(patterns)), distance.spread(pattern, label, count / patterns.sizes[pattern], len(patterns))]


def _means(sums: Array) -> Array:
    """The other sums over the first, along the last axis."""
    return ratio(sums[..., 1:], sums[..., :1])


def _total_distance(distance: Distance, n_labels: int) -> float:
    each_once = distance.spread(np.zeros(n_labels, int), np.arange(n_labels), np.ones(n_labels), 1)
    return float(distance.between_sums(each_once, each_once)[0])


def percent_agreement(patterns: Patterns, n_labels: int) -> Statistic:
    """The mean over units of the share of pairs of coders who agree."""
    return _against(patterns, Nominal(n_labels), [], lambda sums: np.ones(len(sums)))


def percent_unanimous(patterns: Patterns) -> Statistic:
    """Among units with two or more ratings, the share on which all agree."""
    features = side_by_side(patterns.sizes > 1, np.bincount(patterns.label_cells[0]) > 1)
    return Statistic.on(patterns, features, lambda sums: np.column_stack([_means(sums), np.ones(len(sums))]))


def fleiss_kappa(patterns: Patterns, distance: Distance) -> Statistic:
    """Fleiss (1971): chance draws both labels from the coders' pooled shares."""

    def expected(sums: Array) -> Array:
        shares = _means(sums)
        return distance.between_sums(shares, shares)

    return _against(patterns, distance, _label_shares(patterns, distance), expected)


def brennan_prediger(patterns: Patterns, distance: Distance, n_labels: int) -> Statistic:
    """Brennan and Prediger (1981): chance picks every label equally often."""
    expected = _total_distance(distance, n_labels) / n_labels**2
    return _against(patterns, distance, [], lambda sums: np.full(len(sums), expected))


def gwet_ac(patterns: Patterns, distance: Distance, n_labels: int) -> Statistic:
    """Gwet (2008): chance agreement is T / (q (q - 1)) times the sum of p (1 - p), for weights that sum to T."""
    factor = ratio(n_labels**2 - _total_distance(distance, n_labels), n_labels * (n_labels - 1))

    def expected(sums: Array) -> Array:
        shares = _means(sums)
        return 1 - factor * (shares * (1 - shares)).sum(1)

    return _against(patterns, distance, _label_shares(patterns, Nominal(n_labels)), expected)


def conger_kappa(patterns: Patterns, distance: Distance) -> Statistic:
    """Conger (1980): chance draws from each coder's own shares. For two coders this is Cohen's (1960, 1968) kappa."""
    n_coders, ones = patterns.n_coders, np.ones(len(patterns.label))
    rated = tabulate(patterns.pattern, patterns.coder, None, (len(patterns), n_coders))
    given = distance.spread(patterns.pattern, patterns.label, ones, len(patterns), patterns.coder, n_coders)

    def expected(sums: Array) -> Array:
        per_rating = np.nan_to_num(ratio(1, sums[:, :n_coders, None]))
        shares = sums[:, n_coders:].reshape(len(sums), n_coders, -1) * per_rating
        present = (sums[:, :n_coders] > 1e-12).sum(1)
        together = np.einsum("dck->dk", shares)
        across = distance.between_sums(together, together) - distance.between_sums(shares, shares).sum(1)
        return ratio(across, present * (present - 1))

    return _against(patterns, distance, [rated, given], expected)


def light_kappa(patterns: Patterns, distance: Distance) -> Statistic:
    """Light (1971): the mean of Cohen's kappa over the pairs of coders for which it is defined."""
    i, j = all_pairs_within(patterns.pattern)
    rows, pair_codes = patterns.pattern[i], patterns.coder[i] * patterns.n_coders + patterns.coder[j]
    observed = np.unique(pair_codes[rows < len(patterns.counts)])
    kept = np.isin(pair_codes, observed)
    i, j, rows, pair = i[kept], j[kept], rows[kept], np.searchsorted(observed, pair_codes[kept])
    shape, first, second = (len(patterns), len(observed)), patterns.label[i], patterns.label[j]
    features = side_by_side(
        tabulate(rows, pair, None, shape),
        tabulate(rows, pair, distance.between(first, second), shape),
        *(distance.spread(rows, labels, np.ones(len(rows)), shape[0], pair, shape[1]) for labels in (first, second)),
    )

    def kappas(sums: Array) -> Array:
        n, apart, given = np.split(sums, [len(observed), 2 * len(observed)], axis=1)
        given = given.reshape(len(sums), 2, len(observed), distance.width)
        expected = ratio(distance.between_sums(given[:, 0], given[:, 1]), n**2)
        return one_minus_ratio(np.stack([ratio(apart, n), expected], axis=-1))

    defined = ~np.isnan(kappas((patterns.counts @ features[: len(patterns.counts)])[None])[0])

    def compute(sums: Array) -> Array:
        values = kappas(sums)[:, defined]
        return np.column_stack([1 - ratio(np.nansum(values, 1), (~np.isnan(values)).sum(1)), np.ones(len(sums))])

    return Statistic.on(patterns, features, compute)


def _alpha(expected_total: Callable[[Array], Array]) -> Compute:
    def compute(sums: Array) -> Array:
        n = sums[:, 0]
        return np.column_stack([ratio(sums[:, 1], n), ratio(expected_total(sums[:, 2:]), n * (n - 1))])

    return compute


def _pairable_labels(patterns: Patterns, distance: Distance) -> Matrix:
    pattern, label, count = patterns.label_cells
    return distance.spread(pattern, label, count, len(patterns))


def krippendorff_alpha(patterns: Patterns, distance: Distance) -> Statistic:
    """Krippendorff (2011): the mean distance within units against that between any two ratings.

    The patterns must hold only units with two or more ratings.
    """
    within = distance.within(patterns) / (patterns.sizes - 1)
    features = side_by_side(patterns.sizes, within, _pairable_labels(patterns, distance))
    return Statistic.on(patterns, features, _alpha(lambda labels: distance.between_sums(labels, labels)))


def ordinal_alpha(patterns: Patterns, order: Array) -> Statistic:
    """Alpha on midranks, which each draw works out afresh. ``order`` lists the label codes from low to high."""
    n_labels, place = len(order), np.argsort(order)
    pattern, label, count = patterns.label_cells
    i, j = all_pairs_within(pattern)
    cells, cell = np.unique(label[i] * n_labels + label[j], return_inverse=True)
    weights = 2 * count[i] * count[j] / (patterns.sizes[pattern[i]] - 1)
    coincidences = tabulate(pattern[i], cell, weights, (len(patterns), len(cells)))

    def compute(sums: Array) -> Array:
        totals = sums[:, :n_labels]
        n = totals.sum(1)
        ranks = ratio(midranks(totals[:, order])[:, place], n[:, None]) - 0.5
        within = (sums[:, n_labels:] * (ranks[:, cells // n_labels] - ranks[:, cells % n_labels]) ** 2).sum(1)
        return np.column_stack([ratio(within, n), ratio(2 * (totals * ranks**2).sum(1), n - 1)])

    return Statistic.on(patterns, side_by_side(_pairable_labels(patterns, Nominal(n_labels)), coincidences), compute)


def ranked_distance(label_counts: Array, order: Array) -> Distance:
    """The ordinal distance with the ranks held at their observed values, for scales with very many scores."""
    return Squared(midranks(label_counts[order])[np.argsort(order)])
