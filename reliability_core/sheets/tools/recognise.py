"""Which tool wrote a table, and what follows from that."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import msgspec

from reliability_core.data.errors import InputError
from reliability_core.sheets.formats.records import parse_json, table_of_json
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.tools import google_forms, label_studio, mturk, prodigy, qualtrics, rayyan, redcap
from reliability_core.sheets.tools.export import Export, Exports, Preset, Tool

LONGEST_TITLE = 6
TOOLS = {each.TOOL.name: each.TOOL for each in (label_studio, rayyan, prodigy, mturk, qualtrics, redcap, google_forms)}


@contextmanager
def _naming_damage(tool: Tool, file: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"an entry lacks {error}" if isinstance(error, KeyError) else str(error)[:150]
        raise InputError(f"“{file}” is a damaged export of {tool.name} ({cause}). Export it again.") from None


def read_json(name: str, text: str, field: str) -> Table:
    try:
        content = parse_json(text)
    except json.JSONDecodeError:
        for tool in (tool for tool in TOOLS.values() if any(key in text for key in tool.json_keys)):
            with _naming_damage(tool, name):
                raise
        raise
    records = [content] if isinstance(content, dict) else content
    if records and isinstance(records, list) and isinstance(records[0], dict) and not field:
        for tool in TOOLS.values():
            with _naming_damage(tool, name):
                if table := tool.table_of(name, records):
                    return table
    return table_of_json(name, content, field)


def _found(table: Table) -> tuple[Tool, Export] | None:
    """People put a title or a remark above the header."""
    rows_above = [0] if table.header is not None else range(1, min(len(table), LONGEST_TITLE + 2))
    for export in (Export(table, n_above) for n_above in rows_above if table.columns):
        for tool in TOOLS.values():
            if tool.wrote(export):
                return tool, export
    return None


def recognised(table: Table) -> Table:
    """An export with its tool's name, and with its answers unwrapped. Any other table as it is."""
    if not (found := _found(table)):
        return table
    tool, export = found
    with _naming_damage(tool, table.name):
        return replace(tool.tidied(export).table, tool=tool.name, tool_header=export.n_above)


def presets_for(tables: Mapping[str, Table], stated: Mapping[str, ReadOptions]) -> dict[str, Preset]:
    """For each table, the stated options, with its tool's for whatever they leave open."""
    exports = {name: Export(table, table.tool_header) for name, table in tables.items() if table.tool}
    presets = {name: Preset(options=stated[name]) for name in tables}
    by_tool: dict[str, Exports] = {}
    for name, export in exports.items():
        if stated[name].skip:
            continue
        tool = TOOLS[export.table.tool]
        if tool.name not in by_tool:
            by_tool[tool.name] = tool.compared([each for each in exports.values() if each.table.tool == tool.name])
        preset = tool.preset(export, by_tool[tool.name], stated[name])
        presets[name] = _giving_way(preset, stated[name], export.table)
    return presets


def _giving_way(preset: Preset, stated: ReadOptions, table: Table) -> Preset:
    """What the user has stated goes before the tool's preset."""
    layouts = {stated.layout, preset.options.layout} - {None}
    if len(layouts) > 1 and layouts != {"long", "sheets"}:
        return Preset(options=stated)
    own = {
        name: value for name, value in msgspec.structs.asdict(stated).items() if value != getattr(ReadOptions(), name)
    }
    options = preset.options.but(**own).but(where=preset.options.where | stated.where)
    if options.header_row is None and table.tool_header:
        options = options.but(header_row=(table.tool_header,))
    if options.coder and not stated.layout and options.layout == "long":
        options = options.but(layout="sheets")
    overruled = {
        "id": stated.id_col is not None or stated.by_position or "id" in stated.roles.values(),
        "coder": stated.coder_col is not None or options.layout == "sheets" or "coder" in stated.roles.values(),
        "item": stated.item_col is not None,
        "rating": stated.columns is not None or bool(stated.label_col),
    }
    return Preset({name: "context" if overruled.get(role) else role for name, role in preset.roles.items()}, options)
