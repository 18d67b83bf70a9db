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
from reliability_core.output.charts.specs import BLUES, COLOURS, GREY, Chart, Heatmap, Intervals, Plot

MARKERS, DASHES = "oDs^x", ("-", "--", ":", "-.", "-")
STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "intercoder", "font.size": 9}
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings are global


def to_image(chart: Chart, format: str) -> bytes:
    with _ONE_AT_A_TIME, matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(6.5, 3.6))
        axes = figure.add_subplot()
        axes.spines[["top", "right"]].set_visible(False)
        if isinstance(chart, Intervals):
            _intervals(axes, chart)
        elif isinstance(chart, Heatmap):
            _heatmap(axes, chart)
        else:
            _plot(axes, chart)
        buffer = io.BytesIO()
        figure.savefig(
            buffer, format=format, dpi=300, bbox_inches="tight", metadata={"Date": None} if format == "svg" else {}
        )
    return buffer.getvalue()


def _ticks(names: Any) -> tuple[range, list[str]]:
    return range(len(names)), [shorten(printable(str(name)), 40) for name in names]


def _legend(axes: Any, handles: list[Any], names: list[str]) -> None:
    axes.legend(handles, _ticks(names)[1], loc="lower left", bbox_to_anchor=(0, 1.08), ncols=3, frameon=False)


def _intervals(axes: Any, chart: Intervals) -> None:
    series, (low, high) = chart.series(), chart.limits
    axes.figure.set_size_inches(6.5, 0.6 + len(chart.names) * (0.16 + 0.12 * len(series)))
    above = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "bottom", "fontsize": 8}
    for index, (start, end, name) in enumerate(chart.stripes()):
        axes.axvspan(start, end, color=GREY, alpha=0.2 if index % 2 else 0.07, linewidth=0)
        if end - start > 0.01 * len(name) * (high - low):
            axes.text((start + end) / 2, 1.01, name, **above)
    for at, text in chart.marks:
        axes.axvline(at, color=GREY, linestyle="--", linewidth=1)
        axes.text(at, 1.01, text, **above)
    handles = []
    for index, (_, heights, rows) in enumerate(series):
        axes.hlines(
            heights, np.maximum(rows.ci_lower.astype(float), low), rows.ci_upper, color=COLOURS[index % 5], linewidth=2
        )
        handles += axes.plot(rows.estimate, heights, MARKERS[index % 5], color=COLOURS[index % 5])
    axes.set(xlim=(low, high), ylim=(len(chart.names) - 0.5, -0.5), xlabel=printable(chart.axis))
    axes.set_yticks(*_ticks(chart.names))
    if len(series) > 1:
        _legend(axes, handles, [name for name, _, _ in series])


def _heatmap(axes: Any, chart: Heatmap) -> None:
    table, side = chart.table, min(9, 1.6 + 0.45 * len(chart.table))
    axes.figure.set_size_inches(side * 1.2, side)
    image = axes.imshow(
        chart.values, cmap=LinearSegmentedColormap.from_list("", BLUES), vmin=0, vmax=chart.top, aspect="auto"
    )
    is_slanted = max(map(len, map(str, table.columns)), default=0) > 7
    axes.set_xticks(*_ticks(table.columns), **({"rotation": 40, "ha": "right"} if is_slanted else {}))
    axes.set_yticks(*_ticks(table.index))
    axes.set(xlabel=printable(table.columns.name or ""), ylabel=printable(table.index.name or ""))
    if max(table.shape) > 20:
        axes.figure.colorbar(image)
        return
    values = chart.values
    for row, texts in enumerate(chart.texts()):
        for column, text in enumerate(texts):
            axes.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                color="white" if values[row, column] > 0.55 * chart.top else "black",
            )


def _plot(axes: Any, chart: Plot) -> None:
    handles = []
    for index, series in enumerate(chart.series):
        if series.kind == "bars":
            handles.append(axes.bar(series.x, series.y, color=COLOURS[index % 5]))
            continue
        marker, line = (
            "" if series.kind == "line" else MARKERS[index % 5],
            "" if series.kind == "points" else DASHES[index % 5],
        )
        size = 2 if len(series.x) > 150 else 5
        handles += axes.plot(
            series.x, series.y, marker=marker, linestyle=line, markersize=size, color=COLOURS[index % 5], alpha=0.85
        )
    rule = {"color": GREY, "linestyle": "--", "linewidth": 1}
    for at, text in chart.x_marks:
        axes.axvline(at, **rule)
        axes.text(at, 1.01, text, transform=axes.get_xaxis_transform(), ha="center", fontsize=8)
    for at, text in chart.y_marks:
        axes.axhline(at, **rule)
        axes.text(1, at, text, transform=axes.get_yaxis_transform(), ha="right", va="bottom", fontsize=8)
    if chart.diagonal:
        axes.plot(chart.diagonal, chart.diagonal, **rule)
    axes.set(
        xlabel=printable(chart.x_title), ylabel=printable(chart.y_title), xscale="log" if chart.log_x else "linear"
    )
    axes.set(**{name: limits for name, limits in (("xlim", chart.x_range), ("ylim", chart.y_range)) if limits})
    if chart.y_names:
        axes.figure.set_size_inches(6.5, 1.8)
        axes.set_yticks(*_ticks(chart.y_names))
    elif len(handles) > 1:
        _legend(axes, handles, [series.name for series in chart.series])
