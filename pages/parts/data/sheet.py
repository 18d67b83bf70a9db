"""The user's own sheet, with each column's role above it."""

from html import escape

import streamlit as st

from pages.ui import show
from pages.ui.controls import control, pick, remembered
from pages.ui.server import workspace
from pages.ui.text import literal
from reliability_core.data.errors import Question
from reliability_core.output.views.sheet import SheetView, ShownColumn, sheet_view
from reliability_core.project.corrections.columns import tables_like, with_layout, with_role
from reliability_core.project.corrections.options import options_of
from reliability_core.sheets.options import LAYOUTS

ROLES = {
    "id": "Unit id",
    "coder": "Coder names",
    "item": "Item names",
    "occasion": "Occasion",
    "rating": "Ratings",
    "reference": "Final or gold",
    "probability": "Probability",
    "context": "Context",
}
COLUMN_WIDTH = 146  # pixels
COLUMNS_IN_SIGHT = 6
COLUMNS_A_PAGE = 30


def chosen_table() -> str:
    """The sheet in view. A new question brings its own sheet to the front."""
    work = workspace()
    study = work.project.study
    view = work.view
    draft = study.reader.draft
    names = sorted(draft, key=lambda name: draft[name].use != "ratings") or [file.name for file in study.files]
    question = study.refusal
    if isinstance(question, Question) and view.get("asked") != question.text:
        view["asked"] = question.text
        view["sheet"] = question.table if question.table in names else view.get("sheet")

    def title(name: str) -> str:
        """The worksheet comes first, as a long file name would push it out of sight."""
        table = study.reader.tables.get(name)
        return f"{table.worksheet} ({table.file})" if table and table.worksheet else name

    return pick("Sheet", names, "sheet", format_func=title, width=290)


def corrected_tables(name: str) -> list[str]:
    """The sheets that a correction of this one holds for."""
    work = workspace()
    alike = tables_like(work.project.study, name) if work.view.get("all alike", True) else []
    return list(dict.fromkeys([name, *alike]))


def sheet() -> str:
    """Draws the sheet that is chosen, and gives its name."""
    study = workspace().project.study
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = chosen_table()
        if name not in study.reader.draft:
            return name
        view = sheet_view(study, name)
        _layout(name)
        columns = _columns_in_view(view, name)
        alike = tables_like(study, name)
        if len(alike) > 1:
            remembered(st.checkbox, f"Correct {len(alike)} sheets alike", "all alike", True)
    _draw_columns(name, view, columns)
    more = " Scroll sideways for more columns." if len(columns) > COLUMNS_IN_SIGHT else ""
    show.note(f"{name}: {view.description}{more}")
    return name


def _draw_columns(name: str, view: SheetView, columns: list[tuple[int, ShownColumn]]) -> None:
    asked = _asked_about(name)
    with st.container(horizontal=True, gap=None, key="sheet-columns"):
        with st.container(width=56, key="row-numbers"):
            st.html(_column_html(view, header="Row", meaning="", cells=[str(row) for row in view.rows]))
        for number, column in columns:
            style = f"role-{column.role}-asked" if column.name in asked else f"role-{column.role}"
            with st.container(width=COLUMN_WIDTH, gap=None, key=f"{style}-{number}"):
                if view.has_roles:
                    _role(name, number, column)
                st.html(_column_html(view, header=column.name, meaning=column.meaning, cells=column.cells))


def _asked_about(name: str) -> tuple[str, ...]:
    question = workspace().project.study.refusal
    return question.columns if isinstance(question, Question) and question.table in ("", name) else ()


def _layout(name: str) -> None:
    work = workspace()
    study = work.project.study

    def change(layout: str) -> None:
        work.read(with_layout(work.project.study, corrected_tables(name), layout or None))

    titles = {"": "Work it out", **LAYOUTS}
    shown = options_of(study, name).layout or study.reader.draft[name].layout
    why = "What the columns of ratings stand for. A change takes back the coders and items that you gave to columns."
    control(
        st.selectbox,
        "Layout",
        value=shown,
        action=change,
        key="read layout",
        options=list(titles),
        format_func=titles.get,
        width=290,
        help=why,
    )


def _columns_in_view(view: SheetView, name: str) -> list[tuple[int, ShownColumn]]:
    """Those that a question is about come first, if they would be out of sight. Very many come a page at a time."""
    columns = list(enumerate(view.columns))
    asked = set(_asked_about(name))
    if asked and asked.isdisjoint(column.name for _, column in columns[:COLUMNS_IN_SIGHT]):
        columns.sort(key=lambda each: each[1].name not in asked)
    return _chosen_page(_without_hidden_context(columns, asked))


def _without_hidden_context(columns: list[tuple[int, ShownColumn]], asked: set[str]) -> list[tuple[int, ShownColumn]]:
    """Much context can be hidden, and starts so where it pushes all ratings out of sight."""
    roles = [column.role for _, column in columns]
    has_much_context = len(roles) > COLUMNS_IN_SIGHT and roles.count("context") > COLUMNS_IN_SIGHT / 2
    if "rating" not in roles or not has_much_context:
        return columns
    starts_hidden = not asked and "rating" not in roles[:COLUMNS_IN_SIGHT]
    if not remembered(st.checkbox, "Hide context", "hide context", starts_hidden):
        return columns
    return [(number, column) for number, column in columns if column.role != "context" or column.name in asked]


def _chosen_page(columns: list[tuple[int, ShownColumn]]) -> list[tuple[int, ShownColumn]]:
    starts = list(range(0, len(columns), COLUMNS_A_PAGE)) or [0]

    def span(start: int) -> str:
        return f"{start + 1} to {min(start + COLUMNS_A_PAGE, len(columns))} of {len(columns)}"

    start = pick("Columns", starts, "first column", format_func=span, width=170)
    return columns[start : start + COLUMNS_A_PAGE]


def _role(table: str, number: int, column: ShownColumn) -> None:
    work = workspace()

    def change(role: str) -> None:
        work.read(with_role(work.project.study, corrected_tables(table), column.name, role))

    control(
        st.selectbox,
        f"Role of {literal(column.name)}",
        value=column.role,
        action=change,
        key=f"role {number}",
        options=list(ROLES),
        format_func=ROLES.get,
        label_visibility="collapsed",
    )


def _column_html(view: SheetView, *, header: str, meaning: str, cells: list[str]) -> str:
    def line(kind: str, text: str) -> str:
        return f'<div class="{kind}" title="{escape(text)}">{escape(text)}</div>'

    lines = [line("meaning", meaning), line("header", header)]
    for place, cell in enumerate(cells):
        is_after_gap = place > 0 and view.rows[place] > view.rows[place - 1] + 1
        lines.append(line("cell after-gap" if is_after_gap else "cell", cell))
    return f'<div class="sheet-column">{"".join(lines)}</div>'
