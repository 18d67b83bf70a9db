"""A sheet with a row for each passage, and sheets that give the documents' texts or lengths."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from reliability_core.data.arrays import Array
from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.labels import numbers, to_numpy
from reliability_core.data.wording import rows_phrase
from reliability_core.sheets.apply.ids import without_decimal_zeros
from reliability_core.sheets.formats.table import ABSENT, Column
from reliability_core.sheets.options import for_tables
from reliability_core.sheets.profile import MOST, are_stretches
from reliability_core.sheets.sheet import Sheet
from reliability_core.spans.reading.columns import LENGTH, NEEDED, TEXT, Roles
from reliability_core.spans.reading.marks import Marks, rows_of

ONLY_DOCUMENT = "(document)"
LONGEST_DOCUMENT = 10**10


def offsets_in(column: Column) -> Array:
    return numbers(column.texts)[column.codes]


def has_offsets(sheet: Sheet, roles: Roles) -> bool:
    """Times in a recording are no offsets."""
    if "start" not in roles or "end" not in roles:
        return False
    starts, ends = sheet.columns[roles["start"]], sheet.columns[roles["end"]]
    if not are_stretches(starts, ends):
        return False
    values = np.concatenate([offsets_in(column.take(slice(200))) for column in (starts, ends)])
    values = values[np.isfinite(values)]
    return len(values) > 0 and not (values % 1).any()


def _is_empty(column: Column) -> Array:
    return column.texts_in(["", ABSENT])[column.codes]


def _as_categories(column: Column) -> pd.Categorical:
    return pd.Categorical.from_codes(column.codes, pd.Index(pd.array(column.texts, dtype="str")), validate=False)


def read_sheet(sheet: Sheet, roles: Roles, owner: str, document: str, further_codes: Sequence[str] = ()) -> Marks:
    """``document`` is for a sheet that names none. A row with no offsets says that the coder read the document."""
    starts, ends = (offsets_in(sheet.columns[roles[role]]) for role in ("start", "end"))
    is_blank = np.all(
        [sheet.columns[roles[role]].missing_texts[sheet.columns[roles[role]].codes] for role in NEEDED], 0
    )
    is_sound = (starts % 1 == 0) & (ends % 1 == 0) & (np.abs(starts) < LONGEST_DOCUMENT) & (ends < LONGEST_DOCUMENT)
    _refuse(sheet, ~is_sound & ~is_blank, f"“{roles['start']}” and “{roles['end']}” must be whole numbers")
    _refuse(sheet, _is_empty(sheet.columns[roles["rating"]]) & ~is_blank, f"“{roles['rating']}” is empty")
    quote, text = _text_columns(sheet, roles, ends - starts)
    names = {
        "document": _names(sheet, roles.get("document", text), document),
        "coder": _names(sheet, roles.get("coder"), ""),
        "code": without_decimal_zeros(sheet.columns[roles["rating"]].worded()),
    }
    columns: dict[str, Any] = {role: _as_categories(column) for role, column in names.items()}
    columns |= {"start": np.nan_to_num(starts).astype(int), "end": np.nan_to_num(ends).astype(int)}
    columns["quote"] = (
        _as_categories(sheet.columns[quote].mapped(lambda cell: cell.replace(ABSENT, ""))) if quote else ""
    )
    rows = pd.DataFrame(columns)
    marks = Marks(sheet.name, owner, rows[~is_blank].reset_index(drop=True), has_logins=False)
    for name in further_codes:
        codes = without_decimal_zeros(sheet.columns[name].worded())
        more = rows.assign(code=_as_categories(codes))[~is_blank & ~codes.missing_texts[codes.codes]]
        marks.rows = pd.concat([marks.rows, more], ignore_index=True).astype({"code": "category"})
    marks.also_read = list(rows.loc[is_blank, ["document", "coder"]].itertuples(index=False, name=None))
    _add_texts_and_lengths(marks, sheet, names["document"], text, ends - starts)
    return marks


def _refuse(sheet: Sheet, is_wrong: Array, cause: str) -> None:
    if is_wrong.any():
        raise InputError(f"“{sheet.name}”, {rows_phrase(sheet.rows[is_wrong])}: {cause}. Correct or delete it.")


def _names(sheet: Sheet, name: str | None, otherwise: str) -> Column:
    if name is None:
        return Column.constant(otherwise, len(sheet.rows))
    column = without_decimal_zeros(sheet.columns[name].worded())
    is_empty = _is_empty(column)
    if is_empty.any() and not is_empty[0]:
        choice = Choice(
            "Each repeats the cell above it", for_tables([sheet.name], {"fill_down": [*sheet.layout.fill_down, name]})
        )
        where = f"“{sheet.name}”, {rows_phrase(sheet.rows[is_empty])}"
        raise Question(f"{where}: “{name}” is empty. Fill those cells in, unless this holds:", [choice], sheet.name)
    _refuse(sheet, is_empty, f"“{name}” is empty")
    return column


def _text_columns(sheet: Sheet, roles: Roles, widths: Array) -> tuple[str | None, str | None]:
    """The passage's own words are about as long as it is. Another column of text is the whole document's."""
    quote, text = roles.get("quote"), None
    for name in (name for name in sheet.columns if name in TEXT and name not in roles.values()):
        column = sheet.columns[name]
        is_known = ~_is_empty(column) & np.isfinite(widths)
        if not is_known.any() or sheet.profiles[name].is_numeric:
            continue
        excess = (to_numpy(pc.utf8_length(column.texts))[column.codes] - widths)[is_known]
        if np.mean(np.abs(excess) <= 2 + widths[is_known] / 10) >= MOST:
            quote = quote or name
        elif np.mean(excess >= 0) >= MOST and _is_one_per_document(sheet, roles, column):
            text = text or name
    return quote, text


def _is_one_per_document(sheet: Sheet, roles: Roles, column: Column) -> bool:
    if "document" not in roles:
        return True
    filled = pd.DataFrame({"document": sheet.columns[roles["document"]].codes, "text": column.codes})[
        ~_is_empty(column)
    ]
    coder = sheet.columns[roles["coder"]].codes[filled.index] if "coder" in roles else 0
    return bool(filled.assign(coder=coder).groupby(["document", "coder"]).text.nunique().max() == 1)


def _by_document(sheet: Sheet, documents: Column, name: str) -> dict[str, str]:
    column = sheet.columns[name]
    rows = pd.DataFrame({"document": documents.codes, "value": column.codes})[~_is_empty(column)].drop_duplicates()
    if len(twice := rows.document[rows.document.duplicated()]):
        document = documents.texts_of(twice.to_numpy()[:1])[0]
        raise InputError(
            f"“{sheet.name}” has more than one “{name}” for the document “{document}”. Make them the same."
        )
    return dict(zip(documents.texts_of(rows.document.to_numpy()), column.texts_of(rows.value.to_numpy()), strict=True))


def _add_texts_and_lengths(marks: Marks, sheet: Sheet, documents: Column, text: str | None, widths: Array) -> None:
    if text:
        marks.texts = _by_document(sheet, documents, text)
    for name in (name for name in sheet.columns if name in LENGTH):
        if np.mean(np.abs(offsets_in(sheet.columns[name]) - widths) <= 1) < MOST:  # or it is each passage's own
            found = _by_document(sheet, documents, name)
            lengths = zip(found, numbers(list(found.values())), strict=True)
            marks.lengths = {document: int(length) for document, length in lengths if 0 <= length < LONGEST_DOCUMENT}


def read_documents(sheet: Sheet, roles: Roles) -> Marks | None:
    """From a sheet with a row for each document."""
    text = next((name for name in sheet.columns if name in TEXT and name not in roles.values()), None)
    if "document" not in roles or not (text or any(name in LENGTH for name in sheet.columns)):
        return None
    marks = Marks(sheet.name, "", rows_of([]))
    _add_texts_and_lengths(marks, sheet, _names(sheet, roles["document"], ""), text, np.full(len(sheet.rows), np.nan))
    return marks
