"""Open a room for the loaded study."""

import streamlit as st

from pages.parts.room.closing import past_rooms
from pages.ui import show
from pages.ui.controls import button, go_to, remembered
from pages.ui.rooms import asks_to_send_texts, open_room
from pages.ui.server import workspace
from reliability_core.output.views.room import IDS_ONLY, WAYS
from reliability_core.project.rooms.ballots import sample_ballot
from reliability_core.room.events import Opened
from reliability_core.room.record import Way

USUAL_SAMPLE = 30
PURPOSES = {
    Way.TOGETHER: "Everyone votes blind on the unit on the screen. You reveal the votes, talk, and decide.",
    Way.OWN_PACE: "Everyone codes a sample, blind and in their own order. It becomes a new round.",
}


def offer_a_room() -> None:
    if workspace().current.room:
        show.answer("This study has a room.")
        button("Go to the room", go_to, "room", type="primary", icon=":material/arrow_forward:")
    else:
        _form()
    past_rooms()


def _form() -> None:
    show.answer("Let the whole team code at once.", "They join from a phone or laptop, with no account or install.")
    looks = {"options": list(PURPOSES), "format_func": WAYS.get, "captions": list(PURPOSES.values())}
    way = remembered(st.radio, "How", "room way", Way.TOGETHER, label_visibility="collapsed", **looks)
    if way is Way.TOGETHER:
        sends_texts = asks_to_send_texts("room texts", "Devices get only a number for the unit, and the labels.")
        button("Open a room", _open_together, sends_texts, type="primary", icon=":material/sensors:")
        return
    usual = min(USUAL_SAMPLE, len(workspace().analysis.ratings.units))
    with st.container(horizontal=True, width=480):
        n_units = remembered(st.number_input, "Units to draw at random", "room units", usual, min_value=1)
        seed = remembered(st.number_input, "Seed of the draw", "room seed", 0, min_value=0)
    sends_texts = asks_to_send_texts("room texts", IDS_ONLY)
    button("Open a room", _hand_out, n_units, seed, sends_texts, type="primary", icon=":material/sensors:")


def _open_together(sends_texts: bool) -> None:
    open_room(Opened(Way.TOGETHER, sends_texts))


def _hand_out(n_units: int, seed: int, sends_texts: bool) -> None:
    ballot = sample_ballot(workspace().analysis, n_units, seed)
    open_room(Opened(Way.OWN_PACE, sends_texts), lambda room: room.ask(ballot))
