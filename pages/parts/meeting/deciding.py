"""One unit at a time: its text, the coders' labels, and the team's decision."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from pages.parts.data.loading import delete_button
from pages.ui import show
from pages.ui.controls import attempt, button, control, remembered
from pages.ui.server import workspace
from pages.ui.text import literal
from reliability_core.data.errors import InputError
from reliability_core.meeting.decisions import CHANGED
from reliability_core.output.views import meeting as views
from reliability_core.output.writers.csv_file import csv_bytes
from reliability_core.project.queue import Queue, meeting_queue

SHORTCUTS = Path(__file__).with_name("shortcuts.js").read_text("utf-8")
FILTERS = ("queue item", "queue coder", "queue cell")


def _move(queue: Queue, position: int | None) -> None:
    workspace().view["at"] = None if position is None else queue.rows[position]


@dataclass(frozen=True)
class Turn:
    """The unit on screen. Its widgets carry its key, so a late keystroke cannot decide a unit that nobody saw."""

    queue: Queue
    position: int
    item: str
    unit: int
    id: str
    decided: str | None

    def key(self, name: str) -> str:
        return f"{name} {self.id} {self.item}"

    def record(self, label: object) -> None:
        work = workspace()
        now = work.project.label_decided(self.item, self.unit)
        if now != self.decided:  # by a quick second key, or in another tab
            raise InputError(f"Unit {self.id} had just been decided as “{now}”, so “{label}” was not recorded.")
        self._save(label)
        _move(self.queue, self.queue.other_open(self.position))

    def note_changed(self) -> None:
        if self.decided is None:
            workspace().view[self.key("note")] = st.session_state[self.key("note")]
        else:
            self._save(self.decided)

    def _save(self, label: object) -> None:
        work, note = workspace(), st.session_state.get(self.key("note"), "")
        work.update(work.project.decide(self.id, self.item, label, note))

    def withdraw(self, decided_id: str) -> None:
        workspace().update(workspace().project.withdraw(decided_id, self.item))


def _undo() -> None:
    work = workspace()
    if work.project.decisions:
        work.view["at"] = work.project.last_decided
        work.update(work.project.undo())


def decide() -> None:
    work = workspace()
    bar = st.container(horizontal=True, vertical_alignment="center")
    queue = _choose_queue(bar)
    position = queue.position_of(work.view.get("at"))
    position = queue.next_open() if position is None else position
    if position is None:
        _finished(queue)
    else:
        _move(queue, position)
        item, unit = queue.rows[position]
        id, decided = work.analysis.ratings.units[unit], work.project.label_decided(item, unit)
        _one_unit(Turn(queue, position, item, unit, id, decided))
    _keeping()


def _choose_queue(bar: Any) -> Queue:
    work = workspace()
    ratings, view = work.analysis.ratings, work.view
    view["queue cell"] = cell if (cell := view.get("queue cell")) and cell.is_in(ratings) else None
    with bar:
        progress = st.container()
        narrow = {"index": None, "label_visibility": "collapsed", "width": 150}
        for name, options in (("item", list(ratings.items)), ("coder", [] if ratings.anonymous else ratings.coders)):
            key, is_choice = f"queue {name}", len(options) > (1 if name == "item" else 2)
            choose = partial(remembered, st.selectbox, f"Only this {name}", key, None, options=options, **narrow)
            view[key] = choose(placeholder=f"Every {name}") if is_choice else None
        if cell := view["queue cell"]:
            caption = literal(f"Only {cell.labels[0]} against {cell.labels[1]}")
            button(caption, view.pop, "queue cell", icon=":material/close:", help="Show all units again")
        remembered(st.toggle, "Hide the labels at first", "blind", False, width="content")
    queue = meeting_queue(work.analysis, *(view.get(name) for name in FILTERS))
    n_decided = len(queue) - int(queue.is_open.sum())
    progress.progress(n_decided / (len(queue) or 1), f"{n_decided:,} of {len(queue):,} decided")
    return queue


def _finished(queue: Queue) -> None:
    show.answer("All of these units are decided." if len(queue) else "The coders agree on all of these units.")
    with st.container(horizontal=True):
        if len(queue):
            button("Back", _move, queue, len(queue) - 1, shortcut="Left")
        button("Undo", _undo, shortcut="U", disabled=not workspace().project.decisions)


def _one_unit(turn: Turn) -> None:
    work = workspace()
    ratings, decision = work.analysis.ratings, turn.queue.decision_at(turn.position)
    item = work.project.study.ratings.item(turn.item)
    left, right = st.columns([3, 2], gap="large")
    with left:
        show.answer(*views.unit_heading(ratings, turn.item, turn.unit, turn.position, len(turn.queue)))
        show.sentence(views.unit_text(ratings, turn.unit), "passage")
        if ratings.text_column is None:
            show.note("To see each unit's text here, add a column called “text” to a sheet.")
    with right:
        if is_blind := bool(work.view.get("blind") and work.view.get("revealed") != (turn.item, turn.unit)):
            button("Reveal the coders' labels", work.view.update, {"revealed": (turn.item, turn.unit)}, shortcut="V")
            if item.scale.definitions:
                show.table(views.votes_table(ratings, turn.item, turn.unit, is_blind=True))
        else:
            show.table(views.votes_table(ratings, turn.item, turn.unit))
    _labels(turn, *views.labels_on_offer(ratings, turn.item, turn.unit, is_blind))
    with st.container(key="note", horizontal=True, vertical_alignment="center"):
        st.text_input(
            "Note",
            work.view.get(turn.key("note"), "") if decision is None else decision.note,
            key=turn.key("note"),
            placeholder="A note on why, saved with the decision",
            label_visibility="collapsed",
            on_change=partial(attempt, turn.note_changed),
        )
        last = len(turn.queue) - 1
        button("Back", _move, turn.queue, turn.position - 1, shortcut="Left", disabled=turn.position == 0)
        button("Next", _move, turn.queue, turn.position + 1, shortcut="Right", disabled=turn.position == last)
        why = "To the next undecided unit"
        button("Skip", _move, turn.queue, turn.queue.next_open(turn.position), shortcut="S", help=why)
        button("Undo", _undo, shortcut="U", disabled=not work.project.decisions, help="Take back the last decision")
    if decision is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            sentence = f"Decided: {decision.label}."
            if decision.status == CHANGED:
                sentence += " The ratings have changed since: choose a label to confirm."
            show.sentence(sentence)
            button("Remove this decision", turn.withdraw, decision["id"], type="tertiary")


def _labels(turn: Turn, labels: list[str], others: list[str]) -> None:
    with st.container(horizontal=True):
        for label, key in zip(labels, views.keys_for(labels), strict=True):
            looks: Any = {"type": "primary", "icon": ":material/check:"} if label == turn.decided else {}
            button(literal(label), turn.record, label, key=turn.key(f"label {key}"), shortcut=key, wrap=True, **looks)
        if others:
            key = turn.key("other label")
            control(
                st.selectbox,
                "Another label",
                None,
                turn.record,
                key,
                options=others,
                index=None,
                placeholder="Another label" if labels else "Choose the label",
                label_visibility="collapsed",
            )


def _keeping() -> None:
    work = workspace()
    with st.container(horizontal=True, vertical_alignment="center"):
        with show.refusals():
            work.analysis.votes()  # a download cannot show a refusal
            show.download(
                "Reference sheet (CSV)", lambda: csv_bytes(work.analysis.reference().to_frame()), "reference.csv"
            )
        if work.current.save:
            show.note(f"Each decision is saved, with the sheets, in {work.current.save.path}.")
            delete_button(work.current.save)
        elif work.folder:
            show.note(f"Decisions will be saved as you make them, in {work.folder}.")
        else:
            show.note("This server stores nothing. Use “Save project” to keep the decisions.")
