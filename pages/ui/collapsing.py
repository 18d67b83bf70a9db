"""The choice of a collapse method, which the Reference and Model pages share."""

import streamlit as st

from pages.ui import show
from pages.ui.controls import control
from pages.ui.server import workspace
from reliability_core.data.wording import sentence_case
from reliability_core.output.views.reference import METHOD_TITLES
from reliability_core.reference.votes import METHODS


def _choose(method: str) -> None:
    analysis = workspace().analysis.with_settings(method=method)
    analysis.votes(analysis.humans)  # an impossible choice is refused here, and not kept
    workspace().update(analysis.project)


def choose_method() -> None:
    work = workspace()
    method, settings = work.analysis.method, work.project.settings
    with st.container(horizontal=True, vertical_alignment="bottom"):
        looks = {"options": list(METHODS), "format_func": METHOD_TITLES.get, "required": True}
        control(st.segmented_control, "Collapse the coders by", method, _choose, "method", **looks)
        if method == "soft":
            targets = list(next(iter(work.analysis.ratings.items.values())).rescaled().scale.labels[:2])
            current = settings.target if settings.target in targets else min(targets, key=str.casefold)
            control(
                st.selectbox,
                "Target label",
                current,
                lambda new: work.choose(target=new),
                "target",
                options=targets,
                width=200,
            )
        show.note(f"{sentence_case(METHODS[method])}.")
