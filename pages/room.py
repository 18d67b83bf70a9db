"""The room on the projector: how to join, who is in, and what happens next."""

import streamlit as st

from pages.parts.room import classroom
from pages.parts.room.closing import close_button, finish, past_rooms
from pages.parts.room.entrance import advice_if_empty, connection_help, entrance
from pages.parts.room.people import door_controls, live, roster
from pages.ui import frame, show
from pages.ui.controls import button, go_to
from pages.ui.rooms import interrupted
from pages.ui.server import workspace
from reliability_core.data.wording import counted
from reliability_core.room.record import Way
from reliability_core.room.state import Room

work = workspace()


def to_the_units() -> None:
    work.view["meeting"] = "Decide"
    work.view.pop("shown", None)  # so that the page starts where the room is
    go_to("meeting")


def together(room: Room) -> None:
    show.answer("Join the room, and we vote together.", "Nobody sees a vote until the host reveals them all.")
    button("Go on voting" if room.ballots else "Start voting", to_the_units, type="primary")


def own_pace(room: Room) -> None:
    ballot = room.ballots[0]
    size = f"{counted(len(ballot.units), 'unit')} with {counted(len(ballot.prompts), 'item')}"
    show.answer("Join the room, and code at your own pace.", f"Everyone has the same {size}, each in their own order.")
    with st.popover("Finish the round", type="primary"):
        show.sentence("This closes the room. Whatever someone has not answered counts as not coded.")
        button("Yes, finish it", finish, room)


def who_is_in(room: Room) -> None:
    roster(room)
    advice_if_empty(room)


def open_room(room: Room) -> None:
    if room.opening.way is Way.CLASS and room.current is not None and room.current in room.revealed:
        with show.refusals():
            classroom.results(room, room.current)
    else:
        left, right = st.columns([2, 3], gap="large")
        with left:
            entrance(room)
        with right:
            {Way.TOGETHER: together, Way.OWN_PACE: own_pace, Way.CLASS: classroom.instruction}[room.opening.way](room)
            live(room, who_is_in)
    with st.container(horizontal=True, vertical_alignment="center"):
        door_controls(room)
        connection_help(room)
        close_button(room)


if work.current.room and work.current.room.entrance:
    open_room(work.current.room)
elif not interrupted():
    show.answer("This study has no open room.")
    past_rooms()
    frame.link("meeting", "Open one for your team, under Room on the Meeting page")
    frame.link("learn", "Open one for a class, under Class on the Learn page")
