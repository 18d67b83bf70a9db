"""Questions about rows whose keys are repeated or empty."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.reading import Role, TableReading
from reliability_core.sheets.apply.rows import KeylessRows, RepeatedRows
from reliability_core.sheets.formats.table import count_combinations
from reliability_core.sheets.options import for_tables
from reliability_core.sheets.profile import FEW_ROWS
from reliability_core.sheets.propose import vocabulary

SOME, MANY = 0.05, 0.2  # of the rows: repeats beyond these are no slips, and then are the rule
MOST_OCCASIONS = 4
ROW_PER_UNIT = ("wide", "coder_item", "item_coder", "pairs", "counts")
Answers = dict[str, dict[str, Any]]  # options by their caption


def repeats_question(repeats: RepeatedRows, reading: TableReading, alike: Sequence[str]) -> Question:
    """``alike`` names the tables that the answer holds for."""
    keeping: Answers = {f"Keep the {end} of each": {"duplicates": end} for end in ("first", "last")}
    other: Answers = {}
    if reading.layout in ("long", "sheets"):
        other = {"Each row is one code that was applied": {"layout": "applied"}}
    elif reading.layout in ROW_PER_UNIT:
        other = {"Each row is a unit of its own": {"id_col": []}}
    are_the_rule = repeats.share > MANY and len(repeats.sheet.rows) > FEW_ROWS
    answers = _filters(repeats, reading) | (other | keeping if are_the_rule else keeping | other)
    choices = [Choice(caption, for_tables(alike, options)) for caption, options in answers.items()]
    return Question(f"{repeats} Which rows count?", choices, reading.name, reading.named(Role.ID))


def _filters(repeats: RepeatedRows, reading: TableReading) -> Answers:
    """By a column, such as a session, that tells the repeats apart."""
    sheet = repeats.sheet
    names = reading.named(Role.CONTEXT) + [name for name in reading.named(Role.RATING) if name in vocabulary.OCCASION]
    for name in names if repeats.share > SOME and not reading.rows.where else ():
        column = sheet.columns[name]
        if count_combinations([*repeats.keys, column]) < len(column):
            continue
        is_named = name in vocabulary.OCCASION or sheet.profiles[name].is_date
        n_values = np.count_nonzero(column.counts)
        every: Answers = {}
        if is_named and n_values < len(column) / 2 and sheet.profiles[name].n_filled > len(column) / 2:
            every = {f"“{name}” holds occasions. Read them all": {"occasion_col": name}}
        if n_values > MOST_OCCASIONS:
            if every:
                return every
            continue
        kept = {f"Where “{name}” is filled in, only “{value}”": [value, ""] for value in column.used_texts()}
        if sheet.profiles[name].n_filled < len(column):
            kept = {f"Only the rows with nothing in “{name}”": [""], **kept}
        filters = {caption: {"where": {name: values}, "roles": {name: "context"}} for caption, values in kept.items()}
        return every | filters
    return {}


def keyless_question(keyless: KeylessRows, reading: TableReading) -> InputError:
    rows, all_rows = keyless.rows, keyless.sheet.rows
    answers: Answers = {}
    if rows[0] == all_rows[-len(rows)] and len(rows) < len(all_rows) / 3:
        answers["They are a footer"] = {"last_row": int(rows[0]) - 1}
    if reading.layout in ROW_PER_UNIT and keyless.columns == reading.named(Role.ID):
        answers["Each row is a unit of its own"] = {"id_col": []}
    if rows[0] > all_rows[0] and set(keyless.columns).isdisjoint(reading.rows.fill_down):
        filling = {"An empty cell repeats the one above": {"fill_down": [*reading.rows.fill_down, *keyless.columns]}}
        answers = filling | answers if len(rows) > len(all_rows) / 3 else answers | filling
    if not answers:
        return InputError(f"{keyless} Fill it in, or delete the row.")
    choices = [Choice(caption, for_tables([reading.name], options)) for caption, options in answers.items()]
    return Question(f"{keyless} Fill it in, or say what that means.", choices, reading.name, keyless.columns)
