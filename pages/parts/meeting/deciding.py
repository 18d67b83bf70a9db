"""One unit at a time: its text, the coders' labels, and the team's decision."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from pages.parts.meeting.choosing import FILTERS, choose_queue
from pages.parts.meeting.voting import Poll, lead_the_room, poll_controls, room_agreement, voting_room
from pages.ui import show
from pages.ui.controls import button, control
from pages.ui.server import workspace
from pages.ui.text import literal
from pages.ui.workspace import Workspace
from reliability_core.data.csv_file import csv_bytes
from reliability_core.data.errors import InputError
from reliability_core.data.wording import shorten
from reliability_core.meeting.decisions import CHANGED
from reliability_core.meeting.review import Reviewed
from reliability_core.output.views import meeting as views
from reliability_core.output.views.studies import decisions_frame
from reliability_core.project.history import Redone, Track, Undone
from reliability_core.project.queue import Queue
from reliability_core.project.rooms.ballots import ask_about_unit, unit_in_room

SHORTCUTS = Path(__file__).with_name("shortcuts.js").read_text("utf-8")


def _move(work: Workspace, queue: Queue, position: int | None) -> None:
    work.view["at"] = None if position is None else queue.rows[position]


@dataclass(frozen=True)
class Turn:
    """The unit on screen. Its widgets carry its key, so a late keystroke cannot decide a unit that nobody saw.

    Streamlit may stop an action wherever it is called, so each action reads its widgets before it changes anything.
    """

    work: Workspace
    queue: Queue
    position: int
    item: str
    unit: int
    id: str
    standing: Reviewed | None

    @property
    def decided(self) -> str | None:
        return self.standing.today.label if self.standing else None

    @property
    def note(self) -> str:
        return self.standing.decision.note if self.standing else ""

    @property
    def poll(self) -> Poll | None:
        room = voting_room(self.work)
        return Poll(room, room.ballots_about(self.id, self.item)) if room else None

    @property
    def awaits_reveal(self) -> bool:
        """While a room votes, the screen shows nothing that could sway it."""
        return self.poll is not None and not self.poll.is_revealed

    def key(self, name: str) -> str:
        return f"{name} {self.work.current.id} {self.id} {self.item}"

    def record(self, label: str) -> None:
        work = self.work
        self.save_note(st.session_state.get(self.key("note"), self.note))
        now = work.project.standing_on(self.id, self.item)
        meanwhile = now.today.label if now and now.today.label != self.decided else None
        if meanwhile is None:
            work.current.decide(work.seen, self.id, self.item, label)
        _move(work, self.queue, self.queue.other_open(self.position))
        if meanwhile not in (None, label):  # by a quick second key, or in another tab
            raise InputError(f"Unit {self.id} had just been decided as “{meanwhile}”, so “{label}” was not recorded.")

    def save_note(self, note: str) -> None:
        if note != self.note:
            self.work.current.note(self.work.seen, self.id, self.item, note)

    def withdraw(self) -> None:
        self.work.current.decide(self.work.seen, self.id, self.item, None)


def _walk(work: Workspace, step: type[Undone | Redone]) -> None:
    if decision := work.current.walk_decisions(work.seen, step):
        today = work.project.study.reviewer.reviewed([decision])[0].today
        work.view["at"] = today.item, today.unit
        work.notice = (
            f"{'Took back' if step is Undone else 'Repeated'} the last change to unit {shorten(decision.id, 28)}."
        )


def _undo_buttons(work: Workspace) -> None:
    history = work.current.history
    button("Undo", _walk, work, Undone, shortcut="U", disabled=not history.can_undo(Track.DECISIONS))
    if history.can_redo(Track.DECISIONS):
        button("Redo", _walk, work, Redone, shortcut="Y")


def decide() -> None:
    work = workspace()
    queue, room = choose_queue(), voting_room(work)
    position = queue.position_of(work.view.get("at"))
    if room and "shown" not in work.view:
        position = queue.position_of(unit_in_room(room, work.analysis.ratings))
    position = queue.next_open() if position is None else position
    _move(work, queue, position)
    if room:
        with show.refusals():
            lead_the_room(work, room, work.view["at"])
    if position is None:
        _finished(queue)
    else:
        item, unit = queue.rows[position]
        id, standing = work.analysis.ratings.units[unit], work.project.standing.get((item, unit))
        _one_unit(Turn(work, queue, position, item, unit, id, standing))
    if room:
        room_agreement(work, room)
    _downloads()


def _finished(queue: Queue) -> None:
    work = workspace()
    show.answer("All of these units are decided." if len(queue) else "The coders agree on all of these units.")
    with st.container(horizontal=True):
        if any(work.view.get(name) for name in FILTERS):
            button("Go on with all other units", work.view.update, dict.fromkeys(FILTERS), type="primary")
        if len(queue):
            button("Back", _move, work, queue, len(queue) - 1, shortcut="Left")
        _undo_buttons(work)


def _one_unit(turn: Turn) -> None:
    work, queue = turn.work, turn.queue
    ratings = work.analysis.ratings
    is_hidden = bool(work.view.get("blind") and work.view.get("revealed") != (turn.item, turn.unit))
    is_blind = turn.awaits_reveal if turn.poll else is_hidden
    left, right = st.columns([2, 3])
    with left:
        show.answer(*views.unit_heading(ratings, turn.item, turn.unit, turn.position, len(queue)))
        show.sentence(views.unit_text(ratings, turn.unit), "passage")
        if ratings.text_column is None:
            show.note("To see each unit's text here, add a column called “text” to a sheet.")
        if turn.poll:
            poll_controls(turn.poll, partial(ask_about_unit, turn.poll.room, work.analysis, turn.item, turn.unit))
        elif is_blind:
            button("Reveal the coders' labels", work.view.update, {"revealed": (turn.item, turn.unit)}, shortcut="V")
    with right:
        _labels(turn, is_blind)
    with st.container(key="note", horizontal=True, vertical_alignment="center", gap="xsmall"):
        looks = {"placeholder": "A note on why (press N)", "label_visibility": "collapsed"}
        if not turn.awaits_reveal:
            control(st.text_input, "Note", turn.note, turn.save_note, turn.key("note"), **looks)
        is_first, is_last = turn.position == 0, turn.position == len(queue) - 1
        button("Back", _move, work, queue, turn.position - 1, shortcut="Left", disabled=is_first)
        button("Next", _move, work, queue, turn.position + 1, shortcut="Right", disabled=is_last)
        button("Skip", _move, work, queue, queue.next_open(turn.position), shortcut="S")
        _undo_buttons(work)
    if turn.standing and turn.decided is not None and not turn.awaits_reveal:
        with st.container(horizontal=True, vertical_alignment="center"):
            sentence = f"Decided: {turn.decided}."
            if turn.standing.today.status == CHANGED:
                sentence += " The ratings have changed since: choose a label to confirm."
            show.sentence(sentence)
            button("Remove this decision", turn.withdraw, key=turn.key("remove"), type="tertiary")


def _labels(turn: Turn, is_blind: bool) -> None:
    """A row for each: its button, the room's votes, who gave it, and its definition."""
    ratings, poll, is_locked = turn.work.analysis.ratings, turn.poll, turn.awaits_reveal
    in_room = poll.words if poll else {}
    labels, others = views.labels_on_offer(ratings, turn.item, turn.unit, is_blind, in_room)
    votes = {} if is_blind else views.votes_in_words(ratings, turn.item, turn.unit)
    definitions = ratings.items[turn.item].scale.definitions
    with st.container(key="labels"):
        for label, key in zip(labels, views.keys_for(labels), strict=True):
            is_marked = label == turn.decided and not is_locked
            looks: Any = {"type": "primary", "icon": ":material/check:"} if is_marked else {}
            looks |= {"key": turn.key(f"label {key}"), "shortcut": key, "wrap": True, "width": "stretch"}
            button(literal(label), turn.record, label, disabled=is_locked, **looks)
            share = poll.share(label) if poll else 0
            show.beside_label(votes.get(label, ""), definitions.get(label, ""), in_room.get(label, ""), share)
    show.note(" ".join(f"{label}: {given}." for label, given in votes.items() if label not in labels))
    show.sentence(" ".join(f"Room, for {label}: {words}." for label, words in in_room.items() if label not in labels))
    if others and not is_locked:
        control(
            st.selectbox,
            "Another label",
            None,
            turn.record,
            turn.key("other label"),
            options=others,
            index=None,
            placeholder="Another label" if labels else "Choose the label",
            label_visibility="collapsed",
        )


def _downloads() -> None:
    current = workspace().current
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download("Decisions (CSV)", lambda: csv_bytes(decisions_frame(current.analysis)), "decisions.csv")
        with show.refusals():
            current.analysis.votes()  # a download cannot show a refusal
            show.download(
                "Reference sheet (CSV)", lambda: csv_bytes(current.analysis.reference().to_frame()), "reference.csv"
            )
        if current.save is None:
            show.note("This server stores nothing. Use “Save project” to keep the decisions.")
