"""Label Studio: JSON has a row for each answer, and JSON-MIN and CSV have one for each annotation."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd
import pyarrow.compute as pc

from reliability_core.data.errors import InputError
from reliability_core.data.wording import counted
from reliability_core.sheets.formats.records import parse_json
from reliability_core.sheets.formats.table import ABSENT, Column, Table, cell_text, count_combinations, table_of_frame
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.profile import MOST
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.tools.export import (
    SEVERAL,
    Export,
    Exports,
    Preset,
    Record,
    Tool,
    are_one_per_person,
    context,
)

ANSWER_FIELDS = ("choices", "rating", "number", "taxonomy")
BOOKKEEPING = ("annotation_id", "created_at", "updated_at", "lead_time", "agreement")
ANSWER_COLUMNS = ("id", "coder", "item", "label", "annotation_id", "created_at")
WRAPPED = r'^(\{"choices"|\[\{")'
UPLOADED = r"^(?:https?://[^/]+)?/data/upload/\d+/[0-9a-f]{8}-"  # each install puts its own hash before a file's name
SKIPPED = "Left out “{}”: only choices, ratings, numbers and taxonomies are read."


class Annotation(NamedTuple):
    """One person's or one model's answers to a task."""

    columns: Record  # the task's data, its id, and who answered when
    labels: dict[str, str | None]  # by item
    is_prediction: bool


def wrote(export: Export) -> bool:
    return export.has("id", "annotator", "annotation_id") or export.has(*ANSWER_COLUMNS)


def table_of(name: str, records: list[Record]) -> Table | None:
    if isinstance(records[0].get("annotations"), list) and "data" in records[0]:
        return _answers(name, records)
    if not any("annotator" in record and "annotation_id" in record for record in records):
        return None
    frame = pd.DataFrame(records, dtype=object)
    mixed = [key for key in frame if pd.api.types.infer_dtype(frame[key]).startswith("mixed")]
    frame[mixed] = frame[mixed].map(_as_in_csv)
    return table_of_frame(name, frame)


def _as_in_csv(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, dict | list) and value else value


def label_in(value: Record) -> str | None:
    """None for a span, a region or free text."""
    for key in ANSWER_FIELDS:
        if key in value and "start" not in value and "x" not in value:
            answer = value[key]
            return SEVERAL.join(map(cell_text, answer)) if isinstance(answer, list) else cell_text(answer)
    return None


def _answers(name: str, tasks: list[Record]) -> Table:
    annotations, n_cancelled = _annotations(tasks)
    unread = {item for each in annotations for item, label in each.labels.items() if item and label is None}
    asked = dict.fromkeys(item for each in annotations for item in each.labels)
    items = [item for item in asked if item and item not in unread]
    # A person who ticked nothing leaves no result. A model is often run for only some of the questions.
    rows = [
        each.columns | {"item": item, "label": each.labels.get(item, "")}
        for each in annotations
        for item in items
        if item in each.labels or not each.is_prediction
    ]
    if not rows:
        raise InputError(f"“{name}” is a Label Studio export with no choices, ratings, numbers or spans of text.")
    frame = pd.DataFrame(rows, dtype=object)
    for item, used in frame.drop_duplicates(["item", "label"]).groupby("item")["label"]:
        if len(used) == 2 and "" in used.tolist():  # a lone option, ticked or not
            frame.loc[frame["item"] == item, "label"] = frame["label"].map(_as_one_of_several)
    notes = [f"Left out {counted(n_cancelled, 'cancelled annotation')}."] if n_cancelled else []
    notes += map(SKIPPED.format, sorted(unread))
    models = frozenset(each.columns["coder"] for each in annotations if each.is_prediction)
    columns = list(dict.fromkeys([*ANSWER_COLUMNS, *frame]))
    return table_of_frame(name, frame[columns], notes=tuple(notes), models=models)


def _annotations(tasks: list[Record]) -> tuple[list[Annotation], int]:
    """Those that stand, and the number that were cancelled."""
    annotations = []
    n_cancelled = 0
    for number, task in enumerate(tasks, 1):
        data = {key: _as_in_csv(value) for key, value in task["data"].items()}
        predictions = [each for each in task.get("predictions") or () if isinstance(each, dict)]
        for entry in [*task["annotations"], *predictions]:
            if entry.get("was_cancelled"):
                n_cancelled += 1
                continue
            labels = {result.get("from_name"): label_in(result.get("value", {})) for result in entry["result"]}
            keys = {"id": task.get("id", number), "coder": who(entry)}
            keys |= {"annotation_id": entry.get("id"), "created_at": entry.get("created_at")}
            annotations.append(Annotation(data | keys, labels, is_prediction="completed_by" not in entry))
    return annotations, n_cancelled


def who(entry: Record) -> Any:
    user = entry.get("completed_by", f"model {entry.get('model_version') or ''}".strip())
    return user.get("email") or user.get("id") if isinstance(user, dict) else user


def _unwrapped(text: str) -> str:
    """Spans and regions stay as they are."""
    if not re.match(WRAPPED, text):
        return "" if text == ABSENT else text
    value = parse_json(text)
    labels = [label_in(each) for each in (value if isinstance(value, list) else [value])]
    return text if None in labels else SEVERAL.join(map(str, labels))


def _is_flat(export: Export) -> bool:
    return export.has("annotator") and not export.has(*ANSWER_COLUMNS)


def _people(export: Export) -> set[str]:
    names = export.values("annotator" if _is_flat(export) else "coder")
    return names - export.table.models


def tidied(export: Export) -> Export:
    changed = {}
    for name in export.names:
        cells = export.cells(name)
        if export.holds(name, WRAPPED):
            changed[name] = cells.mapped(_unwrapped)
        elif export.holds(name, UPLOADED):
            changed[name] = Column.coded(cells.codes, pc.replace_substring_regex(cells.texts, UPLOADED, ""))
    export = export.with_cells(changed)
    if not _is_flat(export):
        return export.splitting(["label"])
    for name in changed:
        if export.holds(name, WRAPPED):
            export = export.noting(SKIPPED.format(name))
    is_open = export.is_empty("annotator") & export.is_empty("annotation_id")
    if is_open.any():
        export = export.emptied(is_open).noting(f"Left out {counted(int(is_open.sum()), 'task')} with no annotation.")
    boxes = {name: export.cells(name).mapped(_as_one_of_several) for name in export.names if _is_checkbox(export, name)}
    return export.with_cells(boxes).splitting([*changed, *boxes])


def _as_one_of_several(label: str) -> str:
    return label and label + SEVERAL


def _is_checkbox(export: Export, name: str) -> bool:
    """A lone option, ticked or not. Imported data would be the same for all of a task's annotators."""
    cells, ids = export.cells(name), export.cells("id")
    if name in BOOKKEEPING or name in vocabulary.NOTES or len(cells.used_texts(2)) != 1:
        return False
    if not (export.is_empty(name) & ~export.is_empty("id")).any():
        return False
    return len(_people(export)) == 1 or count_combinations([ids, cells]) > count_combinations([ids])


