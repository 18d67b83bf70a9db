"""Who is in the room and how far each has come, and the host's say over them."""

from collections.abc import Callable
from html import escape

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, control
from pages.ui.server import workspace
from reliability_core.data.labels import natural_key
from reliability_core.data.wording import counted
from reliability_core.output.views.room import answers_given, progress_sentence
from reliability_core.room.record import Status
from reliability_core.room.state import Room

REFRESH_SECONDS = 1


def live(room: Room, part: Callable[[Room], None]) -> None:
    """Redraws the part by itself, and the whole page once the room has been changed in another tab."""
    turn = room.turn

    @st.fragment(run_every=REFRESH_SECONDS)
    def redraw() -> None:
        if room.turn != turn:
            st.rerun()
        workspace()  # a room on show is in use
        part(room)

    redraw()


def roster(room: Room) -> None:
    if room.current is None or room.current in room.revealed:
        show.sentence(f"{counted(len(room.present), 'person', 'people')} in the room.", "room-count")
        chips = [_chip(person.name, is_done=False) for person in room.present.values()]
    else:
        n_questions = room.ballots[room.current].n_questions
        show.sentence(progress_sentence(room, room.current), "room-count")
        chips = [
            _chip(name if n_questions == 1 else f"{name}: {count} of {n_questions}", is_done=count == n_questions)
            for name, count in answers_given(room, room.current).items()
        ]
    if chips:
        st.html(f'<ul class="roster" tabindex="0">{"".join(chips)}</ul>')


def _chip(text: str, is_done: bool) -> str:
    return f'<li class="done">✓ {escape(text)}</li>' if is_done else f"<li>{escape(text)}</li>"


def door_controls(room: Room) -> None:
    menu = st.popover("People", key="people", on_change="rerun")
    if menu.open:
        with menu:
            _manage(room)
    control(st.toggle, "Lock the room", room.is_locked, room.set_locked, "locked", help="Nobody new can join.")


def _manage(room: Room) -> None:
    names = [person.name for person in room.people]
    name = st.selectbox("Person", sorted(names, key=natural_key), index=None, key=f"person {room.opening.id}")
    if name is None:
        return
    person = names.index(name)
    status = room.people[person].status
    if status is Status.REMOVED:
        button("Let them back in", room.mark, person, Status.PRESENT)
        return
    button("Remove them", room.mark, person, Status.REMOVED)
    show.note("Their votes stay on record, and no longer count.")
    if status is Status.AWAITED:
        show.note("The next device to join under this name carries on as this person.")
        button("Keep them on their old device", room.mark, person, Status.PRESENT)
    elif not room.people[person].is_simulated:
        button("Let them rejoin on another device", room.mark, person, Status.AWAITED)
