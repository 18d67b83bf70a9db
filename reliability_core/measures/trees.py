"""Agreement on parents and children in a tree of codes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.code_sets import YES_NO, any_of, code_sets, says_yes
from reliability_core.data.ratings import Item, Ratings
from reliability_core.data.trees import CodeTree


class Branches(NamedTuple):
    """One question's tree, with a yes/no item for each code in it, parents first."""

    question: str
    tree: CodeTree
    items: dict[str, Item]

    @property
    def parents(self) -> list[str]:
        return [code for code in self.items if code in self.tree.parents.values()]

    def split_below(self, parent: str) -> Array:
        """The units to which all their coders gave the parent, while they differ on some code under it."""
        below = [item for code, item in self.items.items() if parent in self.tree.ancestors(code)]
        item = self.items[parent]
        all_gave = np.flatnonzero((_n_yes(item) == item.ratings_per_unit) & (item.ratings_per_unit > 1))
        return np.intersect1d(all_gave, np.concatenate([split_on(each) for each in below]))


def _n_yes(item: Item) -> Array:
    return np.bincount(item.unit, says_yes(item))


def split_on(item: Item) -> Array:
    return np.flatnonzero((_n_yes(item) > 0) & (_n_yes(item) < item.ratings_per_unit))


def branches_of(ratings: Ratings) -> Iterator[Branches]:
    """Among sets of codes, and among the labels of items that take one each."""
    for question, items in code_sets(ratings).items():
        if (tree := CodeTree.of(items, ratings.stated_parents)).parents:
            yield _branches(question, tree, items)
    for name, item in ratings.items.items():
        labels = item.scale.labels if item.scale.level == "nominal" else ()
        if (tree := CodeTree.of(labels, ratings.stated_parents)).parents:
            given = np.flatnonzero(item.label_counts).tolist()
            yield _branches(name, tree, {labels[code]: _whether(item, code) for code in given})


def _whether(item: Item, code: int) -> Item:
    return replace(item, name=item.scale.labels[code], scale=YES_NO, label=(item.label == code).astype(np.int32))


def _branches(question: str, tree: CodeTree, items: Mapping[str, Item]) -> Branches:
    parents = {parent: any_of(parent, [items[code] for code in own]) for parent, own in tree.families(items).items()}
    return Branches(question, tree, {code: parents.get(code) or items[code] for code in tree.in_order(items)})
