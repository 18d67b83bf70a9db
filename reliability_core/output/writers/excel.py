"""Tables as formatted Excel worksheets. Text is always written as text, and numbers as numbers."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
import xlsxwriter

from reliability_core.data.errors import InputError
from reliability_core.output.document import Table

# Excel's limits
MOST_ROWS = 1_048_000
MOST_IN_A_CELL = 32_767
LONGEST_SHEET_NAME = 31
TALLEST_ROW = 409  # points

LINE_HEIGHT = 15  # points
NUMBER_WIDTH, WIDEST_COLUMN, METHODS_WIDTH = 7, 70, 120  # characters
ROWS_MEASURED = 200  # to choose a column's width
HEADER = {"bold": True, "bottom": 1, "bg_color": "#E8EEF4", "text_wrap": True, "valign": "vcenter"}
LEADING_WORKSHEETS = ("results", "coefficients", "pairs", "labels", "confusion")


@contextmanager
def new_workbook(buffer: io.BytesIO) -> Iterator[Any]:
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(buffer, options) as workbook:
        yield workbook


def _fitted(text: str) -> str:
    """Excel counts in UTF-16. The notice comes first, as nobody scrolls to the end of such a cell."""
    if len(text) <= MOST_IN_A_CELL // 2:  # fits even if every character counts twice
        return text
    encoded = text.encode("utf-16-le", "replace")
    if len(encoded) <= 2 * MOST_IN_A_CELL:
        return text
    notice = f"[Cut to fit an Excel cell; the whole text has {len(text):,} characters.] "
    return notice + encoded[: 2 * (MOST_IN_A_CELL - len(notice))].decode("utf-16-le", "ignore")


def write_frame(workbook: Any, sheet: Any, frame: pd.DataFrame, top: int = 0, percents: Sequence[str] = ()) -> None:
    if top + len(frame) > MOST_ROWS:
        raise InputError(f"A table of {len(frame):,} rows is past the limit of an Excel worksheet. Save it as CSV.")
    text_header = workbook.add_format(HEADER | {"align": "left", "indent": 0})
    number_header = workbook.add_format(HEADER | {"align": "right", "indent": 1})
    for column, (name, values) in enumerate(frame.items()):
        is_number = _is_numeric(values)
        sheet.write_string(top, column, str(name), number_header if is_number else text_header)
        number_format = _number_format(workbook, values, is_percent=name in percents) if is_number else None
        filled_rows = top + 1 + values.notna().to_numpy().nonzero()[0]
        for row, value in zip(filled_rows, values.dropna().tolist(), strict=True):
            if is_number and math.isfinite(value):
                sheet.write_number(row, column, value, number_format)
            elif value != "":
                sheet.write_string(row, column, _fitted(str(value)))


def _is_numeric(values: pd.Series) -> bool:
    return values.dtype.kind in "fiu"


def _number_format(workbook: Any, values: pd.Series, *, is_percent: bool) -> Any:
    if is_percent:
        digits = "0.0%"
    elif values.dtype.kind == "f":
        digits = "0.000"
    else:
        digits = "#,##0"
    return workbook.add_format({"num_format": digits, "align": "right", "indent": 1})


def _fit_columns(sheet: Any, frame: pd.DataFrame) -> None:
    for column, (name, values) in enumerate(frame.items()):
        if _is_numeric(values):
            longest = NUMBER_WIDTH
        else:
            longest = max((len(str(value)) for value in values[:ROWS_MEASURED]), default=0)
        header = len(str(name)) + 2  # with its filter button
        sheet.set_column(column, column, min(max(longest, header) + 3, WIDEST_COLUMN))


def _wrapped_height(text: str, line_characters: int) -> int:
    """Excel does not fit a row to its text on opening. This leaves a line to spare."""
    return LINE_HEIGHT * (2 + len(text) // line_characters)


def _table_sheet(workbook: Any, name: str, table: Table) -> None:
    sheet = workbook.add_worksheet(name[:LONGEST_SHEET_NAME])
    write_frame(workbook, sheet, table.frame, percents=table.percents)
    _fit_columns(sheet, table.frame)
    sheet.freeze_panes(1, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    last_column = len(table.frame.columns) - 1
    if table.note:
        row = len(table.frame) + 2
        note_format = workbook.add_format({"italic": True, "text_wrap": True, "valign": "top"})
        sheet.merge_range(row, 0, row, last_column, "", note_format)
        sheet.write_string(row, 0, f"{table.title}. {table.note}", note_format)
        sheet.set_row(row, _wrapped_height(table.note, line_characters=80))
    else:
        sheet.autofilter(0, 0, len(table.frame), last_column)


def _matrix_sheet(workbook: Any, tables: Sequence[Table]) -> None:
    sheet = workbook.add_worksheet("Confusion matrices")
    bold = workbook.add_format({"bold": True})
    sheet.set_column(0, 0, 28)
    sheet.set_column(1, max(len(table.frame) for table in tables), 14)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    top = 0
    for table in tables:
        size = len(table.frame)
        sheet.write_string(top, 0, table.title, bold)
        sheet.write_string(top + 1, 0, table.note)
        write_frame(workbook, sheet, table.frame, top=top + 2)
        shading = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#6BAED6"}
        sheet.conditional_format(top + 3, 1, top + 2 + size, size, shading)
        top += size + 5


def _methods_sheet(workbook: Any, paragraphs: Sequence[str]) -> None:
    sheet = workbook.add_worksheet("Methods")
    wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
    sheet.set_column(0, 0, METHODS_WIDTH)
    sheet.fit_to_pages(1, 0)
    for row, text in enumerate(paragraphs):
        sheet.write_string(row, 0, _fitted(text), wrapped)
        sheet.set_row(row, min(_wrapped_height(text, METHODS_WIDTH), TALLEST_ROW))


def report_workbook(paragraphs: Sequence[str], tables: Sequence[Table]) -> bytes:
    matrices = [table for table in tables if table.is_matrix]
    plain = [table for table in tables if not table.is_matrix]
    plain.sort(key=lambda table: (table.name not in LEADING_WORKSHEETS, table.name == "record"))  # the record goes last
    buffer = io.BytesIO()
    with new_workbook(buffer) as workbook:
        for table in plain:
            _table_sheet(workbook, table.name.replace("-", " ").capitalize(), table)
        if matrices:
            _matrix_sheet(workbook, matrices)
        _methods_sheet(workbook, paragraphs)
    return buffer.getvalue()


def frame_workbook(name: str, frame: pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    with new_workbook(buffer) as workbook:
        _table_sheet(workbook, name, Table.of(name, name, frame))
    return buffer.getvalue()
