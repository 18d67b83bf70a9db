"""What a figure shows, apart from how it is drawn. The dashboard, the HTML report and the image files share these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, ratio
from reliability_core.data.wording import decimal, listing
from reliability_core.measures.coefficients.bands import Bands

# Okabe and Ito's colours, each with its own marker and dash, so that colour never stands alone.
COLOURS = ("#1f83c4", "#d55e00", "#009e73", "#cc79a7", "#8a8a8a")
GREY = "#8a8a8a"
BLUES = ("#f2f7fc", "#9ecae1", "#3182bd", "#08306b")
MOST_HEATMAP_ROWS = 60
MOST_CELLS_WITH_TEXT = 20  # along either side of a heatmap
MOST_ROWS_WITH_THREE_DECIMALS = 12
MOST_LARGE_MARKERS = 150  # in one series
LOWEST_SHOWN = -3  # one wild interval must not squash the others
AXIS_PADDING = 0.03  # of the range, at each end


@dataclass(frozen=True, eq=False)
class Intervals:
    """``rows`` has ``name``, ``estimate``, ``ci_lower`` and ``ci_upper``, and may have ``series``."""

    title: str
    axis: str
    rows: pd.DataFrame
    bands: Bands | None = None
    marks: Sequence[tuple[float, str]] = ()

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(self.rows["name"]))

    def series(self) -> list[tuple[str, Array, pd.DataFrame]]:
        """Each series' name, the heights of its rows, and the rows."""
        series_names = list(dict.fromkeys(self.rows.get("series", [""])))
        n_series = len(series_names)
        spacing = min(0.24, 0.7 / max(n_series, 1))  # in rows, so that all series fit within one
        row_names = pd.Index(self.names)
        series = []
        for index, name in enumerate(series_names):
            rows = self.rows[self.rows["series"] == name] if name else self.rows
            shift = (index - (n_series - 1) / 2) * spacing
            series.append((name, row_names.get_indexer(rows["name"]) + shift, rows))
        return series

    @property
    def limits(self) -> tuple[float, float]:
        """The ends of the axis, which takes in zero, the marks and, with bands, one."""
        figures = self.rows[["estimate", "ci_lower", "ci_upper"]].to_numpy(float)
        values = np.append(figures, [at for at, _ in self.marks])
        values = np.append(values[np.isfinite(values)], [0, 1] if self.bands else [0])
        low = max(values.min(), LOWEST_SHOWN)
        high = values.max()
        padding = AXIS_PADDING * (high - low) or 0.1
        return low - padding, high + padding

    def stripes(self) -> list[tuple[float, float, str]]:
        """The start, end and name of each band that is in view."""
        if self.bands is None:
            return []
        edges = np.clip([-np.inf, *self.bands.edges, 1], *self.limits)
        stripes = zip(edges, edges[1:], self.bands.names, strict=False)
        return [(start, end, name) for start, end, name in stripes if end > start]

    @property
    def description(self) -> str:
        values = [f"{row.name} {decimal(row.estimate)}" for row in self.rows.itertuples()]
        return f"{self.title}. {self.axis}: {listing(values, 12)}."


@dataclass(frozen=True, eq=False)
class Heatmap:
    """``kind`` is ``counts``, ``shares`` (of each row) or ``coefficient``. The table names the axes."""

    title: str
    table: pd.DataFrame
    kind: str = "counts"

    @property
    def values(self) -> Array:
        values = self.table.to_numpy(float)
        return ratio(values, values.sum(1, keepdims=True)) if self.kind == "shares" else values

    @property
    def top(self) -> float:
        return max(self.values.max(initial=0), 1) if self.kind == "counts" else 1.0

    @property
    def has_text(self) -> bool:
        return max(self.table.shape) <= MOST_CELLS_WITH_TEXT

    def texts(self) -> list[list[str]]:
        coefficient = "{:.3f}" if len(self.table) <= MOST_ROWS_WITH_THREE_DECIMALS else "{:.2f}"
        template = {"counts": "{:,.0f}", "shares": "{:.0%}", "coefficient": coefficient}[self.kind]
        return [["" if np.isnan(value) else template.format(value) for value in row] for row in self.values]

    @property
    def description(self) -> str:
        values = np.where(np.equal.outer(self.table.index, self.table.columns), np.nan, self.values)
        if np.isnan(values).all():
            return f"{self.title}."
        if self.kind == "coefficient":
            which, position = "lowest", np.nanargmin(values)
        else:
            which, position = "largest", np.nanargmax(values)
        row, column = np.unravel_index(position, values.shape)
        cell = f"{self.table.index[row]} with {self.table.columns[column]}: {self.texts()[row][column]}"
        return f"{self.title}. The {which} value off the diagonal is {cell}."


@dataclass(frozen=True, eq=False)
class Series:
    """``kind`` is ``line``, ``points``, ``both`` or ``bars``. NaN breaks a line."""

    name: str
    x: Any
    y: Any
    kind: str = "line"
    hover: Sequence[str] | None = None

    @property
    def is_crowded(self) -> bool:
        return len(self.x) > MOST_LARGE_MARKERS


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x_title: str
    y_title: str
    series: Sequence[Series]
    description: str
    x_marks: Sequence[tuple[float, str]] = ()
    y_marks: Sequence[tuple[float, str]] = ()
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    y_names: Sequence[str] = ()  # for heights 0, 1, 2 ...
    x_names: Sequence[str] = ()
    diagonal: tuple[float, float] | None = None
    log_x: bool = False


Chart = Intervals | Heatmap | Plot


def series_style(styles: Sequence[str], index: int) -> str:
    """The colour, marker or dash of a series. The styles start over when they run out."""
    return styles[index % len(styles)]
