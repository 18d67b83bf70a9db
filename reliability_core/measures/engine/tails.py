"""Measurements in which a few extreme units decide the figure.

A sample from such scores usually lacks the most extreme units, so that resampling it understates the doubt, and
above all how much more the units may differ.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reliability_core.data.arrays import Array, ratio
from reliability_core.data.ratings import Item
from reliability_core.measures.engine.statistic import Statistic

FEWEST_SCORES = 10  # fewer distinct ones cannot run far out
HEAVY_FROM = 3.0  # of ``Tails.weight``, which about one normal sample of 20 units in 40 reaches
# These were chosen on the first grid of the coverage study.
STRETCH, MOST_STRETCH, SHARE_DOWNWARDS = 1.5, 1.5, 0.25


class Tails(NamedTuple):
    weight: float  # the squared skewness of the units' means, and half their excess kurtosis; near 0 if normal
    n_units: int

    @property
    def are_heavy(self) -> bool:
        return self.weight > HEAVY_FROM


def tails_of(item: Item) -> Tails:
    scale = item.scale
    rated = item.ratings_per_unit > 0
    n_units = int(rated.sum())
    if not (scale.is_measured and scale.is_ordered) or np.count_nonzero(item.label_counts) < FEWEST_SCORES:
        return Tails(0.0, n_units)
    means = np.bincount(item.unit, scale.scores[item.label])[rated] / item.ratings_per_unit[rated]
    standard = (means - means.mean()) / (means.std() or 1.0)
    squares = standard * standard
    skewness, excess = np.mean(squares * standard), np.mean(squares * squares) - 3
    return Tails(float(skewness**2 + max(excess, 0) / 2), n_units)


def allowing_for(tails: Tails, statistic: Statistic) -> Statistic:
    """With the draws of observed over expected disagreement stretched, on a logarithmic scale."""
    observed = ratio(*statistic.parts[0])
    if not tails.weight or not observed > 0:
        return statistic
    upwards = min(STRETCH * tails.weight / np.sqrt(tails.n_units), MOST_STRETCH)

    def stretched(sums: Array, rng: np.random.Generator) -> Array:
        disagreement, expected = statistic.drawn_parts(sums, rng).T
        change = np.maximum(ratio(disagreement, expected) / observed, 0)
        power = np.where(change < 1, upwards, upwards * SHARE_DOWNWARDS)
        # Unseen extremes can wipe out agreement, but give no reason to expect less than chance.
        ceiling = np.maximum(disagreement, expected)
        return np.column_stack([np.minimum(disagreement * change**power, ceiling), expected])

    return replace(statistic, compute_drawn=stretched)
