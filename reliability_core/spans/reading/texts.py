"""Each document's one text, and the passages' places in it."""

import os
from collections.abc import Mapping, Sequence

import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.ratings import LogEntry
from reliability_core.data.wording import counted, shorten
from reliability_core.spans.reading.marks import Marks
from reliability_core.spans.reading.offsets import Counting, Text, best_fitting, countings


def agreed_texts(every: Sequence[Marks]) -> dict[str, Text]:
    """Copies may differ in their line ends, and in spaces at the very end."""
    texts: dict[str, tuple[Text, str]] = {}
    for marks in every:
        for name, written in marks.texts.items():
            own = Text(written)
            first, source = texts.setdefault(name, (own, marks.source))
            if own.plain.rstrip() != first.plain.rstrip():
                at = len(os.path.commonprefix([first.plain, own.plain]))
                raise InputError(
                    f"The copies of the document “{shorten(name, 70)}” differ from character {at:,} on: “{source}” has "
                    f"“{first.plain[at : at + 25]}”, and “{marks.source}” has “{own.plain[at : at + 25]}”. Offsets in "
                    "different texts cannot be compared. Code one copy, or leave the document out."
                )
            if len(own.plain) > len(first.plain):
                texts[name] = own, marks.source
    return {name: text for name, (text, _) in texts.items()}


def located(marks: Marks, shared: Mapping[str, Text], log: list[LogEntry]) -> pd.DataFrame:
    """With offsets into the plain texts. Quotes settle how a file counts; without them, the edges of words do."""
    rows = marks.rows
    if not shared:
        return rows
    starts, ends, quotes = rows.start.to_numpy(copy=True), rows.end.to_numpy(copy=True), rows.quote.to_numpy(object)
    parts = [
        (name, Text(marks.texts[name]) if name in marks.texts else shared[name], at)
        for name, at in rows.groupby("document", observed=True).indices.items()
        if name in shared
    ]
    unquoted = [(text, starts[at], ends[at]) for _, text, at in parts if not quotes[at].any()]
    likeliest = best_fitting(unquoted, marks.counts_utf16)
    used: dict[Counting, int] = {}
    for name, text, at in parts:
        if quotes[at].any():
            ways = [*used, *countings(marks.counts_utf16, has_quotes=True)]
            counting = _as_quoted(marks.source, name, text, (starts[at], ends[at], quotes[at]), ways)
        else:
            counting = likeliest
        starts[at], ends[at] = text.located(starts[at], ends[at], counting)
        used[counting] = used.get(counting, 0) + 1
    usual = Counting(marks.counts_utf16)
    log += [
        LogEntry(marks.source, f"In {counted(count, 'document')}, its offsets count {counting}.")
        for counting, count in used.items()
        if counting != usual
    ]
    return rows.assign(start=starts, end=ends)


def _as_quoted(source: str, name: str, text: Text, passages: tuple[Array, ...], ways: Sequence[Counting]) -> Counting:
    starts, ends, quotes = passages
    misses = {}
    for counting in ways:
        misses[counting] = text.first_misquoted(*text.located(starts, ends, counting), quotes)
        if misses[counting] is None:
            return counting
    counting = max(misses, key=lambda each: misses[each] or 0)
    row = misses[counting] or 0
    start, end = (own[row] for own in text.located(starts, ends, counting))
    raise InputError(
        f"“{source}”: in the document “{shorten(name, 70)}”, {starts[row]:,} to {ends[row]:,} is "
        f"“{shorten(text.plain[start:end], 50)}”, but the passage is quoted as “{shorten(quotes[row], 50)}”. "
        "The text may have been edited since it was coded. Export both again."
    )
