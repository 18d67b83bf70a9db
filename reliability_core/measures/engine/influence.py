"""Linearisation: how much each unit moves a figure. It gives standard errors and BCa's acceleration."""

from collections.abc import Sequence

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.measures.engine.clusters import members
from reliability_core.measures.engine.statistic import Combine, Statistic

RELATIVE_STEP = 1e-6


def influences(statistics: Sequence[Statistic], combine: Combine, groups: Array | None) -> tuple[Array, Array]:
    """Centred influence values (rows, figures), and how many units or groups each row stands for."""
    per_pattern = [each.observed @ _gradient(statistics, index, combine) for index, each in enumerate(statistics)]
    if len(statistics) == 1 and groups is None:
        values = per_pattern[0]
        counts = statistics[0].counts
    else:
        numbers, n_members = members(statistics, groups)
        values = np.zeros((n_members, per_pattern[0].shape[1]))
        counts = np.ones(n_members)
        for statistic, number, effect in zip(statistics, numbers, per_pattern, strict=True):
            np.add.at(values, number, effect[statistic.pattern_of_unit])
    return values - counts @ values / counts.sum(), counts


def _gradient(statistics: Sequence[Statistic], index: int, combine: Combine) -> Array:
    """Central differences through the statistic's own function: (features, figures)."""
    statistic = statistics[index]
    steps = RELATIVE_STEP * (statistic.counts @ abs(statistic.observed))
    parts = [other.parts for other in statistics]
    gradient = np.zeros((len(steps), combine(parts).shape[1]))
    used = np.flatnonzero(steps)
    for start in range(0, len(used), statistic.rows_at_once):
        columns = used[start : start + statistic.rows_at_once]
        shift = np.zeros((len(columns), len(steps)))
        shift[np.arange(len(columns)), columns] = steps[columns]
        parts[index] = statistic.compute(np.vstack([statistic.sums + shift, statistic.sums - shift]))
        above, below = np.split(combine(_same_rows(parts)), 2)
        gradient[columns] = (above - below) / (2 * steps[columns, None])
    return gradient


def _same_rows(parts: list[Array]) -> list[Array]:
    rows = max(len(part) for part in parts)
    return [np.broadcast_to(part, (rows, part.shape[1])) for part in parts]
