"""From marked passages to ordinary units, and back."""

import streamlit as st

from pages.ui import show
from pages.ui.controls import button
from pages.ui.server import workspace
from reliability_core.project.corrections.options import corrected


def _cut(into: str | None) -> None:
    work = workspace()
    study = corrected(work.project.study, {"cut": into})
    if into and study.refusal:
        raise study.refusal
    work.read(study)


def cut_buttons() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        now = workspace().project.study.options.get("cut")
        for into in ("sentences", "paragraphs"):
            if into != now:
                button(f"Cut into {into}", _cut, into, icon=":material/content_cut:")
        if now:
            button("Back to the passages as marked", _cut, None, icon=":material/undo:")
        else:
            show.note("Cut, they are ordinary units, which Reference, Model and Meeting work on.")
