"""Can a model stand in for the coders?"""

from functools import partial

import streamlit as st

from pages.parts.model import tabs as parts
from pages.parts.model.who import choose_models
from pages.ui import frame, show
from pages.ui.collapsing import choose_method
from pages.ui.controls import control, pick, sections, setting
from pages.ui.server import workspace
from reliability_core.data.errors import HumansQuestion
from reliability_core.output.views import model as views

BLANKS = {"auto": "Wrong in the verdict, left out of the scores", "wrong": "Wrong everywhere", "unasked": "Not asked"}
BLANKS_WRONG = {"auto": None, "wrong": True, "unasked": False}
work = workspace()
analysis = work.analysis
everyone = analysis.in_shown_order(analysis.study.ratings.coders)


def choose_reference() -> None:
    options = ["", *(coder for coder in everyone if coder not in analysis.models)]
    control(
        st.selectbox,
        "Reference",
        analysis.settings.reference if analysis.settings.reference in options else "",
        lambda new: work.choose(reference=new or None),
        "reference",
        options=options,
        format_func=lambda coder: analysis.shown(coder) or views.usual_reference(analysis),
    )


def rules() -> None:
    choose_models("Change the models")
    if analysis.settings.reference is None and analysis.humans:
        choose_method()
    why = "How far below the humans' own alpha a model may be and still count as matching them."
    setting(st.number_input, "Margin", "margin", min_value=0.0, max_value=1.0, step=0.01, help=why)
    control(
        st.selectbox,
        "The model's blank answers are",
        next(name for name, value in BLANKS_WRONG.items() if value is analysis.settings.blanks_wrong),
        lambda new: work.choose(blanks_wrong=BLANKS_WRONG[new]),
        "blanks",
        options=list(BLANKS),
        format_func=BLANKS.get,
    )


def verdict() -> None:
    lead = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = analysis.shown(pick("Model", analysis.models, "model", format_func=analysis.shown))
        choose_reference()
        if (menu := st.popover("Models, collapsing and rules", key="model menu", on_change="rerun")).open:
            with menu:
                rules()
    try:
        result = analysis.validation()
    except HumansQuestion:
        with lead:
            show.answer("Are there further models?", "Some of the other coders are named like this one.")
            choose_models("These are all the models")
        return
    with lead:
        show.answer(*views.model_verdict(result, model))
        show.warning(*result.cautions)
    available = {
        "Verdict": (len(result.humans) > 1, parts.verdict),
        "Scores and errors": (True, parts.scores),
        "Probabilities": (any(result.answers(model, item).probabilities for item in result.items), parts.probabilities),
        "Annotator test": (True, parts.annotator_test),
        "Compare models": (len(result.models) > 1, parts.comparison),
        "Prevalence": (result.n_model_only(model) > 1, parts.prevalence),
    }
    sections("model part", {name: partial(part, result, model) for name, (is_on, part) in available.items() if is_on})


if analysis.study.ratings.anonymous:
    show.answer("The sheet does not say who gave which rating, so there is no model to score.")
    frame.link("data", "Add sheets on the Data page")
elif analysis.models:
    verdict()
else:
    show.answer(
        "Which coders are models?",
        "Choose all of them: the others count as humans, and form the reference that each model is scored against.",
    )
    choose_models("Score these models")
    frame.link("data", "Or add the model's answers on the Data page")
