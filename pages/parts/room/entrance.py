"""How people get into the room, and what to try if they cannot."""

import time

import segno
import streamlit as st

from pages.ui import show
from pages.ui.controls import button
from pages.ui.server import is_hosted
from reliability_core.room.addresses import LOOPBACK, Network, networks
from reliability_core.room.server import serve
from reliability_core.room.state import Room

SECONDS_BEFORE_ADVICE = 45
CAUSES = (
    "A firewall on this computer may be blocking the room. Allow Python to accept incoming connections.",
    "The network may isolate its devices from each other, as guest and campus Wi-Fi often do. Put this computer and "
    "the devices on a phone's hotspot, and switch off any VPN.",
    "A device may be on mobile data, or on another Wi-Fi than this computer.",
)


def entrance(room: Room) -> None:
    code = segno.make(room.link, error="l").png_data_uri(scale=8, border=3)
    st.html(f'<img class="qr-code" alt="QR code of the room\'s link" src="{code}">')
    show.sentence(f"Scan this, or open {room.entrance.removeprefix('http://')} and type:")
    show.sentence(room.opening.code, "room-code")
    with st.container(key="room-link"):
        st.code(room.link, None, wrap_lines=True)
    if room.place and room.place.address == LOOPBACK:
        show.note("Only browsers on this computer can join. For other devices, it must be on their network.")
    elif room.place and Network(room.place.address).is_public:
        show.note("This address is a public one, so whoever has the link or the code may join from anywhere.")


def advice_if_empty(room: Room) -> None:
    has_visitors = any(not person.is_simulated for person in room.people)
    if not has_visitors and not is_hosted() and time.monotonic() - room.served_at > SECONDS_BEFORE_ADVICE:
        show.warning("Nobody has joined yet. If they cannot connect, these are the likely causes.", *CAUSES)


def _move(room: Room, address: str) -> None:
    room.stop_serving()
    serve(room, address)


def connection_help(room: Room) -> None:
    if room.place is None:  # a hosted room is reached as the dashboard is
        return
    with st.popover("Nobody can connect?"):
        for cause in CAUSES:
            show.sentence(cause)
        for network in networks():
            if network.address != room.place.address:
                button(f"Move the room to {network.address}", _move, room, network.address, help=network.adapter)
