"""Sentences, tables and charts on a page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from typing import Any

import streamlit as st

from pages.ui.text import literal
from reliability_core.data.csv_file import csv_bytes
from reliability_core.data.errors import InputError, Question
from reliability_core.output.charts.interactive import CONFIG, to_plotly
from reliability_core.output.charts.specs import Chart
from reliability_core.output.document import Table
from reliability_core.output.writers.html_table import html_table

MOST_ROWS, ROWS_WITHOUT_SCROLLING = 250, 30


def _paragraph(kind: str, text: str) -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def answer(lead: str, detail: str = "") -> None:
    st.html(f'<div role="status">{_paragraph("answer", lead)}{_paragraph("detail", detail)}</div>')


def sentence(text: str, kind: str = "detail") -> None:
    if text:
        st.html(_paragraph(kind, text))


def note(text: str) -> None:
    sentence(text, "note")


def beside_label(votes: str, definition: str, in_room: str = "", share: float = 0) -> None:
    """``in_room`` is the room's votes for the label, with a bar as long as their ``share``."""
    parts = f'<strong>{escape(votes)}</strong> <span title="{escape(definition)}">{escape(definition)}</span>'
    if in_room:
        parts = f'<b class="in-room" style="--share: {share:.0%}">Room: {escape(in_room)}</b> {parts}'
    st.html(f'<p class="beside-label">{parts}</p>')


def heading(text: str) -> None:
    st.header(literal(text), anchor=False)


def warning(*messages: object) -> None:
    if messages:
        st.warning("  \n".join(literal(each) for each in messages), icon=":material/warning:")


def refusal(message: object) -> None:
    message = message.text if isinstance(message, Question) else message
    st.error(literal(message), icon=":material/error:")


@contextmanager
def refusals() -> Iterator[None]:
    """A refusal ends this part of the page only."""
    try:
        yield
    except InputError as error:
        refusal(error)


def table(shown: Table, n_rows: int | None = None) -> None:
    """``n_rows`` is the length of a table of which ``shown`` is only the start."""
    start = replace(shown.head(MOST_ROWS), note="")
    total = n_rows or len(shown)
    note = shown.note
    if total > len(start):
        note = f"The first {len(start):,} of {total:,} rows. {note}"
    kind = "rows long" if len(start) > ROWS_WITHOUT_SCROLLING else "rows"
    st.html(f'<div class="{kind}" tabindex="0">{html_table(start)}</div>{_paragraph("note", note)}')
    if len(shown) > MOST_ROWS:
        download("All rows (CSV)", lambda: csv_bytes(shown.frame), f"{shown.name}.csv", key=f"all {shown.name}")


def chart(shown: Chart, key: str, height: int | None = None, **events: Any) -> None:
    st.plotly_chart(to_plotly(shown, height), config=CONFIG, alt=shown.description, key=key, **events)


def download(label: str, build: Callable[[], bytes], file_name: str, **looks: Any) -> None:
    """The file is built when it is asked for."""
    st.download_button(label, build, file_name, on_click="ignore", icon=":material/download:", **looks)
