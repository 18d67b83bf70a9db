"""The choice of a collapse method, which the Reference and Model pages share."""

import streamlit as st

from pages.ui import show
from pages.ui.controls import control
from pages.ui.server import workspace
from reliability_core.output.views.reference import METHOD_TITLES, method_in_words
from reliability_core.project.analysis import Analysis
from reliability_core.reference.votes import METHODS


def _choose(method: str | None) -> None:
    analysis = workspace().analysis.with_settings(method=method)
    analysis.votes(analysis.humans)  # an impossible choice is refused here, and not kept
    workspace().choose(method=method)


def choose_method() -> None:
    analysis = workspace().analysis
    with st.container(horizontal=True, vertical_alignment="bottom"):
        looks = {"options": list(METHODS), "format_func": METHOD_TITLES.get, "required": analysis.method is not None}
        control(st.segmented_control, "Collapse the coders by", analysis.method, _choose, "method", wrap=True, **looks)
        if analysis.method == "soft":
            _choose_target(analysis)
        show.note(method_in_words(analysis.method))


def _choose_target(analysis: Analysis) -> None:
    soft = next(item for item in analysis.votes().items.values() if item.target is not None)
    looks = {"options": list(soft.labels), "width": 200}
    control(st.selectbox, "Target label", soft.target, lambda new: workspace().choose(target=new), "target", **looks)
