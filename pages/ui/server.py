"""Tell browsers apart, and keep each one's workspace for as long as it is wanted."""

import asyncio
import gc
import os
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.ui.workspace import Browser, Workspace
from reliability_core.cli import running
from reliability_core.data.errors import MAX_FILE_BYTES
from reliability_core.project.autosave import folder_for
from reliability_core.project.shelf import Shelf
from reliability_core.room.web import Lobby

COOKIE, COOKIE_SECONDS = "intercoder_browser", 365 * 24 * 3600
LOOPBACK = {"127.0.0.1", "localhost", "::1"}
TAB_COOKIE = "intercoder_study"
JOIN_PATH = "/join"
_browsers: dict[str, Browser] = {}
hosted_lobby = Lobby()  # empty unless the server is hosted


def is_hosted() -> bool:
    """Whether anyone but this computer's user can reach the server, directly or through a proxy."""
    names = {st.get_option("server.address"), *(st.get_option("server.allowedHosts") or ["*"])}
    return not names <= LOOPBACK


def idle_minutes() -> float:
    return float(os.environ.get("INTERCODER_IDLE_MINUTES", 120))


def workspace() -> Workspace:
    """This tab's. A browser that refuses cookies keeps its studies until it is refreshed."""
    state, cookies = st.session_state, st.context.cookies
    if "browser" not in state:
        cookie = cookies.get(COOKIE)
        state.browser = cookie if isinstance(cookie, str) and len(cookie) >= 32 else secrets.token_urlsafe()
    token = state.browser
    if token not in _browsers:
        _browsers.setdefault(token, Browser(Shelf(None if is_hosted() else folder_for(token))))
    browser = _browsers[token]
    browser.last_used = time.monotonic()
    if "workspace" not in state or state.workspace.browser is not browser:
        before_refresh = str(cookies.get(TAB_COOKIE))
        is_open = before_refresh in browser.shelf.open_studies
        state.workspace = Workspace(browser, before_refresh if is_open else browser.latest)
    return state.workspace


def keep_study_on_refresh(id: str) -> None:
    """A refresh starts a new session, so the leaving page says in a short-lived cookie which study it showed."""
    cookie = f"{TAB_COOKIE}={id}; path=/; max-age=20; samesite=strict"
    st.html(f'<script>window.onpagehide = () => document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def free_idle_workspaces() -> None:
    for token, browser in list(_browsers.items()):
        if browser.shelf.folder is not None:
            continue
        rooms = [opened.room for opened in browser.shelf.with_rooms() if opened.room]
        last_used = max([browser.last_used, *(room.last_active for room in rooms)])
        if time.monotonic() - last_used > 60 * idle_minutes():
            del _browsers[token]
            for room in rooms:
                room.end()
            browser.shelf.open_studies.clear()  # a tab that is still open holds on to the shelf


def routes() -> list[BaseRoute]:
    """Without the first, the dashboard would answer for the address that people type."""
    rooms = [Route(JOIN_PATH, RedirectResponse(f"{JOIN_PATH}/")), Mount(JOIN_PATH, hosted_lobby.app)]
    return [*rooms, Route(running.PATH, PlainTextResponse(running.NAME))]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(min(60, 6 * idle_minutes()))
            free_idle_workspaces()

    MultiPartParser.spool_max_size = 2 * MAX_FILE_BYTES  # a larger upload would pass through a temporary file
    gc.freeze()  # or each full collection walks through all that the libraries hold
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
