"""What a rater study adds: occasions, measurement error and screening."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.ui import show
from pages.ui.controls import control, pick, remembered
from pages.ui.server import workspace
from reliability_core.data.csv_file import csv_bytes
from reliability_core.data.errors import InputError
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.result import Agreement
from reliability_core.output.rater_sections import conflicts_table
from reliability_core.output.text.rater_paragraphs import within_sentences
from reliability_core.output.views import raters as views
from reliability_core.output.views.headline import icc_sentence
from reliability_core.raters.measurement import limits_of_agreement, measured_panels, measurement_error
from reliability_core.raters.occasions import by_occasion, within_coders
from reliability_core.raters.screening import screening, screening_items

SAME_CODERS = {"2": "Yes, or some of one team", "1": "No, each unit had its own"}
WHOSE_SCORE = {"1": "One coder's score", "k": "The mean of the coders"}


def rater_tabs(result: Agreement, metric: str) -> dict[str, Callable[[], None]]:
    tabs: dict[str, Callable[[], None]] = {}
    if measured_panels(result):
        tabs["Measurement error"] = partial(_measurement, result)
    if result.ratings.occasions:
        tabs["Occasions"] = partial(_occasions, result, metric)
    return tabs


def choose_icc() -> None:
    """Two plain questions in the place of the forms' numbers."""
    work = workspace()
    model, is_averaged = METRICS[work.analysis.icc].icc_form or (2, False)
    answers = {"model": str(model), "size": "k" if is_averaged else "1"}

    def choose(part: str, answer: str) -> None:
        metric = work.project.settings.metric
        form = {**answers, "model": "1" if model == 1 else "2", part: answer}
        keeps_metric = metric and not METRICS[metric].icc_form
        work.choose(icc=f"icc_{form['model']}_{form['size']}", metric=metric if keeps_metric else None)

    with st.container(horizontal=True, gap="large"):
        for part, question, titles in (
            ("model", "Did the same coders rate throughout?", SAME_CODERS),
            ("size", "Which will you use from now on?", WHOSE_SCORE),
        ):
            looks = {"options": list(titles), "format_func": titles.get, "horizontal": True, "index": None}
            answer = answers[part] if answers[part] in titles else None
            control(st.radio, question, answer, partial(choose, part), f"icc {part}", **looks)


def _measurement(result: Agreement) -> None:
    analysis = workspace().analysis
    with st.container(horizontal=True):
        item = pick("Item", [panel.item.name for panel in measured_panels(result)], "measured item")
        limits = {"min_value": 0.5, "max_value": 0.99, "step": 0.05, "width": 200}
        target = remembered(st.number_input, "Reliability to reach", "target", 0.9, **limits)
    if not METRICS[analysis.metric].icc_form:
        choose_icc()
        show.sentence(icc_sentence(result, result.row(analysis.icc, item)))
    rows = analysis.cached(measurement_error, result, analysis.icc, target)
    (row,) = rows[rows["item"] == item].itertuples()
    show.sentence(f"{views.error_sentence(result, row)} {views.coders_needed_sentence(row, target)}", "takeaway")
    pairs = analysis.cached(limits_of_agreement, result)
    for table in (views.variances_table(rows), views.limits_table(result, pairs[pairs["item"] == item])):
        show.heading(table.title)
        show.table(table)


def _occasions(result: Agreement, metric: str) -> None:
    analysis = workspace().analysis
    item = pick("Item", list(result.panels), "occasions item", width=360)
    among = analysis.cached(by_occasion, result, metric)
    within = among[:0].assign(coder="") if result.ratings.anonymous else analysis.cached(within_coders, result)
    among, within = among[among["item"] == item], within[within["item"] == item]
    show.chart(views.occasions_chart(result, among, within, item), "occasions chart")
    for table in (views.occasions_table(result, among), views.within_coders_table(result, within)):
        if len(table):
            show.heading(table.title)
            show.table(table)
    if not len(within):
        show.note("Nobody rated a unit twice, so there is no agreement of coders with themselves.")


def conflicts(result: Agreement) -> None:
    if not screening_items(result):
        return
    analysis = workspace().analysis
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = analysis.cached(screening, result).itertuples()
        show.sentence(" ".join(views.screening_sentence(result, row) for row in rows))
        show.download("Conflicts (CSV)", lambda: csv_bytes(conflicts_table(analysis).frame), "conflicts.csv")


def retest() -> None:
    analysis = workspace().analysis
    result = analysis.agreement_or_retest()
    rows = analysis.cached(within_coders, result)
    if not len(rows):
        raise InputError("No unit was rated twice, by one coder or by two on one occasion. Check the occasions.")
    first, *others = within_sentences(result, rows)
    show.answer(first, " ".join([*others, "No two coders share an occasion, so there is no agreement among them."]))
    show.table(views.within_coders_table(result, rows))
