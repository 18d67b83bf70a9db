"""How far apart two scores may be for adjacent agreement."""

from functools import partial

import streamlit as st

from pages.ui.controls import control
from pages.ui.server import workspace
from reliability_core.measures.coefficients.tolerance import takes_a_tolerance


def tolerance_field(label: str) -> None:
    work = workspace()
    tolerance = work.project.settings.tolerance
    if tolerance or any(takes_a_tolerance(item.scale) for item in work.analysis.ratings.items.values()):
        looks = {"min_value": 0.0, "step": 1.0, "format": "%g", "placeholder": "One step", "width": 200, "value": None}
        widget = partial(st.number_input, **looks)
        control(widget, label, tolerance or None, lambda new: work.choose(tolerance=new or 0), "tolerance")
