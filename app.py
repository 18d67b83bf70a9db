"""Intercoder's dashboard: the router."""

import streamlit as st
from starlette.middleware import Middleware

from pages.ui import frame, server


def main() -> None:
    # Without an icon of our own, the browser would fetch each page's from Google.
    st.set_page_config("Intercoder", "🤝", layout="wide")
    frame.run(st.navigation([frame.page(name) for name in frame.PAGES]))


app = st.App(
    main,
    routes=server.routes(),
    middleware=[Middleware(server.BrowserCookie)],
    lifespan=server.lifespan,
    on_script_error=frame.apologise,
)
