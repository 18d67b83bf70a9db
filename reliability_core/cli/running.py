"""How a second launch finds the first: a note for each port, with a name that only that server answers with."""

import secrets
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from reliability_core.about import data_folder

LOOPBACK, PATH, SUFFIX = "127.0.0.1", "/launch", ".port"
STARTING_SECONDS = 5
NAME = secrets.token_hex(8)


def address(port: int) -> str:
    return f"http://{LOOPBACK}:{port}"


def announce(port: int) -> None:
    with suppress(OSError):  # the pages say so if nothing can be saved
        data_folder().mkdir(0o700, parents=True, exist_ok=True)
        (data_folder() / f"{port}{SUFFIX}").write_text(NAME)


def port(wanted: int | None = None) -> int | None:
    """Of a running dashboard of this user's."""
    notes = sorted(data_folder().glob(f"{wanted or '*'}{SUFFIX}"))
    return next((int(note.stem) for note in notes if _answers_once_started(note)), None)


def _answers_once_started(note: Path) -> bool:
    while not _answers(note):
        if not 0 <= time.time() - note.stat().st_mtime < STARTING_SECONDS:
            return False
        time.sleep(0.2)
    return True


def _answers(note: Path) -> bool:
    """The port of a dashboard that has ended may be another program's by now."""
    with suppress(OSError, HTTPException, ValueError), closing(HTTPConnection(LOOPBACK, int(note.stem), 5)) as server:
        server.request("GET", PATH)
        return server.getresponse().read(100) == note.read_bytes()
    return False
