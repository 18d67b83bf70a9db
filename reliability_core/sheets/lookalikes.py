"""Layouts that are read only on request look like a column per coder, and would give a wrong figure as one."""

from itertools import pairwise

import numpy as np

from reliability_core.errors import InputError, Remedy
from reliability_core.labels import label_key
from reliability_core.sheets import vocabulary
from reliability_core.sheets.evidence import FEWEST_ROWS, SAMPLED_ROWS, Sample, mean_agreement
from reliability_core.sheets.options import LAYOUTS
from reliability_core.sheets.roles import Reading

COMPARED = 12


def require_no_lookalike(reading: Reading) -> None:
    options, names = reading.options, reading.columns
    if options.layout or options.columns or options.named_coders or len(names) < 2:
        return
    if 2 * sum(name in vocabulary.CODER_NAME for name in names) > len(names):
        return
    signs = (
        ("crosstab", "its rows and columns have the same names", _is_crosstab),
        ("counts", "every row adds up to the same number", _is_counts),
        ("transposed", "its rows agree with each other, and its columns do not", _is_transposed),
    )
    for layout, why, applies in signs:
        if applies(reading):
            table = reading.sheet.name
            raise InputError(
                f"“{table}” may not have a column per coder: {why}. Say which with --layout {layout} or --layout wide.",
                [Remedy(LAYOUTS[each], {"layout": each}, table) for each in (layout, "wide")],
            )


def _is_crosstab(reading: Reading) -> bool:
    sheet = reading.sheet
    if len(sheet.rows) > len(sheet.columns) + 1:
        return False
    grid = [list(row) for row in zip(*(column.cells() for column in sheet.columns.values()), strict=True)]
    # The header repeats the labels below it, so it may have been taken for data.
    header, *body = [list(sheet.columns), *grid] if sheet.header_row or sheet.table.header else grid
    labels = [label_key(row[0]) for row in body if row[0] not in vocabulary.TOTAL]
    across = {label_key(name) for name in header[1:] if name not in vocabulary.TOTAL}
    is_square = len(labels) == len(across) > 1 and set(labels) == across
    return is_square and all(cell.isdigit() or not cell for row in body for cell in row[1:])


def _is_counts(reading: Reading) -> bool:
    sheet = reading.sheet
    if len(sheet.rows) < FEWEST_ROWS or not all(sheet.profiles[name].is_numeric for name in reading.columns):
        return False
    values = np.nan_to_num([Sample.of(sheet.columns[name]).values for name in reading.columns])
    totals = values.sum(0)
    return bool(
        values.min() == 0 and not (values % 1).any() and totals.min() == totals.max() > 1 and np.ptp(values, 1).any()
    )


def _is_transposed(reading: Reading) -> bool:
    sheet = reading.sheet
    if len(sheet.rows) < 2 or len(reading.columns) < max(FEWEST_ROWS, 2 * len(sheet.rows)):
        return False
    cells = [sheet.columns[name].cells(slice(COMPARED)) for name in reading.columns[:SAMPLED_ROWS]]
    rows = mean_agreement(list(pairwise(map(Sample.of_cells, zip(*cells, strict=True)))))
    columns = mean_agreement(list(pairwise(map(Sample.of_cells, cells[: 5 * COMPARED]))))
    return rows.is_beyond_chance and rows.strength > 0.3 and columns.strength < rows.strength / 2
