"""A sheet's layout, and the roles of its columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key
from reliability_core.data.reading import ColumnReading, Rows
from reliability_core.project.corrections.meaning import with_kinds
from reliability_core.project.corrections.options import (
    corrected,
    options_of,
)
from reliability_core.project.study import Study
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import ROLES, by_name
from reliability_core.sheets.propose.vocabulary import OCCASION
from reliability_core.sheets.sheet import cut

ROW_PER_CODER = ("long", "transposed", "blocks", "applied")
MOST_FILTER_VALUES = 200
# For each role of a key, its option and the value that says that there is none.
KEY_OPTIONS: dict[str, tuple[str, Any]] = {
    "id": ("id_col", []),
    "coder": ("coder_col", ""),
    "item": ("item_col", ""),
    "occasion": ("occasion_col", ""),
}


def coder_shown(study: Study, column: ColumnReading) -> str | None:
    return column.coder and (by_name(study.options.get("rename", {}), column.coder) or column.coder)


def role_shown(study: Study, column: ColumnReading | None) -> str:
    """One of ``options.ROLES``."""
    if column is None or column.role not in ROLES:
        return "context"
    is_reference = column.is_reference if study.refusal else coder_shown(study, column) in study.ratings.references
    return "reference" if is_reference else str(column.role)


def tables_like(study: Study, name: str) -> list[str]:
    """This table, and those that are read the same way and have most of its columns."""
    draft = study.reader.draft
    if name not in draft or not draft[name].columns:
        return [name]
    own = {name_key(column.name) for column in draft[name].columns}
    alike = (other for other in draft.values() if (other.use, other.layout) == (draft[name].use, draft[name].layout))
    return [other.name for other in alike if 2 * sum(name_key(each.name) in own for each in other.columns) > len(own)]


def values_in(table: Table, rows: Rows, column: str) -> list[str]:
    """What a row filter on this column can choose from."""
    cells = cut(table, rows.but(where=())).columns[column].worded()
    if np.count_nonzero(cells.counts) > MOST_FILTER_VALUES:
        raise InputError(f"“{column}” has over {MOST_FILTER_VALUES} different values. Filter by one with fewer.")
    return [*cells.used_texts(), *([""] if cells.counts[cells.missing_texts].any() else [])]


def with_layout(study: Study, tables: Sequence[str], layout: str | None) -> Study:
    """What was said of the columns under another layout no longer holds."""
    forgotten = dict.fromkeys(["id_col", "coder_col", "item_col", "coder_of", "item_of", "unit_of", "occasion_of"])
    for table in tables:
        roles = {
            name: role
            for name, role in options_of(study, table).roles.items()
            if role != "coder" or layout in ROW_PER_CODER
        }
        study = corrected(study, forgotten | {"layout": layout, "roles": roles or None, "skip": False}, table)
    return study


def with_role(study: Study, tables: Sequence[str], name: str, role: str) -> Study:
    """One column gets another role in these tables, of which the first is in view. Like tables keep theirs."""
    draft, changed = study.reader.draft, study
    for table in dict.fromkeys([*tables, *tables_like(study, tables[0])]):
        column = next((each for each in draft[table].columns if name_key(each.name) == name_key(name)), None)
        if column is None:
            continue
        coder, shown = coder_shown(study, column), role_shown(study, column)
        is_owned = draft[table].layout == "sheets" and column.coder and column.coder != column.name
        if is_owned and {role, shown} == {"rating", "reference"}:  # so the whole sheet is that coder's
            return with_kinds(study, {str(coder): "reference" if role == "reference" else "human"})
        changed = corrected(changed, _role_options(study, table, column, role if table in tables else shown), table)
        if coder in changed.options.get("kinds", {}) and "reference" in (role, shown):
            kinds = {each: kind for each, kind in changed.options["kinds"].items() if each != coder}
            changed = corrected(changed, {"kinds": kinds or None})
    return changed


def _role_options(study: Study, table: str, column: ColumnReading, role: str) -> dict[str, Any]:
    """The keys that are shown beside the column stay, so that nothing else jumps."""
    reading, options = study.reader.draft[table], options_of(study, table)
    roles = dict.fromkeys([*(options.columns or ()), *filter(None, [options.label_col])], "rating") | options.roles
    roles = {name: own for name, own in roles.items() if own not in KEY_OPTIONS}
    roles |= {each.name: str(each.role) for each in reading.columns if each.role in KEY_OPTIONS} | {column.name: role}
    changes: dict[str, Any] = {"roles": roles, "columns": None, "label_col": None}
    for key, (option, none) in KEY_OPTIONS.items():
        is_ruled_out = column.role == key or getattr(options, option) in ((), "")
        changes[option] = none if is_ruled_out and key not in roles.values() else None
    if "coder" in (role, column.role) and options.layout not in ROW_PER_CODER[1:]:
        changes["layout"] = None
    if reading.use == "nothing":
        changes["skip"] = False
    return changes


def with_column_meaning(study: Study, tables: Sequence[str], columns: Sequence[str], **names: str) -> Study:
    """Say whose ratings some columns hold, on which item or occasion, or of which unit. Empty names do nothing."""
    names = {f"{part}_of": name.strip() for part, name in names.items() if name.strip()}
    if not columns or not names:
        raise InputError("Choose some columns, and type a coder, an item, an occasion or a unit for them.")
    for table in tables:
        options = options_of(study, table)
        changes = {option: getattr(options, option) | dict.fromkeys(columns, name) for option, name in names.items()}
        roles = {column: role for column, role in options.roles.items() if column not in columns or role == "reference"}
        study = corrected(study, changes | {"roles": roles or None}, table)
    return study


def possible_occasions(study: Study) -> list[str]:
    """Context columns that are named like a week or a session, where the study has no occasions."""
    ratings = study.ratings
    return (
        [] if ratings.occasions or not study.files else [name for name in ratings.grouping_columns if name in OCCASION]
    )


def with_occasion_column(study: Study, name: str) -> Study:
    tables = [table for table, own in study.reader.draft.items() if any(each.name == name for each in own.columns)]
    return with_role(study, tables, name, "occasion")


def with_passage_columns(study: Study, chosen: Mapping[str, str | None]) -> Study:
    """From each role to its column. A column that loses its role becomes context."""
    columns = list(filter(None, chosen.values()))
    if len(set(columns)) < len(columns):
        raise InputError("One column is chosen twice. Give each its own.")
    before = study.spans.roles if study.spans else {}
    stated = study.options.get("roles", {})
    changed = {role for role, column in chosen.items() if column != before.get(role)}
    freed = [name for name, role in stated.items() if role in changed]
    freed += [before[role] for role in changed & before.keys()]
    roles = {column: role for role, column in chosen.items() if column}
    others = {name: role for name, role in (stated | dict.fromkeys(freed, "context")).items() if name not in roles}
    return corrected(study, {"roles": roles | others})
