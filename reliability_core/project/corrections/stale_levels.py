"""Levels that were set for an item which has since gone, or which now holds another kind of numbers."""

from dataclasses import replace

from reliability_core.data.errors import UnknownItems
from reliability_core.data.labels import name_key
from reliability_core.data.ratings import Item
from reliability_core.data.scale import Numbers
from reliability_core.project.corrections.options import answered, corrected
from reliability_core.project.study import Study


def without_stale_levels(study: Study, before: Study) -> Study:
    """A level for an item that was there before is no slip to ask about."""
    if before.refusal:
        return study
    old = {name_key(name): item for name, item in before.ratings.items.items()}
    if isinstance(study.refusal, UnknownItems) and set(map(name_key, study.refusal.columns)) <= old.keys():
        study = answered(study, study.refusal.choices[0])
    if study.refusal or study.files == before.files:
        return study
    items = {name_key(name): item for name, item in study.ratings.items.items()}
    changed = {key for key in items.keys() & old.keys() if _kind(items[key]) is Numbers.MANY is not _kind(old[key])}
    levels = study.options.get("levels", {})
    kept = {name: level for name, level in levels.items() if name_key(name) not in changed}
    return study if kept == levels else corrected(study, {"levels": kept or None})


def _kind(item: Item) -> Numbers | None:
    return replace(item, scale=replace(item.scale, is_level_stated=False)).unsettled_numbers
