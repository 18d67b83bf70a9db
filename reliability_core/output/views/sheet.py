"""A user's own sheet, with what each of its columns is read as."""

from dataclasses import dataclass

import numpy as np

from reliability_core.data.errors import InputError
from reliability_core.data.labels import is_unnamed
from reliability_core.data.ledger import WHY, Reason
from reliability_core.data.reading import ColumnReading, Role, Rows, TableReading
from reliability_core.data.wording import counted, shorten
from reliability_core.project.corrections.columns import coder_shown, role_shown
from reliability_core.project.study import Study
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import LAYOUTS
from reliability_core.sheets.sheet import Sheet, cut
from reliability_core.sheets.tools.export import SEVERAL

FIRST_ROWS, LAST_ROWS, LONGEST_CELL = 5, 2, 200


@dataclass(frozen=True)
class ShownColumn:
    name: str
    role: str
    meaning: str
    cells: list[str]


@dataclass(frozen=True)
class SheetView:
    """``has_roles`` is false where the table is shown as it came, because its columns are not read as a study's."""

    description: str
    rows: list[int]
    columns: list[ShownColumn]
    has_roles: bool


def sheet_view(study: Study, table_name: str) -> SheetView:
    table, reading = study.reader.tables[table_name], study.reader.draft[table_name]
    sheet = _sheet(table, reading)
    places = np.arange(len(sheet.rows))
    places = np.union1d(places[:FIRST_ROWS], places[-LAST_ROWS:]) if len(places) > FIRST_ROWS + LAST_ROWS else places
    by_name = {column.name: column for column in reading.columns}
    columns = [
        ShownColumn(
            name,
            role_shown(study, by_name.get(name)),
            _meaning(study, by_name.get(name), reading),
            [
                shorten(cell.strip(SEVERAL).replace(SEVERAL, "; "), LONGEST_CELL)
                for cell in column.take(places).worded().cells()
            ],
        )
        for name, column in sheet.columns.items()
    ]
    has_roles = bool(reading.columns) and reading.use != "codebook" and reading.layout != "crosstab"
    return SheetView(_description(sheet, reading), sheet.rows[places].tolist(), columns, has_roles)


def _sheet(table: Table, reading: TableReading) -> Sheet:
    try:
        return cut(table, reading.rows)
    except InputError:
        return cut(table, Rows())


def _description(sheet: Sheet, reading: TableReading) -> str:
    parts = []
    if reading.use == "nothing":
        parts.append(f"Not read: {WHY[reading.left_out]}." if reading.left_out else "Not read.")
    else:
        parts.append(f"{LAYOUTS.get(reading.layout, 'Ratings')}.")
    header = f", under a header in row {sheet.layout.header[-1]}" if sheet.layout.header else ""
    parts.append(f"{counted(len(sheet.rows), 'row')} and {counted(len(sheet.columns), 'column')}{header}.")
    if sheet.table.tool:
        parts.append(f"An export of {sheet.table.tool}.")
    if sheet.table.encoding not in ("", "ascii"):
        parts.append(f"Encoding: {sheet.table.encoding}.")
    return " ".join(parts)


def _meaning(study: Study, column: ColumnReading | None, reading: TableReading) -> str:
    if column is None:
        return ""
    if column.left_out:
        return "Left out" if column.left_out is Reason.STATED else f"Left out: {WHY[column.left_out]}"
    if column.role is Role.PROBABILITY:
        return f"Of {column.of}"
    if column.name in reading.rows.fill_down:
        return "Filled down"
    if column.name == reading.text:
        return "The coded text"
    item = None if is_unnamed(column.item or "") else column.item
    parts = {"Coder": coder_shown(study, column), "Item": item, "Occasion": column.occasion, "Unit": column.unit}
    return "\n".join(f"{title}: {name}" for title, name in parts.items() if name)
