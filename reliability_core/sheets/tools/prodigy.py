"""Prodigy's db-out. Options that were chosen are in "accept". Without options, the button is the answer."""

import re
from collections.abc import Sequence

import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.data.wording import counted
from reliability_core.sheets.formats.records import flattened
from reliability_core.sheets.formats.table import Table, cell_text, count_combinations, table_of_frame
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.tools.export import (
    SEVERAL,
    Export,
    Exports,
    Preset,
    Record,
    Tool,
    are_one_per_person,
    context,
    whether_rows_count,
)

HASHES = ("_input_hash", "_task_hash")
INTERFACE = ("options", "tokens", "spans", "config", "versions", "relations")
UNNAMED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")


def wrote(export: Export) -> bool:
    return export.has("answer") and any(map(export.has, HASHES))


def is_marked_by_hand(record: Record) -> bool:
    view = str(record.get("_view_id"))
    return view.endswith(("manual", "relations")) or (view == "blocks" and bool(record.get("spans")))


def _chosen(record: Record) -> str:
    if record["answer"] == "ignore" or (record["answer"] == "reject" and not record.get("accept")):
        return "NA"
    chosen = SEVERAL.join(map(cell_text, record.get("accept") or ()))
    return chosen + SEVERAL if chosen and record.get("config", {}).get("choice_style") == "multiple" else chosen


def table_of(name: str, records: list[Record]) -> Table | None:
    if "answer" not in records[0] or records[0].keys().isdisjoint(HASHES):
        return None
    has_options = any("accept" in record for record in records)
    if not has_options and any(map(is_marked_by_hand, records)):
        raise InputError(f"“{name}” is a Prodigy export with no choices, decisions or spans of text.")
    rows = []
    for record in records:
        row = flattened(record)
        if has_options:
            row["accept"] = _chosen(record)
        elif record["answer"] == "ignore":
            row["answer"] = "NA"
        rows.append(row)
    has_several = has_options and any(SEVERAL in row["accept"] for row in rows)
    frame = pd.DataFrame(rows, dtype=object)
    frame = frame[[key for key in frame if key.partition(".")[0] not in INTERFACE]]
    return table_of_frame(name, frame, split=(SEVERAL,) if has_several else ())


def _n_different(export: Export, *names: str) -> int:
    return count_combinations([export.cells(name) for name in names])


def _unit_and_item(exports: Sequence[Export]) -> dict[str, str]:
    """One text may be put to the coders once for each label, or for each span."""
    if not all(export.has("_input_hash") for export in exports):
        return {"_task_hash": "id"}
    is_binary = all(export.has("label") and not export.has("accept") for export in exports)
    item = {"label": "item"} if is_binary else {}
    for export in (each for each in exports if each.has("_task_hash") and not each.has("accept")):
        if _n_different(export, "_task_hash") > _n_different(export, "_input_hash", *item):
            return {"_task_hash": "id"}
    unit = "id" if all(map(_has_own_ids, exports)) else "_input_hash"
    return {unit: "id", **item}


def _has_own_ids(export: Export) -> bool:
    """Each text has one id, and each id one text."""
    if not export.has("id") or export.is_empty("id").any():
        return False
    return (
        _n_different(export, "id") == _n_different(export, "_input_hash") == _n_different(export, "id", "_input_hash")
    )


def _coder_column(export: Export) -> str | None:
    return next((name for name in ("_annotator_id", "_session_id") if export.has(name) and export.values(name)), None)


def _people(export: Export) -> set[str]:
    column = _coder_column(export)
    return export.values(column) if column else set()


def compared(exports: Sequence[Export]) -> Exports:
    keys = _unit_and_item(exports)
    unit = next(iter(keys))
    return Exports(exports, keys, are_one_per_person(exports, list(map(_people, exports)), unit))


def preset(export: Export, exports: Exports, stated: ReadOptions) -> Preset:
    if export.has("accept") and "answer" not in stated.where:
        answers = export.cells("answer").take(~export.cells("accept").missing_texts[export.cells("accept").codes])
        if n_rejected := answers.used_texts().get("reject"):
            kept = {"Count what was chosen": ["accept", "ignore", "reject"], "Leave them out": ["accept", "ignore"]}
            what = f"{counted(n_rejected, 'rejected example')} with an option chosen"
            raise whether_rows_count(export, exports, what, "answer", kept)
    rated = "accept" if export.has("accept") else "answer"
    roles = context(export.names) | dict(exports.keys) | {rated: "rating"}
    coder = _coder_column(export)
    is_unnamed = len(exports.files) > 1 and all(map(UNNAMED_SESSION.search, _people(export)))
    if coder is None or is_unnamed or exports.are_one_per_person:
        return Preset(roles, ReadOptions(layout="sheets"))
    return Preset(roles | {coder: "coder"}, ReadOptions(layout="long"))


TOOL = Tool("Prodigy", wrote, preset, table_of=table_of, json_keys=('"_input_hash"', '"_task_hash"'), compared=compared)
