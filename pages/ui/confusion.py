"""A confusion heatmap whose cells lead to their units."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from pages.ui import show
from pages.ui.controls import button, go_to, remembered
from pages.ui.server import workspace
from reliability_core.data.arrays import Array
from reliability_core.data.ratings import Ratings
from reliability_core.data.scale import Scale
from reliability_core.data.wording import counted
from reliability_core.meeting.units import Cell, unit_table
from reliability_core.output.views.meeting import units_table
from reliability_core.output.views.pairs import confusion_chart, filled_cells

Labels = tuple[str, str]
MOST_LABELS_BESIDE = 7


def beside_or_below(scale: Scale) -> Sequence[Any]:
    """Two places, of which the second is for a heatmap. A large one needs the page's width."""
    fits = len(scale) <= MOST_LABELS_BESIDE or scale.is_continuous
    return st.columns(2, gap="large") if fits else (st.container(), st.container())


def heatmap(key: str, title: str, counts: pd.DataFrame, shares: bool = False) -> Labels | None:
    """Returns the cell that was clicked, or chosen from the list below."""
    view, chart = workspace().view, confusion_chart(title, counts, shares)
    # A new key for each click, so that no old selection lingers in the figure.
    chart_key = f"{key} chart {view.get(f'{key} clicks', 0)}"

    def clicked() -> None:
        for point in st.session_state[chart_key].selection.points[:1]:
            view[key] = chart.table.index[int(point["y"])], chart.table.columns[int(point["x"])]
            view[f"{key} clicks"] = view.get(f"{key} clicks", 0) + 1

    show.chart(chart, chart_key, on_select=clicked, selection_mode="points")
    cells = filled_cells(counts, view.get(key))
    return remembered(
        st.selectbox,
        "Show the units in a cell",
        key,
        None,
        options=cells,
        index=None,
        format_func=lambda cell: f"{cell[0]} → {cell[1]}",
        placeholder="Click a cell, or choose one, to see its units",
        label_visibility="collapsed",
    )


def units(ratings: Ratings, item: str, found: Array, where: str, cell: Cell | None = None) -> None:
    show.heading(f"{counted(len(found), 'unit')} with {where}")
    if cell and len(found) and cell.labels[0] != cell.labels[1]:
        button("Decide these in the meeting", take_to_meeting, cell, icon=":material/groups:")
    show.table(units_table(unit_table(ratings, item, found[: show.MOST_ROWS])), len(found))


def take_to_meeting(cell: Cell | None, item: str | None = None) -> None:
    queue = {"queue cell": cell, "queue item": item, "queue coder": None, "queue ids": None}
    workspace().view.update({"meeting": "Decide", "at": None} | queue)
    go_to("meeting")


def in_words(counts: pd.DataFrame, labels: Labels) -> str:
    return f"“{labels[0]}” from {counts.index.name} and “{labels[1]}” from {counts.columns.name}"
