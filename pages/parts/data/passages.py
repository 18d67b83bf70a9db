"""Marked passages, as they were read."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, control, go_to, pick
from pages.ui.cutting import cut_buttons
from pages.ui.server import workspace
from pages.ui.text import literal
from pages.ui.undoing import undo_buttons
from reliability_core.data.errors import InputError, Question
from reliability_core.data.spans import Spans
from reliability_core.output.views import passages as views
from reliability_core.output.views.reading import log_table
from reliability_core.project.corrections.columns import with_passage_columns
from reliability_core.project.corrections.files import without_file
from reliability_core.project.corrections.options import corrected
from reliability_core.project.passages import passage_agreement
from reliability_core.project.study import Study
from reliability_core.spans.reading.columns import NEEDED, TITLES

MOST_CHECKS = 5


def what_is_read(spans: Spans) -> dict[str, Callable[[], None]]:
    """Gives the tabs that go below."""
    work = workspace()
    hides_names = work.project.settings.hide_names
    shown = spans.rename_coders(work.analysis.aliases)
    lead, detail = views.summary(shown)
    if cut := work.project.study.options.get("cut"):
        detail += f" They are cut into {cut}."
    show.answer(lead, detail)
    try:
        passage_agreement(work.analysis.with_settings(coders=None, items=None))
    except InputError as error:
        show.refusal(error)
    with st.container(horizontal=True):
        button("See the agreement", go_to, "agreement", type="primary", icon=":material/arrow_forward:")
        undo_buttons()
    cut_buttons()
    show.warning(*views.points_to_check(shown)[-MOST_CHECKS:])
    _offer_to_merge_slips(spans)
    tabs: dict[str, Callable[[], None]] = {
        "Coders": partial(_coders, shown),
        "Codes": lambda: show.table(views.codes_table(shown)),
    }
    if not hides_names:
        if spans.headers:
            tabs["Columns"] = partial(_columns, spans)
        tabs["Files"] = _files
    tabs["Log"] = lambda: show.table(log_table(spans.log, hides_names))
    return tabs


def _coders(spans: Spans) -> None:
    work = workspace()
    show.table(views.coverage_table(spans))
    is_stated = bool(work.project.study.options.get("all_documents"))
    if is_stated or not spans.worked.all():
        control(
            st.toggle,
            "Every coder read every document, even those in which they marked nothing",
            is_stated,
            lambda new: work.read(corrected(work.project.study, {"all_documents": new or None})),
            "all documents",
        )


def _columns(spans: Spans) -> None:
    work = workspace()
    keys = {role: f"passage {role} {spans.roles.get(role)}" for role in TITLES}

    def read() -> None:
        study = with_passage_columns(
            work.project.study, {role: st.session_state[key] or None for role, key in keys.items()}
        )
        if study.spans is None and study.refusal and not isinstance(study.refusal, Question):
            raise study.refusal
        work.read(study)

    with st.form("passage columns", border=False):
        with st.container(horizontal=True):
            for role, title in TITLES.items():
                options = [*spans.headers] if role in NEEDED else [*spans.headers, ""]
                at = options.index(spans.roles.get(role, ""))
                st.selectbox(title, options, at, lambda name: name or "None", keys[role])
        button("Read with these columns", read, widget=st.form_submit_button)
    show.note("A choice holds for every sheet that has the column.")


def _offer_to_merge_slips(spans: Spans) -> None:
    work = workspace()

    def merge(slip: str, code: str) -> None:
        study = work.project.study
        work.read(corrected(study, {"merge": study.options.get("merge", {}) | {slip: code}}))

    for slip, code in spans.likely_slips[:MOST_CHECKS]:
        button(literal(f"Merge “{slip}” into “{code}”"), merge, slip, code, key=f"slip {slip} {code}")


def _files() -> None:
    work = workspace()
    study = work.project.study
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = pick("File", [file.name for file in study.files], "passage file", width=360)
        button("Remove this file", lambda: work.read(without_file(study, name)), icon=":material/delete:")
        if study.options:
            button("Forget all answers", work.read, Study(study.source), type="tertiary")
    show.note(name)
