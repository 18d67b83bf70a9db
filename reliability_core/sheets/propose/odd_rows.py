"""Rows at either end of a table that are unlike the rest: descriptions, totals and notes."""

import re

import numpy as np
import pyarrow.compute as pc

from reliability_core.data.arrays import Array
from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.labels import MISSING, number, numbers, to_numpy
from reliability_core.data.reading import Rows
from reliability_core.data.wording import quoted, rows_phrase
from reliability_core.sheets.formats.table import Column, Table
from reliability_core.sheets.options import for_tables
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.sheet import rows_like_header

ROWS_COMPARED, FEWEST_COMPARED, COLUMNS_COMPARED, LONGEST_FOOTER = 60, 5, 40, 15
SUBTOTAL = r"(?i)^(sub-? ?)?total\b"
RULE_OR_UNIT = re.compile(r":?[-–—=_]+:?|\(.+\)|\[.+\]")


def first_data_row(table: Table, body: Array, may_ask: bool) -> int | None:
    """The row after a line of dashes, of units such as (1-5), or of descriptions."""
    if len(body) < 3:
        return None
    first, second = table.rows(body[:2] - 1)
    for row, cells in zip(body, (first, second), strict=False):
        if cells[0].startswith('{"ImportId"'):  # Qualtrics ends its header so, even with its own columns deleted
            return int(row) + 1
    left = next(place for place, cell in enumerate(first) if cell)
    if all(map(RULE_OR_UNIT.fullmatch, filter(None, first))):
        is_label = table.columns[left].counts[table.columns[left].codes[body[0] - 1]] > 1
        return None if is_label or RULE_OR_UNIT.fullmatch(second[left]) else int(body[0]) + 1
    if may_ask and _n_foreign(table, body[0], body[1 : 1 + ROWS_COMPARED]) > 1:
        choices = [
            Choice("It describes the columns", for_tables([table.name], {"first_row": int(body[0]) + 1})),
            Choice("It is a unit", for_tables([table.name], {"first_row": int(body[0])})),
        ]
        shown = quoted(list(filter(None, first)), 3)
        raise Question(
            f"Row {body[0]} of “{table.name}” ({shown}) is unlike the others. What is it?", choices, table.name
        )
    return None


def last_data_row(table: Table, body: Array, may_ask: bool) -> int | None:
    """The row before a footer. A footer is foreign to its columns, and also says what it is or stands apart."""
    usual = body[: max(len(body) - LONGEST_FOOTER, len(body) // 2)][-ROWS_COMPARED:]
    start, is_settled = len(body), False
    for at in range(len(body) - 1, max(len(body) - LONGEST_FOOTER - 1, 1), -1):
        cells = table.rows([body[at] - 1])[0]
        written = [cell for cell in cells if cell not in MISSING]
        left = cells.index(written[0]) if written else 0
        is_new = table.columns[left].counts[table.columns[left].codes[body[at] - 1]] == 1
        is_named = bool(is_new) and cells[left] in vocabulary.SUMMARY and not re.search(r"\d$", cells[left])
        is_among_letters = len(cells[left]) == 1 and len(table.columns[left].cells(usual[-1:] - 1)[0]) == 1
        is_statistic = cells[left] in vocabulary.STATISTIC and not is_among_letters
        has_figures = len(written) > 1 and np.isfinite(numbers([cell.rstrip("% ") for cell in written[1:]])).all()
        is_foreign = _n_foreign(table, body[at], usual) > 0
        is_apart = body[at] > body[at - 1] + 1 and body[1] == body[0] + 1
        if len(written) == 1 and is_new and _is_note(written[0], table.columns[left].cells(usual - 1)):
            start, is_settled = at, True
        elif is_foreign:
            start, is_settled = at, is_named or is_apart
        elif is_new and has_figures and (is_statistic or (is_named and len(cells[left].split()) < 3)):
            start, is_settled = at, (is_named and is_statistic) or is_apart
        elif len(written) > 1 and not (is_named or (is_apart and start < len(body))):
            break
    if start == len(body) or not (is_settled or may_ask):
        return None
    if is_settled:
        return int(body[start]) - 1
    choices = [
        Choice("No, it is a footer", for_tables([table.name], {"last_row": int(body[start]) - 1})),
        Choice("Yes, it holds ratings", for_tables([table.name], {"last_row": int(body[-1])})),
    ]
    shown = quoted(list(filter(None, table.rows([body[start] - 1])[0])), 3)
    text = f"The end of “{table.name}”, {rows_phrase(body[start:])} ({shown}), is unlike the rest."
    raise Question(f"{text} Is it part of the table?", choices, table.name)


def require_one_table(table: Table, header: int, body: Array) -> None:
    """A subtotal or a second header between the rows would pass for a unit."""
    first = table.columns[0]
    is_suspect = to_numpy(pc.match_substring_regex(first.texts, SUBTOTAL))
    if not first.blank_texts[first.codes[header - 1]]:
        is_suspect = is_suspect | (np.arange(len(first.texts)) == first.codes[header - 1])
    if not first.counts[is_suspect].sum() > 1:
        return
    rows = np.setdiff1d(body[is_suspect[first.codes[body - 1]]], rows_like_header(table, Rows((header,))) + 1)
    for row in rows[:LONGEST_FOOTER]:
        cells = table.rows([row - 1])[0]
        is_header = first.codes[row - 1] == first.codes[header - 1] and cells[0] in vocabulary.ID
        if is_header or _n_foreign(table, row, body[body < row][-ROWS_COMPARED:]) > 0:
            raise InputError(
                f"“{table.name}”, row {row} ({quoted(list(filter(None, cells)), 3)}): this is a subtotal, or starts "
                "another table. Delete the row, save each table on its own, or set the first and last row."
            )


def _is_note(cell: str, above: list[str]) -> bool:
    return cell.startswith("# ") or cell.count(" ") > 1 + max((each.count(" ") for each in above), default=0) * 2


def _n_foreign(table: Table, row: int, usual: Array) -> int:
    """By how many the row's foreign cells outnumber its familiar labels."""
    if len(usual) < FEWEST_COMPARED:
        return 0
    return sum(_foreignness(column, row, usual) for column in table.columns[1:COLUMNS_COMPARED])


def _foreignness(column: Column, row: int, usual: Array) -> int:
    """1 for a cell of another kind than its column's, -1 for one of its labels, and 0 where nothing can be said."""
    code = column.codes[row - 1]
    if column.missing_texts[code]:
        return 0
    if column.counts[code] > 3 or code in column.codes[usual - 1]:
        return -1
    cell, others = column.cells([row - 1])[0], [each for each in column.cells(usual - 1) if each not in MISSING]
    if not others:
        return 0
    value, values = number(cell.rstrip("% ")), numbers(others)
    has_labels = 2 * len(set(others)) <= len(others)
    if np.isnan(values).all():
        is_longer = cell.count(" ") > max(each.count(" ") for each in others) + 1
        return int(has_labels and (np.isfinite(value) or is_longer))
    if np.isnan(values).any():
        return 0
    is_beyond = value > values.max() + (1 if has_labels else 3 * np.ptp(values))
    return int(np.isnan(value) or is_beyond or (has_labels and value % 1 > 0 and not (values % 1).any()))
