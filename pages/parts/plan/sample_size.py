"""How many units to double-code."""

from functools import partial

import streamlit as st

from pages.ui import show
from pages.ui.controls import pick, remembered
from pages.ui.server import workspace
from reliability_core.output.views.plan import threshold_answer, width_answer
from reliability_core.planning.sample_size import Plan, plan_study

GOALS = ("An interval of a given width", "A lower bound above a threshold")


def how_many_units() -> None:
    lead = st.container()
    left, right = st.columns([2, 3], gap="large")
    keep = partial(remembered, store=workspace().planning)
    with left:
        expectations = st.container()
        if keep(st.radio, "I want", "goal", GOALS[0], options=GOALS) == GOALS[0]:
            limits = {"min_value": 0.04, "max_value": 0.6, "step": 0.02}
            answer = partial(width_answer, width=keep(st.slider, "Width from end to end", "width", 0.2, **limits))
        else:
            with st.container(horizontal=True):
                threshold = keep(st.number_input, "Threshold", "bound", 0.6, min_value=0.0, max_value=0.95, step=0.05)
                chance = keep(
                    st.number_input, "Chance of clearing it", "chance", 0.8, min_value=0.5, max_value=0.99, step=0.05
                )
            answer = partial(threshold_answer, threshold=threshold, chance=chance)
        with expectations:
            make_plan = _expectations()
    with lead:
        *sentences, chart, workspace().planning["planned"] = answer(make_plan())
        show.answer(*sentences)
    with right:
        show.chart(chart, "plan curve")


def _expectations() -> partial[Plan]:
    work = workspace()
    analysis, keep = work.analysis, partial(remembered, store=work.planning)
    options = {"conf_level": analysis.settings.conf_level}
    has_pilot = analysis.study.files and not analysis.study.refusal and not analysis.level_question()
    if has_pilot and keep(st.toggle, "Use the loaded sheets as a pilot", "pilot", False):
        pilot = analysis.agreement()
        arguments = {"pilot": pilot, "item": pick("Item", list(pilot.panels), "item"), **options}
    else:
        agreement = keep(
            st.slider, "Expected kappa or alpha", "expected", 0.75, min_value=0.1, max_value=0.95, step=0.05
        )
        with st.container(horizontal=True):
            shares = keep(
                st.text_input, "Label shares (%)", "shares", "70, 30", help="One for each label, such as 50, 30, 20."
            )
            n_coders = keep(st.number_input, "Coders", "n_coders", 2, min_value=2, max_value=30)
        arguments = {"agreement": agreement, "shares": shares, "n_coders": n_coders, **options}
    return partial(analysis.cached, plan_study, **arguments)
