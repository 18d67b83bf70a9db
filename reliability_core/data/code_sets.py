"""Yes/no items as the codes that a coder may give a unit together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.labels import yes_or_no
from reliability_core.data.ratings import Item, Ratings
from reliability_core.data.scale import Scale
from reliability_core.data.trees import CodeTree

YES_NO = Scale(("no", "yes"), np.array([0.0, 1.0]), n_declared=2)


def says_yes(item: Item) -> Array:
    return np.array(yes_or_no(item.scale.labels), bool)[item.label]


def code_sets(ratings: Ratings) -> dict[str, dict[str, Item]]:
    """By question, the chosen items under their codes. Themes that have a column each make one set."""
    stated = ratings.code_sets or {
        "": {name: name for name, item in ratings.items.items() if yes_or_no(item.scale.labels)}
    }
    found = {
        question: {code: ratings.items[name] for name, code in codes.items() if name in ratings.items}
        for question, codes in stated.items()
    }
    return {question: items for question, items in found.items() if items}


def cells_of(items: Sequence[Item]) -> tuple[Array, Array, list[Array]]:
    """The units and coders that any of the items has, and where each item's ratings lie among them."""
    first = items[0]
    if all(np.array_equal(item.unit, first.unit) and np.array_equal(item.coder, first.coder) for item in items):
        return first.unit, first.coder, [np.arange(len(first.unit))] * len(items)
    width = max(int(item.coder.max(initial=0)) for item in items) + 1
    cell, keys = pd.factorize(np.concatenate([item.unit.astype(np.int64) * width + item.coder for item in items]))
    return keys // width, keys % width, np.split(cell, np.cumsum([len(item.unit) for item in items[:-1]]))


def any_of(name: str, items: Sequence[Item]) -> Item:
    """A yes to one of them is a yes. A no takes a no to all."""
    unit, coder, places = cells_of(items)
    is_yes, n_rated = np.zeros(len(unit), bool), np.zeros(len(unit), int)
    for item, place in zip(items, places, strict=True):
        is_yes[place] |= says_yes(item)
        n_rated[place] += 1
    return Item(name, YES_NO, unit, coder, is_yes.astype(np.int32)).where(is_yes | (n_rated == len(items)))


def with_parents_implied(ratings: Ratings) -> Ratings:
    """A parent that is a code of its own is present wherever a code below it is."""
    items = dict(ratings.items)
    for own in code_sets(ratings).values():
        for parent, family in CodeTree.of(own, ratings.stated_parents).families(own).items():
            if parent in own and (yes := own[parent].scale.yes) is not None:
                items[own[parent].name] = _yes_wherever(own[parent], yes, {code: own[code] for code in family})
    return replace(ratings, items=items)


def _yes_wherever(parent: Item, yes: int, family: Mapping[str, Item]) -> Item:
    either = any_of(parent.name, list(family.values()))
    _, _, (own, implied) = cells_of([parent, either])
    return replace(parent, label=np.where(np.isin(own, implied[either.label == 1]), yes, parent.label))
