"""Settle what each sheet's rating columns stand for."""

from collections import Counter

import numpy as np

from reliability_core.errors import InputError, Remedy
from reliability_core.labels import name_key
from reliability_core.sheets import vocabulary
from reliability_core.sheets.axes import (
    SAMPLED_NAMES,
    SAMPLED_ROWS,
    Grid,
    coder_side_by_agreement,
    coder_side_by_names,
    sample_of,
    split_names,
)
from reliability_core.sheets.coder_columns import keep_coder_columns
from reliability_core.sheets.ids import prefer_shared_ids
from reliability_core.sheets.lookalikes import require_no_lookalike
from reliability_core.sheets.naming import are_batches, item_names, name_coders, name_items
from reliability_core.sheets.rating_columns import keep_item_columns
from reliability_core.sheets.roles import Reading
from reliability_core.wording import quoted


def settle_layouts(readings: list[Reading]) -> None:
    _share_id_columns(readings)
    prefer_shared_ids(readings)
    for reading in readings:
        _settle_model_column(reading)
        if reading.crossed_col:
            _settle_crossed_column(reading)
        if reading.layout is None:
            reading.layout = _evident_layout(reading, alone=len(readings) == 1)
    sheets_with = Counter(name_key(name) for reading in readings for name in reading.columns)
    shared = {name for name, count in sheets_with.items() if count > 1}
    open_ = [reading for reading in readings if reading.layout is None]
    alike = [reading for reading in open_ if any(name_key(name) in shared for name in reading.columns)]
    if len(alike) > 1:
        _settle_alike(alike)
    items_elsewhere = {name_key(name) for reading in readings for name in item_names(reading)}
    for reading in open_:
        if reading.layout is None:
            keys = set(map(name_key, reading.columns))
            has_label = sum(name in vocabulary.LABEL_COLUMN for name in reading.columns) == 1 and len(readings) > 1
            reading.layout = "sheets" if keys & items_elsewhere or has_label else _wide_or_compound(reading)
    for reading in readings:
        if reading.layout == "wide":
            require_no_lookalike(reading)
            keep_coder_columns(reading)
    keep_item_columns([reading for reading in readings if reading.layout in ("long", "sheets", "applied")])
    name_coders([reading for reading in readings if reading.layout in ("sheets", "applied") and not reading.coder_col])
    name_items(readings)


def _share_id_columns(readings: list[Reading]) -> None:
    """Sheets that have the same id columns use the same ones, though fewer might do for some."""
    for widest in sorted((reading.id_col for reading in readings), key=len)[-1:]:
        for reading in readings:
            own = [reading.sheet.find(name) for name in widest]
            if reading.options.id_col is None and widest and all(own):
                reading.id_col = list(filter(None, own))
                reading.columns = [name for name in reading.columns if name not in own]
                reading.crossed_col = None if reading.crossed_col in own else reading.crossed_col


def _evident_layout(reading: Reading, alone: bool) -> str | None:
    if reading.coder_col:
        return "long"
    if reading.coder or reading.is_reference_sheet or reading.options.label_col:
        return "sheets"
    named_items = set(map(name_key, reading.options.items or ())) & set(map(name_key, reading.columns))
    if len(reading.columns) == 1 and name_key(reading.columns[0]) in map(name_key, reading.options.named_coders):
        return "wide"
    if len(reading.columns) == 1 or named_items:
        return "sheets"
    return _wide_or_compound(reading) if alone else None


def _side_of_column(reading: Reading, column: str) -> int | None:
    """0 where the column's values are the coders, 1 where the rating columns are."""
    values = reading.sheet.profiles[column].texts
    cells = np.array(reading.sheet.columns[column].cells(slice(50 * SAMPLED_ROWS)), object)
    grid: Grid = {
        (value, name): sample_of(reading, name, np.flatnonzero(cells == value))
        for value in values[:SAMPLED_NAMES]
        for name in reading.columns[:SAMPLED_NAMES]
    }
    return coder_side_by_agreement(grid)


def _settle_model_column(reading: Reading) -> None:
    """Where the rating columns agree and the models do not, the models were rated, so they are part of the unit."""
    column, options = reading.coder_col, reading.options
    if not column or column not in vocabulary.MODEL_NAME or options.coder_col or options.layout or options.id_col:
        return
    if reading.id_col and len(reading.columns) > 1 and not reading.item_col and _side_of_column(reading, column) == 1:
        reading.coder_col, reading.id_col = None, [*reading.id_col, column]


