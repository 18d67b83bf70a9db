"""Each coder against a gold coding, the team's decisions or the others."""

from functools import partial

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, control, pick, setting
from pages.ui.server import workspace
from pages.ui.text import literal
from pages.ui.tolerance import tolerance_field
from reliability_core.output.views import scorecard as views
from reliability_core.output.writers.own_pages import own_document, own_pages
from reliability_core.project.corrections.columns import possible_occasions, with_occasion_column
from reliability_core.project.saving import file_names, zipped
from reliability_core.project.scoring import scorecard_of, standard, standards
from reliability_core.raters.scorecard import Scorecard

EVERY_OCCASION = "All occasions"


def scorecard() -> None:
    lead = st.container()
    with st.container(horizontal=True):
        _choices()
        card = scorecard_of(workspace().analysis)
        item = pick("Item", list(card.comparisons), "scorecard item", width=170)
        rows = card.overall(item)
        if card.ratings.occasions:
            dated = card.by_occasion(item)
            names = [name for name in card.ratings.occasions.names if name in set(dated.occasion)]
            occasion = pick("Occasion", [EVERY_OCCASION, *names], "scorecard occasion", width=170)
            rows = rows if occasion == EVERY_OCCASION else dated[dated.occasion == occasion]
    with lead:
        show.answer(*views.summary(card, rows))
    _offer_occasions()
    figures = views.pictured(card, item)
    for column, figure in zip(st.columns(len(figures), gap="large"), figures, strict=True):
        with column:
            show.chart(views.scorecard_chart(card, item, figure), f"scorecard {figure}", height=300)
    show.table(views.scorecard_table(card, rows))
    _handouts(card)


def _choices() -> None:
    work = workspace()
    if len(known := standards(work.analysis)) > 1:
        looks = {"options": known, "format_func": lambda name: views.STANDARDS[name].capitalize(), "width": 190}
        control(
            st.selectbox, "Against", standard(work.analysis), lambda new: work.choose(against=new), "against", **looks
        )
    limits = {"min_value": 0.0, "max_value": 1.0, "step": 0.05, "value": None, "placeholder": "Such as 0.70"}
    setting(partial(st.number_input, **limits), "Pass mark, from 0 to 1", "pass_mark", width=170)
    if work.project.settings.pass_mark is not None:
        titles = views.PASS_FIGURES
        setting(st.selectbox, "On", "pass_on", options=list(titles), format_func=titles.get, width=190)
    tolerance_field("Adjacent means within")


def _offer_occasions() -> None:
    work = workspace()
    for column in possible_occasions(work.project.study):
        label = literal(f"Follow the coders over “{column}”")
        button(label, lambda name: work.read(with_occasion_column(work.project.study, name)), column, type="primary")


def _handouts(card: Scorecard) -> None:
    show.heading("A page to hand each coder")
    show.note("It has their figures and the units that they missed, and nobody else's name.")
    names = file_names(card.coders, ".docx")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        coder = pick("Coder", card.coders, "scorecard coder", width=240)
        show.download("Their page (Word)", partial(own_document, card, coder), names[coder])
        show.download("All pages (zip)", lambda: zipped(own_pages(card)), "scorecards.zip")
