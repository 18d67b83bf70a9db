"""Tell browsers apart, and keep each one's workspace for as long as it is wanted."""

import asyncio
import os
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.ui.workspace import Workspace
from reliability_core.data.errors import MAX_FILE_BYTES
from reliability_core.project.autosave import folder_for

COOKIE, COOKIE_SECONDS = "intercoder_browser", 365 * 24 * 3600
LOOPBACK = {"127.0.0.1", "localhost", "::1"}
_workspaces: dict[str, Workspace] = {}


def is_hosted() -> bool:
    """Whether anyone but this computer's user can reach the server, directly or through a proxy."""
    names = {st.get_option("server.address"), *(st.get_option("server.allowedHosts") or ["*"])}
    return not names <= LOOPBACK


def idle_minutes() -> float:
    return float(os.environ.get("INTERCODER_IDLE_MINUTES", 120))


def workspace() -> Workspace:
    """This browser's. One that refuses cookies keeps its workspace until it is refreshed."""
    state = st.session_state
    if "browser" not in state:
        cookie = st.context.cookies.get(COOKIE)
        state.browser = cookie if isinstance(cookie, str) and len(cookie) >= 32 else secrets.token_urlsafe()
    if state.browser not in _workspaces:
        _workspaces.setdefault(state.browser, Workspace(None if is_hosted() else folder_for(state.browser)))
    found = _workspaces[state.browser]
    found.last_used = time.monotonic()
    return found


def free_idle_workspaces() -> None:
    for token, each in list(_workspaces.items()):
        if each.folder is None and time.monotonic() - each.last_used > 60 * idle_minutes():
            del _workspaces[token]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(min(60, 6 * idle_minutes()))
            free_idle_workspaces()

    MultiPartParser.spool_max_size = 2 * MAX_FILE_BYTES  # a larger upload would pass through a temporary file
    sweeper = asyncio.create_task(sweep())
    yield
    sweeper.cancel()


class BrowserCookie:
    """Gives each new browser a random token, which no script can read and no URL holds."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            headers = MutableHeaders(scope=message) if message["type"] == "http.response.start" else None
            if headers and headers.get("content-type", "").startswith("text/html"):
                flags = f"Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
                if scope["scheme"] == "https":
                    flags += "; Secure"
                headers.append("set-cookie", f"{COOKIE}={secrets.token_urlsafe()}; {flags}")
                headers["cache-control"] = "no-store"
            await send(message)

        is_new = scope["type"] == "http" and COOKIE not in HTTPConnection(scope).cookies
        await self.app(scope, receive, send_with_cookie if is_new else send)
