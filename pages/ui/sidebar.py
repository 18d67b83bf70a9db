"""The choices that hold on every page."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, control, go_to, setting
from pages.ui.rooms import open_room_buttons
from pages.ui.server import workspace
from pages.ui.studies import save_project_button, where_it_is_kept
from pages.ui.workspace import Workspace
from reliability_core.data.errors import MAX_DRAWS
from reliability_core.data.wording import percent, sentence_case
from reliability_core.measures.engine.intervals import INTERVALS
from reliability_core.output.views.studies import study_title
from reliability_core.project.analysis import Analysis
from reliability_core.project.passages import spans_of
from reliability_core.project.shelf import entry_of

MOST_CHIPS = 30


def sidebar(work: Workspace, is_analysis: bool) -> None:
    analysis = work.analysis
    open_room_buttons()
    _study_in_hand(work)
    if not analysis.study.files:
        if work.project.rooms and not work.current.room:
            button("This study's votes", go_to, "room", type="primary", icon=":material/how_to_vote:")
        if work.current.room or work.project.rooms:
            save_project_button("save project")
        return
    if is_analysis and (analysis.study.is_marked or not analysis.study.refusal):
        _coders_and_items(analysis)
        if (details := st.expander("Intervals", key="interval options", on_change="rerun")).open:
            with details:
                _intervals()
    setting(st.toggle, "Hide coders' names", "hide_names")
    save_project_button("save project")


def _coders_and_items(analysis: Analysis) -> None:
    if analysis.study.is_marked:
        spans = spans_of(analysis)
        coders, usual, noun, items = spans.coders, spans.team, "Codes", spans.tree.in_order(spans.codes)
    else:
        ratings = analysis.study.ratings
        coders, usual = () if ratings.anonymous else ratings.coders, analysis.usual_coders
        noun, items = "Items", list(ratings.items)
    if coders:
        _several("Coders", "coders", analysis.in_shown_order(coders), usual, format_func=analysis.shown)
    if len(items) > 1:
        _several(noun, "items", items, items, most_chips=6)


def _study_in_hand(work: Workspace) -> None:
    current = work.current
    if work.own_work:
        button("Back to your own work", work.open, work.own_work, icon=":material/undo:")
    with st.container(gap="xsmall"):
        if current.holds_work or current.example:
            show.sentence(study_title(entry_of(current)), "study-name")
            with st.container(horizontal=True, gap="xsmall"):
                button("New study", _new_study, help="This one stays among your studies.")
                button("Studies", _to_studies, help="Open, rename or delete a study.")
        elif n_studies := len(work.shelf.entries()):
            button(f"Your studies ({n_studies})", _to_studies)
        show.note(where_it_is_kept())


def _new_study() -> None:
    workspace().start()
    go_to("data")


def _to_studies() -> None:
    workspace().view["data"] = "Studies"
    go_to("data")


def _several(
    label: str, name: str, options: Sequence[str], usual: Sequence[str], most_chips: int = MOST_CHIPS, **looks: Any
) -> None:
    """A long usual choice is shown as an empty box that says "All"."""
    work = workspace()
    chosen, is_long = getattr(work.project.settings, name), len(usual) > most_chips
    wanted = set(chosen if chosen is not None else () if is_long else usual)

    def choose(new: list[str]) -> None:
        work.choose(**{name: None if set(new) == set(usual) or (is_long and not new) else new})

    everyone = f"All {len(usual):,} humans" if len(usual) < len(options) else f"All {len(usual):,}"
    looks |= {"options": options, "placeholder": everyone if is_long else "Choose", "wrap": True}
    control(st.multiselect, label, [each for each in options if each in wanted], choose, name, **looks)


def _intervals() -> None:
    work = workspace()
    why = "The Bayesian bootstrap holds its promise with few units and rare labels, where the others miss."
    setting(
        st.selectbox,
        "Method",
        "interval",
        options=list(INTERVALS),
        help=why,
        format_func=lambda name: sentence_case(INTERVALS[name]),
    )
    setting(st.selectbox, "Confidence level", "conf_level", options=[0.8, 0.9, 0.95, 0.99], format_func=percent)
    setting(st.number_input, "Draws", "bootstrap", min_value=0, max_value=MAX_DRAWS, step=1000)
    setting(st.number_input, "Seed", "seed", min_value=0, step=1)
    if not work.project.study.is_marked and (columns := work.project.study.ratings.grouping_columns):
        control(
            st.selectbox,
            "Units belong together by",
            work.project.settings.group,
            lambda column: work.choose(group=column),
            "group",
            options=columns,
            index=None,
            placeholder=work.project.study.ratings.usual_group or "Nothing: each stands alone",
            help="For segments of interviews, choose the interview. Whole groups are then resampled.",
        )
