"""Rayyan: the decisions inside the notes of each article, and the log of every change."""

import re

from reliability_core.data.errors import InputError
from reliability_core.sheets.formats.table import Column
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.tools.export import Export, Exports, Preset, Tool, context

MARK = "RAYYAN-INCLUSION:"
DECISION = r'"((?:[^"\\]|\\.)*)"\s*=>\s*"([^"]*)"'
BLOCK = re.compile(rf"{MARK}\s*(\{{(?:\s*{DECISION},?)*\s*\}})")
LOGGED = {"1": "Included", "0": "Maybe", "-1": "Excluded", "deleted": "NA"}


def _is_log(export: Export) -> bool:
    return export.has("created_at", "user_id", "article_id", "key", "value")


def wrote(export: Export) -> bool:
    if _is_log(export):
        return "included" in export.values("key")
    return export.has("notes") and export.holds("notes", MARK)


def _decisions(note: str) -> dict[str, str]:
    if MARK not in note:
        return {}
    block = BLOCK.search(note)
    if block is None:
        raise ValueError(f"the decisions in “{note[note.index(MARK) :][:60]}” break off")
    decisions = re.findall(DECISION, block[1])
    if len(dict(decisions)) < len(decisions):
        raise InputError(
            f"Two reviewers have one name in Rayyan's {block[1]}. Upload its customizations_log.csv instead."
        )
    return dict(decisions)


def _reviewers(export: Export) -> list[str]:
    notes = export.cells("notes").used_texts()
    return list(dict.fromkeys(name for note in notes for name in _decisions(note)))


def tidied(export: Export) -> Export:
    if _is_log(export):
        return export.with_cells({"value": export.cells("value").mapped(lambda text: LOGGED.get(text, text))})
    notes = export.cells("notes")
    decisions = list(map(_decisions, notes.texts.to_pylist()))
    reviewers = dict.fromkeys(name for own in decisions for name in own)
    columns = {name: Column.coded(notes.codes, [own.get(name, "NA") for own in decisions]) for name in reviewers}
    is_empty_row = export.table.cells_per_row[export.n_above :] == 0
    return export.with_cells({name: cells.replaced(is_empty_row, "") for name, cells in columns.items()})


def preset(export: Export, exports: Exports, stated: ReadOptions) -> Preset:
    roles = context(export.names)
    if not _is_log(export):
        roles |= dict.fromkeys(_reviewers(export), "rating") | ({"key": "id"} if export.has("key") else {})
        return Preset(roles, ReadOptions(layout="wide", item="decision"))
    has_addresses = export.has("user_email") and len(export.values("user_email")) == len(export.values("user_id"))
    roles |= {"article_id": "id", "user_email" if has_addresses else "user_id": "coder", "value": "rating"}
    options = ReadOptions(layout="long", item="decision", where={"key": ("included",)})
    return Preset(roles, options.but(duplicates="last", order_by="created_at"))


TOOL = Tool("Rayyan", wrote, preset, tidied)
