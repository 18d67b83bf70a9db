"""Account for every cell of every table, in the ledger and in the log."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from reliability_core.data.arrays import Array
from reliability_core.data.labels import label_keys, to_numpy
from reliability_core.data.ledger import WHY, Ledger, LedgerLine, LeftOut, Reason, Use
from reliability_core.data.ratings import LogEntry
from reliability_core.data.reading import Reading, Role
from reliability_core.data.wording import counted, quoted, rows_phrase
from reliability_core.sheets.apply.rows import KeptRows
from reliability_core.sheets.options import LAYOUTS
from reliability_core.sheets.sheet import cut, rows_like_header

USES = {Role.RATING: Use.RATING, Role.PROBABILITY: Use.PROBABILITY, Role.CONTEXT: Use.CONTEXT}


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
    sheet, table, own = kept.sheet, kept.sheet.table, kept.reading
    if own.use == "nothing":
        yield Use.SET_ASIDE, own.left_out or Reason.NO_RATINGS, table.cells_per_row.sum()
        return
    yield Use.HEADER, None, table.cells_per_row[rows_like_header(table, own.rows)].sum()
    for reason, rows in _rows_set_aside(kept).items():
        yield Use.SET_ASIDE, reason, table.cells_per_row[rows - 1].sum()
    missing = label_keys(reading.missing)
    for column in own.columns:
        cells = sheet.columns[column.name]
        if column.name in own.rows.fill_down:  # only what was written counts
            cells = table.columns[sheet.places[column.name]].take(sheet.rows - 1)
        counts = np.where(table.is_written(cells), cells.counts, 0)
        if own.use == "codebook":
            yield Use.CODEBOOK, None, counts.sum()
        elif column.left_out:
            yield Use.SET_ASIDE, column.left_out, counts.sum()
        elif column.role is Role.RATING:
            is_uncoded = cells.missing_texts
            if reading.missing:
                is_uncoded = is_uncoded | to_numpy(pc.is_in(label_keys(cells.texts), missing))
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
    places = [kept.sheet.places[name] for name in own.named(Role.RATING)]
    for reason, rows in _rows_set_aside(kept).items():
        rows = rows[rows > max(own.rows.header, default=0)]
        is_rated = np.zeros(len(rows), bool)
        for cells in (kept.sheet.table.columns[place] for place in places):
            # A total or a note holds none of the column's labels.
            is_label = ~cells.missing_texts & (cells.counts > int(reason is Reason.OUTSIDE_THE_TABLE))
            is_rated |= is_label[cells.codes[rows - 1]]
        if is_rated.any():
            yield LeftOut(own.name, "row", reason, tuple(map(str, rows[is_rated])))


def table_log(kept: KeptRows) -> list[LogEntry]:
    own, sheet = kept.reading, kept.sheet
    if own.use == "nothing":
        return [LogEntry(own.name, f"Left out: {WHY[own.left_out or Reason.NO_RATINGS]}.")]
    if own.use == "codebook":
        return [LogEntry(own.name, "Read as the codebook.")]
    parts = [f"{LAYOUTS.get(own.layout, 'Read')}, {counted(len(sheet.rows), 'row')}."]
    for title, role in (
        ("Id", Role.ID),
        ("Coder", Role.CODER),
        ("Item", Role.ITEM),
        ("Ratings", Role.RATING),
        ("Context", Role.CONTEXT),
    ):
        if names := own.named(role):
            parts.append(f"{title}: {quoted(names, 14)}.")
    if sheet.table.tool:
        parts.insert(0, f"An export of {sheet.table.tool}.")
    messages = [" ".join(parts), *sheet.table.notes]
    messages += [f"Left out {rows_phrase(rows)}: {WHY[reason]}." for reason, rows in _rows_set_aside(kept).items()]
    n_empty = np.count_nonzero(sheet.table.cells_per_row[own.rows.first - 1 : sheet.rows.max(initial=0)] == 0)
    if n_empty and not own.rows.keeps_empty:
        messages.append(f"Left out {counted(int(n_empty), 'empty row')}.")
    if own.rows.fill_down:
        messages.append(f"Filled {quoted(own.rows.fill_down)} down.")
    uncoded: Counter[str] = Counter()
    for cells in (sheet.columns[name] for name in own.named(Role.RATING) if not own.expansion):
        for code in np.flatnonzero(cells.missing_texts & (cells.counts > 0) & ~cells.blank_texts):
            uncoded[cells.texts[code].as_py()] += cells.counts[code]
    messages += [f"Read {counted(count, f'“{text}” cell')} as not coded." for text, count in uncoded.items()]
    return [LogEntry(own.name, message) for message in messages]
