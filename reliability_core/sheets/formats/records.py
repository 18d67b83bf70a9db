"""JSON and JSON Lines."""

import json
from typing import Any

import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.sheets.formats.table import Table, table_of_frame


def parse_json(text: str) -> Any:
    """Several documents, as in JSON Lines, come as a list. Numbers keep their digits."""
    decoder, documents, position = json.JSONDecoder(parse_float=str), [], 0
    while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        document, position = decoder.raw_decode(text, position)
        documents.append(document)
    return documents[0] if len(documents) == 1 else documents


def table_of_json(name: str, records: Any, field: str = "") -> Table:
    """With ``field``, each entry of that list is a row, which repeats the rest of its record."""
    if isinstance(records, dict):
        lists = [value for value in records.values() if isinstance(value, list) and value and type(value[0]) is dict]
        if len(lists) != 1:
            return table_of_frame(name, pd.DataFrame(records, dtype=object).reset_index(drop=True))
        records = lists[0]
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise InputError(f"“{name}” holds no list of records. Save one JSON object for each row.")
    rows = list(map(flattened, records))
    nested = tuple(dict.fromkeys(key for row in rows for key, value in row.items() if _holds_rows(value)))
    if field:
        rows = [each for row in rows for each in _entries(row, field)]
    return table_of_frame(name, pd.DataFrame(rows, dtype=object), records=field, nested=nested)


def _holds_rows(value: Any) -> bool:
    """A list of records, or of answers that repeat, as the labels of one answer never do."""
    if not isinstance(value, list) or not value:
        return False
    return isinstance(value[0], dict) or len(set(map(str, value))) < len(value)


def _entries(row: dict[str, Any], field: str) -> list[dict[str, Any]]:
    outer = {key: value for key, value in row.items() if key != field}
    entries = row[field] if isinstance(row.get(field), list) else []
    inner = (flattened(entry) if isinstance(entry, dict) else {field: entry} for entry in entries)
    return [outer | {f"{field}.{key}" if key in outer else key: cell for key, cell in each.items()} for each in inner]


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if type(value) is dict:
            for inner, cell in flattened(value).items():
                flat[f"{key}.{inner}"] = cell
        else:
            flat[key] = value
    return flat
