"""The rows of a table that count: those with their keys, and one of each repeat."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.ledger import Reason
from reliability_core.data.reading import Role, Rows, TableReading
from reliability_core.data.wording import quoted, rows_phrase
from reliability_core.sheets.apply.ids import row_ids
from reliability_core.sheets.formats.table import Column, Table, count_combinations, row_keys
from reliability_core.sheets.sheet import Sheet, cut


@dataclass(frozen=True, eq=False)
class KeptRows:
    reading: TableReading
    sheet: Sheet
    dropped: dict[Reason, Array]  # the numbers of the other rows of data


class RepeatedRows(InputError):
    """Rows have the same keys, and the reading does not say which one counts."""

    def __init__(self, sheet: Sheet, keys: list[Column]) -> None:
        codes = row_keys(keys)[0]
        is_repeat = pd.Series(codes).duplicated().to_numpy()
        first = int(np.argmax(is_repeat))
        id, *others = (column.cells([first])[0] for column in keys)
        whose = "".join(f" for “{other}”" for other in others)
        n_more = len(np.unique(codes[is_repeat])) - 1
        more = f" (as are {n_more:,} more)" if n_more else ""
        rows = rows_phrase(sheet.rows[codes == codes[first]])
        super().__init__(f"“{sheet.name}”: “{id}” is repeated{whose}, in {rows}{more}.")
        self.sheet, self.keys, self.share = sheet, keys, is_repeat.mean()


class KeylessRows(InputError):
    """Rows have ratings, but nothing that says where they belong."""

    def __init__(self, sheet: Sheet, columns: list[str], rows: Array) -> None:
        super().__init__(f"“{sheet.name}”, {rows_phrase(rows)}: there are ratings, but {quoted(columns)} is empty.")
        self.sheet, self.columns, self.rows = sheet, columns, rows


def kept_rows(table: Table, reading: TableReading) -> KeptRows:
    if reading.use == "nothing":
        return KeptRows(reading, cut(table, Rows(first=len(table) + 1)), {})
    sheet, dropped = cut(table, reading.rows), {}
    listed = {column.name for column in reading.columns}
    if changed := [
        name for name in dict.fromkeys([*listed, *sheet.columns]) if (name in listed) != (name in sheet.columns)
    ]:
        raise InputError(f"“{table.name}” and its saved reading differ in {quoted(changed)}. Read it afresh.")
    if reading.use != "ratings":
        return KeptRows(reading, sheet, {})
    is_keyless = _lack_keys(sheet, reading)
    if is_keyless.any():
        dropped[Reason.NO_ID] = sheet.rows[is_keyless]
        sheet = sheet.keep(~is_keyless)
    if reading.position is None and reading.expansion != "applied":
        ids = [row_ids(sheet, reading.named(Role.ID))] if reading.named(Role.ID) else []
        names = [name for role in (Role.CODER, Role.ITEM, Role.OCCASION) for name in reading.named(role)]
        keys = ids + [sheet.columns[name] for name in names]
        if keys and count_combinations(keys) < len(sheet.rows):
            if reading.duplicates is None:
                raise RepeatedRows(sheet, keys)
            in_order = pd.Series(row_keys(keys)[0]).take(_order_in_time(sheet, reading.order_by))
            is_repeat = in_order.duplicated(reading.duplicates).sort_index().to_numpy()
            dropped[Reason.REPEATED] = sheet.rows[is_repeat]
            sheet = sheet.keep(~is_repeat)
    return KeptRows(reading, sheet, dropped)


def _order_in_time(sheet: Sheet, name: str | None) -> Array:
    if name is None:
        return np.arange(len(sheet.rows))
    column = sheet.columns[sheet.require(name)]
    times = pd.to_datetime(column.texts.to_pandas(), format="ISO8601", utc=True, errors="coerce")
    is_unclear = (times.isna().to_numpy() & ~column.missing_texts)[column.codes]
    if is_unclear.any():  # 03/04 is March to some and April to others
        raise InputError(
            f"“{sheet.name}”, {rows_phrase(sheet.rows[is_unclear])}: “{name}” decides which repeated row counts, but "
            "is not written like 2024-03-31 14:05. Use the file as it was exported, or format the column so."
        )
    return np.argsort(times.rank(method="dense", na_option="top").to_numpy()[column.codes], kind="stable")


def _lack_keys(sheet: Sheet, reading: TableReading) -> Array:
    """The rows with an empty id, coder, item or occasion."""
    is_keyless = np.zeros(len(sheet.rows), bool)
    for role in (Role.ID, Role.CODER, Role.ITEM, Role.OCCASION):
        keys = [sheet.columns[name] for name in reading.named(role)]
        # NA is Namibia and somebody's initials, so only an empty cell is absent.
        empty_texts = [~sheet.table.is_written(key) for key in keys]
        if not keys or not keys[0].counts[empty_texts[0]].any():
            continue
        is_empty = np.all([empty[key.codes] for key, empty in zip(keys, empty_texts, strict=True)], axis=0)
        if role is Role.OCCASION and reading.named(Role.CODER):  # a gold coding may have none at all
            coder = sheet.columns[reading.named(Role.CODER)[0]].codes
            is_empty &= np.isin(coder, coder[~is_empty])
        ratings = [sheet.columns[name] for name in reading.named(Role.RATING)]
        is_rated = np.any([~column.missing_texts[column.codes] for column in ratings], axis=0)
        if (is_empty & is_rated).any():
            raise KeylessRows(sheet, reading.named(role), sheet.rows[is_empty & is_rated])
        is_keyless |= is_empty
    return is_keyless
