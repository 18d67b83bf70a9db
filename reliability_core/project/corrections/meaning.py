"""Coders' names and kinds, and the labels, level and order of items."""

from collections.abc import Mapping, Sequence
from typing import Any

from reliability_core.data.errors import InputError
from reliability_core.data.labels import label_key, name_key
from reliability_core.data.ratings import Item
from reliability_core.data.scale import level_for_order
from reliability_core.project.corrections.options import (
    corrected,
)
from reliability_core.project.study import Study


def with_coder_renamed(study: Study, coder: str, name: str) -> Study:
    if not (name := name.strip()):
        raise InputError(f"“{coder}” needs a name. Type one.")
    changes: dict[str, Any] = {"rename": _redirected(study.options.get("rename", {}), coder, name, name_key)}
    ratings = study.ratings
    kind = "model" if coder in ratings.models else "reference" if coder in ratings.references else "human"
    changes["kinds"] = {**study.options.get("kinds", {}), name: kind}
    return corrected(study, changes)


def with_kind(study: Study, kind: str, coders: Sequence[str]) -> Study:
    """These coders, and no others, are models or references."""
    ratings = study.ratings
    kinds = dict.fromkeys(ratings.models, "model") | dict.fromkeys(ratings.references, "reference")
    kinds = {coder: "human" if own == kind else own for coder, own in kinds.items()} | dict.fromkeys(coders, kind)
    return with_kinds(study, kinds)


def with_models(study: Study, models: Sequence[str]) -> Study:
    """These coders are the models, and all the others who are no reference are humans."""
    ratings = study.ratings
    coders = (coder for coder in ratings.coders if coder not in ratings.references)
    return with_kinds(study, {coder: "model" if coder in models else "human" for coder in coders})


def with_kinds(study: Study, kinds: Mapping[str, str]) -> Study:
    return corrected(study, {"kinds": study.options.get("kinds", {}) | kinds})


def with_label_merged(study: Study, item: str, label: str, into: str) -> Study:
    """Merge a label into another, or rename it."""
    if not (into := into.strip()):
        raise InputError(f"“{label}” needs a new name. Type one, or choose a label to merge it into.")
    merges = _redirected(dict(study.ratings.reading.rules(item).merge), label, into, label_key)
    merged = corrected(study, {"merge": {**study.options.get("merge", {}), item: merges}})
    if label not in (declared := study.ratings.item(item).scale.declared):
        return merged
    is_listed = label_key(into) in (label_key(each) for each in declared if each != label)
    order = [into if each == label else each for each in declared if each != label or not is_listed]
    return corrected(merged, {"labels": _orders(study) | {item: order}})


def _redirected(names: Mapping[str, str], old: str, new: str, key: Any) -> dict[str, str]:
    """Whatever led to ``old`` now leads to ``new``."""
    moved = {source: new if key(target) == key(old) else target for source, target in names.items()}
    return moved if key(old) in map(key, moved) else moved | {old: new}


def _orders(study: Study) -> dict[str, Sequence[object]]:
    return {item: own for item in study.ratings.items if (own := study.ratings.reading.rules(item).labels)}


def with_scale(study: Study, items: Sequence[str], level: str, order: Sequence[str]) -> Study:
    """Set the level of some items, and their labels from lowest to highest. No order leaves that to the data."""
    orders = {item: own for item, own in (_orders(study) | dict.fromkeys(items, list(order))).items() if own}
    levels = {**study.options.get("levels", {}), **dict.fromkeys(items, level)}
    return corrected(study, {"levels": levels, "labels": orders or None})


def with_order(study: Study, item: Item, order: Sequence[str]) -> Study:
    """Putting a nominal item's labels in order makes it ordinal."""
    level = item.scale.level
    return with_scale(study, [item.name], level_for_order(order) if level == "nominal" else level, order)
