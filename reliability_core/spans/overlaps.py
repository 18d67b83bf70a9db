"""Stretches on one line, on which all documents and codes lie end to end."""

from typing import NamedTuple

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.errors import require_within

MOST_OVERLAPS = 30_000_000


class Stretches(NamedTuple):
    """In the order of their starts."""

    start: Array
    end: Array
    document: Array
    code: Array

    def take(self, at: Array) -> Stretches:
        return Stretches(*(part[at] for part in self))

    @property
    def width(self) -> Array:
        return self.end - self.start

    def joined(self) -> Stretches:
        """Those that overlap as one. Those that only touch stay two."""
        reach = np.maximum.accumulate(self.end)
        firsts = np.flatnonzero(self.start >= np.append(-1, reach[:-1])[: len(reach)])
        return self.take(firsts)._replace(end=reach[np.append(firsts[1:], len(reach))[: len(firsts)] - 1])


def runs(first: Array, past: Array) -> tuple[Array, Array]:
    """For each range of positions, its own number beside each position in it."""
    sizes = np.maximum(past - first, 0)
    require_within("The study", sizes.sum(), MOST_OVERLAPS, "overlaps between two coders' passages")
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (first - np.cumsum(sizes) + sizes)[owner]


class Overlaps(NamedTuple):
    """Each pair of stretches that share a character, by their positions."""

    first: Array
    second: Array
    shared: Array
    share: Array  # of their union

    @classmethod
    def of(cls, one: Stretches, other: Stretches) -> Overlaps:
        earlier, later = runs(np.searchsorted(other.start, one.start), np.searchsorted(other.start, one.end))
        around, inside = runs(np.searchsorted(one.start, other.start, "right"), np.searchsorted(one.start, other.end))
        first, second = np.append(earlier, inside), np.append(later, around)
        shared = np.minimum(one.end[first], other.end[second]) - np.maximum(one.start[first], other.start[second])
        return cls(first, second, shared, shared / (one.width[first] + other.width[second] - shared))

    def where(self, keep: Array) -> Overlaps:
        return Overlaps(*(part[keep] for part in self))

    def most_matched(self) -> Array:
        """The first side's positions in a largest one-to-one matching."""
        if not len(self.first) or np.bincount(self.first).max() == np.bincount(self.second).max() == 1:
            return self.first
        from scipy.sparse import csgraph, csr_array  # slow to import, and few studies need it

        links = csr_array((np.ones(len(self.first), bool), (self.first, self.second)))
        return np.flatnonzero(csgraph.maximum_bipartite_matching(links, "column") >= 0)

    def best_matched(self) -> Overlaps:
        """One to one, the closest pairs first."""
        left, kept = np.argsort(-self.share, kind="stable"), [np.zeros(0, int)]
        while len(left):
            one, other = (left[np.unique(side[left], return_index=True)[1]] for side in (self.first, self.second))
            kept.append(np.intersect1d(one, other))
            left = left[
                ~np.isin(self.first[left], self.first[kept[-1]]) & ~np.isin(self.second[left], self.second[kept[-1]])
            ]
        return self.where(np.concatenate(kept))
