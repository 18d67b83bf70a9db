"""A sheet is a table cut to its rows of data, with its columns under their names."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.labels import label_keys, name_key, to_numpy
from reliability_core.data.reading import Rows
from reliability_core.data.wording import quoted, rows_phrase
from reliability_core.sheets.formats.table import Column, Table
from reliability_core.sheets.profile import Profile


@dataclass(frozen=True, eq=False)
class Sheet:
    table: Table
    layout: Rows
    columns: dict[str, Column]
    rows: Array  # each data row's number in the table, from 1
    headers: dict[str, str]  # each column's header as written: it may be empty, or the same as another's
    places: dict[str, int]  # each column's place in the table

    @property
    def name(self) -> str:
        return self.table.name

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        return {name: Profile(column) for name, column in self.columns.items()}

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {name_key(name): name for name in reversed(self.columns)}

    def find(self, name: str) -> str | None:
        return name if name in self.columns else self._by_key.get(name_key(name))

    def require(self, name: str) -> str:
        found = self.find(name)
        if found is None:
            raise InputError(f"“{self.name}” has no column “{name}”. Choose from {quoted(self.columns, 15, 'or')}.")
        return found

    def keep(self, rows: Array) -> Sheet:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[rows])


def cut(table: Table, layout: Rows) -> Sheet:
    """Proposing and applying share the result, and with it what is known about its columns."""
    if layout not in table.sheets:
        is_whole = not layout.fill_down and not layout.where
        table.sheets[layout] = _cut(table, layout) if is_whole else _narrowed(table, layout)
    return table.sheets[layout]


def _cut(table: Table, layout: Rows) -> Sheet:
    if layout.length not in (None, len(table)) or max(layout.header, default=0) > len(table):
        raise InputError(f"“{table.name}” does not have the rows that this reading was made for. Read it afresh.")
    is_data = np.ones(len(table), bool) if layout.keeps_empty else table.cells_per_row > 0
    is_data[: layout.first - 1] = False
    is_data[layout.last or len(table) :] = False
    is_data[rows_like_header(table, layout)] = False
    body = np.flatnonzero(is_data)
    is_unbroken = len(body) and body[-1] - body[0] + 1 == len(body)
    columns, headers, places = {}, {}, {}
    for place, header in enumerate(_headers(table, layout, body)):
        column = table.columns[place].take(slice(body[0], body[-1] + 1) if is_unbroken else body)
        header = " ".join(header.split())
        if header or column.counts[~column.blank_texts].any():
            name = header or f"column {place + 1}"
            name = f"{name} ({place + 1})" if name in columns else name
            columns[name], headers[name], places[name] = column, header, place
    return Sheet(table, layout, columns, body + 1, headers, places)


def rows_like_header(table: Table, layout: Rows) -> Array:
    """The places of the header's rows, and of their repeats, as on each printed page."""
    found = [np.zeros(0, int)]
    for row in layout.header:
        first, *others = table.columns
        same = np.flatnonzero(first.codes == first.codes[row - 1])
        for column in others:
            same = same[column.codes[same] == column.codes[row - 1]]
        found.append(same)
    return np.unique(np.concatenate(found))


def _headers(table: Table, layout: Rows, body: Array) -> list[str]:
    if table.header is not None:
        return list(table.header)
    if not layout.header:
        return [""] * len(table.columns)
    *upper_rows, names = table.rows([row - 1 for row in layout.header])
    for upper in reversed(upper_rows):
        names = _joined(upper, names)
    n_names = max(table.odd_fields.get(row - 1, table.usual_fields) for row in layout.header)
    if not table.usual_fields or not len(body):
        return names
    overflow = np.zeros(len(body), bool)
    for column in table.columns[n_names:]:
        overflow |= ~column.blank_texts[column.codes[body]]
    if overflow.all() and table.usual_fields == n_names + 1:  # R leaves its row names without a header
        return ["", *names[:-1]]
    if overflow.any():  # ratings may have slid into the wrong columns
        raise InputError(
            f"“{table.name}”, {rows_phrase(body[overflow] + 1)}: there are more cells than the {n_names} in the "
            f"header. Put quotation marks around text that holds a “{table.delimiter}”, or name the extra column."
        )
    return names


def has_repeats(row: list[str]) -> bool:
    names = [name_key(cell) for cell in row if cell]
    return len(set(names)) < len(names)


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """The lower names; where they repeat, each with the name that spans it from above."""
    if not has_repeats(lower):
        return [below or above for above, below in zip(upper, lower, strict=True)]
    names, group = [], ""
    for above, below in zip(upper, lower, strict=True):
        group = above or group
        names.append(f"{group} / {below}" if group and below and below != group else below or above)
    return names


def _narrowed(table: Table, layout: Rows) -> Sheet:
    sheet = cut(table, layout.but(fill_down=(), where=()))
    filled = {name: filled_down(sheet.columns[name]) for name in map(sheet.require, layout.fill_down)}
    sheet = replace(sheet, layout=layout, columns=sheet.columns | filled)
    for name, values in layout.where:
        column = sheet.columns[sheet.require(name)].worded()
        is_wanted = to_numpy(pc.is_in(label_keys(column.texts), label_keys(values)))
        if "" in values:
            is_wanted |= column.missing_texts
        sheet = sheet.keep(is_wanted[column.codes])
    return sheet


def filled_down(column: Column) -> Column:
    written = np.where(column.missing_texts[column.codes], 0, np.arange(len(column)))
    return replace(column, codes=column.codes[np.maximum.accumulate(written)])
