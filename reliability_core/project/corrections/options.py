"""Reading options, for all sheets or for single ones."""

from collections.abc import Mapping
from typing import Any

from reliability_core.data.errors import Choice
from reliability_core.data.labels import UNNAMED_ITEM
from reliability_core.project.study import Study
from reliability_core.sheets.options import ABOUT_MEANING, ReadOptions, combined

# Stated for the sheets that are there, these say nothing about one that is added.
ABOUT_COLUMNS = (
    *("layout", "id_col", "coder_col", "item_col", "label_col", "columns", "roles", "coder_of", "item_of", "unit_of"),
    *("occasion_col", "occasion_of", "header_row", "first_row", "last_row", "where", "fill_down"),
)


def with_options(options: Mapping[str, Any], changes: Mapping[str, Any], table: str | None = None) -> dict[str, Any]:
    """Reading options with ``changes`` for one table or for all. None takes an option back."""
    if table is not None:
        tables = options.get("tables", {})
        changes = {"tables": {**tables, table: with_options(tables.get(table, {}), changes)}}
    return {name: value for name, value in {**options, **changes}.items() if value is not None}


def corrected(study: Study, changes: Mapping[str, Any], *tables: str) -> Study:
    """With reading options for some tables or for all. A stored reading's rows and columns hold while they can."""
    if not changes:
        return study
    if "reading" in changes:
        return Study(study.source, changes)
    options = study.options
    if tables:
        options = stated_per_table(options, study) if changes.keys() & options.keys() else options
        for name in tables:
            options = with_options(options, changes, name)
    else:
        for name in options.get("tables", ()):
            options = with_options(options, dict.fromkeys(changes), name)
        own = combined(options.get("tables", {}), changes.get("tables") or {})
        options = with_options(options, {**changes, "tables": own or None})
    keeping = (study.reading or study.keeping) if changes.keys() <= ABOUT_MEANING else None
    return Study(study.source, options, keeping=keeping)


def stated_per_table(options: Mapping[str, Any], study: Study) -> dict[str, Any]:
    """With what was said of all sheets' columns as said of each. Passages have no tables of ratings."""
    if study.holds_passages:
        return dict(options)
    shared = {name: options[name] for name in ABOUT_COLUMNS if name in options}
    tables = dict(options.get("tables", {}))
    for name, table in study.reader.tables.items() if shared else ():
        if not any(tables.get(scope, {}).get("layout") == "codebook" for scope in table.scopes):
            tables[name] = shared | {
                key: value for scope in table.scopes for key, value in tables.get(scope, {}).items()
            }
    return with_options(options, dict.fromkeys(shared) | {"tables": tables or None})


def answered(study: Study, choice: Choice) -> Study:
    return Study(study.source, choice.options)


def with_levels(study: Study, choice: Choice) -> Study:
    """The answer to a ``LevelQuestion``. It holds for the items that were asked about, and for none added later."""
    levels = choice.options.get("levels") or {UNNAMED_ITEM: choice.options["level"]}
    return corrected(study, {"levels": {**study.options.get("levels", {}), **levels}})


def options_of(study: Study, table: str) -> ReadOptions:
    found = study.reader.tables.get(table)
    return ReadOptions.of(study.options).for_table(*(found.scopes if found else [table]))
