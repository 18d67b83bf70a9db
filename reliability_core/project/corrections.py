"""Changes to a study's files and to how they are read. Each gives a new study."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.labels import label_key, name_key
from reliability_core.data.ratings import Ratings
from reliability_core.data.reading import ColumnReading, Rows
from reliability_core.project.study import Study
from reliability_core.sheets.files import SourceFile
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import ABOUT_MEANING, ROLES, ReadOptions, by_name, combined
from reliability_core.sheets.sheet import cut
from reliability_core.sheets.sources import Source, open_files

PASTED_PREFIX, REFERENCE_SHEET = "pasted table", "reference sheet"
ROW_PER_CODER = ("long", "transposed", "blocks", "applied")
MOST_FILTER_VALUES = 200
# For each role of a key, its option and the value that says that there is none.
KEY_OPTIONS: dict[str, tuple[str, Any]] = {"id": ("id_col", []), "coder": ("coder_col", ""), "item": ("item_col", "")}
# Stated for the sheets that are there, these say nothing about one that is added.
ABOUT_COLUMNS = (
    *("layout", "id_col", "coder_col", "item_col", "label_col", "columns", "roles", "coder_of", "item_of", "unit_of"),
    *("header_row", "first_row", "last_row", "where", "fill_down"),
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
        options = _per_table(options, study) if changes.keys() & options.keys() else options
        for name in tables:
            options = with_options(options, changes, name)
    else:
        for name in options.get("tables", ()):
            options = with_options(options, dict.fromkeys(changes), name)
        own = combined(options.get("tables", {}), changes.get("tables") or {})
        options = with_options(options, {**changes, "tables": own or None})
    keeping = (study.reading or study.keeping) if changes.keys() <= ABOUT_MEANING else None
    return Study(study.source, options, keeping=keeping)


def _per_table(options: Mapping[str, Any], study: Study) -> dict[str, Any]:
    """With what was said of all sheets' columns as said of each."""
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


def options_of(study: Study, table: str) -> ReadOptions:
    found = study.reader.tables.get(table)
    return ReadOptions.of(study.options).for_table(*(found.scopes if found else [table]))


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
    forgotten = dict.fromkeys(["id_col", "coder_col", "item_col", "coder_of", "item_of", "unit_of"])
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
    """Say whose ratings some columns hold, on which item, or of which unit. An empty name changes nothing."""
    names = {f"{part}_of": name.strip() for part, name in names.items() if name.strip()}
    if not columns or not names:
        raise InputError("Choose some columns, and type a coder, an item or a unit for them.")
    for table in tables:
        options = options_of(study, table)
        changes = {option: getattr(options, option) | dict.fromkeys(columns, name) for option, name in names.items()}
        roles = {column: role for column, role in options.roles.items() if column not in columns or role == "reference"}
        study = corrected(study, changes | {"roles": roles or None}, table)
    return study


def readable(files: Sequence[SourceFile]) -> tuple[list[SourceFile], list[InputError]]:
    """The files that open, or would with a correction, and the refusals of the rest."""
    kept, refusals = [], []
    for file in files:
        try:
            file.tables()
        except InputError as error:
            if not isinstance(error, Question):
                refusals.append(error)
                continue
        kept.append(file)
    return kept, refusals


def with_codebook(study: Study, codebook: Source) -> Study:
    return _with_sheet(study, codebook, "codebook.csv", dict.fromkeys(ABOUT_COLUMNS) | {"layout": "codebook"})


def with_reference_sheet(study: Study, sheet: Source) -> Study:
    """The sheet becomes the coder ``REFERENCE_SHEET``. What was said about the other sheets' columns is not for it."""
    own = dict.fromkeys(ABOUT_COLUMNS) | {"coder": REFERENCE_SHEET, "layout": "sheets"}
    added = _with_sheet(study, sheet, "reference.csv", own)
    return Study(added.source, combined(added.options, {"kinds": {REFERENCE_SHEET: "reference"}}))


def _with_sheet(study: Study, sheet: Source, name: str, options: Mapping[str, Any]) -> Study:
    if isinstance(study.source, Ratings):
        raise InputError("These ratings are already read, so no sheet can be added. Pass the sheets themselves.")
    if isinstance(sheet, pd.DataFrame):
        sheet = SourceFile(name, sheet.to_csv(index=False).encode("utf-8-sig"))
    (file,) = open_files([sheet])
    sources = study.source if isinstance(study.source, tuple | list) else [study.source]
    tables = {**study.options.get("tables", {}), file.name: options}
    return Study((*sources, file), {**study.options, "tables": tables})


def continued(previous: Study, files: Sequence[SourceFile]) -> Study | None:
    """The files read as ``previous`` was, if they are the same study again."""
    study = with_files(Study((), previous.options), files)
    if study.refusal:
        return study if {file.name for file in files} & {file.name for file in previous.files} else None
    old, new = previous.ratings, study.ratings
    shared = set(old.items) & set(new.items) and set(old.coders) & set(new.coders) and new.units.isin(old.units).any()
    return study if shared else None


def with_files(study: Study, files: Sequence[SourceFile]) -> Study:
    """A file takes the place of one of the same name, unless both come at once."""
    named, arrived = {file.name: file for file in study.files}, set()
    for file in files:
        name = file.name
        while name in arrived and named[name].data != file.data:
            name = f"another {name}"
        arrived.add(name)
        named[name] = file if name == file.name else SourceFile(name, file.data)
    if not study.files:
        return Study(tuple(named.values()), study.options)
    options = _per_table(study.options, study)
    for table in study.reader.tables.values():
        if table.scopes[0] in arrived and table.name in options.get("tables", {}):  # its rows are others now
            options = with_options(options, {"first_row": None, "last_row": None}, table.name)
    return _with_filters(Study(tuple(named.values()), options), study)


def _with_filters(study: Study, before: Study) -> Study:
    """A sheet that is added gets the row filter of those that have its columns."""
    filters = [table.rows.where for table in before.reader.draft.values() if table.rows.where]
    added = [table for name, table in study.reader.draft.items() if name not in before.reader.draft] if filters else []
    for table in added:
        names = {column.name for column in table.columns}
        if where := next((dict(each) for each in filters if dict(each).keys() <= names), None):
            study = corrected(study, {"where": where}, table.name)
    return study


def without_file(study: Study, name: str) -> Study:
    files = tuple(file for file in study.files if file.name != name)
    tables = study.options.get("tables", {})
    kept = {key: own for key, own in tables.items() if key != name and not key.startswith((f"{name} [", f"{name}/"))}
    return Study(files, with_options(study.options, {"tables": kept or None})) if files else Study()


def as_earlier_round(study: Study, files: Sequence[SourceFile]) -> Study:
    """Other files, read with the study's codebook and corrections."""
    books = {study.reader.tables[table.name].file for table in study.ratings.reading.tables if table.use == "codebook"}
    books -= set(study.ratings.sources)
    tables, options = study.options.get("tables", {}), dict(study.options)
    if len(study.ratings.sources) == 1 and (own := tables.get(study.ratings.sources[0])):
        options["tables"] = {file.name: own for file in files} | tables
    return Study(with_files(Study(tuple(file for file in study.files if file.name in books)), files).source, options)


def pasted_file(study: Study, text: str) -> SourceFile:
    if not text.strip():
        raise InputError("Nothing was pasted. Copy the cells with their header, and paste them into the box.")
    taken = {file.name for file in study.files}
    names = (f"{PASTED_PREFIX} {number}.txt" for number in range(1, len(taken) + 2))
    return SourceFile(next(name for name in names if name not in taken), text.encode("utf-8-sig", "replace"))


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
