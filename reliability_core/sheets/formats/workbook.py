"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from reliability_core.data.arrays import Array
from reliability_core.data.errors import MAX_CELLS, require_within
from reliability_core.sheets.formats.markup import Markup, Place
from reliability_core.sheets.formats.table import Column, Table

HEADER_ROWS = 3


def read_workbook(name: str, data: bytes, markups: Mapping[str, Markup], knows_merges: bool = True) -> list[Table]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    tables, n_cells = [], 0
    for about in workbook.sheets_metadata:
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=knows_merges)
        if sheet.end is None:
            continue
        n_cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
        require_within(f"“{name}”", n_cells, MAX_CELLS, "cells")
        cells = np.array(sheet.to_python(skip_empty_area=False, preserve_errors=True), object)
        markup = markups.get(about.name, Markup())
        _fill_merged_cells(cells, (knows_merges and sheet.merged_cell_ranges) or markup.merges)
        hidden = {place for span in markup.hidden for place in range(span.start, min(span.stop, cells.shape[1]))}
        table = Table(
            name,
            list(map(Column.of_values, cells.T)),
            worksheet=about.name,
            is_hidden=about.visible != SheetVisibleEnum.Visible,
            hidden_columns=frozenset(hidden),
            uncalculated_columns=frozenset(markup.uncalculated),
        )
        tables.append(table)
    return tables


def _fill_merged_cells(cells: Array, merges: Sequence[tuple[Place, Place]]) -> None:
    """A merged cell holds for all that it covers. A title, a heading or a note stays in its first column."""
    if not merges:
        return
    is_filled = cells != ""
    first_row, first_column = np.argmax(is_filled.sum(1) > 1), np.argmax(is_filled.any(0))
    unmerged = cells.copy()
    for (top, left), (bottom, right) in merges:
        unmerged[top : bottom + 1, left : right + 1] = ""
    below_header = [set(column) for column in unmerged[first_row + 1 :].T]
    for (top, left), (bottom, right) in merges:
        if top >= cells.shape[0] or left >= cells.shape[1]:
            continue
        value = cells[top, left]
        is_label = top > first_row and any(value in column for column in below_header[left : right + 1])
        is_score = isinstance(value, int | float) and top >= first_row + HEADER_ROWS and left > first_column
        cells[top : bottom + 1, left : (right if is_label or is_score else left) + 1] = value
