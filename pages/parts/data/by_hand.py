"""Controls that bring a sheet to its right reading where no role and no choice does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from pages.parts.data.sheet import corrected_tables
from pages.ui import show
from pages.ui.controls import Widget, button, control, remembered
from pages.ui.server import workspace
from reliability_core.data.errors import Question
from reliability_core.data.reading import TableReading
from reliability_core.project.corrections import corrected, options_of, values_in, with_column_meaning, without_file
from reliability_core.project.study import Study
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import ReadOptions

ENCODINGS = ["utf-8", "cp1252", "cp1250", "cp1251", "mac_roman", "utf-16", "shift_jis", "gb18030"]
DELIMITERS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
BLANKS = {"no": "No, the theme is absent", "missing": "Not coded"}
REPEATS = {"first": "Keep the first", "last": "Keep the last"}
USES = {False: "Read it", True: "Leave it out"}
DECIMALS = {".": "A point: 1,234.5", ",": "A comma: 1.234,5"}
ROWS_OFFERED = 60


@dataclass
class Corrector:
    """Controls that write one reading option each, for some tables or, without any, for all."""

    tables: Sequence[str] = ()

    def write(self, name: str, value: Any) -> None:
        work = workspace()
        work.read(corrected(work.project.study, {name: value}, *self.tables))

    def __call__(self, widget: Widget, label: str, name: str, value: Any, **looks: Any) -> None:
        control(widget, label, value, lambda new: self.write(name, None if new == "" else new), f"read {name}", **looks)

    def one_of(self, label: str, name: str, value: Any, titles: Mapping[Any, str], none: str, **looks: Any) -> None:
        options = list(dict.fromkeys([*titles, *filter(None, [value])]))
        looks |= {"options": options, "index": None, "placeholder": none}
        self(st.selectbox, label, name, value or None, format_func=lambda each: titles.get(each, each), **looks)


def by_hand(name: str) -> None:
    work = workspace()
    study = work.project.study
    file = next(file for file in sorted(study.files, key=lambda file: -len(file.name)) if name.startswith(file.name))
    is_stuck = study.refusal is not None and not isinstance(study.refusal, Question)
    with st.container(horizontal=True, vertical_alignment="center"):
        is_open = remembered(st.toggle, "Correct rows, cells and names by hand", "by hand", is_stuck)
        button("Remove this file", lambda: work.read(without_file(study, file.name)), icon=":material/delete:")
        if study.options or study.reading:
            button("Forget all corrections", work.read, Study(study.source), type="tertiary")
    if not is_open:
        return
    rows, columns, cells = st.columns(3, gap="medium")
    if table := study.reader.tables.get(name):
        with rows:
            _rows(table, study.reader.draft[name])
        with columns:
            _columns(study.reader.draft[name])
    with cells:
        _cells(name, table, options_of(study, name))


def _rows(table: Table, reading: TableReading) -> None:
    correct, rows = Corrector([table.name]), reading.rows
    is_left_out = reading.use == "nothing" and (bool(reading.left_out) or not workspace().project.study.refusal)
    correct(st.selectbox, "This sheet", "skip", is_left_out, options=list(USES), format_func=USES.get)
    if table.header is None:
        offered = sorted({*range(1, min(len(table), ROWS_OFFERED) + 1), *rows.header})
        correct(st.multiselect, "Header rows", "header_row", list(rows.header), options=offered, placeholder="None")
    with st.container(horizontal=True):
        correct(st.number_input, "First row", "first_row", rows.first, min_value=1)
        correct(st.number_input, "Last row", "last_row", rows.last or max(len(table), 1), min_value=1)
    _row_filter(table, reading)


def _row_filter(table: Table, reading: TableReading) -> None:
    study, alike = workspace().project.study, Corrector(corrected_tables(table.name))
    column, kept = next(iter(options_of(study, table.name).where.items()), ("", ()))
    names = [each.name for each in reading.columns]

    def filter_by(new: str) -> None:
        alike.write("where", {new: values_in(table, reading.rows, new)} if new else None)

    def keep(values: list[str]) -> None:
        alike.write("where", {column: values})

    looks: dict[str, Any] = {"options": list(dict.fromkeys(["", *names, column]))}
    control(
        st.selectbox,
        "Keep rows by the column",
        column,
        filter_by,
        "filter",
        format_func=lambda name: name or "All rows",
        **looks,
    )
    if column in names:
        looks = {"options": list(dict.fromkeys([*values_in(table, reading.rows, column), *kept])), "wrap": True}
        control(
            st.multiselect,
            "Its values to keep",
            list(kept),
            keep,
            "kept",
            format_func=lambda value: value or "(empty)",
            **looks,
        )


def _columns(reading: TableReading) -> None:
    work, tables = workspace(), corrected_tables(reading.name)
    names = [column.name for column in reading.columns]
    why = "For names that are written once and meant for the rows below."
    filled = [name for name in reading.rows.fill_down if name in names]
    Corrector(tables)(
        st.multiselect, "Fill these columns down", "fill_down", filled, options=names, help=why, wrap=True
    )

    def describe() -> None:
        state = st.session_state
        parts = {part: state[f"{part} of columns"] for part in ("coder", "item", "unit")}
        # A coder's name is for this sheet alone, as the others are other coders'.
        scope = [reading.name] if parts["coder"] and reading.layout == "sheets" else tables
        work.read(with_column_meaning(work.project.study, scope, state["described columns"], **parts))

    with st.form("describe", clear_on_submit=True):
        st.multiselect("These columns hold ratings", names, key="described columns", wrap=True)
        with st.container(horizontal=True):
            for part, label in (("coder", "By coder"), ("item", "On item"), ("unit", "Of unit")):
                st.text_input(label, key=f"{part} of columns")
        show.note("Fill in only what the rows do not say. Columns with the same item are compared.")
        button("Set", describe, widget=st.form_submit_button)


def _cells(name: str, table: Table | None, options: ReadOptions) -> None:
    alike, everywhere = Corrector(corrected_tables(name)), Corrector()
    alike.one_of("Among ticks, an empty cell means", "blanks", options.blanks, BLANKS, "Work it out")
    alike.one_of("Where an id is repeated", "duplicates", options.duplicates, REPEATS, "Ask me")
    marks = (
        [mark for own in options.split.values() for mark in own] if isinstance(options.split, dict) else options.split
    )
    looks = {"options": list(dict.fromkeys([";", ",", "|", *(marks or ())])), "accept_new_options": True}
    looks |= {"placeholder": "Nothing", "help": "Each label then becomes a yes/no item."}
    everywhere(
        st.multiselect, "Several labels in a cell are split at", "split", list(dict.fromkeys(marks or ())), **looks
    )
    everywhere.one_of("The decimal mark is", "decimal", options.decimal, DECIMALS, "Work it out")
    everywhere(st.checkbox, "Match the rows of the sheets by position", "by_position", options.by_position)
    file = Corrector([table.file if table else name])
    if table and table.nested:
        fields = {field: field for field in table.nested}
        control(
            st.selectbox,
            "A row is each entry of",
            table.records or None,
            lambda new: file.write("records", new or ""),
            "records",
            options=list(fields),
            index=None,
            placeholder="The file",
        )
    if table is None or table.delimiter:
        encoding, titles = options.encoding or (table and table.encoding), {each: each for each in ENCODINGS}
        file.one_of("Encoding", "encoding", encoding, titles, "Work it out", accept_new_options=True)
        file.one_of(
            "Cells are separated by",
            "delimiter",
            options.delimiter or (table and table.delimiter),
            DELIMITERS,
            "Work it out",
        )