def _settle_crossed_column(reading: Reading) -> None:
    column, reading.crossed_col = str(reading.crossed_col), None
    sheet, options = reading.sheet, reading.options
    values, is_number = sheet.profiles[column].texts, sheet.profiles[column].is_numeric
    side: int | None
    if reading.coder_col or reading.coder or options.layout in ("wide", "sheets") or options.coder_col == "":
        side = 1
    elif reading.item_col or options.layout == "long" or (len(reading.columns) == 1 and not is_number):
        side = 0
    elif len(reading.columns) == 1:
        side = None
    elif (side := coder_side_by_names(values, reading.columns, options.named_coders)) is None:
        side = _side_of_column(reading, column)
    if side is None and is_number:
        raise InputError(
            f"“{sheet.name}”: the column “{column}” ({quoted(values, 3)}) may number the coders, or the parts of a "
            "unit. Say which with --coder-col or --id.",
            [
                Remedy(f"“{column}” names the coders", {"coder_col": column}, sheet.name),
                Remedy(f"“{column}” is part of the id", {"id_col": [*reading.id_col, column]}, sheet.name),
            ],
        )
    if side is None:
        raise InputError(
            f"“{sheet.name}”: the column “{column}” ({quoted(values, 3)}) may name coders or items. "
            "Say which with --coder-col or --item-col.",
            [
                Remedy(f"“{column}” names the coders", {"coder_col": column}, sheet.name),
                Remedy(f"“{column}” names the items", {"item_col": column}, sheet.name),
            ],
        )
    if side == 0:
        reading.coder_col = column
    elif reading.item_col or options.item_col == "" or is_number:
        reading.id_col.append(column)
    else:
        reading.item_col = column


def _wide_or_compound(reading: Reading) -> str:
    halves = split_names(reading.columns)
    asked = set(map(name_key, reading.options.named_coders))
    if not halves or reading.item_col or asked & set(map(name_key, reading.columns)):
        return "wide"
    firsts, seconds = (list(dict.fromkeys(cut[side] for cut in halves.values())) for side in (0, 1))
    is_run_together = any(name in (first, first + second) for name, (first, second) in halves.items())
    if is_run_together and all(map(str.isdigit, seconds)) and any(name in vocabulary.CODER_NAME for name in firsts):
        return "wide"
    side = coder_side_by_names(firsts, seconds, reading.options.named_coders)
    # human_1, human_2, gpt_1, gpt_2 may well be four coders.
    if side is None or any(char.isdigit() for name in (firsts, seconds)[1 - side] for char in name[-1:]):
        is_named = side is not None and all(name in vocabulary.ITEM_NAME for name in (firsts, seconds)[1 - side])
        sampled = {name: cut for name, cut in halves.items() if cut[0] in firsts[:6] and cut[1] in seconds[:6]}
        grid: Grid = {cut: sample_of(reading, name) for name, cut in sampled.items()}
        side = side if is_named else coder_side_by_agreement(grid)
    if side is None and is_run_together and max(map(len, firsts + seconds)) < 3:
        return "wide"  # A1, A2, B1 and B2 say too little to raise the question
    if side is None:
        name = reading.sheet.name
        raise InputError(
            f"“{name}”: columns such as {quoted(halves, 3)} may each be a coder, or name a coder and an item. "
            "Say which with --layout wide, coder_item or item_coder.",
            [
                Remedy("Each column is a coder", {"layout": "wide"}, name),
                Remedy(f"The coders are {quoted(firsts, 3)}", {"layout": "coder_item"}, name),
                Remedy(f"The coders are {quoted(seconds, 3)}", {"layout": "item_coder"}, name),
            ],
        )
    return ("coder_item", "item_coder")[side]


def _settle_alike(readings: list[Reading]) -> None:
    """Sheets with the same columns: a sheet per coder with a column per item, or the other way round."""
    one_file = len({reading.sheet.table.file for reading in readings}) == 1
    titles = [reading.sheet.table.worksheet if one_file else reading.sheet.table.stem for reading in readings]
    columns = list(dict.fromkeys(name for reading in readings for name in reading.columns))
    side = coder_side_by_names(titles, columns, readings[0].options.named_coders)
    if side is None and any(name in vocabulary.LABEL_COLUMN for name in columns):
        side = 0
    is_series = len({vocabulary.words(title).rpartition(" ")[0] for title in titles}) == 1
    if side is None and is_series and all(title in vocabulary.BATCH for title in titles) and are_batches(readings):
        side = 1
    if side is None:
        grid: Grid = {
            (reading.sheet.name, name_key(name)): sample_of(reading, name)
            for reading in readings[:SAMPLED_NAMES]
            for name in sorted(reading.columns, key=name_key)[:SAMPLED_NAMES]
        }
        side = coder_side_by_agreement(grid)
        if not one_file:  # a file per coder is the rule, so evidence against it only raises the question
            side = None if side == 1 else 0
    if side is None:
        raise InputError(
            f"{quoted([reading.sheet.name for reading in readings], 3)} have the same columns. The coders may be "
            f"{quoted(titles, 3)}, or {quoted(columns, 3)}. Say which with --layout sheets or --layout wide.",
            [
                Remedy(f"The coders are {quoted(titles, 3)}", {"layout": "sheets"}),
                Remedy(f"The coders are {quoted(columns, 3)}", {"layout": "wide"}),
            ],
        )
    for reading in readings:
        reading.layout = ("sheets", "wide")[side]
