"""How a second launch finds the first: a note of its port, and a name that only that server answers with."""

import secrets
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

import msgspec

from reliability_core.about import data_folder

LOOPBACK, PATH, NOTE = "127.0.0.1", "/launch", "dashboard.json"
NAME = secrets.token_hex(8)


class Launch(msgspec.Struct):
    port: int
    name: str


def address(port: int) -> str:
    return f"http://{LOOPBACK}:{port}"


def announce(port: int) -> None:
    with suppress(OSError):  # the pages say so if nothing can be saved
        data_folder().mkdir(0o700, parents=True, exist_ok=True)
        (data_folder() / NOTE).write_bytes(msgspec.json.encode(Launch(port, NAME)))


def port() -> int | None:
    """Of this user's running dashboard. The port of one that has ended may be another program's by now."""
    with suppress(OSError, HTTPException, msgspec.MsgspecError):
        launch = msgspec.json.decode((data_folder() / NOTE).read_bytes(), type=Launch)
        with closing(HTTPConnection(LOOPBACK, launch.port, timeout=3)) as connection:
            connection.request("GET", PATH)
            if connection.getresponse().read(100) == launch.name.encode():
                return launch.port
    return None
