"""What the views of all results share: how items are named, and how intervals are shown."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from reliability_core.data.labels import UNNAMED_ITEM, item_phrase
from reliability_core.data.wording import percent
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.intervals import INTERVALS, Resampling
from reliability_core.measures.pools import OVERALL, OVERALL_BY_LEVEL, ItemPool
from reliability_core.output.charts.specs import Intervals
from reliability_core.output.document import Column

MOST_PLOTTED_ROWS = 25
POOL_TITLES = {OVERALL: "Overall", **{name: f"Overall ({level})" for level, name in OVERALL_BY_LEVEL.items()}}


def item_title(item: str) -> str:
    """For an axis or a list, where every row needs a name."""
    return "All units" if item == UNNAMED_ITEM else POOL_TITLES.get(item, item)


def item_column(items: pd.Series) -> dict[str, Any]:
    """A study's only item needs no column, unless it has a name."""
    if len(items) and (items == UNNAMED_ITEM).all():
        return {}
    return {"Item": items.map(item_title)}


def without_unnamed_item(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop(columns="item") if "item" in rows and not item_column(rows["item"]) else rows


def pool_phrase(pool: ItemPool) -> str:
    """What follows a figure in a sentence, to say what it covers."""
    if pool.is_overall:
        return "overall"
    return f"on the {pool.level} items" if pool.is_pooled else f"on {item_phrase(pool.name)}"


def within_words(panels: Iterable[Panel]) -> str:
    """What adjacent agreement allows."""
    steps = {panel.near_miss for panel in panels} - {0}
    return f"within {steps.pop():g}" if len(steps) == 1 else "within one step"


def interval_title(resampling: Resampling, of: str = "") -> str:
    return f"{of} {percent(resampling.conf_level)} CI".strip()


def as_share(resampling: Resampling, share: float, lower: float, upper: float) -> str:
    if math.isnan(lower):
        return percent(share)
    return f"{percent(share)} ({interval_title(resampling)} {percent(lower)} to {percent(upper)})"


def interval_column(rows: pd.DataFrame, resampling: Resampling, of: str = "ci", title: str = "") -> dict[str, Column]:
    """From the columns ``of_lower`` and ``of_upper``."""
    ends = Column(rows[f"{of}_lower"].astype(float), rows[f"{of}_upper"].astype(float))
    return {interval_title(resampling, title): ends}


def interval_note(resampling: Resampling) -> str:
    if not resampling.bootstrap:
        return "No intervals were computed."
    method = f"the {INTERVALS[resampling.interval]}"
    if resampling.interval == "bayes":
        method = f"Intercoder's form of {method}"
    return f"CI = confidence interval, by {method}. A dash marks an undefined value."


def interval_chart(title: str, axis: str, names: pd.Series, rows: pd.DataFrame, **details: Any) -> Intervals:
    """With very many rows, the lowest ones and any overall ones."""
    rows = rows.assign(name=names.map(item_title))
    if rows["name"].nunique() > MOST_PLOTTED_ROWS:
        lowest = rows.sort_values("estimate")["name"].drop_duplicates()[: MOST_PLOTTED_ROWS - 1]
        rows = rows[rows["name"].isin(lowest) | names.isin(list(POOL_TITLES))].sort_values("estimate")
        title += f" (the lowest {len(lowest)})"
        axis += f" (the lowest {len(lowest)})"
    return Intervals(title, axis, rows, **details)
