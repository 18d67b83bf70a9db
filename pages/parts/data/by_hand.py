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
from reliability_core.project.corrections.columns import values_in, with_column_meaning
from reliability_core.project.corrections.files import file_of, without_file
from reliability_core.project.corrections.options import corrected, options_of
from reliability_core.project.study import Study
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import ReadOptions

ENCODINGS = ["utf-8", "cp1252", "cp1250", "cp1251", "mac_roman", "utf-16", "shift_jis", "gb18030"]
DELIMITERS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
PARTS = {"coder": "By coder", "item": "On item", "occasion": "On occasion", "unit": "Of unit"}
BLANKS = {"no": "No, the theme is absent", "missing": "Not coded"}
REPEATS = {"first": "Keep the first", "last": "Keep the last"}
USES = {False: "Read it", True: "Leave it out"}
DECIMALS = {".": "A point: 1,234.5", ",": "A comma: 1.234,5"}
SPLIT_MARKS = (";", ",", "|")
ROWS_OFFERED = 60


@dataclass
class OptionControls:
    """Controls that write one reading option each, for some tables or, without any, for all."""

    tables: Sequence[str] = ()

    def write(self, name: str, value: Any) -> None:
        work = workspace()
        work.read(corrected(work.project.study, {name: value}, *self.tables))

    def draw(self, widget: Widget, label: str, *, option: str, value: Any, **widget_options: Any) -> None:
        def change(new: Any) -> None:
            self.write(option, None if new == "" else new)

        control(widget, label, value, change, key=f"read {option}", **widget_options)

    def select(
        self,
        label: str,
        *,
        option: str,
        value: Any,
        titles: Mapping[Any, str],
        placeholder: str = "Work it out",
        **widget_options: Any,
    ) -> None:
        """A choice that can be cleared. A value that has no title is offered too."""
        choices = list(titles)
        if value and value not in choices:
            choices.append(value)
        self.draw(
            st.selectbox,
            label,
            option=option,
            value=value or None,
            options=choices,
            format_func=lambda choice: titles.get(choice, choice),
            index=None,
            placeholder=placeholder,
            **widget_options,
        )


def by_hand(name: str) -> None:
    work = workspace()
    study = work.project.study
    # A sheet's name starts with its file's, which may in turn start with another file's.
    file = file_of(study, name)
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
        options = options_of(study, name)
        _cells(name, options)
        _file_format(name, table, options)


def _rows(table: Table, reading: TableReading) -> None:
    this_sheet = OptionControls([table.name])
    rows = reading.rows
    is_left_out = reading.use == "nothing" and (bool(reading.left_out) or not workspace().project.study.refusal)
    this_sheet.draw(
        st.selectbox, "This sheet", option="skip", value=is_left_out, options=list(USES), format_func=USES.get
    )
    if table.header is None:
        top_rows = range(1, min(len(table), ROWS_OFFERED) + 1)
        offered = sorted({*top_rows, *rows.header})
        this_sheet.draw(
            st.multiselect,
            "Header rows",
            option="header_row",
            value=list(rows.header),
            options=offered,
            placeholder="None",
        )
    last_row = rows.last or max(len(table), 1)
    with st.container(horizontal=True):
        this_sheet.draw(st.number_input, "First row", option="first_row", value=rows.first, min_value=1)
        this_sheet.draw(st.number_input, "Last row", option="last_row", value=last_row, min_value=1)
    _row_filter(table, reading)


def _row_filter(table: Table, reading: TableReading) -> None:
    alike = OptionControls(corrected_tables(table.name))
    filters = options_of(workspace().project.study, table.name).where
    column = next(iter(filters), "")
    kept = list(filters.get(column, ()))
    names = [each.name for each in reading.columns]

    def filter_by(new: str) -> None:
        alike.write("where", {new: values_in(table, reading.rows, new)} if new else None)

    def keep(values: list[str]) -> None:
        alike.write("where", {column: values})

    control(
        st.selectbox,
        "Keep rows by the column",
        value=column,
        action=filter_by,
        key="filter",
        options=list(dict.fromkeys(["", *names, column])),
        format_func=lambda name: name or "All rows",
    )
    if column in names:
        control(
            st.multiselect,
            "Its values to keep",
            value=kept,
            action=keep,
            key="kept",
            options=list(dict.fromkeys([*values_in(table, reading.rows, column), *kept])),
            format_func=lambda value: value or "(empty)",
            wrap=True,
        )


def _columns(reading: TableReading) -> None:
    work = workspace()
    tables = corrected_tables(reading.name)
    names = [column.name for column in reading.columns]
    OptionControls(tables).draw(
        st.multiselect,
        "Fill these columns down",
        option="fill_down",
        value=[name for name in reading.rows.fill_down if name in names],
        options=names,
        help="For names that are written once and meant for the rows below.",
        wrap=True,
    )

    def describe() -> None:
        state = st.session_state
        parts = {part: state[f"{part} of columns"] for part in PARTS}
        # A coder's name is for this sheet alone, as the others are other coders'.
        scope = [reading.name] if parts["coder"] and reading.layout == "sheets" else tables
        work.read(with_column_meaning(work.project.study, scope, state["described columns"], **parts))

    with st.form("describe", clear_on_submit=True):
        st.multiselect("These columns hold ratings", names, key="described columns", wrap=True)
        with st.container(horizontal=True):
            for part, label in PARTS.items():
                st.text_input(label, key=f"{part} of columns")
        show.note("Fill in only what the rows do not say. Columns with the same item are compared.")
        button("Set", describe, widget=st.form_submit_button)


def _cells(name: str, options: ReadOptions) -> None:
    alike = OptionControls(corrected_tables(name))
    alike.select("Among ticks, an empty cell means", option="blanks", value=options.blanks, titles=BLANKS)
    alike.select(
        "Where an id is repeated", option="duplicates", value=options.duplicates, titles=REPEATS, placeholder="Ask me"
    )
    everywhere = OptionControls()
    marks = _split_marks(options)
    everywhere.draw(
        st.multiselect,
        "Several labels in a cell are split at",
        option="split",
        value=marks,
        options=list(dict.fromkeys([*SPLIT_MARKS, *marks])),
        accept_new_options=True,
        placeholder="Nothing",
        help="Each label then becomes a yes/no item.",
    )
    everywhere.select("The decimal mark is", option="decimal", value=options.decimal, titles=DECIMALS)
    everywhere.draw(
        st.checkbox, "Match the rows of the sheets by position", option="by_position", value=options.by_position
    )


def _split_marks(options: ReadOptions) -> list[str]:
    """Each mark once, also where they are set column by column."""
    if isinstance(options.split, dict):
        return list(dict.fromkeys(mark for marks in options.split.values() for mark in marks))
    return list(dict.fromkeys(options.split or ()))


def _file_format(name: str, table: Table | None, options: ReadOptions) -> None:
    """``table`` is None for a file that could not be read."""
    this_file = OptionControls([table.file if table else name])
    if table and table.nested:
        control(
            st.selectbox,
            "A row is each entry of",
            value=table.records or None,
            action=lambda new: this_file.write("records", new or ""),
            key="records",
            options=list(dict.fromkeys(table.nested)),
            index=None,
            placeholder="The file",
        )
    if table is None or table.delimiter:
        encoding = options.encoding or (table.encoding if table else None)
        delimiter = options.delimiter or (table.delimiter if table else None)
        titles = {each: each for each in ENCODINGS}
        this_file.select("Encoding", option="encoding", value=encoding, titles=titles, accept_new_options=True)
        this_file.select("Cells are separated by", option="delimiter", value=delimiter, titles=DELIMITERS)
