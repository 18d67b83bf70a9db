"""The choice of a coefficient, and the figures beyond the recommended one."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.ui import show
from pages.ui.controls import button, control, pick, pick_pool, remembered
from pages.ui.server import workspace
from pages.ui.tolerance import tolerance_field
from reliability_core.data.errors import InputError
from reliability_core.data.wording import sentence_case
from reliability_core.measures.coefficients.bands import KRIPPENDORFF
from reliability_core.measures.coefficients.weights import mirrored, plain_weights, weight_name
from reliability_core.measures.difference import difference
from reliability_core.measures.logarithms import can_take_logarithms
from reliability_core.measures.result import Agreement
from reliability_core.output.views import agreement as views
from reliability_core.project.corrections.meaning import with_scale

WEIGHTS = {"unweighted": "None: every miss counts alike", "linear": "Linear", "squared": "Squared", "custom": "My own"}
MOST_LABELS_TO_EDIT = 20


def choose_coefficient() -> None:
    work = workspace()
    if not (menu := st.popover("Coefficient", key="coefficient menu", on_change="rerun")).open:
        return
    with menu:
        why = "Weights give partial credit for near misses on ordered labels. Alpha follows the item's level instead."
        name = weight_name(work.project.settings.weight)
        looks = {"options": list(WEIGHTS), "format_func": WEIGHTS.get, "help": why, "width": 420}
        control(st.selectbox, "Weights for the kappas", name, _choose_weights, "weights", **looks)
        if name == "custom":
            _edit_weights()
        tolerance_field("Scores this close also count as agreeing")
        with show.refusals():
            result = work.analysis.agreement()
            control(
                st.selectbox,
                "Coefficient to report",
                work.analysis.metric,
                lambda new: work.choose(metric=None if new == result.recommendation.metric else new),
                "metric",
                options=result.available_metrics,
                format_func=partial(_metric_caption, result),
                width=420,
            )


def offer_for_heavy_tails(result: Agreement, metric: str) -> None:
    work = workspace()
    if work.project.settings.logarithms:
        button("Use the scores as they are", partial(work.choose, logarithms=False), type="tertiary")
        return
    heavy = result.heavy_tailed_items(metric)
    if not heavy:
        return
    measured = [item for item in result.ratings.items.values() if item.scale.is_measured]
    with st.container(horizontal=True):
        if all(map(can_take_logarithms, measured)):
            button("Use logarithms", partial(work.choose, logarithms=True))
        button("Use ranks", lambda: work.read(with_scale(work.project.study, heavy, "ordinal", ())))


def _metric_caption(result: Agreement, metric: str) -> str:
    title = sentence_case(result.title(metric))
    return f"{title} (recommended)" if metric == result.recommendation.metric else title


def _choose_weights(name: str) -> None:
    work = workspace()
    items = [item.rescaled() for item in work.analysis.ratings.items.values()]
    labels = list(dict.fromkeys(label for item in items for label in item.scale.labels))
    for item in items if name in ("linear", "squared") else ():
        item.scale.require_order(item.name)
    if name == "custom" and len(labels) > MOST_LABELS_TO_EDIT:
        raise InputError(f"Weights can be typed in for up to {MOST_LABELS_TO_EDIT} labels. Choose fewer items.")
    work.choose(weight=plain_weights(labels).to_dict() if name == "custom" else name)


def _edit_weights() -> None:
    work = workspace()
    show.note("Credit for each pair of labels, from 0 to 1. One half of the table is enough.")
    table = pd.DataFrame(work.project.settings.weight)
    number = st.column_config.NumberColumn(min_value=0.0, max_value=1.0, step=0.01)
    edited = st.data_editor(table, column_config=dict.fromkeys(table.columns, number))
    button("Use these weights", lambda: work.choose(weight=mirrored(edited)))


def labels(result: Agreement) -> None:
    item = pick("Item", list(result.panels), "label item")
    rows = workspace().analysis.cached(Agreement.label_agreement, result, item)
    if len(rows):
        show.table(views.labels_table(result, rows))
    show.table(views.indices_table(result))


def everything(result: Agreement, metric: str) -> None:
    with st.container(horizontal=True):
        item = pick_pool(result.pools.values(), "coefficients item")
        limits = {"min_value": -1.0, "max_value": 1.0, "step": 0.05, "format": "%.3f", "width": 240}
        threshold = remembered(st.number_input, "Threshold to clear", "threshold", KRIPPENDORFF.usable_from, **limits)
    rows = result.all_metrics(item)
    show.sentence(
        views.threshold_sentence(result, metric if metric in set(rows.metric) else "krippendorff", item, threshold)
    )
    show.table(views.coefficients_table(result, rows))


def by_group(result: Agreement, metric: str) -> None:
    with st.container(horizontal=True):
        column = pick("Break down by", result.ratings.grouping_columns, "breakdown")
        item = pick_pool([result.pools[name] for name in result.rows(metric)["item"]], "breakdown item")
    rows = workspace().analysis.cached(Agreement.breakdown, result, column, metric, item)
    show.heading(f"By {column}")
    show.chart(views.breakdown_chart(result, rows, metric), "breakdown chart")
    show.table(views.coefficients_table(result, rows, with_notes=False))


def compare(result: Agreement, metric: str) -> None:
    analysis = workspace().analysis
    title = sentence_case(result.title(metric))
    show.sentence(
        f"The first figure is the one above: {title}. Choose a second, for other coders or another coefficient."
    )
    left, right = st.columns(2)
    with left:
        everyone, chosen = (analysis.in_shown_order(own) for own in (analysis.study.ratings.coders, analysis.coders))
        looks = {"options": everyone, "format_func": analysis.shown, "placeholder": "The same coders"}
        coders = [] if result.ratings.anonymous else remembered(st.multiselect, "Coders", "second coders", [], **looks)
    if len(coders) == 1:
        show.note("Choose at least one more coder.")
        return
    other = analysis.with_settings(coders=coders or chosen).agreement() if coders else result
    with right:
        default = metric if metric in other.available_metrics else "krippendorff"
        second = pick(
            "Coefficient",
            other.available_metrics,
            "second metric",
            default,
            format_func=lambda m: sentence_case(other.title(m)),
        )
    if coders or second != metric:
        rows = analysis.cached(difference, result, other, metric=metric, second_metric=second)
        show.table(views.difference_table(result, rows))
