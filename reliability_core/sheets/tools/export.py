"""What the tools' modules share: a table seen by its column names, and the preset that each tool gives for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pyarrow.compute as pc

from reliability_core.data.arrays import Array
from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import name_key
from reliability_core.sheets.formats.table import Column, Table, stacked
from reliability_core.sheets.options import ReadOptions, for_tables

SEVERAL = "\u241f"  # joins or ends the choices of an answer that may have several; no label holds it
Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Export:
    table: Table
    n_above: int = 0  # the rows above the data, of which the last is the header

    @cached_property
    def names(self) -> list[str]:
        return self.table.rows([self.n_above - 1])[0] if self.n_above else list(self.table.header or ())

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name_key(name): place for place, name in reversed(list(enumerate(self.names)))}

    def has(self, *names: str) -> bool:
        return all(name_key(name) in self._places for name in names)

    def cells(self, name: str) -> Column:
        return self.table.columns[self._places[name_key(name)]].take(slice(self.n_above, None))

    def values(self, name: str) -> set[str]:
        return set(self.cells(name).used_texts())

    def is_empty(self, name: str) -> Array:
        cells = self.cells(name)
        return ~self.table.is_written(cells)[cells.codes]

    def but(self, **changes: Any) -> Export:
        return Export(replace(self.table, **changes), self.n_above)

    def noting(self, note: str) -> Export:
        return self.but(notes=(*self.table.notes, note))

    def holds(self, name: str, pattern: str) -> bool:
        return bool(pc.any(pc.match_substring_regex(self.cells(name).texts, pattern)).as_py())

    def splitting(self, names: Sequence[str]) -> Export:
        """If any of these columns has several labels in a cell."""
        return self.but(split=(SEVERAL,)) if any(self.holds(name, SEVERAL) for name in names) else self

    def with_cells(self, changed: Mapping[str, Column]) -> Export:
        """Columns of new names are added. Rows keep their numbers."""
        names, columns = self.names.copy(), list(self.table.columns)
        for name, cells in changed.items():
            place = self._places.get(name_key(name), len(columns))
            if place < len(self.names):
                above = columns[place].take(slice(self.n_above))
            else:
                names.append(name)
                titles = [*[""] * self.n_above, name][1:]
                above = Column.coded(np.arange(self.n_above), titles)
            columns[place : place + 1] = [stacked([above, cells])]
        return self.but(columns=columns, header=None if self.n_above else names, usual_fields=0, odd_fields={})

    def emptied(self, rows: Array) -> Export:
        cells = {name: self.cells(name) for name in self.names}
        return self.with_cells({name: column.replaced(rows, "") for name, column in cells.items()})


@dataclass(frozen=True, eq=False)
class Exports:
    """All of one tool's exports in a study, with what only a comparison of them shows."""

    files: Sequence[Export]
    keys: Mapping[str, str] = field(default_factory=dict)  # the roles of the columns that name the unit and the item
    are_one_per_person: bool = False


@dataclass(frozen=True)
class Preset:
    """Both give way to what the user states. Columns without a role are judged like those of any sheet."""

    roles: Mapping[str, str] = field(default_factory=dict)
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Tool:
    name: str
    wrote: Callable[[Export], bool]
    preset: Callable[[Export, Exports, ReadOptions], Preset]  # given all its exports, and what is stated
    tidied: Callable[[Export], Export] = lambda export: export
    table_of: Callable[[str, list[Record]], Table | None] = lambda name, records: None  # from its own JSON
    json_keys: tuple[str, ...] = ()  # by which a file that does not parse is still known
    compared: Callable[[Sequence[Export]], Exports] = Exports


def context(names: Sequence[str]) -> dict[str, str]:
    return dict.fromkeys(filter(None, names), "context")


def whether_rows_count(
    export: Export, exports: Exports, what: str, column: str, kept: Mapping[str, list[str]]
) -> Question:
    """``kept`` has, for each choice, the values of the rows that stay."""
    tables = [each.table.name for each in exports.files if each.has(column)]
    choices = [Choice(caption, for_tables(tables, {"where": {column: values}})) for caption, values in kept.items()]
    return Question(f"“{export.table.name}” holds {what}. Do they count?", choices, export.table.name, [column])


def are_one_per_person(exports: Sequence[Export], names: Sequence[set[str]], unit: str) -> bool:
    """On separate installs everyone has the same name, so two files give it for the same units."""
    if len(exports) == 1 or any(len(own) > 1 for own in names) or not all(export.has(unit) for export in exports):
        return False
    pairs = combinations(zip(names, [export.values(unit) for export in exports], strict=True), 2)
    return any(first[0] == second[0] and not first[1].isdisjoint(second[1]) for first, second in pairs)
