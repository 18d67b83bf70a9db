"""What the user can say about how to read the sheets. Everything left unsaid is guessed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from reliability_core.errors import InputError, require_choice, require_number
from reliability_core.labels import name_key

LAYOUTS = {
    "wide": "A column per coder",
    "long": "A column names the coder",
    "sheets": "One coder's sheet",
    "coder_item": "Columns named coder_item",
    "item_coder": "Columns named item_coder",
    "transposed": "A row per coder",
    "pairs": "Pairs of columns (ReCal2)",
    "counts": "Counts per label",
    "crosstab": "A cross table of counts",
    "applied": "A list of the codes applied",
    "codebook": "The codebook",
}
NAME_LISTS = ("id_col", "columns", "coders", "known_coders", "items", "models", "references", "missing")
NAMES = ("item_col", "coder_col", "label_col", "encoding", "delimiter", "coder", "item", "split")


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of ``read_ratings``. ``tables`` overrides them for one file or worksheet, by its name."""

    layout: str | None = None
    id_col: Sequence[str] | None = None
    item_col: str | None = None  # here and in coder_col, "" says that there is none
    coder_col: str | None = None
    label_col: str | None = None
    columns: Sequence[str] | None = None
    header_row: int | None = None  # from 1; 0 says that there is none
    encoding: str | None = None
    delimiter: str | None = None
    coder: str | None = None
    item: str | None = None
    skip: bool | None = None
    blanks: str | None = None
    duplicates: str | None = None
    coders: Sequence[str] | None = None
    known_coders: Sequence[str] = ()  # these are coders whatever they look like, and so may others be
    items: Sequence[str] | None = None
    by_position: bool = False
    split: str | None = None
    missing: Sequence[str] = ()
    merge: Mapping[str, Any] = field(default_factory=dict)  # label -> label, or item -> such a mapping
    rename: Mapping[str, str] = field(default_factory=dict)
    models: Sequence[str] | None = None
    references: Sequence[str] | None = None
    level: str = "nominal"
    levels: Mapping[str, str] = field(default_factory=dict)
    labels: Any = None  # one list for all items, or item -> list
    tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "ReadOptions":
        options = cls()._with({name: value for name, value in given.items() if value is not None})
        if isinstance(options.level, Mapping):
            options = replace(options, level="nominal", levels={**options.levels, **options.level})
        return options

    def _with(self, given: Mapping[str, Any]) -> "ReadOptions":
        changes = dict(given)
        for name, value in given.items():
            require_choice("reading option", name, [option.name for option in fields(self)])
            if value is None:
                changes[name] = getattr(ReadOptions(), name)
            elif name in NAME_LISTS:
                changes[name] = tuple(map(str, [value] if isinstance(value, str | int | float) else value))
            elif name in NAMES and isinstance(value, str | int):
                changes[name] = str(value)
            elif name in NAMES or not _is_of_its_kind(name, value):
                raise InputError(f"The option “{name}” cannot be {value!r}. See the reading options in the manual.")
        options = replace(self, **changes)
        for name, choices in (("layout", LAYOUTS), ("blanks", ("no", "missing")), ("duplicates", ("first", "last"))):
            if getattr(options, name) is not None:
                require_choice(f"{name} option", getattr(options, name), choices)
        if options.header_row is not None:
            require_number("The header row", options.header_row, 0, 10_000, whole=True)
        return options

    def for_table(self, *names: str) -> "ReadOptions":
        options = self
        for name in dict.fromkeys(names):
            options = options._with(self.tables[name]) if name in self.tables else options
        return options

    @property
    def named_coders(self) -> list[str]:
        return [*(self.coders or ()), *self.known_coders]

    def level_of(self, item: str) -> str:
        return by_name(self.levels, item) or self.level

    def labels_of(self, item: str) -> Sequence[object]:
        labels = by_name(self.labels, item) if isinstance(self.labels, Mapping) else self.labels
        return () if labels is None else labels.split(",") if isinstance(labels, str) else list(labels)

    def merges_of(self, item: str) -> dict[str, str]:
        own = by_name({name: value for name, value in self.merge.items() if isinstance(value, Mapping)}, item)
        shared = {old: new for old, new in self.merge.items() if not isinstance(new, Mapping)}
        return {str(old): str(new) for old, new in {**shared, **(own or {})}.items()}


def _is_of_its_kind(name: str, value: Any) -> bool:
    inner = {"merge": object, "rename": str, "levels": str, "tables": Mapping, "level": str, "labels": Iterable}
    if isinstance(value, Mapping) and name in inner:
        return all(isinstance(each, inner[name]) for each in value.values())
    return name not in inner or isinstance(value, {"level": str, "labels": Iterable}.get(name, Mapping))


def by_name(mapping: Mapping[str, Any], name: str) -> Any:
    if name in mapping:
        return mapping[name]
    return next((value for key, value in mapping.items() if name_key(str(key)) == name_key(name)), None)


def with_options(options: Mapping[str, Any], changes: Mapping[str, Any], table: str | None = None) -> dict[str, Any]:
    """Reading options with ``changes`` for one table or for all. None takes an option back."""
    if table is not None:
        tables = options.get("tables", {})
        changes = {"tables": {**tables, table: with_options(tables.get(table, {}), changes)}}
    return {name: value for name, value in {**options, **changes}.items() if value is not None}
