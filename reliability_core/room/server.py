"""A server for one room. It runs beside the dashboard, from when the room opens until it closes."""

import errno
import gc
import os
import socket
import sys
import threading
from contextlib import suppress

import uvicorn

from reliability_core.data.errors import InputError
from reliability_core.room.limits import MAX_CONNECTIONS
from reliability_core.room.state import Room
from reliability_core.room.web import Lobby

USUAL_PORTS = range(8600, 8700)
SECONDS_TO_SAY_GOODBYE = 2


def serve(room: Room, address: str) -> None:
    """On the port that the room had before, if that is free, so that its devices find it again."""
    listener = _listen(address, [room.place.port] if room.place else [])
    port = listener.getsockname()[1]
    try:
        room.settle_at(address, port)
    except InputError:
        listener.close()
        raise
    _allow_many_connections()
    lobby = Lobby()
    config = uvicorn.Config(
        lobby.app,
        log_config=None,  # the dashboard's logging stays as it is
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        limit_concurrency=MAX_CONNECTIONS,
        timeout_graceful_shutdown=SECONDS_TO_SAY_GOODBYE,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)

    def stop() -> None:
        server.should_exit = True
        thread.join(2 * SECONDS_TO_SAY_GOODBYE)
        listener.close()

    lobby.add(room, f"http://{address}:{port}")
    # Searching all of the dashboard's objects for garbage would hold every vote up for a fifth of a second.
    gc.freeze()
    room.stoppers += [gc.unfreeze, stop]
    thread.start()


def _listen(address: str, earlier_ports: list[int]) -> socket.socket:
    stated = os.environ.get("INTERCODER_ROOM_PORT")
    if stated and not (stated.isdecimal() and int(stated) < 2**16):
        raise InputError(f"INTERCODER_ROOM_PORT is “{stated}”, which is no port. Set it to a number such as 8600.")
    if address == "0.0.0.0":
        raise InputError("Devices cannot be sent to 0.0.0.0. Set INTERCODER_ROOM_ADDRESS to this computer's address.")
    for port in [*earlier_ports, *([int(stated)] if stated else USUAL_PORTS)]:
        try:
            return socket.create_server((address, port), backlog=MAX_CONNECTIONS)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(
                    f"The room cannot listen on “{address}”. Check that this computer is on that network."
                ) from None
    raise InputError("The room's port is in use. Close the other room or program, or set INTERCODER_ROOM_PORT.")


def _allow_many_connections() -> None:
    """macOS lets a program hold 256 files and connections, unless it asks for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * MAX_CONNECTIONS), hard))
