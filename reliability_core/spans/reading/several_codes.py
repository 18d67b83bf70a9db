"""A cell that gives one passage several codes."""

from dataclasses import replace

from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import label_key
from reliability_core.data.wording import quoted
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.profile import parts_of
from reliability_core.spans.reading.marks import Marks

SURE_MARKS, COMMA = (";", "|", "\n"), ","


def with_codes_split(sheets: list[Marks], options: ReadOptions) -> list[Marks]:
    if options.split is None:
        _ask({code for marks in sheets for code in marks.rows.code.cat.categories})
    stated = options.split or ()
    separators = tuple(mark for own in stated.values() for mark in own) if isinstance(stated, dict) else stated
    return [_split(marks, separators) for marks in sheets] if separators else sheets


def _ask(cells: set[str]) -> None:
    """A comma is often part of one name, so it takes a part that also stands alone."""
    found = [mark for mark in SURE_MARKS if any(mark in cell for cell in cells)]
    keys = set(map(label_key, cells))
    if any(label_key(part) in keys for cell in cells if COMMA in cell for part in parts_of(cell, COMMA)):
        found.append(COMMA)
    if found:
        example = min(cell for cell in cells if found[0] in cell)
        choices = [Choice("Several codes: the passage has each", {"split": found}), Choice("One code", {"split": []})]
        raise Question(f"Some passages have a code such as {quoted([example])}. How does it count?", choices)


def _split(marks: Marks, separators: tuple[str, ...]) -> Marks:
    parts = {cell: parts_of(cell, separators) or [cell] for cell in marks.rows.code.cat.categories}
    rows = marks.rows.assign(code=marks.rows.code.astype(object).map(parts.get)).explode("code", ignore_index=True)
    return replace(marks, rows=rows.astype({"code": "str"}).astype({"code": "category"}))
