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

MOST_ROWS, MOST_IN_A_CELL = 1_048_000, 32_767
HEADER = {"bold": True, "bottom": 1, "bg_color": "#E8EEF4", "text_wrap": True, "valign": "vcenter"}
WORKSHEET_ORDER = ("results", "coefficients", "pairs", "labels", "confusion")


@contextmanager
def new_workbook(buffer: io.BytesIO) -> Iterator[Any]:
    with xlsxwriter.Workbook(
        buffer, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    ) as workbook:
        yield workbook


def _fitted(text: str) -> str:
    """Excel counts in UTF-16. The notice comes first, as nobody scrolls to the end of such a cell."""
    if len(text) <= MOST_IN_A_CELL // 2 or len(units := text.encode("utf-16-le", "replace")) <= 2 * MOST_IN_A_CELL:
        return text
    notice = f"[Cut to fit an Excel cell; the whole text has {len(text):,} characters.] "
    return notice + units[: 2 * (MOST_IN_A_CELL - len(notice))].decode("utf-16-le", "ignore")


def write_frame(workbook: Any, sheet: Any, frame: pd.DataFrame, top: int = 0, percents: Sequence[str] = ()) -> None:
    if top + len(frame) > MOST_ROWS:
        raise InputError(f"A table of {len(frame):,} rows is past the limit of an Excel worksheet. Save it as CSV.")
    left, right = (
        workbook.add_format(HEADER | {"align": side, "indent": int(side == "right")}) for side in ("left", "right")
    )
    for index, (name, values) in enumerate(frame.items()):
        is_number = values.dtype.kind in "fiu"
        sheet.write_string(top, index, str(name), right if is_number else left)
        digits = "0.0%" if name in percents else "0.000" if values.dtype.kind == "f" else "#,##0"
        look = workbook.add_format({"num_format": digits, "align": "right", "indent": 1}) if is_number else None
        for row, value in zip(top + 1 + values.notna().to_numpy().nonzero()[0], values.dropna().tolist(), strict=True):
            if is_number and math.isfinite(value):
                sheet.write_number(row, index, value, look)
            elif value != "":
                sheet.write_string(row, index, _fitted(str(value)))


def _fit_columns(sheet: Any, frame: pd.DataFrame) -> None:
    for index, (name, values) in enumerate(frame.items()):
        longest = 7 if values.dtype.kind in "fiu" else max((len(str(value)) for value in values[:200]), default=0)
        sheet.set_column(index, index, min(max(longest, len(str(name)) + 2) + 3, 70))


def _table_sheet(workbook: Any, name: str, table: Table) -> None:
    sheet = workbook.add_worksheet(name[:31])
    write_frame(workbook, sheet, table.frame, percents=table.percents)
    _fit_columns(sheet, table.frame)
    sheet.freeze_panes(1, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    if table.note:
        row, last = len(table.frame) + 2, len(table.frame.columns) - 1
        look = workbook.add_format({"italic": True, "text_wrap": True, "valign": "top"})
        sheet.merge_range(row, 0, row, last, "", look)
        sheet.write_string(row, 0, f"{table.title}. {table.note}", look)
        sheet.set_row(row, 15 * (2 + len(table.note) // 80))
    else:
        sheet.autofilter(0, 0, len(table.frame), len(table.frame.columns) - 1)


def _matrix_sheet(workbook: Any, tables: Sequence[Table]) -> None:
    sheet, top, bold = workbook.add_worksheet("Confusion matrices"), 0, workbook.add_format({"bold": True})
    sheet.set_column(0, 0, 28)
    sheet.set_column(1, max(len(table.frame) for table in tables), 14)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    for table in tables:
        size = len(table.frame)
        sheet.write_string(top, 0, table.title, bold)
        sheet.write_string(top + 1, 0, table.note)
        write_frame(workbook, sheet, table.frame, top + 2)
        shading = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#6BAED6"}
        sheet.conditional_format(top + 3, 1, top + 2 + size, size, shading)
        top += size + 5


def report_workbook(paragraphs: Sequence[str], tables: Sequence[Table]) -> bytes:
    buffer = io.BytesIO()
    plain = sorted(
        (table for table in tables if not table.is_matrix),
        key=lambda table: (table.name not in WORKSHEET_ORDER, table.name == "record"),
    )
    with new_workbook(buffer) as workbook:
        for table in plain:
            _table_sheet(workbook, table.name.replace("-", " ").capitalize(), table)
        if matrices := [table for table in tables if table.is_matrix]:
            _matrix_sheet(workbook, matrices)
        sheet, wrapped = workbook.add_worksheet("Methods"), workbook.add_format({"text_wrap": True, "valign": "top"})
        sheet.set_column(0, 0, 120)
        sheet.fit_to_pages(1, 0)
        for row, text in enumerate(paragraphs):
            sheet.write_string(row, 0, _fitted(text), wrapped)
            sheet.set_row(row, min(15 * (2 + len(text) // 120), 409))
    return buffer.getvalue()


def frame_workbook(name: str, frame: pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    with new_workbook(buffer) as workbook:
        _table_sheet(workbook, name, Table(name, name, frame))
    return buffer.getvalue()
