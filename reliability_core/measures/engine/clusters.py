"""What gets resampled: patterns, whole units across items, or whole groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, Matrix, scramble, tabulate
from reliability_core.measures.engine.statistic import Statistic

MOST_CLUSTERS = 2000


@dataclass(frozen=True, eq=False)
class Clusters:
    """``counts[c]`` interchangeable things, each of which adds row ``c`` of ``features[s]`` to statistic ``s``."""

    counts: Array
    features: list[Matrix]


def members(statistics: Sequence[Statistic], groups: Array | None) -> tuple[list[Array], int]:
    """Number the units (or their groups) from 0; for each statistic, the number of each of its units."""
    owners = [statistic.units if groups is None else groups[statistic.units] for statistic in statistics]
    used = np.zeros(max(int(owner.max(initial=0)) for owner in owners) + 1, bool)
    for owner in owners:
        used[owner] = True
    number = np.cumsum(used) - 1
    return [number[owner] for owner in owners], int(used.sum())


def find_clusters(statistics: Sequence[Statistic], groups: Array | None, seed: int) -> Clusters:
    """Merge the units or groups that add the same sums.

    Where too many differ, they are dealt at random into ``MOST_CLUSTERS`` blocks, which are drawn in their place.
    Blocks of independent units are independent, and a rare label still falls in blocks of its own.
    """
    if len(statistics) == 1 and groups is None and len(statistics[0].counts) <= MOST_CLUSTERS:
        return Clusters(statistics[0].counts, [statistics[0].observed])
    numbers, n_members = members(statistics, groups)
    keys = _member_keys(statistics, groups)
    cluster, distinct = pd.factorize(keys)
    if len(distinct) <= MOST_CLUSTERS:
        # Numbered by key, so that the order of the units does not change the draws.
        cluster = np.argsort(np.argsort(distinct))[cluster]
        counts = np.bincount(cluster).astype(float)
    else:
        cluster[np.argsort(keys)] = np.random.default_rng(seed).permutation(n_members) % MOST_CLUSTERS
        counts = np.ones(MOST_CLUSTERS)
    features = []
    for statistic, number in zip(statistics, numbers, strict=True):
        rows = cluster[number]
        shares = tabulate(rows, statistic.pattern_of_unit, 1 / counts[rows], (len(counts), len(statistic.counts)))
        features.append(shares @ statistic.observed)
    return Clusters(counts, features)


def _member_keys(statistics: Sequence[Statistic], groups: Array | None) -> Array:
    """(members,): a hash of each unit's or group's patterns, which is equal for those that add the same sums."""
    n_units = max(int(statistic.units.max(initial=0)) for statistic in statistics) + 1
    unit_keys = np.zeros(n_units, np.uint64)
    for salt, statistic in enumerate(statistics):
        pattern_keys = scramble(np.arange(len(statistic.counts)), salt)
        unit_keys[statistic.units] += pattern_keys[statistic.pattern_of_unit]
    units = np.flatnonzero(unit_keys)
    if groups is None:
        return unit_keys[units]
    group_keys = np.zeros(int(groups.max()) + 1, np.uint64)
    np.add.at(group_keys, groups[units], scramble(unit_keys[units]))
    return group_keys[group_keys > 0]
