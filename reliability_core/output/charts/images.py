"""Charts as SVG and PNG files, drawn with Matplotlib, which needs no browser."""

import io
import threading
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from reliability_core.data.wording import printable, shorten
from reliability_core.output.charts.specs import (
    BLUES,
    COLOURS,
    GREY,
    Chart,
    Heatmap,
    Intervals,
    Plot,
    Series,
    series_style,
)

MARKERS = ("o", "D", "s", "^", "x")
DASHES = ("-", "--", ":", "-.", "-")
RULE = {"color": GREY, "linestyle": "--", "linewidth": 1}
WIDTH = 6.5  # inches
CHARACTER_WIDTH = 0.01  # of the axis, in a band's name
LONGEST_UPRIGHT_LABEL = 7
DARK_FROM = 0.55  # of the colour scale; white text reads better from here on
STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "intercoder", "font.size": 9}
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings are global


def to_image(chart: Chart, format: str) -> bytes:
    with _ONE_AT_A_TIME, matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(WIDTH, 3.6))
        axes = figure.add_subplot()
        axes.spines[["top", "right"]].set_visible(False)
        if isinstance(chart, Intervals):
            _intervals(axes, chart)
        elif isinstance(chart, Heatmap):
            _heatmap(axes, chart)
        else:
            _plot(axes, chart)
        buffer = io.BytesIO()
        metadata = {"Date": None} if format == "svg" else {}  # so that one chart always gives the same bytes
        figure.savefig(buffer, format=format, dpi=300, bbox_inches="tight", metadata=metadata)
    return buffer.getvalue()


def _labels(names: Any) -> list[str]:
    return [shorten(printable(str(name)), 40) for name in names]


def _name_ticks(axis: Any, names: Any, **text_options: Any) -> None:
    axis.set_ticks(range(len(names)), _labels(names), **text_options)


def _legend(axes: Any, handles: list[Any], names: list[str]) -> None:
    axes.legend(handles, _labels(names), loc="lower left", bbox_to_anchor=(0, 1.08), ncols=3, frameon=False)


def _intervals(axes: Any, chart: Intervals) -> None:
    series = chart.series()
    low, high = chart.limits
    row_height = 0.16 + 0.12 * len(series)
    axes.figure.set_size_inches(WIDTH, 0.6 + len(chart.names) * row_height)
    _bands_and_marks(axes, chart)
    handles = []
    for index, (_, heights, rows) in enumerate(series):
        colour = series_style(COLOURS, index)
        lower = np.maximum(rows.ci_lower.astype(float), low)
        axes.hlines(heights, lower, rows.ci_upper, color=colour, linewidth=2)
        handles += axes.plot(rows.estimate, heights, series_style(MARKERS, index), color=colour)
    axes.set(xlim=(low, high), ylim=(len(chart.names) - 0.5, -0.5), xlabel=printable(chart.axis))
    _name_ticks(axes.yaxis, chart.names)
    if len(series) > 1:
        _legend(axes, handles, [name for name, _, _ in series])


def _bands_and_marks(axes: Any, chart: Intervals) -> None:
    low, high = chart.limits
    above = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "bottom", "fontsize": 8}
    for index, (start, end, name) in enumerate(chart.stripes()):
        axes.axvspan(start, end, color=GREY, alpha=0.2 if index % 2 else 0.07, linewidth=0)
        if end - start > CHARACTER_WIDTH * len(name) * (high - low):
            axes.text((start + end) / 2, 1.01, name, **above)
    for at, text in chart.marks:
        axes.axvline(at, **RULE)
        axes.text(at, 1.01, text, **above)


def _heatmap(axes: Any, chart: Heatmap) -> None:
    table = chart.table
    height = min(9, 1.6 + 0.45 * len(table))
    axes.figure.set_size_inches(height * 1.2, height)
    blues = LinearSegmentedColormap.from_list("", BLUES)
    image = axes.imshow(chart.values, cmap=blues, vmin=0, vmax=chart.top, aspect="auto")
    if any(len(str(label)) > LONGEST_UPRIGHT_LABEL for label in table.columns):
        _name_ticks(axes.xaxis, table.columns, rotation=40, ha="right")
    else:
        _name_ticks(axes.xaxis, table.columns)
    _name_ticks(axes.yaxis, table.index)
    axes.set(xlabel=printable(table.columns.name or ""), ylabel=printable(table.index.name or ""))
    if not chart.has_text:
        axes.figure.colorbar(image)
        return
    is_dark = chart.values > DARK_FROM * chart.top
    for row, texts in enumerate(chart.texts()):
        for column, text in enumerate(texts):
            colour = "white" if is_dark[row, column] else "black"
            axes.text(column, row, text, ha="center", va="center", color=colour)


def _plot(axes: Any, chart: Plot) -> None:
    handles = [_draw_series(axes, series, index) for index, series in enumerate(chart.series)]
    for at, text in chart.x_marks:
        axes.axvline(at, **RULE)
        axes.text(at, 1.01, text, transform=axes.get_xaxis_transform(), ha="center", fontsize=8)
    for at, text in chart.y_marks:
        axes.axhline(at, **RULE)
        axes.text(1, at, text, transform=axes.get_yaxis_transform(), ha="right", va="bottom", fontsize=8)
    if chart.diagonal:
        axes.plot(chart.diagonal, chart.diagonal, **RULE)
    axes.set(xlabel=printable(chart.x_title), ylabel=printable(chart.y_title))
    axes.set_xscale("log" if chart.log_x else "linear")
    if chart.x_range:
        axes.set_xlim(chart.x_range)
    if chart.y_range:
        axes.set_ylim(chart.y_range)
    if chart.x_names:
        _name_ticks(axes.xaxis, chart.x_names)
    if chart.y_names:
        axes.figure.set_size_inches(WIDTH, 1.8)
        _name_ticks(axes.yaxis, chart.y_names)
    elif len(handles) > 1:
        _legend(axes, handles, [series.name for series in chart.series])


def _draw_series(axes: Any, series: Series, index: int) -> Any:
    """Gives the handle for the legend."""
    colour = series_style(COLOURS, index)
    if series.kind == "bars":
        return axes.bar(series.x, series.y, color=colour)
    marker = "" if series.kind == "line" else series_style(MARKERS, index)
    dash = "" if series.kind == "points" else series_style(DASHES, index)
    size = 2 if series.is_crowded else 5
    return axes.plot(series.x, series.y, marker=marker, linestyle=dash, markersize=size, color=colour, alpha=0.85)[0]
