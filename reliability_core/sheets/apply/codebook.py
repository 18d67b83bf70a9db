"""A codebook: the labels of each item, in order, with their definitions."""

from dataclasses import dataclass, field

from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key, numbers, yes_or_no
from reliability_core.data.reading import Role, TableReading
from reliability_core.sheets.sheet import Sheet


@dataclass
class Entry:
    labels: dict[str, str] = field(default_factory=dict)  # label -> definition, in order
    level: str | None = None
    definition: str = ""
    name: str = ""


class Codebook:
    """Entries by item. Rows that name no item hold for all items, or define the theme that they name."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.parents: dict[str, str] = {}  # of labels, and of items that are themes

    def add(self, sheet: Sheet, reading: TableReading) -> None:
        def cells(role: Role) -> list[str]:
            names = reading.named(role)
            return sheet.columns[names[0]].cells() if names else [""] * len(sheet.rows)

        if not reading.named(Role.ITEM) and not reading.named(Role.LABEL):
            raise InputError(f"The codebook “{sheet.name}” is empty. Give it the columns item, label and definition.")
        entries, item = [], ""
        for written in cells(Role.ITEM):
            item = written or item
            entries.append(self.entries.setdefault(name_key(item), Entry(name=item)))
        labels, definitions, levels = cells(Role.LABEL), cells(Role.DEFINITION), cells(Role.LEVEL)
        for entry, label, parent in zip(entries, labels, cells(Role.PARENT), strict=True):
            if parent:
                self.parents[label if label and not yes_or_no([label]) else entry.name] = parent
        for row in numbers(cells(Role.ORDER)).argsort(kind="stable"):
            entry = entries[row]
            entry.level = levels[row].lower() or entry.level
            if labels[row]:
                entry.labels[labels[row]] = definitions[row]
            else:
                entry.definition = definitions[row]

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
