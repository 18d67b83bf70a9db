"""Start the dashboard, from a checkout or an installed package."""

import os
import runpy
import socket
import sys
import threading
import time
import webbrowser

from reliability_core.about import DASHBOARD
from reliability_core.cli import running
from reliability_core.cli.running import LOOPBACK, address
from reliability_core.data.errors import InputError, require_number

FIRST_PORT = 8501
HOSTING = {"STREAMLIT_SERVER_ADDRESS", "STREAMLIT_SERVER_ALLOWED_HOSTS"}


def _is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True


def _open_when_ready(port: int) -> None:
    for _ in range(300):
        try:
            socket.create_connection((LOOPBACK, port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(address(port))
            return


def serve(port: int | None, open_browser: bool) -> None:
    if port is not None:
        require_number("The port", port, 1, 65535, whole=True)
    if found := running.port(port):
        print(f"Intercoder is already running, at {address(found)}")
        if open_browser:
            webbrowser.open(address(found))
        return
    free = next(filter(_is_free, [port] if port else range(FIRST_PORT, FIRST_PORT + 100)), None)
    if free is None:
        raise InputError(f"Port {port or FIRST_PORT} is in use. Close the other program, or choose another --port.")
    if open_browser:
        threading.Thread(target=_open_when_ready, args=(free,), daemon=True).start()
    if not HOSTING & os.environ.keys():  # a hosted server stores nothing
        running.announce(free)
    sys.argv = ["streamlit", "run", str(DASHBOARD / "app.py"), "--server.port", str(free)]
    runpy.run_module("streamlit", run_name="__main__")
