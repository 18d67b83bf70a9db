"""Give every cell of ratings its unit, coder and item. A run is one column's cells for one item."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reliability_core.data.arrays import Array
from reliability_core.data.errors import MAX_CODERS, MAX_RATINGS, InputError, require_within
from reliability_core.data.labels import NO_ITEM_NAME, label_keys, name_key, natural_key, numbers, to_numpy
from reliability_core.data.occasions import Occasions
from reliability_core.data.ratings import LogEntry
from reliability_core.data.reading import Pairs, Role, TableReading
from reliability_core.data.wording import quoted
from reliability_core.sheets.apply.counts import expanded
from reliability_core.sheets.apply.ids import joined, match_units, matched_across_coders, numbered, row_ids
from reliability_core.sheets.apply.occasions import UNDATED, Calendar, occasion_names
from reliability_core.sheets.apply.rows import KeptRows, kept_rows
from reliability_core.sheets.formats.table import Column, Table, count_combinations


@dataclass(frozen=True, eq=False)
class Run:
    table: TableReading
    header: str
    unit: Array
    coder: Array
    cells: Column
    rows: Array
    probabilities: dict[str, Array] = field(default_factory=dict)  # by the header of their column
    has_distinct_units: bool = False
    undated_coders: tuple[int, ...] = ()  # those with a rating here that stands on all its occasions

    def take(self, at: Array) -> Run:
        probabilities = {header: values[at] for header, values in self.probabilities.items()}
        taken = self.unit[at], self.coder[at], self.cells.take(at), self.rows[at]
        return Run(self.table, self.header, *taken, probabilities, undated_coders=self.undated_coders)

    def dated(self, calendar: Calendar, occasion: Array) -> Run:
        """From subjects to units."""
        at, unit = calendar.spread(self.unit, occasion)
        undated = tuple(np.unique(self.coder[(occasion == UNDATED) & self.is_filled]).tolist())
        if len(at) == len(self.unit):
            return replace(self, unit=unit, undated_coders=undated)
        coder = np.broadcast_to(self.coder[0], len(at)) if self.has_one_coder else self.coder[at]
        return replace(self.take(at), unit=unit, coder=coder, undated_coders=undated)

    @property
    def has_one_coder(self) -> bool:
        return not self.coder.strides[0]

    @property
    def coders(self) -> list[int]:
        return self.coder[:1].tolist() if self.has_one_coder else np.flatnonzero(np.bincount(self.coder)).tolist()

    @property
    def is_filled(self) -> Array:
        return ~self.cells.missing_texts[self.cells.codes]


@dataclass(frozen=True, eq=False)
class Gathered:
    kept: list[KeptRows]  # for every table
    unit_of_row: dict[str, Array]  # for the tables in which a row is one unit
    units: pd.Index
    coders: list[str]
    by_item: dict[str, list[Run]]
    log: list[LogEntry]
    occasions: Occasions | None = None

    @property
    def runs(self) -> list[Run]:
        return [run for runs in self.by_item.values() for run in runs]


class NameIndex:
    """Numbers names in order of appearance, taking those that differ only in case or spacing as one."""

    def __init__(self, rename: Pairs = ()) -> None:
        self.names: list[str] = []
        self.respelled: dict[str, str] = {}
        self._rename = {name_key(old): new for old, new in rename}
        self._codes: dict[str, int] = {}

    def code(self, name: str) -> int:
        name = self._rename.get(name_key(name), name)
        code = self._codes.setdefault(name_key(name), len(self.names))
        if code == len(self.names):
            self.names.append(name)
        elif self.names[code] != name:
            self.respelled[name] = self.names[code]
        return code

    def spelled(self, name: str) -> str:
        return self.names[self.code(name)]

    def codes(self, column: Column) -> Array:
        used = np.flatnonzero(column.counts)
        recode = np.zeros(len(column.texts), np.int32)
        names = dict(zip(column.texts.take(used).to_pylist(), used, strict=True))
        for name in sorted(names, key=natural_key):
            recode[names[name]] = self.code(name)
        return recode[column.codes]


def gather(tables: Mapping[str, Table], readings: Sequence[TableReading], rename: Pairs) -> Gathered:
    kept = [kept_rows(tables[reading.name], reading) for reading in readings]
    parts = [expanded(each) for each in kept if each.reading.rating_columns and len(each.sheet.rows)]
    origin = quoted([each.reading.name for each in parts] or tables, 3) or "The data"
    if not parts:
        raise InputError(f"{origin}: no ratings were found. A sheet needs a header and a row for each unit.")
    columns = [each.sheet.columns[name] for each in parts for name in each.reading.named(Role.RATING)]
    require_within(
        origin, sum(column.counts[~column.missing_texts].sum() for column in columns), MAX_RATINGS, "ratings"
    )
    _require_equal_lengths([each for each in parts if each.reading.position == "aligned unit"])

    log: list[LogEntry] = []
    row_coders = [_row_coders(each) for each in parts]
    ids = [_unit_ids(each, coders, log) for each, coders in zip(parts, row_coders, strict=True)]
    units, unit_codes = match_units(ids, log)
    by_suffix = [_by_suffix(each.reading, codes) for each, codes in zip(parts, unit_codes, strict=True)]
    names = occasion_names(parts, log)
    calendar = Calendar(names, units, parts, by_suffix) if names else None
    coders, items = NameIndex(rename), NameIndex()
    by_item, unit_of_row = defaultdict(list), {}
    for each, row_coder, own in zip(parts, row_coders, by_suffix, strict=True):
        if len(own) == 1:
            first = each.reading.rating_columns[0]
            codes = own[first.unit]
            unit_of_row[each.reading.name] = (
                calendar.first_units(codes, calendar.codes(each, first)) if calendar else codes
            )
        for item, run in _runs(each, own, row_coder, coders, calendar):
            by_item[items.spelled(item)].append(run)
    require_within(origin, len(coders.names), MAX_CODERS, "coders")
    log += [
        LogEntry("", f"Took “{name}” to be “{known}”.") for name, known in (coders.respelled | items.respelled).items()
    ]
    gathered = Gathered(kept, unit_of_row, units, coders.names, dict(by_item), log)
    return _with_occasions(gathered, calendar) if calendar else gathered


def _with_occasions(gathered: Gathered, calendar: Calendar) -> Gathered:
    undated = np.unique(np.concatenate([run.undated_coders for run in gathered.runs]))
    occasions = replace(calendar.occasions, undated_coders=tuple(gathered.coders[int(code)] for code in undated))
    return replace(gathered, units=calendar.units, occasions=occasions)


def _require_equal_lengths(parts: list[KeptRows]) -> None:
    lengths: dict[str, int] = {}
    for each in parts:
        coders, places = _row_coders(each), _aligned_places(each)
        last = pd.Series(places + 1).groupby(coders.cells() if coders else [each.reading.name] * len(places)).max()
        lengths |= last.to_dict()
    if len(set(lengths.values())) > 1:
        sizes = ", ".join(f"“{name}” has {length:,}" for name, length in list(lengths.items())[:10])
        raise InputError(f"Rows cannot be matched by position, as their numbers differ: {sizes}. Add an id column.")


def _aligned_places(kept: KeptRows) -> Array:
    """An empty row keeps its place, or everything below it would shift."""
    coders = _row_coders(kept)
    if coders is None and not kept.reading.rows.where:
        return kept.sheet.rows - kept.reading.rows.first
    return _places_within(coders) if coders else np.arange(len(kept.sheet.rows))


def _places_within(groups: Column) -> Array:
    return pd.Series(groups.codes).groupby(groups.codes).cumcount().to_numpy()


def _row_values(kept: KeptRows, role: Role) -> Column | None:
    columns = [kept.sheet.columns[name].worded() for name in kept.reading.named(role)]
    return joined(columns) if columns else None


def _row_coders(kept: KeptRows) -> Column | None:
    reading, sheet = kept.reading, kept.sheet
    if reading.position == "coder":
        return numbered(np.arange(len(sheet.rows)), "coder ")
    if reading.position == "nameless coder":
        keys = reading.named(Role.ID) + reading.named(Role.ITEM) + reading.named(Role.OCCASION)
        return numbered(_places_within(row_ids(sheet, keys)), "rating ") if keys else None
    return _row_values(kept, Role.CODER)


def _unit_suffixes(reading: TableReading) -> list[str | None]:
    return list(dict.fromkeys(column.unit for column in reading.rating_columns)) or [None]


def _by_suffix(reading: TableReading, codes: Array) -> dict[str | None, Array]:
    suffixes = _unit_suffixes(reading)
    return dict(zip(suffixes, np.split(codes, len(suffixes)), strict=True))


def _unit_ids(kept: KeptRows, coders: Column | None, log: list[LogEntry]) -> Column:
    """The id of each row, once for each unit that the columns name."""
    reading, n_rows = kept.reading, len(kept.sheet.rows)
    parts = []
    if reading.position in ("unit", "aligned unit"):
        parts.append(numbered(np.arange(n_rows) if reading.position == "unit" else _aligned_places(kept)))
    elif reading.named(Role.ID):
        ids = row_ids(kept.sheet, reading.named(Role.ID))
        parts.append(matched_across_coders(ids, coders, log) if reading.named(Role.CODER) and coders else ids)
    suffixes = _unit_suffixes(reading)
    if suffixes != [None]:
        parts = [Column(np.tile(part.codes, len(suffixes)), part.texts) for part in parts]
        parts.append(Column.coded(np.repeat(np.arange(len(suffixes)), n_rows), [each or "" for each in suffixes]))
    if not parts:
        raise InputError(f"“{reading.name}” has no id column to match its rows by. Choose one.", see=["id_col"])
    return joined(parts)


def _runs(
    kept: KeptRows,
    unit_by_suffix: dict[str | None, Array],
    row_coders: Column | None,
    coders: NameIndex,
    calendar: Calendar | None,
) -> Iterator[tuple[str, Run]]:
    reading, sheet = kept.reading, kept.sheet
    if row_coders:
        require_within(f"“{sheet.name}”", count_combinations([row_coders]), MAX_CODERS, "coders")
    row_coder = coders.codes(row_coders) if row_coders else None
    rows_by_item = _rows_by_item(kept)
    probabilities: dict[str | None, dict[str, Array]] = defaultdict(dict)
    for column in reading.columns:
        if column.role is Role.PROBABILITY:
            probabilities[column.of][column.name] = probabilities_in(sheet.columns[column.name])
    for column in reading.rating_columns:
        coder = row_coder
        if coder is None or column.coder:
            coder = np.broadcast_to(np.int32(coders.code(column.coder or column.name)), len(sheet.rows))
        unit, cells = unit_by_suffix[column.unit], sheet.columns[column.name]
        run = Run(reading, column.name, unit, coder, cells, sheet.rows, probabilities[column.name], row_coder is None)
        occasion = calendar.codes(kept, column) if calendar else np.zeros(0, int)
        if not rows_by_item:
            yield column.item or NO_ITEM_NAME, run.dated(calendar, occasion) if calendar else run
        for item, rows in rows_by_item.items():
            own = run.take(rows).dated(calendar, occasion[rows]) if calendar else run.take(rows)
            yield f"{item}: {column.item}" if column.item else item, own


def _rows_by_item(kept: KeptRows) -> dict[str, Array]:
    items = _row_values(kept, Role.ITEM)
    if not items:
        return {}
    order = np.argsort(items.codes, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(items.codes[order])) + 1)
    return {items.texts[items.codes[rows[0]]].as_py(): rows for rows in groups}


def level_codes(runs: Sequence[Run], blank_is_label: bool = False) -> list[Array]:
    """For each run, codes that are equal where the labels are, and -1 where a cell is not coded."""
    keys = pc.dictionary_encode(label_keys(pa.concat_arrays([run.cells.texts for run in runs])))
    by_text = np.split(to_numpy(keys.indices), np.cumsum([len(run.cells.texts) for run in runs]))
    codes = []
    for run, own in zip(runs, by_text, strict=False):
        is_uncoded = run.cells.missing_texts & ~(run.cells.blank_texts & blank_is_label)
        codes.append(np.where(is_uncoded, -1, own)[run.cells.codes])
    return codes


def probabilities_in(column: Column) -> Array:
    """From probabilities, percentages or logarithms."""
    values = numbers([text.rstrip("% ") for text in column.texts.to_pylist()])[column.codes]
    if np.nanmin(values, initial=0) < 0:
        return np.exp(np.minimum(values, 0))
    return values / 100 if np.nanmax(values, initial=0) > 1 + 1e-6 else values
