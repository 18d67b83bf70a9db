"""Coders two by two: their confusions, their scores, and a heatmap of all pairs."""

from typing import Any

import streamlit as st

from pages.ui import show
from pages.ui.confusion import heatmap, in_words, units
from pages.ui.controls import pick, pick_pool, remembered
from pages.ui.server import workspace
from reliability_core.data.labels import item_phrase
from reliability_core.measures.result import Agreement
from reliability_core.meeting.units import Cell, units_in_cell
from reliability_core.output.views import pairs as views

EVERYONE = "All pairs of coders"


def confusion(result: Agreement, items: list[str], below: Any) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        item = pick("Item, weakest first", items, "item")
        pair = _choose_pair(result, item)
    scale = result.panels[item].scale
    if pair and (scale.is_continuous or scale.is_measured):
        _scores(result, item, pair, below, with_scatter=scale.is_continuous)
    if scale.is_continuous:
        return
    counts = result.confusion(*pair, item) if pair else result.confusion_among_all(item)
    picture = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        shares = remembered(st.toggle, "Row shares", "row shares", False, width="content")
        if result.n_coders > 2:
            show.note(
                views.pair_sentence(result, *pair, item) if pair else "Each two ratings of a unit, both ways round."
            )
    with picture:
        labels = heatmap(f"cell {item}", f"Confusions on {item_phrase(item)}", counts, shares)
    if labels:
        cell = Cell(item, labels, pair)
        with below:
            units(result.ratings, item, units_in_cell(result.ratings, cell), in_words(counts, labels), cell)


def _choose_pair(result: Agreement, item: str) -> tuple[str, str] | None:
    panel = result.panels[item]
    coders = views.partners(result, item)
    if result.ratings.anonymous:
        return None
    if len(coders) == 2:
        return coders[0], coders[1]
    if panel.scale.is_continuous or panel.scale.is_measured:
        first = pick("Coder", coders, "rows")
    elif (first := pick("Coder", [EVERYONE, *coders], "rows")) == EVERYONE:
        return None
    return first, pick("Against", views.partners(result, item, first), "columns")


def _scores(result: Agreement, item: str, pair: tuple[str, str], below: Any, with_scatter: bool) -> None:
    scatter, differences = views.scores_of_pair(result, *pair, item)
    if with_scatter:
        show.chart(scatter, "scatter")
    with below:
        show.heading(differences.title)
        show.sentence(differences.description)
        show.chart(differences, "bland-altman")


def all_pairs(result: Agreement) -> None:
    analysis = workspace().analysis
    item = pick_pool(result.pools.values(), "pairs item")
    chart = analysis.cached(views.pairs_chart, result, item)
    show.sentence(f"{chart.description} Pairs that share few units vary widely.")
    show.chart(chart, "pairs")
    if remembered(st.toggle, "List the pairs with their intervals", "pairs listed", False):
        show.table(views.pairs_table(result))
