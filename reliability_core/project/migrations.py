"""What earlier releases stored, in today's terms. See docs/project-file.md."""

from dataclasses import replace
from typing import Any

from reliability_core.data.labels import name_key
from reliability_core.data.reading import Role
from reliability_core.project.state import ProjectState
from reliability_core.project.study import Study
from reliability_core.sheets.options import combined

BY_ITEM = ("levels", "level", "labels", "merge")


def from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    """Version 1 stored only the options, under the name "reading". The sheets are read afresh with those."""
    studies = {name: content[name] for name in ("study", "earlier") if content[name]}
    return content | {name: entry | {"options": entry["reading"], "reading": None} for name, entry in studies.items()}


def with_item_name_kept(project: ProjectState) -> ProjectState:
    """An only item under several headers used to take the first, even a coder's name. Stored work goes by that."""
    study = project.study
    names = {*(decision.item for decision in project.decisions), *(project.settings.items or ())}
    names |= _items_in_options(study)
    if len(names) != 1:
        return project
    (name,) = names
    settled = study if study.reading or not study.refusal else _without_item_options(study)
    if settled.refusal or len(settled.ratings.items) > 1:
        return project
    headers = {header for table in settled.ratings.reading.tables for header in table.named(Role.RATING)}
    is_per_coder = all(table.layout == "sheets" for table in settled.ratings.reading.tables if table.rating_columns)
    if not is_per_coder or len(headers) == 1 or name_key(name) not in map(name_key, headers):
        return project
    options = combined({"item_of": dict.fromkeys(headers, name)}, study.options)
    return replace(project, study=Study(study.source, options, study.reading))


def _items_in_options(study: Study) -> set[str]:
    names = set()
    for option in BY_ITEM:
        stated = study.options.get(option)
        if isinstance(stated, dict):
            names |= {name for name, own in stated.items() if option != "merge" or isinstance(own, dict)}
    return names


def _without_item_options(study: Study) -> Study:
    return Study(study.source, {name: value for name, value in study.options.items() if name not in BY_ITEM})
