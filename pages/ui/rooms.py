"""Open a room and serve it, and lead the host back to it from every page."""

from collections.abc import Callable
from urllib.parse import urljoin

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, go_to, remembered
from pages.ui.server import JOIN_PATH, hosted_lobby, is_hosted, workspace
from reliability_core.output.views.studies import study_title
from reliability_core.project.open_study import OpenStudy
from reliability_core.project.shelf import entry_of
from reliability_core.room.addresses import likeliest_address
from reliability_core.room.events import Opened
from reliability_core.room.server import serve
from reliability_core.room.state import Room


def open_room(opening: Opened, prepare: Callable[[Room], object] | None = None) -> None:
    room = workspace().current.start_room(opening)
    if prepare:
        prepare(room)
    go_to("room")
    _serve(room)


def _serve(room: Room) -> None:
    with room.lock:
        if room.entrance or room.is_ended:  # by another tab
            return
        if is_hosted():
            hosted_lobby.add(room, urljoin(st.context.url or "", JOIN_PATH))
        else:
            serve(room, likeliest_address(room.place.address if room.place else None))


def asks_to_send_texts(key: str, without: str) -> bool:
    """``without`` says what devices get otherwise."""
    label = "Send the texts and definitions to the devices"
    sends_texts = remembered(st.checkbox, label, key, False)
    if not sends_texts:
        show.note(without)
    elif (st.context.url or "").startswith("https:"):
        show.note("Everyone who joins can read and copy the texts.")
    else:
        show.warning("The connection is not encrypted: others on this network may be able to read the texts.")
    return bool(sends_texts)


def _go_to_room(opened: OpenStudy) -> None:
    workspace().open(opened.id)
    go_to("room")
    if opened.room:
        _serve(opened.room)


def open_room_buttons() -> None:
    """A room that listens on the network is never out of sight."""
    for opened in workspace().shelf.with_rooms():
        if opened.room and opened.room.entrance:
            label = f"Room {opened.room.opening.code} is open"
            button(label, _go_to_room, opened, icon=":material/sensors:", key=f"to room {opened.id}", type="primary")


def interrupted() -> list[OpenStudy]:
    return [opened for opened in workspace().shelf.with_rooms() if opened.room and not opened.room.entrance]


def _close(opened: OpenStudy) -> None:
    if opened.room:
        opened.close_room(opened.room)
    _go_to_room(opened)


def offer_to_reopen() -> None:
    hides_names = workspace().project.settings.hide_names
    for opened in interrupted():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            title = study_title(entry_of(opened), hides_names)
            show.sentence(f"The room of “{title}” is not running. Its people and votes are saved.")
            button("Reopen the room", _go_to_room, opened, key=f"reopen {opened.id}", type="primary")
            button("Close it, and keep the votes", _close, opened, key=f"close {opened.id}")
