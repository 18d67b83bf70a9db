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
        kinds = list(dict.fromkeys(self.rows.get("series", [""])))
        parts = [self.rows[self.rows["series"] == kind] if kind else self.rows for kind in kinds]
        shifts = (np.arange(len(kinds)) - (len(kinds) - 1) / 2) * min(0.24, 0.7 / max(len(kinds), 1))
        names = pd.Index(self.names)
        return [
            (kind, names.get_indexer(part["name"]) + shift, part)
            for kind, part, shift in zip(kinds, parts, shifts, strict=True)
        ]

    @property
    def limits(self) -> tuple[float, float]:
        values = np.append(
            self.rows[["estimate", "ci_lower", "ci_upper"]].to_numpy(float), [0, *(at for at, _ in self.marks)]
        )
        values = np.append(values[np.isfinite(values)], 1 if self.bands else 0)
        low, high = max(values.min(), -3), values.max()
        return low - (0.03 * (high - low) or 0.1), high + (0.03 * (high - low) or 0.1)

    def stripes(self) -> list[tuple[float, float, str]]:
        if self.bands is None:
            return []
        edges = np.clip([-9, *self.bands.edges, 1], *self.limits)
        return [
            (low, high, name) for low, high, name in zip(edges, edges[1:], self.bands.names, strict=False) if high > low
        ]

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

    def texts(self) -> list[list[str]]:
        form = {"counts": "{:,.0f}", "shares": "{:.0%}", "coefficient": "{:.3f}" if len(self.table) < 13 else "{:.2f}"}
        return [["" if np.isnan(value) else form[self.kind].format(value) for value in row] for row in self.values]

    @property
    def description(self) -> str:
        values = np.where(np.equal.outer(self.table.index, self.table.columns), np.nan, self.values)
        if np.isnan(values).all():
            return f"{self.title}."
        row, column = np.unravel_index(
            np.nanargmin(values) if self.kind == "coefficient" else np.nanargmax(values), values.shape
        )
        which = "lowest" if self.kind == "coefficient" else "largest"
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
    diagonal: tuple[float, float] | None = None
    log_x: bool = False


Chart = Intervals | Heatmap | Plot
