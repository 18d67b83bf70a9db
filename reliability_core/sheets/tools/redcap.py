"""REDCap, as raw values or as labels. Each form ends in its status, and a survey begins with its time."""

import re

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.wording import counted
from reliability_core.sheets.formats.table import Column
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.grids import coders_and_items, find_grid
from reliability_core.sheets.tools.export import Export, Exports, Preset, Tool, context

STATUS = re.compile(r"(?i).+[_ ]complete|complete\?")
COMPLETE, INCOMPLETE = {"2", "2.0", "Complete"}, {"0", "0.0", "Incomplete"}
STATUSES = COMPLETE | INCOMPLETE | {"1", "1.0", "Unverified"}
SURVEY = re.compile(r"(?i).+[_ ]timestamp|(redcap_)?survey[_ ]identifier")
CHECKBOX = re.compile(r"(.+)___(.+)|(.+) \(choice=(.+)\)")
ENTERED_TWICE = re.compile(r"(.+)--([12])")
INSTRUMENT, INSTANCE = "redcap_repeat_instrument", "redcap_repeat_instance"
RECORD, PERSON = "record (without --)", "data entry person"


def _statuses(export: Export) -> list[str]:
    """An item may be called so too, but has no 2 for "complete"."""
    has_own_column = any(name.lower().startswith("redcap_") for name in export.names)
    values = {name: export.values(name) for name in filter(STATUS.fullmatch, export.names)}
    statuses = [name for name, own in values.items() if own <= STATUSES]
    return [name for name in statuses if has_own_column or values[name] & COMPLETE or values[name] <= INCOMPLETE]


def wrote(export: Export) -> bool:
    if not any(map(STATUS.fullmatch, export.names)):
        return False
    has_own_column = any(name.lower().startswith("redcap_") or SURVEY.fullmatch(name) for name in export.names)
    return (has_own_column or export.has("record_id")) and bool(_statuses(export))


def _holds(cells: Column, texts: set[str]) -> Array:
    return cells.texts_in(texts)[cells.codes]


def tidied(export: Export) -> Export:
    start = 0
    for status in _statuses(export):
        end = export.names.index(status)
        export, start = _without_unopened_form(export, export.names[start:end], status), end + 1
    ids = export.cells(export.names[0])
    if sum(bool(ENTERED_TWICE.fullmatch(text)) for text in ids.used_texts(50)) < 2:
        return export
    people = ids.mapped(lambda text: found[2] if (found := ENTERED_TWICE.fullmatch(text)) else text and "merged")
    return export.with_cells({RECORD: ids.mapped(lambda text: text.partition("--")[0]), PERSON: people})


def _without_unopened_form(export: Export, fields: list[str], status: str) -> Export:
    """The checkboxes of a form that nobody filled in are exported as unchecked."""
    boxes = list(filter(CHECKBOX.fullmatch, fields))
    is_unopened = _holds(export.cells(status), INCOMPLETE)
    for name in boxes:
        is_unopened &= _holds(export.cells(name), {"0", "Unchecked"})
    others = [name for name in fields[1:] if name not in boxes and name not in vocabulary.CODER_COLUMN]
    if others := [name for name in others if not name.startswith("redcap_") and not SURVEY.fullmatch(name)]:
        is_unopened &= np.any([export.is_empty(name) for name in others], axis=0)
    if not boxes or not is_unopened.any():
        return export
    export = export.with_cells({name: export.cells(name).replaced(is_unopened, "NA") for name in boxes})
    return export.noting(f"Read the checkboxes of {counted(int(is_unopened.sum()), 'unfilled form')} as not coded.")


def _form_per_coder(names: list[str]) -> ReadOptions:
    """In pain_r1___2 the coder stands between the field and its option."""
    parts = {
        name: found.groups()[:2] if (found := CHECKBOX.fullmatch(name)) and found[1] else (name, "") for name in names
    }
    fields = {field: field for field, _ in parts.values()}
    for coder_first in (False, True) if any(option for _, option in parts.values()) else ():
        grid = find_grid(fields, coder_first)
        if grid and vocabulary.sign_of_most(coders_and_items(grid)[0]):
            own = {name: (grid[field], option) for name, (field, option) in parts.items() if field in grid}
            items = {name: f"{parts.item} {option}".strip() for name, (parts, option) in own.items()}
            return ReadOptions(coder_of={name: parts.coder for name, (parts, _) in own.items()}, item_of=items)
    return ReadOptions()


def preset(export: Export, exports: Exports, stated: ReadOptions) -> Preset:
    roles = context([*_statuses(export), *filter(SURVEY.fullmatch, export.names), INSTRUMENT])
    if export.has(RECORD, PERSON):
        return Preset(roles | {export.names[0]: "context", RECORD: "id", PERSON: "coder"})
    coder = next((name for name in export.names if name in vocabulary.CODER_COLUMN), None)
    if coder is None:
        return Preset(roles, _form_per_coder([name for name in export.names if name not in roles]))
    if not export.has(INSTRUMENT):
        return Preset(roles)
    # A repeating form has rows of its own, below the row of its record.
    is_rated = ~export.is_empty(coder)
    forms = export.cells(INSTRUMENT).take(is_rated)
    where = {INSTRUMENT: tuple(sorted(set(forms.cells())))}
    unfilled = [name for name in export.names if export.is_empty(name)[is_rated].all()]
    return Preset(roles | context([INSTANCE, *unfilled]), ReadOptions(where=where))


TOOL = Tool("REDCap", wrote, preset, tidied)
