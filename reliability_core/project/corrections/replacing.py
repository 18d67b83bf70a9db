"""A sheet in the place of another, checked against how the old one was read."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from reliability_core.data.labels import UNNAMED_ITEM, name_key
from reliability_core.data.reading import Role, TableReading
from reliability_core.project.corrections.files import with_files
from reliability_core.project.corrections.options import corrected, options_of, stated_per_table, with_options
from reliability_core.project.study import Study
from reliability_core.sheets.files import SourceFile
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import BY_COLUMN
from reliability_core.sheets.propose.header import ROWS_SEARCHED


class Replacement(NamedTuple):
    study: Study
    new_columns: dict[str, list[str]]  # by table
    missing_columns: list[str]
    missing_tables: list[str]


def replacing(study: Study, files: list[SourceFile], old_names: Mapping[str, str]) -> Replacement:
    """``old_names`` gives, for some of the files, the name of the one that each replaces. The rest are added."""
    new_names = {old: new for new, old in old_names.items()}
    changed = with_files(_with_files_renamed(study, new_names), files)
    new_columns, missing_columns, missing_tables = {}, [], []
    matched = {_renamed(name, new_names) for name in study.reader.draft}
    for old in study.reader.draft.values():
        name = _renamed(old.name, new_names)
        new_file = new_names.get(study.reader.tables[old.name].scopes[0])
        is_replaced = new_file is not None
        if old.use == "nothing":
            continue
        if name not in changed.reader.tables:
            tables = changed.reader.tables.values()
            successor = _successor(
                old, [each for each in tables if each.scopes[0] == new_file and each.name not in matched]
            )
            if successor is None:
                missing_tables.append(old.name)
                continue
            changed, name = _with_options_moved(changed, name, successor), successor
            matched.add(name)
        if is_replaced:
            changed = _with_header_found(changed, name, old, study.reader.tables[old.name])
        if name not in changed.reader.draft:
            continue
        before, after = _columns(old), _columns(changed.reader.draft[name])
        if is_replaced and before and after:
            new_columns[name] = [column for key, column in after.items() if key not in before]
            missing = [column for key, column in before.items() if key not in after]
            missing_columns += missing
            changed = _with_the_same_roles(_without_options_on(changed, name, missing), name, old)
        changed = with_the_same_item(_with_the_same_coder(changed, name, old), name, old)
    return Replacement(
        changed, {name: own for name, own in new_columns.items() if own}, missing_columns, missing_tables
    )


def _columns(table: TableReading) -> dict[str, str]:
    return {name_key(column.name): column.name for column in table.columns}


def _renamed(table: str, new_names: Mapping[str, str]) -> str:
    """The name of a table, or of a zip's member, starts with its file's."""
    for old, new in new_names.items():
        if table == old or table.startswith((f"{old} [", f"{old}/")):
            return new + table.removeprefix(old)
    return table


def _with_files_renamed(study: Study, new_names: Mapping[str, str]) -> Study:
    if all(old == new for old, new in new_names.items()):
        return study
    options = stated_per_table(study.options, study)
    tables = {_renamed(name, new_names): own for name, own in options.get("tables", {}).items()}
    files = [SourceFile(new_names[file.name], file.data) if file.name in new_names else file for file in study.files]
    return Study(tuple(files), with_options(options, {"tables": tables or None}))


def _matches(cells: set[str], table: Table) -> list[int]:
    """How many of these cells each of the table's first rows has."""
    top = [table.header] if table.header else table.rows(np.arange(min(len(table), ROWS_SEARCHED)))
    return [len(cells.intersection(map(name_key, row))) for row in top]


def _successor(old: TableReading, tables: list[Table]) -> str | None:
    """The worksheet under another name that has most of the old one's columns."""
    columns = set(_columns(old))
    found = {table.name: max(_matches(columns, table), default=0) for table in tables}
    best = max(found, key=found.__getitem__, default=None)
    return best if best and 2 * found[best] > len(columns) else None


def _with_options_moved(study: Study, old: str, new: str) -> Study:
    tables = dict(study.options.get("tables", {}))
    if old not in tables:
        return study
    tables[new] = tables.pop(old) | {"first_row": None, "last_row": None}
    return Study(study.source, with_options(study.options, {"tables": tables}))


def _with_header_found(study: Study, name: str, old: TableReading, old_table: Table) -> Study:
    """A header that the user placed is looked for by its cells, since titles above it come and go."""
    if not study.options.get("tables", {}).get(name, {}).get("header_row") or not old.rows.header:
        return study
    last = old.rows.header[-1]
    cells = set(map(name_key, old_table.rows(np.array([last - 1]))[0])) - {""}
    matches = _matches(cells, study.reader.tables[name])
    if not matches or 2 * max(matches) < len(cells):
        return corrected(study, {"header_row": None}, name)
    shift = int(np.argmax(matches)) + 1 - last
    rows = [row + shift for row in old.rows.header if row + shift > 0]
    return corrected(study, {"header_row": rows}, name) if shift else study


def _without_options_on(study: Study, name: str, missing: list[str]) -> Study:
    """A row filter stays, and is refused, since dropping it would let other rows in."""
    own, changes = study.options.get("tables", {}).get(name, {}), dict[str, Any]()
    for option in BY_COLUMN - {"where"}:
        if not set(missing).isdisjoint(own.get(option) or ()):
            changes[option] = {column: value for column, value in own[option].items() if column not in missing}
    for option in ("columns", "fill_down", "id_col"):
        if not set(missing).isdisjoint(own.get(option) or ()):
            changes[option] = [column for column in own[option] if column not in missing] or None
    return corrected(study, changes, name)


def _with_the_same_coder(study: Study, name: str, old: TableReading) -> Study:
    """A coder who is named after their file keeps that name."""
    new = study.reader.draft.get(name)
    if new is None or not old.layout == new.layout == "sheets":
        return study
    before, after = ({column.coder for column in table.rating_columns} for table in (old, new))
    return corrected(study, {"coder": before.pop()}, name) if len(before) == 1 and before != after else study


def _with_the_same_roles(study: Study, name: str, old: TableReading) -> Study:
    """Other cells must not turn context into ratings, or ratings into context."""
    if name not in study.reader.draft or study.refusal:
        return study
    before = {name_key(column.name): column.role for column in old.columns}
    roles = {}
    for column in study.reader.draft[name].columns:
        role = before.get(name_key(column.name))
        if {role, column.role} == {Role.RATING, Role.CONTEXT}:
            roles[column.name] = str(role)
    return corrected(study, {"roles": options_of(study, name).roles | roles}, name) if roles else study


def with_the_same_item(study: Study, name: str, old: TableReading) -> Study:
    """An item that takes its name from its file keeps the name that decisions and levels go by."""
    new = study.reader.draft.get(name)
    if new is None or old.named(Role.ITEM) or set(old.named(Role.RATING)).isdisjoint(new.named(Role.RATING)):
        return study
    before, after = ({column.item or UNNAMED_ITEM for column in table.rating_columns} for table in (old, new))
    if len(before) == len(after) == 1 and before != after:
        return corrected(study, {"item": before.pop()}, name)
    return study
