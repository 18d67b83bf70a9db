"""Where a table's header is, and where its rows of data begin and end."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from string import ascii_uppercase

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.labels import MISSING, label_key, numbers, yes_or_no
from reliability_core.data.reading import Rows
from reliability_core.data.wording import quoted
from reliability_core.sheets.apply.counts import NO_COUNT
from reliability_core.sheets.formats.table import Column, Table
from reliability_core.sheets.options import ReadOptions, for_tables
from reliability_core.sheets.profile import FEW_ROWS
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.odd_rows import first_data_row, last_data_row, require_one_table
from reliability_core.sheets.propose.totals import is_total
from reliability_core.sheets.sheet import Sheet, has_repeats

ROWS_SEARCHED = 60
LONGEST_TITLE = 20  # rows
ROWS_ABOVE_CROSS_TABLE = 5  # at most; the search for one reads every row below
LONGEST_ID_NAME = 30  # characters: a longer cell that mentions an id is a title
SHARED_LABELS = 2 / 3  # of a cross table's labels stand both across and down, as one coder may never have used some
Row = list[str]


def find_rows(table: Table, options: ReadOptions, is_headed: bool = False, may_ask: bool = True) -> Rows:
    filled = np.flatnonzero(table.cells_per_row > 0)
    filled += 1
    header: tuple[int, ...] = ()
    if table.header is None and len(filled):
        header = _header(table, filled, options, is_headed)
    first, last = _first_and_last(table, header, filled, options, may_ask)
    if last and last >= filled.max(initial=0):
        last = None
    if header and may_ask and not is_headed:
        body = filled[(filled >= first) & (filled <= (last or len(table)))]
        require_one_table(table, header[-1], body)
    return Rows(
        header,
        first,
        last,
        length=len(table) if last else None,
        keeps_empty=bool(options.empty_rows),
        fill_down=options.fill_down or (),
        where=tuple(options.where.items()),
    )


def _first_and_last(
    table: Table, header: tuple[int, ...], filled: Array, options: ReadOptions, may_ask: bool
) -> tuple[int, int | None]:
    """The numbers of the first and the last row of data. ``filled`` has those of all rows that are not empty."""
    first = options.first_row or _below_titles_and_header(table, header, filled)
    if header and not options.last_row and _heads_cross_table(table, header[-1], _row(table, header[-1]), filled):
        last = int(filled[-1])
        return first, last - 1 if _ends_in_totals(table, _from_row(first, filled)) else last
    if header and not options.first_row:
        first = first_data_row(table, _from_row(first, filled), may_ask) or first
    return first, options.last_row or last_data_row(table, _from_row(first, filled), may_ask)


def _from_row(first: int, filled: Array) -> Array:
    return filled[np.searchsorted(filled, first) :]


def _below_titles_and_header(table: Table, header: tuple[int, ...], filled: Array) -> int:
    if header:
        return max(header) + 1
    if table.header is not None or not len(filled):
        return 1
    rows = table.rows(filled[:ROWS_SEARCHED] - 1)
    return int(filled[_first_table_row(rows, filled)])


def _row(table: Table, number: int) -> Row:
    return table.rows([number - 1])[0]


def looks_crossed(sheet: Sheet) -> bool:
    return bool(sheet.layout.header or sheet.table.header) and _is_cross_table(
        list(sheet.headers.values()), list(sheet.columns.values()), np.arange(len(sheet.rows))
    )


def _heads_cross_table(table: Table, row: int, cells: Row, filled: Array) -> bool:
    return _is_cross_table(cells, table.columns, filled[np.searchsorted(filled, row, "right") :] - 1)


def _header(table: Table, filled: Array, options: ReadOptions, is_headed: bool) -> tuple[int, ...]:
    stated = options.header_row
    if stated in (0, (), (0,)):
        return ()
    if stated is None:
        return _guessed_header(table, filled, is_headed)
    stated_rows = (stated,) if isinstance(stated, int) else stated
    for row in stated_rows:
        if row not in filled:
            raise InputError(f"“{table.name}”: row {row} is empty, so it is not the header. Choose another.")
    if isinstance(stated, tuple):
        return tuple(sorted(stated))
    at = int(np.searchsorted(filled, stated))
    return _with_second_row(table.rows(filled[: at + ROWS_SEARCHED] - 1), filled, at)


def _guessed_header(table: Table, filled: Array, is_headed: bool) -> tuple[int, ...]:
    rows = table.rows(filled[:ROWS_SEARCHED] - 1)
    for row, cells in zip(filled[: ROWS_ABOVE_CROSS_TABLE + 1], rows, strict=False):
        if not cells[0].isdigit() and _heads_cross_table(table, row, cells, filled):
            return (int(row),)
    at = _first_table_row(rows, filled)
    if not is_headed and _is_data(table, int(filled[at]), rows[at], rows[at + 1 :]):
        return ()
    return _with_second_row(rows, filled, at)


def _with_second_row(rows: list[Row], filled: Array, at: int) -> tuple[int, ...]:
    """The number of the header row ``rows[at]``, with the one below or above it if that is part of the header."""
    if at + 2 < len(rows) and _continues_header(rows[at], rows[at + 1], rows[at + 2 :]):
        return int(filled[at]), int(filled[at + 1])
    is_under_a_row = at > 0 and filled[at - 1] == filled[at] - 1 and _n_cells(rows[at - 1]) > 1
    if is_under_a_row and has_repeats(rows[at]):
        return int(filled[at - 1]), int(filled[at])
    return (int(filled[at]),)


def _ends_in_totals(table: Table, rows: Array) -> bool:
    *others, last = table.rows(rows - 1)
    left = next(place for place, cell in enumerate(last) if cell)
    return is_total(last[left], last[left + 1 :], [row[left + 1 :] for row in others])


def _is_surely_a_total(name: str) -> bool:
    return name in vocabulary.TOTAL and name not in vocabulary.LABEL_OR_TOTAL


def _is_cross_table(header: Row, columns: Sequence[Column], body: Array) -> bool:
    """The names across are the names down, and the rest are counts."""
    if not 2 <= len(body) <= 2 * len(columns):
        return False
    left = next((place for place, column in enumerate(columns) if column.cells(body[:1])[0]), 0)
    labels = columns[left].cells(body)
    is_label = np.array([bool(label) and not _is_surely_a_total(label) for label in labels])
    down = list(map(label_key, compress(labels, is_label)))
    across = {label_key(name) for name in set(header[left + 1 :]) if name and not _is_surely_a_total(name)}
    fewest_shared = max(2, SHARED_LABELS * max(len(down), len(across)))
    if len(set(down)) < len(down) or len(across.intersection(down)) < fewest_shared:
        return False
    counts = (cell for column in columns[left + 1 :] for cell in column.cells(body[is_label]))
    return all(cell.isdigit() or cell in ("", *NO_COUNT) for cell in counts)


def _n_cells(row: Row) -> int:
    return sum(map(bool, row))


def _first_table_row(rows: list[Row], numbers_: Array) -> int:
    """The first row that spans most of the columns, or names the id, and is no title."""
    n_used = sum(map(any, zip(*rows, strict=True)))
    for at, row in enumerate(rows[:-1][:LONGEST_TITLE]):
        is_caption = row[0].endswith(":") or row[0].startswith(("# ", "sep="))
        is_before_gap = numbers_[at + 1] > numbers_[at] + 1 and _n_cells(rows[at + 1]) > _n_cells(row)
        names_id = any(map(_is_name_of_id, row[:3]))
        if _n_cells(row) < min(2, n_used) or is_caption or is_before_gap:
            continue
        if names_id and not (_n_cells(row) == 2 and _stands_above_names(rows[at:])):
            return at
        if 2 * _n_cells(row) >= n_used and not _stands_above_names(rows[at:]):
            # Sparse rows of a file with no header are data, not titles.
            while at and _resembles(rows[at - 1], rows[at:]):
                at -= 1
            return at
    return 0


def _is_name_of_id(cell: str) -> bool:
    return cell in vocabulary.ID and len(cell) < LONGEST_ID_NAME and not re.search(r"[\d:]", cell)


def _stands_above_names(rows: list[Row]) -> bool:
    """A title that a comma has split starts at the left, and the first wider row below it holds names."""
    at = next((at for at, row in enumerate(rows[:6]) if _n_cells(row) > _n_cells(rows[0])), None)
    if at is None or not rows[0][0] or len(rows) < at + 3:
        return False
    return _are_names([cell for cell in rows[at] if cell], rows[at + 1 :]) and not has_repeats(rows[at])


def _are_names(cells: Row, below: list[Row]) -> bool:
    seen = {cell for row in below for cell in row}
    return bool(cells) and seen.isdisjoint(cells) and bool(np.isnan(numbers(cells)).all()) and not yes_or_no(cells)


def _resembles(row: Row, below: list[Row]) -> bool:
    """Whether every cell is a number, a label seen below, or an id shaped like those in its column."""
    seen = set(map(label_key, {cell for other in below for cell in other}))
    shapes = Counter(re.sub(r"\d+", "0", other[0]) for other in below)
    starts_with_id = 2 * shapes[re.sub(r"\d+", "0", row[0])] > len(below)
    cells = row[1:] if starts_with_id else row
    return all(cell in MISSING or label_key(cell) in seen or np.isfinite(numbers([cell])[0]) for cell in cells)


def _is_data(table: Table, number: int, row: Row, below: list[Row]) -> bool:
    if not below or not _resembles(row, below):
        return False
    cells = [cell for cell in row if cell]
    under = list({cell for other in below for cell in other if cell not in MISSING})
    if len(below) >= FEW_ROWS and np.isfinite(numbers(cells)).all() and np.isnan(numbers(under)).all():
        return False  # numbered coders above labels in words
    is_numbered = cells in ([str(n + start) for n in range(len(cells))] for start in (0, 1))
    is_lettered = len(cells) > 1 and cells == list(ascii_uppercase[: len(cells)])
    if is_lettered or (is_numbered and (len(cells) > 2 or (len(cells) == 2 and not row[0]))):
        as_data = Choice("It holds ratings", for_tables([table.name], {"header_row": 0}))
        as_header = Choice("It is the header", for_tables([table.name], {"header_row": number}))
        is_familiar = set(cells) <= set(under) and not is_lettered and len(cells) < len(below)
        text = f"“{table.name}” starts with {quoted(cells)}. Does that row hold ratings, or names?"
        raise Question(text, [as_data, as_header] if is_familiar else [as_header, as_data], table.name)
    # Coders A and B may well use labels A and B, but they do not head a column of ids.
    return len(set(cells)) < len(cells) or row[0] not in vocabulary.ID


def _continues_header(upper: Row, lower: Row, below: list[Row]) -> bool:
    """A second header row has no id, and holds names that do not come back as ratings."""
    first = next(place for place in range(len(upper)) if upper[place] or any(row[place] for row in below))
    is_under_groups = has_repeats(lower) and all(lower) and 2 * _n_cells(upper) <= len(upper)
    if (lower[first] not in ("", upper[first]) and not is_under_groups) or not all(row[first] for row in below[:5]):
        return False
    return _are_names([cell for cell, above in zip(lower, upper, strict=True) if cell and cell != above], below)
