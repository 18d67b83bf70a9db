"""Add a coder to ratings that are already read."""

from dataclasses import replace

import numpy as np

from reliability_core.data.errors import InputError
from reliability_core.data.ids import units_across_sheets
from reliability_core.data.labels import as_texts, find_label, name_key
from reliability_core.data.ratings import Probabilities, Ratings
from reliability_core.data.scale import build_scale
from reliability_core.data.wording import quoted


def attach(ratings: Ratings, other: Ratings) -> Ratings:
    """``ratings`` with the one coder of ``other`` added, matching ids, items and labels as the reader does."""
    unit_of = np.arange(len(ratings.units))
    if other.units is not ratings.units:
        unit_of = units_across_sheets([as_texts(ratings.units), as_texts(other.units)])[len(ratings.units) :]
        if (unit_of >= len(ratings.units)).all():
            raise InputError(
                f"The reference shares no ids with {ratings.origin}: it has ids like “{other.units[0]}”, not like "
                f"“{ratings.units[0]}”. Write the ids the same way."
            )
    by_name = {name_key(name): item for name, item in other.items.items()}
    coder, items = len(ratings.coders), dict(ratings.items)
    for name, item in ratings.items.items():
        added = by_name.get(name_key(name)) or (other.item() if len(items) == 1 == len(by_name) else None)
        if added is None:
            continue
        added = added.where(unit_of[added.unit] < len(ratings.units))
        labels = list(item.scale.labels)
        position = {label: code for code, label in enumerate(labels)}
        for label in added.scale.labels:
            code = position[label] if label in position else find_label(labels, label)
            position[label] = len(labels) if code is None else code
            labels += [label] if code is None else []
        scale, codes = build_scale(name, labels, item.scale.level, item.scale.declared)
        given = np.array([position[label] for label in added.scale.labels], np.int32)[added.label]
        shares = {}
        for soft in added.probabilities.values():
            known = unit_of[soft.unit] < len(ratings.units)
            shares[coder] = Probabilities(unit_of[soft.unit][known], soft.labels, soft.values[known])
        joined = item.with_coder(coder, unit_of[added.unit], given)
        items[name] = replace(
            joined,
            scale=replace(scale, definitions=item.scale.definitions),
            label=codes[joined.label],
            probabilities={**item.probabilities, **shares},
        )
    if all(items[name] is item for name, item in ratings.items.items()):
        raise InputError(
            f"The reference has {quoted(other.items)}, but {ratings.origin} has {quoted(items)}. Rename them."
        )
    return replace(ratings, coders=(*ratings.coders, other.coders[0]), items=items)
