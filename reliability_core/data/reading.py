"""A ``Reading`` says all there is to say about how some sheets are read. It is frozen, and stored as JSON."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key
from reliability_core.data.ledger import Reason

# Written into the coding sheets of a draw that is no random sample.
DRAW_COLUMN, TARGETED_DRAW = "draw", "targeted, not random"
RowNumber = Annotated[int, Meta(ge=1)]
# What the place of a row stands for: its unit, its unit among the rows of its coder, its coder, or a nameless coder
# among the rows of its unit.
Position = Literal["unit", "aligned unit", "coder", "nameless coder"]
Expansion = Literal["counts", "crosstab", "applied", "shares"]
Pairs = tuple[tuple[str, str], ...]


class Frozen(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    def but(self, **changes: Any) -> Any:
        return msgspec.structs.replace(self, **changes)


class Role(StrEnum):
    ID = "id"
    CODER = "coder"
    ITEM = "item"
    OCCASION = "occasion"
    RATING = "rating"
    PROBABILITY = "probability"
    CONTEXT = "context"
    # A codebook has these beside its item.
    LABEL = "label"
    DEFINITION = "definition"
    LEVEL = "level"
    ORDER = "order"
    PARENT = "parent"


class ColumnReading(Frozen, frozen=True):
    """A column of ratings carries whatever its rows do not say: the coder, the item, the occasion or more of the id."""

    name: str
    role: Role = Role.CONTEXT
    coder: str | None = None
    item: str | None = None
    unit: str | None = None
    is_reference: bool = False  # a final or gold coding
    of: str | None = None  # the column of ratings that a probability belongs to
    left_out: Reason | None = None  # set where a context column could have held ratings
    occasion: str | None = None


class Rows(Frozen, frozen=True):
    """Where the header and the data are. Rows count from 1."""

    header: tuple[RowNumber, ...] = ()
    first: RowNumber = 1
    last: RowNumber | None = None
    length: int | None = None  # of the table that ``last`` was set for
    keeps_empty: bool = False  # empty rows are units
    fill_down: tuple[str, ...] = ()  # columns in which an empty cell repeats the one above
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()  # columns, each with the values of the rows to keep


class Ticks(Frozen, frozen=True):
    """An empty cell of one of these coders on one of these items means no."""

    table: str
    coders: tuple[str, ...]
    items: tuple[str, ...]


class TableReading(Frozen, frozen=True):
    name: str
    use: Literal["ratings", "codebook", "nothing"] = "ratings"
    left_out: Reason | None = None  # set where an unused table could have held ratings
    encoding: str = ""
    delimiter: str = ""
    records: str = ""  # the field of a JSON record whose entries are the rows
    rows: Rows = Rows()
    layout: str = ""  # the preset that the rest came from; only shown
    columns: tuple[ColumnReading, ...] = ()
    text: str | None = None  # the column with the text that was coded
    position: Position | None = None
    expansion: Expansion | None = None
    duplicates: Literal["first", "last"] | None = None
    order_by: str | None = None  # the column of times by which a repeated row is first or last

    def named(self, role: Role) -> list[str]:
        return [column.name for column in self.columns if column.role is role]

    @property
    def rating_columns(self) -> list[ColumnReading]:
        return [column for column in self.columns if column.role is Role.RATING]


class ItemReading(Frozen, frozen=True):
    """The labels of an item, or without a name, of all items."""

    name: str = ""
    level: Literal["nominal", "ordinal", "interval", "ratio"] | None = None
    labels: tuple[str, ...] = ()
    merge: Pairs = ()
    split: tuple[str, ...] = ()  # what separates several labels in a cell
    decimal: Literal[".", ","] | None = None  # the other mark then groups thousands


class ProbabilityReading(Frozen, frozen=True):
    """The labels that one coder's columns are the probabilities of. No label is the answer given."""

    coder: str
    item: str
    columns: tuple[str, ...]
    labels: tuple[str, ...] = ()


class Reading(Frozen, frozen=True):
    """Pass one back to ``read_ratings`` as ``reading``, to read the same sheets the same way without a question."""

    tables: tuple[TableReading, ...] = ()
    rename: Pairs = ()
    models: tuple[str, ...] = ()
    references: tuple[str, ...] = ()  # coders who are neither this nor a model are human
    missing: tuple[str, ...] = ()
    value_labels: Literal["codes", "words"] | None = None  # what counts where columns give a word different codes
    items: tuple[ItemReading, ...] = ()
    ticks: tuple[Ticks, ...] = ()
    one_of: tuple[str, ...] | None = None  # yes/no items that are the labels of one item
    uncoded_blanks: tuple[str, ...] = ()  # tables whose lists of labels are not coded when empty, rather than "none"
    probabilities: tuple[ProbabilityReading, ...] = ()
    only_coders: tuple[str, ...] | None = None
    only_items: tuple[str, ...] | None = None

    @property
    def numbers_rows(self) -> bool:
        """Whether units have no ids but the places of their rows."""
        return any(table.position in ("unit", "aligned unit") for table in self.tables)

    def own_rules(self, item: str) -> ItemReading:
        return next((each for each in self.items if name_key(each.name) == name_key(item)), ItemReading(item))

    def with_rules(self, item: str, **changes: Any) -> Reading:
        own = self.own_rules(item)
        return self.but(items=(*(each for each in self.items if each != own), own.but(**changes)))

    def rules(self, item: str) -> ItemReading:
        """What is said of this item, over what is said of all."""
        shared, own = self.own_rules(""), self.own_rules(item)
        return ItemReading(
            item,
            own.level or shared.level,
            own.labels or shared.labels,
            tuple(dict(shared.merge + own.merge).items()),
            own.split or shared.split,
            own.decimal or shared.decimal,
        )

    def for_table(self, name: str) -> Reading:
        """The reading of a single table, for one of another name."""
        return self.but(
            tables=(self.tables[0].but(name=name),),
            ticks=tuple(ticks.but(table=name) for ticks in self.ticks),
            uncoded_blanks=(name,) if self.uncoded_blanks else (),
        )

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self))

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.to_json())

    @classmethod
    def of(cls, given: Any) -> Reading:
        """From a reading, its dict, or the path of its JSON."""
        try:
            if isinstance(given, str | os.PathLike):
                return msgspec.json.decode(Path(given).read_text("utf-8-sig"), type=cls)
            return given if isinstance(given, cls) else msgspec.convert(given, cls)
        except OSError as error:
            raise InputError(f"“{given}” cannot be opened: {error.strerror}. Check its name and folder.") from None
        except ValueError as error:
            raise InputError(f"This is not a saved reading ({error}). Save it again.") from None
