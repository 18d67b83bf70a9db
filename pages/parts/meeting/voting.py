"""The room's vote on the unit that the meeting has on screen."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from pages.parts.room.people import live, roster
from pages.ui import show
from pages.ui.controls import button
from pages.ui.workspace import Workspace
from reliability_core.output.views.room import agreement_so_far, spread_in_words
from reliability_core.project.rooms.ballots import ask_about_unit
from reliability_core.room.record import Way
from reliability_core.room.screens import unit_number
from reliability_core.room.state import Room


def voting_room(work: Workspace) -> Room | None:
    room = work.current.room
    return room if room and room.opening.way is Way.TOGETHER else None


def lead_the_room(work: Workspace, room: Room, row: tuple[str, int] | None) -> None:
    """The room follows when this tab moves. A mere redraw, as of a second tab, leaves it where it is."""
    has_moved = work.view.get("shown", row) != row
    work.view["shown"] = row
    if row is not None and (has_moved or room.current is None):
        ask_about_unit(room, work.analysis, *row)
    elif has_moved:
        room.show(None)


@dataclass(frozen=True)
class Poll:
    """``ballots`` are the room's votes on one unit so far."""

    room: Room
    ballots: list[int]

    @property
    def is_asked(self) -> bool:
        return bool(self.ballots) and self.ballots[-1] == self.room.current

    @property
    def is_revealed(self) -> bool:
        return bool(self.ballots) and self.ballots[-1] in self.room.revealed

    @property
    def words(self) -> dict[str, str]:
        return spread_in_words(self.room, self.ballots) if self.is_revealed else {}

    def share(self, label: str) -> float:
        spread = self.room.spread(self.ballots[-1]) if self.ballots else None
        return spread[label] / spread.total() if spread else 0


def poll_controls(poll: Poll, ask: Callable[..., None]) -> None:
    """The keys name the ballot, so that a late keystroke cannot reveal the next one."""
    room = poll.room
    if not poll.is_asked:
        show.warning("The devices show another unit.")
        button("Ask the room about this unit", ask, type="primary", shortcut="Q")
        return
    ballot = poll.ballots[-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        if poll.is_revealed:
            button("Vote again", ask, len(poll.ballots) + 1, shortcut="W", key=f"again {ballot}")
        else:
            button("Reveal", room.reveal, ballot, type="primary", shortcut="V", key=f"reveal {ballot}")
        show.note(f"On the devices, this is unit {unit_number(room, ballot)}.")
    if not poll.is_revealed:
        live(room, roster)


def room_agreement(work: Workspace, room: Room) -> None:
    figure, basis = agreement_so_far(work.analysis, room)
    show.sentence(figure, "takeaway")
    show.note(basis)
