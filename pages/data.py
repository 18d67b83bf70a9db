"""Add sheets, see how they are read, and correct that."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.parts.data import loading, passages
from pages.parts.data.by_hand import by_hand
from pages.parts.data.corrections import coders_section, labels_section, offer_to_merge_slips
from pages.parts.data.sheet import sheet
from pages.ui import show
from pages.ui.controls import button, go_to, sections
from pages.ui.question import ask
from pages.ui.server import workspace
from pages.ui.studies import list_studies
from pages.ui.undoing import undo_buttons
from reliability_core.data.errors import InputError, Question
from reliability_core.data.wording import counted
from reliability_core.meeting.review import review_notes
from reliability_core.output.views.reading import ledger_table, log_table, summary

MOST_CHECKS = 3
work = workspace()
analysis, study = work.analysis, work.project.study
hides_names = analysis.settings.hide_names


def undo_row() -> None:
    with st.container(horizontal=True):
        undo_buttons()


def what_is_read() -> None:
    show.answer(*summary(analysis.everything))
    try:
        analysis.require_comparable()
    except InputError as error:
        show.refusal(error)
        undo_row()
        return
    question = analysis.level_question()
    if question:
        ask(question, study, work.read)
    with st.container(horizontal=True):
        if not question:
            label, page = ("See the agreement", "agreement") if analysis.has_team else ("Score the model", "model")
            button(label, go_to, page, type="primary", icon=":material/arrow_forward:")
        undo_buttons()
        offer_to_merge_slips()


def points_to_check() -> None:
    checks = [str(entry) for entry in analysis.everything.log if entry.check]
    if len(checks) > MOST_CHECKS:
        checks[MOST_CHECKS:] = [f"The log has {counted(len(checks) - MOST_CHECKS, 'more point')} to check."]
    show.warning(*review_notes(analysis.project.review), *checks)
    show.note(analysis.everything.ledger.left_out_sentence)


def log_section() -> None:
    show.table(log_table(study.ratings.log, hides_names))
    if not hides_names:
        show.heading("Where every cell went")
        show.table(ledger_table(study.ratings))


def loaded() -> None:
    if study.refusal and hides_names:
        show.answer(
            "The sheets need your attention.", "The message may name the coders, so show their names to see it."
        )
    elif isinstance(study.refusal, Question):
        ask(study.refusal, study, work.read)
        undo_row()
    elif study.refusal:
        show.refusal(study.refusal)
        undo_row()
    else:
        what_is_read()
    parts: dict[str, Callable[[], None]] = {}
    if hides_names:
        show.note("The sheets are not shown while names are hidden.")
    else:
        parts["Sheets"] = partial(by_hand, sheet())
    if not study.refusal:
        points_to_check()
        parts |= {"Coders": coders_section, "Labels": labels_section, "Log": log_section}
    loading.add_files()
    sections("data", parts | {"Studies": loading.other_data})


if loading.waiting_files():
    loading.ask_about_arrival()
elif study.spans:
    tabs = passages.what_is_read(study.spans)
    loading.add_files()
    sections("data", tabs | {"Studies": loading.other_data})
elif study.files:
    loaded()
else:
    show.answer(
        "Do your coders agree? Drop their sheets here.",
        "One sheet with a column per coder, a file per coder, or whatever you have. There is no need to tidy them.",
    )
    undo_row()
    loading.add_files()
    list_studies()
    loading.samples()