def compared(exports: Sequence[Export]) -> Exports:
    unit = _shared_data(exports) or "id"
    return Exports(exports, {unit: "id"}, are_one_per_person(exports, list(map(_people, exports)), unit))


def preset(export: Export, exports: Exports, stated: ReadOptions) -> Preset:
    if _is_flat(export):
        coder = "annotator"
        roles = context([*BOOKKEEPING, *(name for name in export.names if export.holds(name, WRAPPED))])
        roles |= {name: "rating" for name in export.names if export.holds(name, SEVERAL)}
    else:
        coder = "coder"
        roles = context(export.names) | {"item": "item", "label": "rating"}
    roles |= {"id": "context", **exports.keys, coder: "coder"}
    options = ReadOptions(layout="long", order_by="created_at" if export.has("created_at") else None)
    if not exports.are_one_per_person:
        return Preset(roles, options)
    people = _people(export)
    if export.values(coder) > people:  # a model's predictions are not this person's
        options = options.but(where={coder: tuple(people)})
    return Preset(roles | {coder: "context"}, options.but(layout="sheets"))


def _shared_data(exports: Sequence[Export]) -> str | None:
    """Each project numbers its own tasks. Where the numbers do not match, the task's data names the unit."""
    if len(exports) == 1:
        return None

    def n_repeated(entries: list[set[Any]]) -> int:
        return sum(map(len, entries)) - len(set().union(*entries))

    def tells_tasks_apart(export: Export, name: str) -> bool:
        return export.has(name) and count_combinations([export.cells(name)]) >= MOST * len(export.values("id"))

    names = [name for name in exports[0].names if name not in (*BOOKKEEPING, *ANSWER_COLUMNS, "annotator")]
    names = [name for name in names if all(tells_tasks_apart(export, name) for export in exports)]
    n_shared = {name: n_repeated([export.values(name) for export in exports]) for name in names}
    best = max(n_shared, key=n_shared.__getitem__, default=None)
    if best is None:
        return None
    pairs = [set(zip(export.cells("id").cells(), export.cells(best).cells(), strict=True)) for export in exports]
    n_shared_ids = n_repeated([export.values("id") for export in exports])
    return best if max(n_shared[best], n_shared_ids) > n_repeated([own - {("", "")} for own in pairs]) else None


TOOL = Tool("Label Studio", wrote, preset, tidied, table_of, ('"annotation_id"', '"completed_by"'), compared)
