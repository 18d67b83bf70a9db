"""Who is a model, asked once for all coders, so that no other model counts as a human."""

import streamlit as st

from pages.ui.controls import button
from pages.ui.server import workspace
from reliability_core.project.corrections.meaning import with_models


def choose_models(confirm: str) -> None:
    analysis = workspace().analysis
    ratings = analysis.study.ratings
    coders = analysis.in_shown_order(coder for coder in ratings.coders if coder not in ratings.references)
    marked = [coder for coder in coders if coder in ratings.models or coder in analysis.models]
    key = f"{confirm} {marked}"
    with st.form(confirm, border=False):
        st.multiselect(
            "All the coders that are models, or prompts of one",
            coders,
            marked,
            format_func=analysis.shown,
            key=key,
            placeholder="Choose every one. The rest count as humans.",
            wrap=True,
        )
        button(confirm, _mark, key, widget=st.form_submit_button, type="primary")


def _mark(key: str) -> None:
    work = workspace()
    work.read(with_models(work.project.study, st.session_state[key]), models=None)
