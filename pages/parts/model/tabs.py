"""The tabs of the Model page."""

import streamlit as st

from pages.ui import show
from pages.ui.confusion import beside_or_below, heatmap, in_words, units
from pages.ui.controls import current, pick, pick_pool, remembered, setting
from pages.ui.server import workspace
from reliability_core.output.views import model as views
from reliability_core.output.views import model_charts
from reliability_core.output.views.pairs import scatter_chart
from reliability_core.validation.annotator_test import EPSILON_IN_WORDS, EPSILONS
from reliability_core.validation.result import Validation


def verdict(result: Validation, model: str) -> None:
    show.table(views.verdicts_table(result, [model]))
    left, right = st.columns(2, gap="large")
    with left:
        show.heading("The ceiling: how well two humans agree")
        show.chart(
            model_charts.ceiling_chart(result, model, pick_pool(result.pools.values(), "ceiling item")), "ceiling"
        )
    with right:
        show.heading("The gap, with its interval")
        show.chart(model_charts.gap_chart(result, model), "gap")
    for text in result.notes_on(model):
        show.note(text)


def scores(result: Validation, model: str) -> None:
    show.table(views.main_scores_table(result, [model]))
    left, right = beside_or_below(result.answers(model, current("item", result.items)).item.scale)
    below = st.container()
    with left:
        show.chart(model_charts.kappa_chart(result, model), "kappas")
        for text in result.notes_on(model):
            show.note(text)
    with right:
        item = pick("Item", result.items, "item")
        answers = result.answers(model, item)
        if len(answers.paired_scores[0]) and not answers.counts_matches:
            show.chart(scatter_chart(result.reference, model, *answers.paired_scores), "scatter")
        elif len(answers.scored) and answers.counts_matches:
            counts = result.confusion(model, item)
            if labels := heatmap(f"model cell {item}", f"{model} against the reference", counts):
                with below:
                    units(result.ratings, item, result.units_in_cell(*labels, model, item), in_words(counts, labels))
    if remembered(st.toggle, "All scores with their intervals, and failed answers", "all scores", False):
        show.table(views.scores_table(result, result.scores_of(model, item)))
        show.table(views.failures_table(result.failures_of(model)))


def probabilities(result: Validation, model: str) -> None:
    item = pick("Item", [name for name in result.items if result.answers(model, name).probabilities], "item")
    if len(rows := views.probability_rows(result, model, item)):
        show.table(views.scores_table(result, rows))
    else:
        show.sentence("Brier and AUC need a probability for every label, and this model gives its own answer's only.")
    left, right = st.columns(2, gap="large")
    if len(bins := result.calibration(model, item)):
        with left:
            show.heading("Calibration: on the diagonal, 80% means 80%")
            show.chart(model_charts.calibration_chart(bins), "calibration")
    if len(cuts := result.thresholds(model, item)):
        with right:
            show.heading("Moving the threshold")
            show.chart(chart := model_charts.threshold_chart(cuts), "thresholds")
            show.note(chart.description)


def annotator_test(result: Validation, model: str) -> None:
    with st.container(horizontal=True):
        who = {"options": list(EPSILONS), "format_func": lambda e: f"{EPSILONS.get(e, 'others')} (epsilon {e:g})"}
        setting(st.selectbox, "The humans are", "epsilon", **who)
        item = pick(
            "Item",
            ["", *result.items] if len(result.items) > 1 else [""],
            "tested item",
            format_func=lambda name: name or "All items",
        )
    test = result.alt_test(model, item or None, workspace().project.settings.epsilon)
    show.sentence(str(test))
    if len(test.humans):
        show.table(views.alt_test_table(test))
    show.note(f"{EPSILON_IN_WORDS} The test does not correct for chance, so it can pass a model that falls short.")


def comparison(result: Validation, model: str) -> None:
    item = pick_pool(result.pools.values(), "ranking item")
    ranking, differences = views.ranking_tables(result, item)
    if not len(ranking.frame):
        show.sentence("No unit has a reference label and an answer from every model. Score fewer models.")
        return
    for column, table in zip(st.columns([2, 3], gap="large"), (ranking, differences), strict=True):
        with column:
            show.heading(table.title)
            show.table(table)
    if len(result.runs):
        show.heading("Agreement between repeated runs")
        show.table(views.runs_table(result))
    else:
        show.note("To see how well a model repeats itself, name its runs alike, as in gpt_run1 and gpt_run2.")


def prevalence(result: Validation, model: str) -> None:
    show.sentence(
        f"{model} coded {result.n_model_only(model):,} units that no human did. "
        "Its counts can be corrected for its errors."
    )
    setting(st.checkbox, "The humans' units were drawn at random from the corpus", "random_sample")
    if workspace().project.settings.random_sample:
        rows = result.prevalence(model, random_sample=True)
        if len(rows):
            show.chart(model_charts.prevalence_chart(rows), "prevalence")
            show.table(views.prevalence_table(result, rows))
