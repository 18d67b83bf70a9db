"""Alpha on whole sets of codes, with distances that give credit for their overlap."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, all_pairs_within, one_index_of_each, ratio, scramble
from reliability_core.data.code_sets import cells_of, says_yes
from reliability_core.data.ratings import Item
from reliability_core.measures.engine.prior import PRIOR_WEIGHT
from reliability_core.measures.engine.statistic import Statistic

SET_METRICS = {"alpha_masi": "MASI", "alpha_jaccard": "Jaccard"}
MOST_SETS = 20_000  # each is compared with each
CELLS_AT_ONCE = 100_000


def _similarities(n_shared: Array, first_size: Array, second_size: Array) -> dict[str, Array]:
    """Passonneau's (2006) MASI is Jaccard's index times 1 for equal sets, 2/3 for a subset, and otherwise 1/3."""
    n_either = first_size + second_size - n_shared
    jaccard = np.divide(n_shared, n_either, out=np.ones(n_shared.shape), where=n_either > 0)
    thirds = np.int8(1) + (n_shared == first_size) + (n_shared == second_size)
    return {"alpha_jaccard": jaccard, "alpha_masi": jaccard * thirds / 3}


class CodeSets:
    """The set that each coder gave each unit. It counts if they answered for every code, and another coder did too."""

    def __init__(self, items: Sequence[Item]) -> None:
        unit, coder, places = cells_of(items)
        given = [place[says_yes(item)] for item, place in zip(items, places, strict=True)]
        is_whole = np.bincount(np.concatenate(places), minlength=len(unit)) == len(items)
        kept = np.flatnonzero(is_whole & (np.bincount(unit, is_whole) > 1)[unit])
        kept = kept[np.argsort(unit[kept], kind="stable")]
        keys = np.zeros(len(unit), np.uint64)
        for key, cells in zip(scramble(np.arange(len(items))), given, strict=True):
            keys[cells] += key
        self.set, distinct = pd.factorize(keys[kept], sort=True)
        self.unit, self.units = pd.factorize(unit[kept])
        self.n_coders, self.n_sets = len(np.unique(coder[kept])), len(distinct)
        examples = kept[one_index_of_each(self.set, self.n_sets)][:MOST_SETS]
        self._members = np.column_stack([np.isin(examples, cells) for cells in given]).astype(np.float32)
        self._sizes = self._members.sum(1)

    @property
    def obstacle(self) -> str:
        if self.n_sets > MOST_SETS:
            return f"there are {self.n_sets:,} different sets of codes, past the limit of {MOST_SETS:,}"
        if not self.n_sets:
            return "no unit was coded by two coders"
        return "every set of codes is the same" if self.n_sets == 1 else ""

    @cached_property
    def _to_all(self) -> dict[str, Array]:
        """Each set's mean distance to all that were given."""
        shares = np.bincount(self.set) / len(self.set)
        found = {name: np.empty(self.n_sets) for name in SET_METRICS}
        step = max(1, CELLS_AT_ONCE // self.n_sets)
        for rows in (slice(start, start + step) for start in range(0, self.n_sets, step)):
            n_shared = self._members[rows] @ self._members.T
            for name, alike in _similarities(n_shared.astype(float), self._sizes[rows, None], self._sizes).items():
                found[name][rows] = 1 - alike @ shares
        return found

    @cached_property
    def _within_units(self) -> dict[str, Array]:
        first, second = all_pairs_within(self.unit)
        pair, distinct = pd.factorize(self.set[first].astype(np.int64) * self.n_sets + self.set[second])
        one, other = np.divmod(distinct, self.n_sets)
        bits = np.packbits(self._members > 0, axis=1)
        n_shared = np.bitwise_count(bits[one] & bits[other]).sum(1, dtype=float)
        alike = _similarities(n_shared, self._sizes[one], self._sizes[other])
        return {name: np.bincount(self.unit[first], 2 * (1 - own[pair])) for name, own in alike.items()}

    def statistic(self, metric: str) -> Statistic:
        """A draw moves the expected distance by its units' mean distance to all, which spares it a square table."""
        sizes, to_all = np.bincount(self.unit).astype(float), self._to_all[metric][self.set]
        terms = np.column_stack([sizes, self._within_units[metric] / (sizes - 1), np.bincount(self.unit, to_all)])
        n_given, usual = len(self.set), to_all.mean()

        def compute(sums: Array) -> Array:
            observed, to_all = ratio(sums[:, 1:], sums[:, :1]).T
            return np.column_stack([observed, to_all**2 / usual * n_given / (n_given - 1)])

        unanimous_and_split = sizes.mean() * np.array([[1, 0, usual], [1, usual, usual]])
        return Statistic.of_units(
            self.units, terms.round(12), unanimous_and_split, np.full(2, PRIOR_WEIGHT / 2), compute
        )
