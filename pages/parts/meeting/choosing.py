"""Which units the meeting goes through."""

from functools import partial

import streamlit as st

from pages.parts.meeting.voting import voting_room
from pages.ui import show
from pages.ui.controls import button, remembered
from pages.ui.server import workspace
from pages.ui.text import literal
from reliability_core.data.wording import names_in
from reliability_core.project.queue import Queue, chosen_queue, meeting_queue

SPLIT_FILTERS = ("queue item", "queue coder", "queue cell")
FILTERS = (*SPLIT_FILTERS, "queue ids")


def choose_queue() -> Queue:
    with st.container(horizontal=True, vertical_alignment="center"):
        progress = st.container()
        _filters()
    queue = _queue()
    n_decided = len(queue) - int(queue.is_open.sum())
    progress.progress(n_decided / (len(queue) or 1), f"{n_decided:,} of {len(queue):,} decided")
    return queue


def _filters() -> None:
    work = workspace()
    ratings, view = work.analysis.ratings, work.view
    view["queue cell"] = cell if (cell := view.get("queue cell")) and cell.is_in(ratings) else None
    narrow = {"label_visibility": "collapsed", "width": 150}
    coders = [] if ratings.anonymous or view.get("queue ids") else ratings.coders
    for name, options in (("item", list(ratings.items)), ("coder", coders)):
        key, is_choice = f"queue {name}", len(options) > (1 if name == "item" else 2)
        choose = partial(remembered, st.selectbox, f"Only this {name}", key, None, options=options, **narrow)
        view[key] = choose(placeholder=f"Every {name}", index=None) if is_choice else None
    view["queue ids"] = view.get("queue ids") or ""
    remembered(st.text_input, "Ids of units, with commas", "queue ids", "", placeholder="Or ids: 7, 12", **narrow)
    if cell := view["queue cell"]:
        caption = literal(f"Only {cell.labels[0]} against {cell.labels[1]}")
        button(caption, view.pop, "queue cell", icon=":material/close:", help="Show all units again")
    if not voting_room(work):
        remembered(st.toggle, "Hide the labels at first", "blind", False, width="content")


def _queue() -> Queue:
    work = workspace()
    if ids := names_in(work.view["queue ids"]):
        with show.refusals():
            return chosen_queue(work.analysis, ids, work.view["queue item"])
    return meeting_queue(work.analysis, *(work.view.get(name) for name in SPLIT_FILTERS))
