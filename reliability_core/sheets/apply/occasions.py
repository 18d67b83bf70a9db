"""Split each id into a unit for each of its occasions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import require_within
from reliability_core.data.labels import name_key
from reliability_core.data.occasions import MAX_OCCASIONS, Occasions, in_order_of_time
from reliability_core.data.ratings import LogEntry
from reliability_core.data.reading import ColumnReading, Role
from reliability_core.data.wording import quoted
from reliability_core.sheets.apply.ids import JOINER, joined, without_decimal_zeros
from reliability_core.sheets.apply.rows import KeptRows
from reliability_core.sheets.formats.table import Column

UNDATED = -1


def _of_rows(kept: KeptRows) -> Column | None:
    columns = [without_decimal_zeros(kept.sheet.columns[name].worded()) for name in kept.reading.named(Role.OCCASION)]
    return joined(columns) if columns else None


def occasion_names(parts: Sequence[KeptRows], log: list[LogEntry]) -> list[str]:
    names: dict[str, str] = {}
    for kept in parts:
        rows = _of_rows(kept)
        written = rows.texts.take(pd.unique(rows.codes)).to_pylist() if rows else []
        for name in filter(None, [*written, *(column.occasion for column in kept.reading.rating_columns)]):
            names.setdefault(name_key(name), name)
        require_within(f"“{kept.reading.name}”", len(names), MAX_OCCASIONS, "occasions")
    if len(names) < 2:
        return list(names.values())
    if ordered := in_order_of_time(names.values()):
        return ordered
    message = f"The occasions are taken to run as they appear: {quoted(names.values())}. If they do not, number them."
    log.append(LogEntry("", message, check=True))
    return list(names.values())


class Calendar:
    """The units that the sheets' subjects and occasions make. ``subjects`` has each part's codes, by unit suffix."""

    def __init__(
        self, names: list[str], ids: pd.Index, parts: Sequence[KeptRows], subjects: Sequence[dict[str | None, Array]]
    ) -> None:
        self._codes = {name_key(name): code for code, name in enumerate(names)}
        self._of_rows = {kept.reading.name: self._row_codes(kept) for kept in parts}
        keys, is_dated = [], np.zeros(len(ids), bool)
        for kept, by_suffix in zip(parts, subjects, strict=True):
            for column in {(each.unit, each.occasion): each for each in kept.reading.rating_columns}.values():
                subject, occasion = by_suffix[column.unit], self.codes(kept, column)
                keys.append(self._key(subject, occasion)[occasion != UNDATED])
                is_dated[subject[occasion != UNDATED]] = True
        self._keys = np.unique(np.concatenate([*keys, self._key(np.flatnonzero(~is_dated), 0)]))
        subject_of_unit, of_unit = np.divmod(self._keys, len(names))
        headers = [name for kept in parts for name in kept.reading.named(Role.OCCASION)]
        self.occasions = Occasions(tuple(names), of_unit, ids, subject_of_unit, [*headers, "occasion"][0])
        self._n_units_of = np.bincount(subject_of_unit)

    def _row_codes(self, kept: KeptRows) -> Array:
        rows = _of_rows(kept)
        if rows is None:
            return np.full(len(kept.sheet.rows), UNDATED)
        return np.array([self._codes.get(name_key(text), UNDATED) for text in rows.texts.to_pylist()])[rows.codes]

    def _key(self, subject: Array, occasion: Array | int) -> Array:
        return subject.astype(np.int64) * len(self._codes) + np.maximum(occasion, 0)

    def codes(self, kept: KeptRows, column: ColumnReading) -> Array:
        """The occasion of each cell."""
        of_rows = self._of_rows[kept.reading.name]
        return np.full_like(of_rows, self._codes[name_key(column.occasion)]) if column.occasion else of_rows

    def first_units(self, subject: Array, occasion: Array) -> Array:
        return np.searchsorted(self._keys, self._key(subject, occasion)).astype(np.int32)

    def spread(self, subject: Array, occasion: Array) -> tuple[Array, Array]:
        """Positions of cells, and their units. An undated cell comes once for each of its subject's occasions."""
        copies = np.where(occasion == UNDATED, self._n_units_of[subject], 1)
        at = np.repeat(np.arange(len(subject)), copies)
        copy = np.arange(len(at)) - (np.cumsum(copies) - copies)[at]
        return at, (self.first_units(subject, occasion)[at] + copy).astype(np.int32)

    @property
    def units(self) -> pd.Index:
        own = self.occasions
        ids = own.subjects[own.subject_of_unit]
        return (ids + JOINER + pd.Index(own.names, dtype="str")[own.of_unit]).rename("id") if own.recur else ids
