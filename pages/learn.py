"""Seven short lessons, whose settings live in the URL, and one that a class codes itself. None needs an upload."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from pages.parts.room.classroom import offer_a_class
from pages.ui import show
from pages.ui.controls import button, go_to
from pages.ui.server import workspace
from reliability_core.data.wording import sentence_case
from reliability_core.measures.engine.intervals import INTERVALS
from reliability_core.project.state import ProjectState
from reliability_core.teaching import chance, practice
from reliability_core.teaching.lesson import Lesson

SHARED: Any = {"bind": "query-params"}
CLASS = "Class"
LEVELS = {"nominal": "Categories", "ordinal": "Ordered categories", "interval": "Measurements"}


def slider(label: str, key: str, low: Any, high: Any, start: Any, step: Any = None) -> Any:
    return st.slider(label, low, high, start, step, key=key, **SHARED)


def guessing() -> Lesson:
    yes = slider("How often each guesses “yes” (%)", "yes", 5, 95, 10)
    return chance.guessing(
        yes, slider("Units", "units", 50, 1000, 200, 10), slider("Another pair of guessers", "pair", 0, 20, 0)
    )


def by_hand() -> Lesson:
    cells = {"a": ("Both yes", 40), "b": ("1 yes, 2 no", 9), "c": ("1 no, 2 yes", 6), "d": ("Both no", 45)}
    counts = []
    for column, (key, (label, start)) in zip([*st.columns(2), *st.columns(2)], cells.items(), strict=True):
        counts.append(column.number_input(label, 0, 10_000, start, key=key, **SHARED))
    return chance.by_hand(*counts)


def paradox() -> Lesson:
    keys = ("agreed", "prevalence", "bias")
    values = (
        slider("Agreement (%)", keys[0], 50, 100, 85),
        slider("Prevalence: agreements that are “yes” (%)", keys[1], 0, 100, 94),
        slider("Bias: disagreements where coder 1 says “yes” (%)", keys[2], 0, 100, 67),
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for name, preset in chance.PARADOX_TABLES.items():
            button(name, st.session_state.update, dict(zip(keys, preset, strict=True)))
    show.note("These set the four tables of Feinstein and Cicchetti (1990).")
    return chance.paradox(*values)


def hundred_studies() -> Lesson:
    return practice.hundred_studies(
        st.selectbox(
            "Interval method",
            list(INTERVALS),
            format_func=lambda name: sentence_case(INTERVALS[name]),
            key="method",
            **SHARED,
        ),
        slider("Units in each study", "size", 10, 300, 30, 10),
        slider("True kappa", "kappa", 0.1, 0.95, 0.8, 0.05),
        slider("Units that are “yes” (%)", "share", 5, 50, 20, 5),
    )


def near_misses() -> Lesson:
    closeness = slider("How closely the coders see alike", "closeness", 0.1, 0.98, 0.8, 0.02)
    return practice.near_misses(
        closeness, st.radio("A wrong order", list(practice.WRONG_ORDERS), key="order", **SHARED)
    )


def collapsing() -> Lesson:
    return practice.collapsing(slider("Coders", "coders", 2, 9, 3), slider("Hard units (%)", "hard", 0, 100, 40, 5))


def which_coefficient() -> Lesson:
    return practice.which_coefficient(
        slider("How many coders?", "team", 2, 8, 2),
        st.radio("What do they give?", list(LEVELS), format_func=LEVELS.__getitem__, key="level", **SHARED),
        st.checkbox("Some coders skip some units", key="gaps", **SHARED),
        st.checkbox("One label is far commoner than the rest", key="lopsided", **SHARED),
    )


LESSONS: dict[str, tuple[str, Callable[[], Lesson]]] = {
    "Guessing": ("Why is percent agreement not enough?", guessing),
    "By hand": ("How is kappa worked out?", by_hand),
    "Paradox": ("How can agreement be high and kappa low?", paradox),
    "Intervals": ("What does “95%” mean?", hundred_studies),
    "Weights": ("Should a near miss count as a miss?", near_misses),
    "Collapsing": ("Which reference should a model be scored against?", collapsing),
    "Choosing": ("Which coefficient should I use?", which_coefficient),
}


def analyse(lesson: Lesson) -> None:
    st.session_state.lesson_left = urlencode(st.query_params.to_dict())
    workspace().start(ProjectState(lesson.study(), name="A lesson's data (simulated)"), example=True)
    go_to("agreement")


def teach(question: str, controls: Callable[[], Lesson]) -> None:
    show.answer(question)
    left, right = st.columns([2, 3], gap="large")
    with left:
        lesson = controls()
        for formula in lesson.formulas:
            st.latex(formula, width="content")
    with right:
        show.chart(lesson.chart, "lesson chart", height=350)
        show.sentence(lesson.takeaway, "takeaway")
    with st.container(horizontal=True, horizontal_alignment="right"):
        show.download("This simulated data", lambda: lesson.study().files[0].data, "simulated.csv", type="tertiary")
        why = "Your own sheets are set aside, not lost."
        button("Analyse it", analyse, lesson, help=why, icon=":material/arrow_forward:")


# Switching pages wipes the settings from the address, and only a fresh load reads them from it again.
if (settings := st.session_state.pop("lesson_left", "")) and not st.query_params:
    st.html(f'<script>location.replace("?{settings}")</script>', unsafe_allow_javascript=True)
name = st.segmented_control(
    "Lesson", [*LESSONS, CLASS], default="Guessing", required=True, key="lesson", label_visibility="collapsed", **SHARED
)
if name == CLASS:
    offer_a_class()
else:
    teach(*LESSONS[name])
