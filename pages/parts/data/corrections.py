"""Coders' names and roles, and each item's labels, level and order."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, control, pick
from pages.ui.server import workspace
from pages.ui.text import literal
from reliability_core.data.errors import MAX_LABELS
from reliability_core.data.ratings import Item
from reliability_core.output.views.reading import coverage, likely_slips, scale_table, suggested_merges
from reliability_core.project.corrections.meaning import (
    with_coder_renamed,
    with_kind,
    with_label_merged,
    with_order,
    with_scale,
)
from reliability_core.project.corrections.options import corrected
from reliability_core.project.study import Study

MOST_SLIPS = 2
LEVELS = {
    "nominal": "Nominal: categories with no order",
    "ordinal": "Ordinal: ordered categories",
    "interval": "Interval: scores with equal steps",
    "ratio": "Ratio: amounts with a true zero",
}


def _change(correction: Callable[..., Study], *arguments: Any) -> None:
    work = workspace()
    work.read(correction(work.project.study, *arguments))


def coders_section() -> None:
    analysis = workspace().analysis
    ratings = analysis.study.ratings
    if ratings.anonymous:
        show.sentence("The sheet does not say who gave which rating.")
        return
    table, overlap = analysis.cached(coverage, analysis.everything)
    left, right = st.columns(2, gap="large")
    with left:
        show.table(table)
        kinds = {"model": ("These coders are models", ratings.models)}
        kinds["reference"] = ("These are final or gold codings", ratings.references)
        for kind, (label, chosen) in kinds.items():
            looks = {"options": analysis.in_shown_order(ratings.coders), "format_func": analysis.shown}
            change = partial(_change, with_kind, kind)
            control(st.multiselect, label, list(chosen), change, f"read {kind}", placeholder="None", **looks)
        if not analysis.settings.hide_names:
            with st.form("rename", clear_on_submit=True), st.container(horizontal=True, vertical_alignment="bottom"):
                st.selectbox("Coder", ratings.coders, key="old name")
                st.text_input("New name", key="new name")
                button("Rename", _rename, widget=st.form_submit_button)
    with right:
        show.heading(overlap.title)
        show.chart(overlap, "overlap")


def _rename() -> None:
    _change(with_coder_renamed, st.session_state["old name"], st.session_state["new name"])


def offer_to_merge_slips() -> None:
    analysis = workspace().analysis
    ratings = analysis.study.ratings
    for item, slip, label in analysis.cached(likely_slips, ratings)[:MOST_SLIPS]:
        where = f" on “{item}”" if len(ratings.items) > 1 else ""
        caption = literal(f"Is “{slip}”{where} a slip for “{label}”? Merge them")
        button(caption, _change, with_label_merged, item, slip, label, key=f"slip {item} {slip}", wrap=True)


def labels_section() -> None:
    study = workspace().project.study
    left, right = st.columns(2, gap="large")
    with left:
        item = study.ratings.item(pick("Item", list(study.ratings.items), "labels item"))
        show.table(scale_table(item))
    labels = list(item.scale.labels[:MAX_LABELS])
    with right:
        for slip, label in suggested_merges(item):
            caption = literal(f"Merge “{slip}” into “{label}”")
            button(caption, _change, with_label_merged, item.name, slip, label, key=f"merge {slip}", type="primary")
        _scale_controls(item, labels)
        with (
            st.form(f"merge {item.name}", clear_on_submit=True),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            st.selectbox("Label", labels, key="old label")
            st.selectbox("Merge into, or type a new name", labels, None, key="new label", accept_new_options=True)
            button("Merge", _merge, item.name, widget=st.form_submit_button)
        if study.options.get("merge"):
            button("Undo all merges", _change, corrected, {"merge": None}, type="tertiary")
        missing = list(study.ratings.reading.missing)
        control(
            st.multiselect,
            "Labels that mean “not coded”, on all items",
            missing,
            lambda new: _change(corrected, {"missing": new}),
            "read missing",
            options=list(dict.fromkeys([*missing, *labels])),
            placeholder="None",
            accept_new_options=True,
        )


def _merge(item: str) -> None:
    _change(with_label_merged, item, st.session_state["old label"], st.session_state["new label"] or "")


def _scale_controls(item: Item, labels: list[str]) -> None:
    study, scale = workspace().project.study, item.scale
    stated = [label for label in scale.declared if study.ratings.reading.rules(item.name).labels]

    def set_level(level: str) -> None:
        _change(with_scale, [item.name], level, stated)

    level = None if item.unsettled_numbers else scale.level
    looks = {"options": list(LEVELS), "format_func": LEVELS.get, "placeholder": "Not set: the labels are numbers"}
    control(st.selectbox, "Level", level, set_level, "level", **looks)
    if not scale.is_continuous:
        key = f"order {item.name} {scale.labels}"
        with st.form(key + " form"):
            st.multiselect(
                "Labels from lowest to highest",
                labels,
                scale.declared,
                key=key,
                placeholder="Numbers go by value" if scale.is_ordered else "Choose them in order",
                accept_new_options=True,
                help="Ordered levels and weights need this. Type in any label of the scale that nobody used.",
                wrap=True,
            )

            def set_order() -> None:
                _change(with_order, item, st.session_state[key])

            button("Set the order", set_order, widget=st.form_submit_button)
    if len(study.ratings.items) > 1:
        everything = list(study.ratings.items)
        button("Use this level and order for all items", _change, with_scale, everything, scale.level, stated)
