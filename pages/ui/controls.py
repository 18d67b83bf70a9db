"""Widgets that show what the workspace holds, and write changes back to it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import streamlit as st

from pages.ui.server import workspace
from pages.ui.show import refusals
from reliability_core.data.errors import InputError, Question
from reliability_core.measures.pools import ItemPool
from reliability_core.output.views.common import item_title
from reliability_core.sheets.files import SourceFile

Widget = Callable[..., Any]


def attempt(action: Callable[..., object], *arguments: Any) -> None:
    """A refusal is shown at the top of the next redraw."""
    work = workspace()
    try:
        with st.spinner("Working…"):
            action(*arguments)
    except InputError as error:
        work.refusal = error.text if isinstance(error, Question) else str(error)


def go_to(name: str) -> None:
    """From a callback, which cannot switch pages itself."""
    st.session_state.next_page = name


def button(
    label: str, action: Callable[..., object], *arguments: Any, widget: Widget = st.button, **looks: Any
) -> None:
    widget(label, on_click=attempt, args=(action, *arguments), **looks)


def control(widget: Widget, label: Any, value: Any, action: Callable[[Any], object], key: str, **looks: Any) -> Any:
    """The workspace is the only memory, so a refresh, a second tab and an opened project all show the same."""
    st.session_state[key] = value
    return widget(label, key=key, on_change=lambda: attempt(action, st.session_state[key]), **looks)


def setting(widget: Widget, label: str, name: str, **looks: Any) -> None:
    value = getattr(workspace().project.settings, name)
    if value not in looks.get("options", [value]):  # as set in a script
        looks["options"] = [*looks["options"], value]
    control(widget, label, value, lambda new: workspace().choose(**{name: new}), name, **looks)


def remembered(widget: Widget, label: Any, key: str, default: Any, store: Any = None, **looks: Any) -> Any:
    """A choice of what to look at, which changes no result."""
    store = workspace().view if store is None else store
    value = store.get(key, default)
    if not set(value if isinstance(value, list) else [value]) <= set(looks.get("options", [value])):
        value = default
    control(widget, label, value, lambda new: store.update({key: new}), key, **looks)
    return value


def current(key: str, options: Sequence[Any]) -> Any:
    """What ``pick`` will show, for a layout that depends on it."""
    return chosen if (chosen := workspace().view.get(key)) in options else options[0]


def pick(label: str, options: Sequence[Any], key: str, default: Any = None, **looks: Any) -> Any:
    """One of the options. Where there is no choice, there is no widget."""
    if len(options) == 1:
        return options[0]
    return remembered(st.selectbox, label, key, options[0] if default is None else default, options=options, **looks)


def pick_pool(pools: Iterable[ItemPool], key: str) -> str:
    """An item, or the items pooled, which come first."""
    names = [pool.name for pool in sorted(pools, key=lambda pool: not pool.is_pooled)]
    return pick("Item", names, key, format_func=item_title, width=360)


def sections(key: str, parts: dict[str, Callable[[], None]]) -> None:
    """Tabs of which only the open one is computed."""
    view, titles = workspace().view, list(parts)
    opened = current(key, titles)
    tabs = control(st.tabs, titles, opened, lambda new: view.update({key: new}), key)
    with tabs[titles.index(opened)], refusals():
        parts[opened]()


def uploader(label: str, key: str, action: Callable[[list[SourceFile]], object], **looks: Any) -> None:
    """Hands its files on and is empty again."""
    turns = st.session_state.setdefault("uploads", {})
    turn = f"{key} {turns.get(key, 0)}"

    def receive() -> None:
        turns[key] = turns.get(key, 0) + 1
        if files := st.session_state[turn]:
            action([SourceFile(file.name, file.getvalue()) for file in files])

    st.file_uploader(label, accept_multiple_files=True, key=turn, on_change=attempt, args=(receive,), **looks)
