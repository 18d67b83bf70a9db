"""Agreement in which scores that are close enough count as the same."""

from dataclasses import replace

import numpy as np

from reliability_core.data.arrays import Array, all_pairs_within, ratio, side_by_side
from reliability_core.data.scale import Scale
from reliability_core.measures.engine.patterns import Patterns
from reliability_core.measures.engine.prior import PRIOR_WEIGHT
from reliability_core.measures.engine.statistic import Statistic

ROUNDING = 1e-12  # of the scores' size: 1.1 - 1.0 is a little over 0.1


def takes_a_tolerance(scale: Scale) -> bool:
    is_nominal = scale.level == "nominal" and (scale.is_level_stated or scale.yes is not None)
    return scale.is_ordered and len(scale) > 1 and not is_nominal


def plain_scores(scale: Scale) -> Array:
    return np.exp(scale.scores) if scale.is_logarithmic else scale.scores


def usual_step(scale: Scale) -> float:
    """From one score to the next. A stray half point does not halve it."""
    steps = np.sort(np.diff(np.unique(plain_scores(scale))))
    return float(f"{steps[(len(steps) - 1) // 2]:.9g}") if len(steps) else 1.0


def are_close(first: Array, second: Array, tolerance: float) -> Array:
    return np.abs(first - second) <= tolerance + ROUNDING * (np.abs(first) + np.abs(second))


def agreement_within(patterns: Patterns, scale: Scale, tolerance: float, of_all: bool = False) -> Statistic:
    """The mean share of a unit's pairs of coders who are close; or with ``of_all``, of units where all pairs are."""
    pattern, label, count = patterns.label_cells
    first, second = all_pairs_within(pattern)
    scores = plain_scores(scale)
    is_apart = ~are_close(scores[label[first]], scores[label[second]], tolerance)
    n_apart = np.bincount(pattern[first], 2 * count[first] * count[second] * is_apart, len(patterns))
    n_pairs = patterns.sizes * (patterns.sizes - 1)
    misses = n_apart > 0 if of_all else n_apart / np.maximum(n_pairs, 1)

    def compute(sums: Array) -> Array:
        return np.column_stack([ratio(sums[:, 1], sums[:, 0]), np.ones(len(sums))])

    # The usual pseudo-units are mostly near misses, which here are no misses at all.
    features = np.vstack([side_by_side(n_pairs > 0, misses)[: len(patterns.counts)], [[1, 0], [1, 1]]])
    return replace(Statistic.on(patterns, features, compute), prior=np.full(2, PRIOR_WEIGHT / 2))
