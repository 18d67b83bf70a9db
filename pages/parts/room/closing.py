"""Close a room, and turn its votes into a round."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, go_to
from pages.ui.server import workspace
from reliability_core.data.csv_file import csv_bytes
from reliability_core.output.views.room import record_description, votes_table
from reliability_core.project.rooms.rounds import as_project, fits_in_place, is_loaded, with_round
from reliability_core.room.record import RoomRecord, Way
from reliability_core.room.state import Room


def close_button(room: Room) -> None:
    with st.popover("Close the room"):
        show.sentence("Nobody can vote afterwards. The votes stay in the study.")
        button("Yes, close it", workspace().current.close_room, room)


def finish(room: Room) -> None:
    """A room whose votes give no round stays open."""
    work = workspace()
    as_project(work.project, room.record())
    analyse(work.current.close_room(room))


def analyse(record: RoomRecord) -> None:
    work = workspace()
    if is_loaded(work.project, record):
        work.notice = "These votes are this study's ratings already."
    elif fits_in_place(work.project, record):
        work.change(partial(with_round, record=record))
        if work.project.earlier:
            work.notice = "The votes are now the latest round. Meeting compares it with the one before, under Rounds."
    else:
        name = f"{work.project.name or 'Room'}: votes of {record.opened_at:%d %B, %H:%M}"
        work.start(replace(as_project(work.project, record), name=name))
        work.notice = "The votes are a study of their own, so that the other keeps its rounds and decisions."
    go_to("agreement")


def past_rooms() -> None:
    project = workspace().project
    if not project.rooms:
        return
    show.heading("Closed rooms")
    for record in reversed(project.rooms):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.sentence(record_description(record))
            label = "Analyse the first votes" if record.way is Way.TOGETHER else "Analyse as a round"
            button(label, analyse, record, key=f"analyse {record.id}")
    show.download("Votes (CSV)", lambda: csv_bytes(votes_table(project).frame), "votes.csv")
