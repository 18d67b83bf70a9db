"""The user's studies, to open, rename or delete, and what is saved of the one in hand."""

import streamlit as st

from pages.ui import show
from pages.ui.controls import button
from pages.ui.server import idle_minutes, workspace
from reliability_core.output.text.reproduce import PROJECT_NAME
from reliability_core.output.views.studies import study_description, study_title
from reliability_core.project.file import project_bytes
from reliability_core.project.shelf import Entry


def list_studies() -> None:
    work = workspace()
    entries = work.shelf.entries()
    if entries:
        show.heading("Your studies")
    # One team has several studies, so names that are hidden in one must not show in the others.
    hides_names = work.project.settings.hide_names or any(entry.hides_names for entry in entries)
    for entry in entries:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                show.sentence(study_title(entry, hides_names), "study-name")
                show.note(study_description(entry, hides_names))
            if entry.id != work.current.id and not entry.damage:
                button("Resume", work.open, entry.id, key=f"resume {entry.id}", type="primary")
            if not entry.damage:
                _rename_button(entry)
            with st.popover("Delete", key=f"ask {entry.id}"):
                button("Yes, delete it for good", work.shelf.delete, entry.id, key=f"delete {entry.id}")


def _rename_button(entry: Entry) -> None:
    shelf, key = workspace().shelf, f"name {entry.id}"

    def rename() -> None:
        shelf.open(entry.id).rename(st.session_state[key].strip())

    with st.popover("Rename", key=f"rename {entry.id}"), st.form(f"{key} form", border=False):
        st.text_input("Name of the study", entry.name, max_chars=100, key=key)
        button("Save the name", rename, widget=st.form_submit_button)


def save_project_button(key: str) -> None:
    current = workspace().current
    what = "One file with the sheets as uploaded (names included), your choices, the decisions and any votes."
    show.download("Save project", lambda: project_bytes(current.project_with_votes), PROJECT_NAME, help=what, key=key)


def where_it_is_kept() -> str:
    current = workspace().current
    if current.save is None:
        return f"This server stores nothing, and forgets your work after {idle_minutes():g} idle minutes."
    if current.save_failure:
        return "Not saved."
    if not current.holds_work:
        return "It is saved once you decide a unit." if current.example else "Sheets are saved as you add them."
    return "Every change is saved on this computer, for your account only."


def warn_if_unsaved() -> None:
    current = workspace().current
    if current.damage:
        show.warning(current.damage)
    if current.save_failure:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.warning(
                f"Your work cannot be saved on this computer: {current.save_failure}. It is lost when Intercoder "
                "stops, unless you save the project."
            )
            if current.project.study.files:
                save_project_button("save unsaved")
