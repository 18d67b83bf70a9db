"""Account for every cell of every table, in the ledger and in the log."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from reliability_core.data.arrays import Array
from reliability_core.data.labels import label_keys, to_numpy
from reliability_core.data.ledger import WHY, Ledger, LedgerLine, LeftOut, Reason, Use
from reliability_core.data.ratings import LogEntry
from reliability_core.data.reading import ColumnReading, Reading, Role
from reliability_core.data.wording import counted, quoted, rows_phrase
from reliability_core.sheets.apply.rows import KeptRows
from reliability_core.sheets.options import LAYOUTS
from reliability_core.sheets.sheet import cut, rows_like_header

USES = {Role.RATING: Use.RATING, Role.PROBABILITY: Use.PROBABILITY, Role.CONTEXT: Use.CONTEXT}
LOGGED_ROLES = {
    Role.ID: "Id",
    Role.CODER: "Coder",
    Role.ITEM: "Item",
    Role.OCCASION: "Occasion",
    Role.RATING: "Ratings",
    Role.CONTEXT: "Context",
}
MOST_NAMES_LOGGED = 14


def ledger_of(tables: list[KeptRows], reading: Reading, n_repeated: Counter[str]) -> Ledger:
    lines = []
    for kept in tables:
        counts: Counter[tuple[Use, Reason | None]] = Counter()
        for use, reason, n_cells in _cells_by_use(kept, reading):
            counts[use, reason] += int(n_cells)
        counts[Use.RATING, None] -= n_repeated[kept.reading.name]
        counts[Use.SET_ASIDE, Reason.REPEATED] += n_repeated[kept.reading.name]
        lines += [LedgerLine(kept.reading.name, *what, n_cells) for what, n_cells in counts.items() if n_cells]
    n_cells = sum(int(kept.sheet.table.cells_per_row.sum()) for kept in tables)
    return Ledger(n_cells, tuple(lines), tuple(each for kept in tables for each in _left_out(kept)))


def _rows_set_aside(kept: KeptRows) -> dict[Reason, Array]:
    table, layout = kept.sheet.table, kept.reading.rows
    places = np.r_[: min(layout.first - 1, len(table)), layout.last or len(table) : len(table)]
    outside = np.setdiff1d(places[table.cells_per_row[places] > 0], rows_like_header(table, layout)) + 1
    rows = {Reason.OUTSIDE_THE_TABLE: outside, **kept.dropped}
    if layout.where:
        rows[Reason.FILTERED] = np.setdiff1d(
            cut(table, layout.but(where=())).rows, cut(table, layout).rows, assume_unique=True
        )
    return {reason: numbers for reason, numbers in rows.items() if len(numbers)}


def _cells_by_use(kept: KeptRows, reading: Reading) -> Iterator[tuple[Use, Reason | None, int]]:
    table, own = kept.sheet.table, kept.reading
    if own.use == "nothing":
        yield Use.SET_ASIDE, own.left_out or Reason.NO_RATINGS, table.cells_per_row.sum()
        return
    yield Use.HEADER, None, table.cells_per_row[rows_like_header(table, own.rows)].sum()
    for reason, rows in _rows_set_aside(kept).items():
        yield Use.SET_ASIDE, reason, table.cells_per_row[rows - 1].sum()
    for column in own.columns:
        yield from _column_by_use(kept, column, reading.missing)


def _column_by_use(
    kept: KeptRows, column: ColumnReading, missing: Sequence[str]
) -> Iterator[tuple[Use, Reason | None, int]]:
    sheet = kept.sheet
    cells = sheet.columns[column.name]
    if column.name in kept.reading.rows.fill_down:  # only what was written counts
        cells = sheet.table.columns[sheet.places[column.name]].take(sheet.rows - 1)
    counts = np.where(sheet.table.is_written(cells), cells.counts, 0)
    if kept.reading.use == "codebook":
        yield Use.CODEBOOK, None, counts.sum()
    elif column.left_out:
        yield Use.SET_ASIDE, column.left_out, counts.sum()
    elif column.role is Role.RATING:
        is_uncoded = cells.missing_texts
        if missing:
            is_uncoded = is_uncoded | to_numpy(pc.is_in(label_keys(cells.texts), label_keys(missing)))
        yield Use.RATING, None, counts[~is_uncoded].sum()
        yield Use.SET_ASIDE, Reason.NOT_CODED, counts[is_uncoded].sum()
    else:
        yield USES.get(column.role, Use.KEY), None, counts.sum()


def _left_out(kept: KeptRows) -> Iterator[LeftOut]:
    own = kept.reading
    if own.left_out:
        yield LeftOut(own.name, "table", own.left_out)
    if own.use != "ratings":
        return
    names_by_reason = defaultdict(list)
    for column in own.columns:
        if column.left_out:
            names_by_reason[column.left_out].append(column.name)
    for reason, names in names_by_reason.items():
        yield LeftOut(own.name, "column", reason, tuple(names))
    for reason, rows in _rows_set_aside(kept).items():
        rated = _rated_among(kept, rows, reason)
        if len(rated):
            yield LeftOut(own.name, "row", reason, tuple(map(str, rated)))


def _rated_among(kept: KeptRows, rows: Array, reason: Reason) -> Array:
    """Of some rows that were set aside, those below the header that hold a label."""
    rows = rows[rows > max(kept.reading.rows.header, default=0)]
    # A total or a note holds none of the column's labels, so its text occurs only once.
    fewest_uses = 2 if reason is Reason.OUTSIDE_THE_TABLE else 1
    is_rated = np.zeros(len(rows), bool)
    for name in kept.reading.named(Role.RATING):
        cells = kept.sheet.table.columns[kept.sheet.places[name]]
        is_label = ~cells.missing_texts & (cells.counts >= fewest_uses)
        is_rated |= is_label[cells.codes[rows - 1]]
    return rows[is_rated]


def table_log(kept: KeptRows) -> list[LogEntry]:
    own = kept.reading
    if own.use == "nothing":
        return [LogEntry(own.name, f"Left out: {WHY[own.left_out or Reason.NO_RATINGS]}.")]
    if own.use == "codebook":
        return [LogEntry(own.name, "Read as the codebook.")]
    messages = [_summary(kept), *kept.sheet.table.notes, *_about_rows(kept), *_about_uncoded_cells(kept)]
    return [LogEntry(own.name, message) for message in messages]


def _summary(kept: KeptRows) -> str:
    own, sheet = kept.reading, kept.sheet
    sentences = [f"An export of {sheet.table.tool}."] if sheet.table.tool else []
    sentences.append(f"{LAYOUTS.get(own.layout, 'Read')}, {counted(len(sheet.rows), 'row')}.")
    for role, title in LOGGED_ROLES.items():
        if names := own.named(role):
            sentences.append(f"{title}: {quoted(names, MOST_NAMES_LOGGED)}.")
    return " ".join(sentences)


def _about_rows(kept: KeptRows) -> Iterator[str]:
    layout, sheet = kept.reading.rows, kept.sheet
    for reason, rows in _rows_set_aside(kept).items():
        yield f"Left out {rows_phrase(rows)}: {WHY[reason]}."
    cells_per_row = sheet.table.cells_per_row[layout.first - 1 : sheet.rows.max(initial=0)]
    n_empty = int(np.count_nonzero(cells_per_row == 0))
    if n_empty and not layout.keeps_empty:
        yield f"Left out {counted(n_empty, 'empty row')}."
    if layout.fill_down:
        yield f"Filled {quoted(layout.fill_down)} down."


def _about_uncoded_cells(kept: KeptRows) -> list[str]:
    if kept.reading.expansion:
        return []
    uncoded: Counter[str] = Counter()
    for name in kept.reading.named(Role.RATING):
        cells = kept.sheet.columns[name]
        for code in np.flatnonzero(cells.missing_texts & (cells.counts > 0) & ~cells.blank_texts):
            uncoded[cells.texts[code].as_py()] += cells.counts[code]
    return [f"Read {counted(count, f'“{text}” cell')} as not coded." for text, count in uncoded.items()]
