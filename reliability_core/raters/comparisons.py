"""Each rating beside what it is held against: a reference, the team's decision, or the other coders."""

from dataclasses import dataclass

import numpy as np

from reliability_core.data.arrays import Array, all_pairs_within
from reliability_core.data.errors import require_within
from reliability_core.data.labels import item_phrase
from reliability_core.data.ratings import Item
from reliability_core.data.wording import sentence_case

MOST_PAIRS = 50_000_000


@dataclass(frozen=True, eq=False)
class Comparisons:
    """``rating`` has positions in ``item``, once for each label in ``other`` that the rating is held against."""

    item: Item
    rating: Array
    other: Array
    target: Array  # for each rating, the score that its bias is taken from

    def mean(self, per_comparison: Array) -> Array:
        """For each rating."""
        return np.bincount(self.rating, per_comparison, len(self.target)) / np.bincount(self.rating)

    @property
    def own(self) -> Array:
        return self.item.label[self.rating]


def against_labels(item: Item, standard: Array) -> Comparisons:
    """``standard`` has each unit's label, or -1."""
    item = item.where(standard[item.unit] >= 0)
    labels = standard[item.unit]
    return Comparisons(item, np.arange(len(labels)), labels, item.scale.scores[labels])


def against_the_others(item: Item) -> Comparisons:
    item = item.pairable()
    sizes = item.ratings_per_unit
    require_within(sentence_case(item_phrase(item.name)), sizes @ (sizes - 1), MOST_PAIRS, "pairs of ratings")
    order = np.argsort(item.unit, kind="stable")
    first, second = (order[side] for side in all_pairs_within(item.unit[order]))
    return Comparisons(item, np.append(first, second), item.label[np.append(second, first)], median_of_others(item))


def median_of_others(item: Item) -> Array:
    """For each rating of units with two or more. Unlike their mean, one harsh coder among several hardly moves it."""
    scores, sizes = item.scale.scores[item.label], item.ratings_per_unit
    order = np.lexsort((scores, item.unit))
    start = (np.cumsum(sizes) - sizes)[item.unit]
    rank = np.argsort(order) - start
    n_others = sizes[item.unit] - 1
    middles = ((n_others - 1) // 2, n_others // 2)
    return np.mean([scores[order][start + place + (place >= rank)] for place in middles], axis=0)
