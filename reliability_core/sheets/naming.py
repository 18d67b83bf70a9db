"""Name the coder or the item that a whole sheet holds."""

import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from reliability_core.labels import name_key
from reliability_core.sheets import vocabulary
from reliability_core.sheets.axes import (
    SAMPLED_NAMES,
    coder_side_by_agreement,
    coder_side_by_names,
    sample_of,
    split_names,
)
from reliability_core.sheets.header import Sheet
from reliability_core.sheets.ids import row_ids
from reliability_core.sheets.roles import Reading
from reliability_core.wording import quoted


def drop_own_names(sheets: list[Sheet]) -> None:
    """Where ana's file has cost_ana and luis's has cost_luis, both columns are called cost."""
    shortened = []
    for sheet in sheets:
        own = re.escape(sheet.table.stem)
        short = {name: re.sub(rf"(?i)^{own}[ _.-]+|[ _.-]+{own}$", "", name) for name in sheet.columns}
        changed = {name: new for name, new in short.items() if new != name and name not in vocabulary.ID}
        if len(changed) < 2 or len(set(short.values())) < len(short) or sheet.table.stem in vocabulary.MODEL_NAME:
            return
        shortened.append(changed)
    names = {frozenset(changed.values()) for changed in shortened}
    if len(sheets) < 2 or len(names) > 1 or any(len(name) < 2 or name.isdigit() for name in names.pop()):
        return
    for sheet, changed in zip(sheets, shortened, strict=True):
        sheet.note(f"Read {quoted(changed, 3)} without the file's name.")
        sheet.set_columns({changed.get(name, name): column for name, column in sheet.columns.items()})


def item_names(reading: Reading) -> list[str]:
    if reading.item_col:
        return reading.sheet.profiles[reading.item_col].texts
    return reading.columns if reading.layout in ("long", "sheets") else []


def _split_file_names(readings: list[Reading]) -> None:
    """Files of one column, named like cost_ana and trust_luis, hold a coder and an item each."""
    by_stem = {reading.sheet.table.stem: reading for reading in readings}
    is_plain = all(len(r.columns) == 1 and not (r.coder or r.item or r.item_col) for r in readings)
    halves = split_names(list(by_stem)) if is_plain and len(by_stem) == len(readings) else None
    if not halves or len(halves) < len(readings):
        return
    sampled = list(halves.items())[: SAMPLED_NAMES**2]
    side = coder_side_by_agreement({cut: sample_of(by_stem[stem], by_stem[stem].columns[0]) for stem, cut in sampled})
    # gpt_run1 and gpt_run2 agree best with each other, and gpt is still no item.
    if side is not None and not any(cut[1 - side] in vocabulary.CODER_NAME for cut in halves.values()):
        for stem, cut in halves.items():
            by_stem[stem].coder, by_stem[stem].item = cut[side], cut[1 - side]


def name_coders(readings: list[Reading]) -> None:
    """A coder's sheet is named after its file; after its worksheet where a workbook holds several coders."""
    _split_file_names(readings)
    by_file = defaultdict(list)
    for reading in readings:
        by_file[reading.sheet.table.file].append(reading)
    stems = Counter(name_key(own[0].sheet.table.stem) for own in by_file.values())
    recurring = Counter(name_key(reading.sheet.table.worksheet) for reading in readings)
    for file, own in by_file.items():
        stem = own[0].sheet.table.stem
        if stems[name_key(stem)] > 1:
            folder = PurePosixPath(file).parent.name
            stem = folder if folder and sum(folder in other.split("/") for other in by_file) == 1 else file
        titles = [reading.sheet.table.worksheet for reading in own]
        are_items = all(recurring[name_key(title)] > 1 for title in titles) or len(own) == 1
        are_items = are_items or all(title in vocabulary.ITEM_NAME for title in titles)
        are_items = are_items and not (len(own) > 1 and coder_side_by_names(titles, [stem]) == 0)
        for reading, title in zip(own, titles, strict=True):
            reading.coder = reading.coder or (stem if are_items else title)
            is_one_item = len(reading.columns) == 1 and not reading.item_col
            if is_one_item and len(own) > 1 and (are_items or recurring[name_key(title)] > 1):
                reading.item = reading.item or (title if are_items else stem)


def name_items(readings: list[Reading]) -> None:
    """Wide sheets with the same coders and units are different items; other single-item sheets share theirs."""
    wide = [r for r in readings if r.layout in ("wide", "counts", "crosstab") and not r.item_col and not r.item]
    coders = Counter(name_key(name) for reading in wide for name in reading.columns)
    if len(wide) > 1 and max(coders.values(), default=0) > 1 and not are_batches(wide):
        one_file = len({reading.sheet.table.file for reading in wide}) == 1
        for reading in wide:
            table = reading.sheet.table
            reading.item = table.worksheet if one_file else f"{table.stem} {table.worksheet}".strip()
    unnamed = [r for r in readings if not r.item and not r.item_col and (r in wide or _has_one_item(r))]
    others = [reading for reading in readings if reading not in unnamed]
    elsewhere = [name for r in others for name in ([r.item] if r.item else item_names(r))]
    own = [reading.columns[0] for reading in unnamed if reading not in wide]
    if len(set(map(name_key, elsewhere))) > 1:
        return
    if len(set(map(name_key, own))) > 1:
        unnamed[0].sheet.note(f"Read the columns {quoted(dict.fromkeys(own))} as one item.", check=True)
    for reading in unnamed:
        reading.item = (elsewhere or own or ["label"])[0]


def _has_one_item(reading: Reading) -> bool:
    return reading.layout in ("long", "sheets", "applied") and len(reading.columns) == 1


def are_batches(readings: list[Reading]) -> bool:
    if not all(reading.id_col for reading in readings):
        return False
    ids = [set(row_ids(reading.sheet, reading.id_col).cells()) for reading in readings]
    return len(set().union(*ids)) == sum(map(len, ids))
