"""Add a coder to ratings that are already read."""

from dataclasses import replace

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.ids import units_across_sheets
from reliability_core.data.labels import as_texts, find_label, label_keys, name_key, yes_or_no
from reliability_core.data.ratings import Item, Probabilities, Ratings
from reliability_core.data.scale import build_scale
from reliability_core.data.wording import quoted


def attach(ratings: Ratings, other: Ratings) -> Ratings:
    """``ratings`` with the one coder of ``other`` added, matching ids, items and labels as the reader does."""
    unit_of = _matched_units(ratings, other)
    by_name = {name_key(name): item for name, item in other.items.items()}
    if len(ratings.items) == 1 == len(by_name):  # then their names do not matter
        by_name = {name_key(ratings.item().name): other.item()}
    joined = {
        name: _joined(item, by_name[name_key(name)], len(ratings.coders), unit_of)
        for name, item in ratings.items.items()
        if name_key(name) in by_name
    }
    if not joined:
        raise InputError(
            f"The reference has {quoted(other.items)}, but {ratings.origin} has {quoted(ratings.items)}. Rename them."
        )
    return replace(ratings, coders=(*ratings.coders, other.coders[0]), items={**ratings.items, **joined})


def _matched_units(ratings: Ratings, other: Ratings) -> Array:
    """The other's units as codes among these ratings', or -1."""
    n_units = len(ratings.units)
    if other.units is ratings.units:
        return np.arange(n_units)
    unit_of = units_across_sheets([as_texts(ratings.units), as_texts(other.units)])[n_units:]
    if (unit_of >= n_units).all():
        raise InputError(
            f"The reference shares no ids with {ratings.origin}: it has ids like “{other.units[0]}”, not like "
            f"“{ratings.units[0]}”. Write the ids the same way."
        )
    return np.where(unit_of < n_units, unit_of, -1)


def _joined(item: Item, added: Item, coder: int, unit_of: Array) -> Item:
    added = added.where(unit_of[added.unit] >= 0)
    labels, recode = _with_labels(item.scale.labels, added.scale.labels)
    joined = item.with_coder(coder, unit_of[added.unit], recode[added.label])
    scale, codes = build_scale(item.name, labels, item.scale.level, item.scale.declared)
    probabilities = dict(item.probabilities)
    for soft in added.probabilities.values():
        known = unit_of[soft.unit] >= 0
        probabilities[coder] = Probabilities(unit_of[soft.unit][known], soft.labels, soft.values[known])
    scale = replace(scale, definitions=item.scale.definitions, is_level_stated=item.scale.is_level_stated)
    return replace(joined, scale=scale, label=codes[joined.label], probabilities=probabilities)


def _with_labels(known: tuple[str, ...], added: tuple[str, ...]) -> tuple[list[str], Array]:
    """The known labels and then the new ones, and each added label's code among them."""
    labels = list(known)
    by_key = {key: code for code, key in enumerate(label_keys(known).to_pylist())}
    is_yes_no = yes_or_no(known) is not None
    codes = []
    for label, key in zip(added, label_keys(added).to_pylist(), strict=True):
        code = find_label(labels, label) if is_yes_no else by_key.get(key)
        if code is None:
            code = by_key[key] = len(labels)
            labels.append(label)
        codes.append(code)
    return labels, np.array(codes, np.int32)
