"""What the user states about how to read the sheets. It is never doubted; the rest is proposed."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np
import pandas as pd

from reliability_core.data.errors import InputError, require_choice
from reliability_core.data.labels import name_key
from reliability_core.data.reading import Frozen, ItemReading, Reading
from reliability_core.data.scale import LEVELS

LAYOUTS = {
    "wide": "A column per coder",
    "long": "A column names the coder",
    "sheets": "One coder's sheet",
    "coder_item": "Columns named coder_item",
    "item_coder": "Columns named item_coder",
    "nameless": "Several rows a unit, with no coder's name",
    "transposed": "A row per coder",
    "blocks": "A row per coder, with several items a unit",
    "pairs": "Pairs of columns (ReCal2)",
    "counts": "Counts per label",
    "crosstab": "A cross table of counts",
    "applied": "A list of the codes applied",
    "passages": "Passages that each coder marked",
    "codebook": "The codebook",
}
ROLES = ("id", "coder", "item", "occasion", "rating", "reference", "probability", "context")
PASSAGE_ROLES = ("document", "start", "end", "quote")
KINDS = ("human", "model", "reference")
# These say what labels and coders mean, and leave the rows and columns as they are.
ABOUT_MEANING = {"missing", "merge", "rename", "models", "references", "kinds", "level", "levels", "labels", "decimal"}
Names = tuple[str, ...]
Row = Annotated[int, msgspec.Meta(ge=0)]


class Parsing(NamedTuple):
    """What is stated about a file. Empty is left to the parser."""

    encoding: str = ""
    delimiter: str = ""
    records: str = ""
    split: str = ""


class ReadOptions(Frozen, frozen=True):
    """The keywords of ``read_ratings``. ``tables`` overrides them for one file or worksheet, by its name."""

    encoding: str | None = None
    delimiter: str | None = None
    records: str | None = None
    worksheet: Names = ()
    skip: bool | None = None
    header_row: Row | tuple[Row, ...] | None = None  # 0 says that there is none
    first_row: Row | None = None
    last_row: Row | None = None
    empty_rows: bool | None = None
    fill_down: Names | None = None
    where: dict[str, Names] = {}
    layout: str | None = None
    id_col: Names | None = None
    coder_col: str | None = None  # here and in item_col, "" says that there is none
    item_col: str | None = None
    occasion_col: str | None = None
    label_col: str | None = None
    columns: Names | None = None
    roles: dict[str, str] = {}
    coder_of: dict[str, str] = {}
    item_of: dict[str, str] = {}
    unit_of: dict[str, str] = {}
    occasion_of: dict[str, str] = {}
    coder: str | None = None
    item: str | None = None
    unit: str | None = None
    occasion: str | None = None
    by_position: bool = False
    duplicates: Literal["first", "last"] | None = None
    order_by: str | None = None  # a column of times, which says which of repeated rows is the last
    blanks: Literal["no", "missing"] | None = None
    split: Names | dict[str, Names] | None = None
    one_of: Names | None = None  # yes/no items that are the labels of one item
    coders: Names | None = None
    known_coders: Names = ()  # these are coders whatever they look like, and so may others be
    items: Names | None = None
    missing: Names | None = None
    merge: dict[str, str | dict[str, str]] = {}  # label -> label, or item -> such a mapping
    decimal: Literal[".", ","] | None = None
    value_labels: Literal["codes", "words"] | None = None  # what counts where columns give a word different codes
    rename: dict[str, str] = {}
    models: Names | None = None
    references: Names | None = None
    kinds: dict[str, str] = {}
    level: str | None = None
    levels: dict[str, str] = {}
    labels: Names | dict[str, Names] = ()
    cut: Literal["sentences", "paragraphs"] | None = None  # these three are for marked passages
    all_documents: bool = False
    lengths: int | dict[str, int] | None = None
    tables: dict[str, dict[str, Any]] = {}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> ReadOptions:
        given = {name: value for name, value in given.items() if value is not None}
        if isinstance(given.get("level"), Mapping):
            given["levels"] = {**given.get("levels", {}), **given.pop("level")}
        return cls()._with(given)

    def _with(self, given: Mapping[str, Any]) -> ReadOptions:
        changes = {}
        for name, value in given.items():
            require_choice("reading option", name, FIELDS)
            changes[name] = getattr(ReadOptions(), name) if value is None else _converted(name, plain(value))
            if name in BY_COLUMN and value:
                changes[name] = getattr(self, name) | changes[name]
        options = self.but(**changes)
        for what, values, known in (
            ("layout", [options.layout or "wide"], LAYOUTS),
            ("role", options.roles.values(), ROLES + PASSAGE_ROLES),
            ("kind of coder", options.kinds.values(), KINDS),
            ("level", [options.level or "nominal", *options.levels.values()], LEVELS),
        ):
            for value in values:
                require_choice(what, value, known)
        return options

    def for_table(self, *names: str) -> ReadOptions:
        options = self
        for name in dict.fromkeys(names):
            if name in self.tables:
                options = options._with(self.tables[name])
        return options

    def parsing_of(self, file: str) -> Parsing:
        own = self.for_table(file.partition("/")[0], file)
        split = "".join(own.split) if isinstance(own.split, tuple) else ""
        return Parsing(own.encoding or "", own.delimiter or "", own.records or "", split)

    @property
    def named_coders(self) -> set[str]:
        return set(map(name_key, [*(self.coders or ()), *self.known_coders]))

    def item_readings(self) -> tuple[ItemReading, ...]:
        """What is stated about the labels of all items, and then of single ones."""
        labels = self.labels if isinstance(self.labels, dict) else {"": self.labels}
        merges = {item: own for item, own in self.merge.items() if isinstance(own, dict)}
        merges[""] = {old: new for old, new in self.merge.items() if isinstance(new, str)}
        levels: dict[str, Any] = {"": self.level, **self.levels}
        readings = (
            ItemReading(
                item,
                by_name(levels, item),
                by_name(labels, item) or (),
                tuple((by_name(merges, item) or {}).items()),
                decimal=None if item else self.decimal,
            )
            for item in {name_key(item): item for item in [*levels, *labels, *merges]}.values()
        )
        return tuple(reading for reading in readings if reading != ItemReading(reading.name))


FIELDS = {field.name: field.type for field in msgspec.structs.fields(ReadOptions)}
BY_COLUMN = {
    "roles",
    "coder_of",
    "item_of",
    "unit_of",
    "occasion_of",
    "where",
}  # a table's own entries add to those for all
NOT_TEXT = {
    "skip",
    "header_row",
    "first_row",
    "last_row",
    "empty_rows",
    "by_position",
    "all_documents",
    "lengths",
    "tables",
}
LISTS = {name for name, kind in FIELDS.items() if kind in (Names, Names | None)} | {"split"}


def _converted(name: str, given: Any) -> Any:
    if name in LISTS and isinstance(given, bool):  # or it would be the one word "False"
        raise InputError(f"The option “{name}” takes a list, not {given}. For none, give an empty list.")
    value = given if name in NOT_TEXT else _as_text(given)
    if name in LISTS and isinstance(value, str):
        value = [value] if value else []
    elif name == "lengths" and isinstance(value, dict):
        value = {str(document): length for document, length in value.items()}
    elif name in ("labels", "where"):
        value = _with_lists(value)
    try:
        return msgspec.convert(value, FIELDS[name])
    except msgspec.ValidationError:
        raise InputError(f"The option “{name}” cannot be {given!r}. See the reading options in the manual.") from None


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_text(each) for key, each in value.items()}
    return list(map(_as_text, value)) if isinstance(value, list) else str(value)


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(each) for key, each in value.items()}
    return value.split(",") if isinstance(value, str) else value


def plain(value: Any) -> Any:
    """Ranges, arrays and tables as lists and dicts, which JSON can hold."""
    if isinstance(value, Mapping | pd.DataFrame):
        entries = value.to_dict() if isinstance(value, pd.DataFrame) else value
        return {plain(key): plain(each) for key, each in entries.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(plain, value))
    return value.item() if isinstance(value, np.generic) else value


def by_name(mapping: Mapping[str, Any], name: str) -> Any:
    if name in mapping:
        return mapping[name]
    return next((value for key, value in mapping.items() if name_key(key) == name_key(name)), None)


def combined(options: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    """Both, with mappings joined entry by entry."""
    joined = dict(options)
    for name, value in more.items():
        is_nested = isinstance(value, Mapping) and isinstance(joined.get(name), Mapping)
        joined[name] = combined(joined[name], value) if is_nested else value
    return {name: value for name, value in joined.items() if value is not None or name not in more}


def meaning_options(reading: Reading) -> dict[str, Any]:
    """What a reading says of labels and coders, as options."""
    shared, own = reading.own_rules(""), [each for each in reading.items if each.name]
    options = {
        "rename": dict(reading.rename),
        "kinds": dict.fromkeys(reading.models, "model") | dict.fromkeys(reading.references, "reference"),
        "missing": reading.missing,
        "merge": dict(shared.merge) | {each.name: dict(each.merge) for each in own if each.merge},
        "decimal": shared.decimal,
        "value_labels": reading.value_labels,
        "split": {each.name: each.split for each in own if each.split},
        "level": shared.level,
        "levels": {each.name: each.level for each in own if each.level},
        "labels": shared.labels or {each.name: each.labels for each in own if each.labels},
        "coders": reading.only_coders,
        "items": reading.only_items,
        "tables": {name: {"blanks": "missing"} for name in reading.uncoded_blanks},
    }
    stated = {name: value for name, value in options.items() if value}
    return stated if reading.one_of is None else stated | {"one_of": reading.one_of}


def for_tables(names: Iterable[str], changes: Mapping[str, Any]) -> dict[str, Any]:
    return {"tables": dict.fromkeys(names, changes)}
