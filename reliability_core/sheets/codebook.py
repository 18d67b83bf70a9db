"""A codebook sheet: the labels of each item, in order, with their definitions."""

from dataclasses import dataclass, field

from reliability_core.errors import InputError
from reliability_core.labels import name_key, numbers
from reliability_core.sheets import vocabulary
from reliability_core.sheets.header import Sheet


@dataclass
class Entry:
    labels: dict[str, str] = field(default_factory=dict)  # label -> definition, in order
    level: str | None = None
    definition: str = ""
    name: str = ""


def is_codebook(sheet: Sheet) -> bool:
    table = sheet.table
    if (table.worksheet or table.stem) in vocabulary.CODEBOOK:
        return True
    is_defined = any(name in vocabulary.DEFINITION for name in sheet.columns)
    is_keyed = any(name in vocabulary.ID or name in vocabulary.CODER_COLUMN for name in sheet.columns)
    label = _column(sheet, vocabulary.LABEL_COLUMN) or _column(sheet, vocabulary.ITEM_COLUMN)
    is_list = label is not None and (sheet.profiles[label].is_unique or _column(sheet, vocabulary.ITEM_COLUMN))
    return is_defined and not is_keyed and bool(is_list) and len(sheet.columns) <= 5


def _column(sheet: Sheet, names: vocabulary.Names) -> str | None:
    return next((name for name in sheet.columns if name in names), None)


class Codebook:
    """Entries by item. Rows that name no item hold for all items, or define the theme that they name."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.sheets: list[Sheet] = []

    def add(self, sheet: Sheet) -> None:
        self.sheets.append(sheet)
        item_col = _column(sheet, vocabulary.ITEM_COLUMN)
        label_col = _column(sheet, vocabulary.LABEL_COLUMN) or (None if item_col else next(iter(sheet.columns), None))
        if not (item_col or label_col):
            raise InputError(f"The codebook “{sheet.name}” is empty. Give it the columns item, label and definition.")
        names = [item_col, label_col, _column(sheet, vocabulary.DEFINITION), sheet.find("level"), sheet.find("order")]
        columns = [sheet.columns[name].cells() if name else [""] * len(sheet.rows) for name in names]
        rows, item = [], ""
        for row in zip(*columns, strict=True):
            item = row[0] or item
            rows.append((item, *row[1:]))
        for item, *_ in rows:
            self.entries.setdefault(name_key(item), Entry(name=item))
        places = numbers(columns[4])
        for index in places.argsort(kind="stable"):
            item, label, definition, level, _ = rows[index]
            entry = self.entries[name_key(item)]
            entry.level = level.lower() or entry.level
            if label:
                entry.labels[label] = definition
            else:
                entry.definition = definition

    def entry_for(self, item: str, all_items: list[str]) -> Entry:
        if name_key(item) in self.entries:
            return self.entries[name_key(item)]
        if len(all_items) == 1 and len(self.entries) == 1:
            return next(iter(self.entries.values()))
        shared = self.entries.get("", Entry())
        themes = {name_key(label): definition for label, definition in shared.labels.items()}
        if themes and themes.keys() & set(map(name_key, all_items)):
            return Entry(definition=themes.get(name_key(item), ""))
        return shared
