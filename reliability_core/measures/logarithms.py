"""Measurements as their logarithms."""

from dataclasses import replace

import numpy as np

from reliability_core.data.errors import InputError
from reliability_core.data.labels import item_phrase
from reliability_core.data.ratings import Item, Ratings
from reliability_core.data.wording import sentence_case


def can_take_logarithms(item: Item) -> bool:
    return not (item.scale.scores[item.label_counts > 0] <= 0).any()


def with_logarithms(ratings: Ratings) -> Ratings:
    """Measurements score as their natural logarithms, on an interval scale. Their labels stay as they are."""
    items = dict(ratings.items)
    for name, item in ratings.items.items():
        if not item.scale.is_measured:
            continue
        item = replace(item, scale=replace(item.scale, n_declared=0)).rescaled()
        if not can_take_logarithms(item):
            raise InputError(
                f"{sentence_case(item_phrase(name))} holds zero or less, which has no logarithm. "
                "Use ranks instead, by setting its level to ordinal.",
                see=["level"],
            )
        scores = np.log(item.scale.scores)
        items[name] = replace(item, scale=replace(item.scale, scores=scores, level="interval", is_logarithmic=True))
    return replace(ratings, items=items)
