"""Tables of counts, expanded to a column per coder."""

from dataclasses import replace

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.errors import MAX_CODERS, MAX_RATINGS, InputError, require_within
from reliability_core.data.labels import MISSING, as_texts, label_key, numbers, yes_or_no
from reliability_core.data.reading import Role
from reliability_core.sheets.apply.rows import KeptRows
from reliability_core.sheets.formats.table import Column
from reliability_core.sheets.sheet import Sheet

NO_COUNT = ("-", "–", "—")


def expanded(kept: KeptRows) -> KeptRows:
    expansion = kept.reading.expansion
    if expansion not in ("counts", "crosstab") or not kept.reading.rating_columns:
        return kept
    counts = _count_table(kept.sheet, kept.reading.named(Role.RATING))
    return _from_counts(kept, counts) if expansion == "counts" else _from_cross_table(kept, counts)


def _count_table(sheet: Sheet, names: list[str]) -> Array:
    counts = np.zeros((len(sheet.rows), len(names)))
    for index, name in enumerate(names):
        column = sheet.columns[name]
        counts[:, index] = np.where(column.missing_texts | column.texts_in(NO_COUNT), 0, numbers(column.texts))[
            column.codes
        ]
    wrong = np.argwhere(~((counts >= 0) & (counts % 1 == 0)))
    if len(wrong):
        row, name = wrong[0, 0], names[wrong[0, 1]]
        raise InputError(
            f"“{sheet.name}”, row {sheet.rows[row]}, column “{name}”: “{sheet.columns[name].cells([row])[0]}” is not "
            "a count. This layout takes whole numbers; correct the cell, or choose another layout."
        )
    require_within(f"“{sheet.name}”", counts.sum(), MAX_RATINGS, "ratings")
    return counts.astype(np.int64)


def _from_counts(kept: KeptRows, counts: Array) -> KeptRows:
    """A column per label becomes a column for the first rating of each unit, one for the second, and so on."""
    sheet, reading = kept.sheet, kept.reading
    most = int(counts.sum(1).max(initial=0))
    require_within(f"A row of “{sheet.name}”", most, MAX_CODERS, "ratings")
    require_within(f"“{sheet.name}”", most * len(counts), 5 * MAX_RATINGS, "cells once laid out")
    ends, texts = counts.cumsum(1), as_texts([*reading.named(Role.RATING), "NA"])
    cells = {f"rating {place + 1}": Column((ends <= place).sum(1), texts) for place in range(most)}
    others = [column for column in reading.columns if column.role is not Role.RATING and column.name not in cells]
    ratings = [reading.rating_columns[0].but(name=name, coder=name) for name in cells]
    return replace(
        kept, reading=reading.but(columns=(*others, *ratings)), sheet=replace(sheet, columns=sheet.columns | cells)
    )


def _from_cross_table(kept: KeptRows, counts: Array) -> KeptRows:
    """Each count becomes that many units. The column of labels names one coder, and the counts name the other."""
    sheet, reading = kept.sheet, kept.reading
    require_within(f"“{sheet.name}”", 2 * counts.sum(), MAX_RATINGS, "ratings")
    rows, columns = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), counts.shape[1])
    across = reading.rating_columns[0]
    down = next(column for column in reading.columns if column.role is Role.LABEL)
    labels = reading.named(Role.RATING)
    order = _own_order(labels, sheet.columns[down.name].cells())
    cells = {down.name: sheet.columns[down.name].take(rows), across.name: Column.coded(columns, labels)}
    cells = {name: replace(column, declared=order) for name, column in cells.items()}
    ratings = (across.but(name=down.name, coder=down.coder), across)
    return replace(
        kept, reading=reading.but(columns=ratings), sheet=replace(sheet, columns=cells, rows=sheet.rows[rows])
    )


def _own_order(across: list[str], down: list[str]) -> tuple[str, ...]:
    """A label that one coder never used takes its place from the other's list. Numbers order themselves."""
    order = {label_key(label): label for label in across if label not in MISSING}
    keys, place = list(order), 0
    for label in (label for label in down if label not in MISSING):
        if label_key(label) not in order:
            order[label_key(label)] = label
            keys.insert(place, label_key(label))
        place = keys.index(label_key(label)) + 1
    labels = [order[key] for key in keys]
    return () if np.isfinite(numbers(labels)).all() or yes_or_no(labels) else tuple(labels)
