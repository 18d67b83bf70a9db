"""Mechanical Turk's batch results: a row for each assignment, with the worker's answers under "Answer."."""

import json
import re
from collections import defaultdict

import numpy as np

from reliability_core.data.wording import counted
from reliability_core.sheets.formats.records import flattened
from reliability_core.sheets.formats.table import Column, cell_text
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.tools.export import SEVERAL, Export, Exports, Preset, Tool, context, whether_rows_count

ANSWER = re.compile(r"(?i)answer[._ ]")
WHOLE_FORM, STATUS = "Answer.taskAnswers", "AssignmentStatus"
UNANSWERED = "{}"


def wrote(export: Export) -> bool:
    return export.has("HITId", "WorkerId") and any(map(ANSWER.match, export.names))


def _answer(value: object) -> str:
    if isinstance(value, str) and value.startswith(('["', "[]")):
        value = json.loads(value)
    if isinstance(value, list):
        return SEVERAL.join(map(cell_text, value))
    return "" if value == UNANSWERED else cell_text(value)


def _fields(forms: Column) -> dict[str, Column]:
    """Crowd forms put all their answers into one cell of JSON."""
    answers = [flattened(json.loads(text)[0]) if text.startswith("[") else {} for text in forms.texts.to_pylist()]
    fields = dict.fromkeys(field for own in answers for field in own)
    return {f"Answer.{name}": Column.coded(forms.codes, [_answer(own.get(name)) for own in answers]) for name in fields}


def _radio_groups(export: Export) -> dict[str, Column]:
    """Each option of a radio group has its own true or false. Together they are one answer."""
    options = defaultdict(list)
    for name in filter(ANSWER.match, export.names):
        if name.count(".") > 1 and {text.lower() for text in export.values(name)} <= {"true", "false"}:
            options[name.rpartition(".")[0]].append(name)
    groups = {}
    for group, names in options.items():
        is_chosen = np.array([np.char.lower(export.cells(name).cells()) == "true" for name in names])
        is_answered = ~export.is_empty(names[0])
        if len(names) > 1 and (is_chosen.sum(0) == is_answered).all():
            chosen = Column.coded(is_chosen.argmax(0), [name.rpartition(".")[2] for name in names])
            groups[group] = chosen.replaced(~is_answered, "")
    return groups


def tidied(export: Export) -> Export:
    names = [name for name in export.names if ANSWER.match(name) and name != WHOLE_FORM]
    changed = {name: export.cells(name).mapped(_answer) for name in names}
    changed |= _fields(export.cells(WHOLE_FORM)) if export.has(WHOLE_FORM) else {}
    export = export.with_cells(changed)
    return export.with_cells(_radio_groups(export)).splitting(list(changed))


def preset(export: Export, exports: Exports, stated: ReadOptions) -> Preset:
    statuses = export.cells(STATUS).used_texts() if export.has(STATUS) else {}
    if "Rejected" in statuses and STATUS not in stated.where:
        others = ["Approved", "Submitted", ""]
        kept = {"Leave them out": others, "Count them": [*others, "Rejected"]}
        raise whether_rows_count(export, exports, counted(statuses["Rejected"], "rejected assignment"), STATUS, kept)
    answers = [name for name in export.names if ANSWER.match(name) and name != WHOLE_FORM]
    answers = [name for name in answers if name.rpartition(".")[0] not in answers]
    roles = context([name for name in export.names if name not in answers])
    return Preset(roles | {"HITId": "id", "WorkerId": "coder"}, ReadOptions(layout="long"))


TOOL = Tool("Mechanical Turk", wrote, preset, tidied)
