"""What surrounds every page: its title, the sidebar, and what it says when it cannot go on."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

import streamlit as st

from pages.ui import show
from pages.ui.controls import button
from pages.ui.cutting import cut_buttons
from pages.ui.question import ask
from pages.ui.rooms import interrupted, offer_to_reopen
from pages.ui.server import keep_study_on_refresh, workspace
from pages.ui.sidebar import sidebar
from pages.ui.studies import list_studies, warn_if_unsaved
from pages.ui.text import literal
from reliability_core.data.errors import InputError, Question
from reliability_core.project.settings import Settings

FOLDER = Path(__file__).parent.parent
STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"
PAGES = {
    "data": "upload_file",
    "agreement": "handshake",
    "reference": "fact_check",
    "model": "smart_toy",
    "meeting": "groups",
    "report": "description",
    "plan": "checklist",
    "learn": "school",
    "room": "sensors",
}
ANALYSES = ("Agreement", "Reference", "Model", "Meeting", "Report")
FOR_PASSAGES = ("Agreement", "Report")


def page(name: str) -> Any:
    icon = f":material/{PAGES[name]}:"
    looks: Any = {"default": name == "data", "visibility": "hidden" if name == "room" else "visible"}
    return st.Page(FOLDER / f"{name}.py", title=name.capitalize(), icon=icon, **looks)


def link(name: str, label: str) -> None:
    st.page_link(page(name), label=label, icon=":material/arrow_forward:")


def redrawn_alone(part: Callable[..., None]) -> Callable[..., None]:
    """A part whose controls redraw nothing else, unless the project or the page has changed."""
    shown = workspace().current, workspace().seen.revision

    @st.fragment
    @wraps(part)
    def redraw(*arguments: Any) -> None:
        opened, revision = shown
        is_gone = opened.id not in workspace().shelf.open_studies
        if is_gone or opened.history.revision != revision or "next_page" in st.session_state:
            st.rerun()
        with st.spinner("Working…"):
            part(*arguments)

    return redraw


def run(current: Any) -> None:
    if name := st.session_state.pop("next_page", None):
        st.switch_page(page(name))
    work = workspace()
    work.begin_redraw()
    st.html(STYLE)
    is_example = work.current.example and current.title in ANALYSES
    st.title(f"{current.title}: {literal(work.project.name)}" if is_example else current.title, anchor=False)
    notices = st.empty()
    with st.spinner("Working…"):
        with st.sidebar:
            sidebar(work, is_analysis=current.title in ANALYSES)
            keep_study_on_refresh(work.current.id)
        if work.refusal or work.current.save_failure or work.current.damage or interrupted():
            with notices.container():
                offer_to_reopen()
                warn_if_unsaved()
                if work.refusal:
                    show.refusal(work.refusal)
        try:
            if current.title not in ANALYSES or _is_ready(current.title):
                current.run()
        except InputError as error:
            show.refusal(error)
            if current.title in ANALYSES:
                _ways_back()
    if work.notice:
        st.toast(literal(work.notice))
    work.refusal = work.notice = ""


def _ways_back() -> None:
    work = workspace()
    link("data", "Check the sheets on the Data page")
    usual = Settings(hide_names=work.project.settings.hide_names, models=work.project.settings.models)
    if work.project.settings != usual and (work.project.study.is_marked or not work.project.study.refusal):
        button("Or go back to the usual choices", work.change, partial(replace, settings=usual))


def _is_ready(title: str) -> bool:
    project = workspace().project
    refusal = None if project.study.is_marked else project.study.refusal
    if not project.study.files:
        has_studies = any(entry.id != workspace().current.id for entry in workspace().shelf.entries())
        lead = "Which study do you want to go on with?" if has_studies else "There is nothing to analyse yet."
        show.answer(lead, "Add your coding sheets, or try a sample.")
        link("data", "Go to the Data page")
        list_studies()
    elif project.study.is_marked and title not in FOR_PASSAGES:
        show.answer(f"{title} needs units that all coders share.", "Here each coder marked passages of their own.")
        cut_buttons()
    elif isinstance(refusal, Question) or (refusal and project.settings.hide_names):
        show.answer("There is a question about your sheets.", "No figure is given until it is answered.")
        link("data", "Answer it on the Data page")
    elif refusal:
        raise refusal
    elif () in (project.settings.coders, project.settings.items):
        show.answer("Choose the coders and the items.", "They are in the sidebar, and hold on every page.")
    elif not project.study.is_marked and (question := workspace().analysis.level_question()):
        ask(question, project.study, workspace().read)
    else:
        return True
    return False


def apologise(error: Exception) -> bool:
    logging.getLogger("intercoder").error("A page failed", exc_info=error)
    st.error("Intercoder has hit a fault of its own. Your files and decisions are safe; the terminal has the details.")
    return True
