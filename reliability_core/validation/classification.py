"""Precision, recall, F1 and mean errors of a second coder against a first."""

import numpy as np

from reliability_core.data.arrays import Array, ratio, side_by_side, tabulate
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.statistic import Statistic

RATES = ("precision", "recall", "f1")
AVERAGES = ("(macro)", "(weighted)")


def _counts(panel: Panel) -> Array:
    """Per pattern, three runs of a column per label: both gave it, the first did, the second did."""
    patterns = panel.patterns_by_coder
    truth, answer = patterns.label.reshape(-1, 2).T[np.argsort(patterns.coders)]
    rows = np.arange(len(truth))
    shape = (len(truth), max(2, panel.n_labels))
    return side_by_side(
        tabulate(rows, truth, (truth == answer).astype(float), shape),
        tabulate(rows, truth, None, shape),
        tabulate(rows, answer, None, shape),
    )


def _rates(sums: Array) -> Array:
    """(draws, rate, label)."""
    hits, true, given = np.split(sums, 3, axis=1)
    return np.stack([ratio(hits, given), ratio(hits, true), ratio(2 * hits, true + given)], axis=1)


def label_rates(panel: Panel) -> Statistic:
    """Each rate for each label. Every label gets half a hit, half a miss and half a false alarm as its prior."""
    patterns = panel.patterns_by_coder
    counts = _counts(panel)
    hit, miss, false_alarm = [1.0, 1, 1], [0, 1, 0], [0, 0, 1]
    pseudo = np.repeat([hit, miss, false_alarm], counts.shape[1] // 3, axis=1)
    observed = counts[: len(patterns.counts)]
    features = side_by_side(observed.T, pseudo.T).T  # one above the other, whether dense or sparse
    return Statistic(
        features=features if isinstance(features, np.ndarray) else features.tocsr(),
        compute=lambda sums: _rates(sums).reshape(len(sums), -1),
        counts=patterns.counts,
        prior=np.full(3, 0.5),
        units=patterns.units,
        pattern_of_unit=patterns.pattern_of_unit,
    )


def mean_rates(panel: Panel, labels: Array) -> Statistic:
    """The macro means of the rates over ``labels``, then their means weighted by the reference's counts."""

    def compute(sums: Array) -> Array:
        rates = np.nan_to_num(_rates(sums))[:, :, labels]
        _, true, _ = np.split(sums, 3, axis=1)
        support = true[:, None, labels]
        return np.hstack([rates.mean(2), ratio((rates * support).sum(2), support.sum(2))])

    return Statistic.on(panel.patterns_by_coder, _counts(panel), compute)


def mean_error(units: Array, errors: Array, worst: float) -> Statistic:
    """The mean of a loss per unit, with half a perfect unit and half a ``worst`` one as the prior."""
    terms = np.column_stack([np.ones(len(units)), errors])
    pseudo = np.array([[1, 0], [1, worst]])

    def compute(sums: Array) -> Array:
        n_units, total_error = np.split(sums, 2, axis=1)
        return ratio(total_error, n_units)

    return Statistic.of_units(units, terms, pseudo, prior=np.full(2, 0.5), compute=compute)
