"""Charts as Plotly figures. Colours and text suit light and dark pages alike."""

import html
import textwrap
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from reliability_core.data.arrays import Array
from reliability_core.data.wording import decimal, shorten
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

CONFIG = {"displaylogo": False, "showSendToCloud": False, "displayModeBar": False, "responsive": True}
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
MODES = {"line": "lines", "points": "markers", "both": "lines+markers"}
RULE = {"color": GREY, "dash": "dash", "width": 1.5}
LOG_TICKS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
LEGEND_HEIGHT = 30  # pixels
CHARACTER_WIDTH = 0.009  # of the axis, in a band's name
NAME_WIDTH = 22  # characters on a line, beside an interval
MOST_TALL_ROWS = 5  # of a heatmap
MOST_UPRIGHT_CHARACTERS = 40  # in all of a heatmap's column labels
Spec = dict[str, Any]


def to_plotly(chart: Chart, height: int | None = None) -> go.Figure:
    if isinstance(chart, Intervals):
        data, layout = _intervals(chart)
    elif isinstance(chart, Heatmap):
        data, layout = _heatmap(chart)
    else:
        data, layout = _plot(chart)
    if height:
        layout["height"] = height
    shared_by_axes = {"automargin": True, "fixedrange": True, "zeroline": False, "tickfont": {"size": 14}}
    for axis in ("xaxis", "yaxis"):
        layout[axis] = shared_by_axes | layout[axis]
    shared = {
        "margin": _margin(top=30),
        "font": {"size": 14},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top", "font": {"size": 14}},
        "hovermode": "closest",
        "dragmode": False,
    }
    # Checking the specification takes longer than everything else on a page; the tests check it instead.
    return go.Figure({"data": data, "layout": shared | layout}, _validate=False)


def _margin(top: int) -> Spec:
    return {"l": 10, "r": 24, "t": top, "b": 10}


def _plain(text: object, width: int = 200) -> str:
    return html.escape(shorten(" ".join(str(text).split()), width), quote=False)


def _title(text: object) -> Spec:
    return {"text": _plain(text, 70), "font": {"size": 15}, "standoff": 16}


def _named_axis(names: Any, width: int, lines: int = 2) -> Spec:
    """Long names take two lines where there is room, and keep their end where only that tells them apart."""
    texts = [" ".join(str(name).split()) for name in names]
    room = width * lines
    if len({text[: room - 1] for text in texts}) < len(set(texts)):
        texts = [_without_middle(text, room) for text in texts]
    ticks = [_wrapped(text, width, lines) for text in texts]
    return {"tickmode": "array", "tickvals": list(range(len(ticks))), "ticktext": ticks, "showgrid": False}


def _without_middle(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    return f"{text[: room // 2 - 2]}…{text[-room // 2 + 2 :]}"


def _wrapped(text: str, width: int, n_lines: int) -> str:
    """The last line takes all that is left, and is shortened to fit."""
    pieces = textwrap.wrap(text, width) if n_lines > 1 else [text]
    lines = pieces[: n_lines - 1] + [" ".join(pieces[n_lines - 1 :])]
    return "<br>".join(_plain(line, width) for line in lines if line)


def _rule(axis: str, at: float) -> Spec:
    """A dashed line across the chart, at a value of the axis ``x`` or ``y``."""
    if axis == "x":
        return {"type": "line", "x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper", "line": RULE}
    return {"type": "line", "y0": at, "y1": at, "x0": 0, "x1": 1, "xref": "paper", "line": RULE}


def _rule_label(axis: str, at: float, text: str) -> Spec:
    label = {"text": _plain(text), "showarrow": False, "yanchor": "bottom"}
    if axis == "x":
        return {"x": at, "y": 1, "yref": "paper", **label, "xanchor": "center"}
    return {"y": at, "x": 1, "xref": "paper", **label, "xanchor": "right"}


def _intervals(chart: Intervals) -> tuple[list[Spec], Spec]:
    low, high = chart.limits
    data = [
        _interval_trace(name, heights, rows, index=index, axis_start=low)
        for index, (name, heights, rows) in enumerate(chart.series())
    ]
    stripes, band_names = _bands(chart)
    n_rows = len(chart.names)
    row_height = 18 + 12 * len(data)
    if any(len(name) > NAME_WIDTH for name in chart.names):
        row_height += 10  # for a second line
    legend_height = LEGEND_HEIGHT if any(trace["showlegend"] for trace in data) else 0
    return data, {
        "height": 126 + legend_height + n_rows * row_height,
        "margin": _margin(top=50 + legend_height),
        "xaxis": {"title": _title(chart.axis), "range": [low, high], "showgrid": chart.bands is None},
        "yaxis": _named_axis(chart.names, NAME_WIDTH) | {"range": [n_rows - 0.5, -0.5]},
        "shapes": [_rule("x", at) for at, _ in chart.marks] + stripes,
        "annotations": [_rule_label("x", at, text) for at, text in chart.marks] + band_names,
    }


def _interval_trace(name: str, heights: Array, rows: pd.DataFrame, *, index: int, axis_start: float) -> Spec:
    estimate, lower, upper = rows[["estimate", "ci_lower", "ci_upper"]].to_numpy(float).T
    colour = series_style(COLOURS, index)
    hover = []
    for row_name, value, start, end in zip(rows["name"], estimate, lower, upper, strict=True):
        interval = "" if np.isnan(start) else f" ({decimal(start)} to {decimal(end)})"
        hover.append(f"{_plain(row_name)} {_plain(name)}<br>{decimal(value)}{interval}")
    arms = {
        "array": np.nan_to_num(upper - estimate).tolist(),
        "arrayminus": np.nan_to_num(estimate - np.maximum(lower, axis_start)).tolist(),
    }
    return {
        "type": "scatter",
        "mode": "markers",
        "name": _plain(name, 40),
        "showlegend": bool(name),
        "x": estimate.tolist(),
        "y": heights.tolist(),
        "marker": {"color": colour, "size": 12, "symbol": series_style(SYMBOLS, index)},
        "error_x": {"type": "data", "symmetric": False, "color": colour, "thickness": 3, "width": 0, **arms},
        "hovertext": hover,
        "hoverinfo": "text",
    }


def _bands(chart: Intervals) -> tuple[list[Spec], list[Spec]]:
    """A stripe for each band, and the names that fit. Every other band is darker and has its name higher."""
    low, high = chart.limits
    stripes, names = [], []
    for index, (start, end, name) in enumerate(chart.stripes()):
        opacity, shift = (0.16, 14) if index % 2 else (0.06, 0)
        box = {"type": "rect", "x0": start, "x1": end, "y0": 0, "y1": 1, "yref": "paper"}
        stripes.append(box | {"fillcolor": f"rgba(128,128,128,{opacity})", "line": {"width": 0}, "layer": "below"})
        if end - start > CHARACTER_WIDTH * len(name) * (high - low):
            names.append(_rule_label("x", (start + end) / 2, name) | {"yshift": shift, "font": {"size": 13}})
    return stripes, names


def _heatmap(chart: Heatmap) -> tuple[list[Spec], Spec]:
    texts = chart.texts()
    return [_heatmap_cells(chart, texts), _click_targets(chart, texts)], _heatmap_layout(chart)


def _heatmap_cells(chart: Heatmap, texts: list[list[str]]) -> Spec:
    gap = 2 if chart.has_text else 1
    cells = {
        "type": "heatmap",
        "z": chart.values.tolist(),
        "zmin": 0,
        "zmax": chart.top,
        "colorscale": [[index / (len(BLUES) - 1), colour] for index, colour in enumerate(BLUES)],
        "showscale": not chart.has_text,
        "xgap": gap,
        "ygap": gap,
        "hoverinfo": "skip",
    }
    if chart.has_text:
        font_size = 15 if len(chart.table.columns) < 8 else 11
        cells |= {"text": texts, "texttemplate": "%{text}", "textfont": {"size": font_size}}
    return cells


def _click_targets(chart: Heatmap, texts: list[list[str]]) -> Spec:
    """A heatmap sends no clicks, so unseen markers take them."""
    table = chart.table
    row, column = np.nonzero(~np.isnan(chart.values))
    row_names = _hover_names(table.index)
    column_names = _hover_names(table.columns)
    return {
        "type": "scatter",
        "mode": "markers",
        "x": column.tolist(),
        "y": row.tolist(),
        "marker": {"opacity": 0, "symbol": "square", "size": max(8, 240 / max(*table.shape, 1))},
        "selected": {"marker": {"opacity": 0}},
        "unselected": {"marker": {"opacity": 0}},
        "hovertext": [
            f"{row_names[i]}<br>{column_names[j]}<br>{texts[i][j]}" for i, j in zip(row, column, strict=True)
        ],
        "hoverinfo": "text",
        "showlegend": False,
    }


def _hover_names(axis: pd.Index) -> list[str]:
    return [f"{_plain(axis.name or '')} {_plain(label)}".strip() for label in axis]


def _heatmap_layout(chart: Heatmap) -> Spec:
    table = chart.table
    n_rows, n_columns = table.shape
    if n_rows <= MOST_TALL_ROWS:
        label_width, label_lines = 16, 2
        row_height = 46
    else:
        label_width, label_lines = 36, 1
        row_height = 30 if chart.has_text else 16
    height = max(250, 90 + n_rows * row_height)

    longest_label = min(max((len(str(label)) for label in table.columns), default=0), label_width)
    angle = 0
    if longest_label * n_columns > MOST_UPRIGHT_CHARACTERS:
        angle = -40 if chart.has_text else -90
        height += 5 * longest_label

    def axis(labels: pd.Index) -> Spec:
        font = {"size": 14 if chart.has_text else 11}
        return _named_axis(labels, label_width, label_lines) | {"tickfont": font, "title": _title(labels.name or "")}

    return {
        "height": height,
        "margin": _margin(top=10),
        "hoverdistance": 60,
        "xaxis": axis(table.columns) | {"range": [-0.5, n_columns - 0.5], "tickangle": angle},
        "yaxis": axis(table.index) | {"range": [n_rows - 0.5, -0.5]},
    }


def _plot(chart: Plot) -> tuple[list[Spec], Spec]:
    has_legend = len(chart.series) > 1 and not chart.y_names
    data = [_series_trace(series, index, has_legend=has_legend) for index, series in enumerate(chart.series)]
    shapes, labels = _plot_rules(chart)
    x_axis: Spec = {"title": _title(chart.x_title), "range": chart.x_range}
    if chart.x_names:
        x_axis |= _named_axis(chart.x_names, width=16)
    if chart.log_x:
        x_axis |= {"type": "log", "tickvals": list(LOG_TICKS)}
    y_axis: Spec = {"title": _title(chart.y_title), "range": chart.y_range}
    if chart.y_names:
        y_axis |= _named_axis(chart.y_names, width=16)
    return data, {
        "height": 240 if chart.y_names else 360,
        "margin": _margin(top=56 if has_legend else 30),
        "xaxis": x_axis,
        "yaxis": y_axis,
        "shapes": shapes,
        "annotations": labels,
    }


def _series_trace(series: Series, index: int, *, has_legend: bool) -> Spec:
    colour = series_style(COLOURS, index)
    trace: Spec = {
        "name": _plain(series.name, 40),
        "showlegend": has_legend,
        "x": np.asarray(series.x).tolist(),
        "y": np.asarray(series.y).tolist(),
        "marker": {"color": colour},
    }
    if series.kind == "bars":
        trace["type"] = "bar"
    else:
        dash = series_style(DASHES, index + index // len(COLOURS))  # a colour comes back with another dash
        trace |= {"type": "scatter", "mode": MODES[series.kind], "line": {"color": colour, "width": 3, "dash": dash}}
        trace["marker"] |= {"size": 6, "opacity": 0.5} if series.is_crowded else {"size": 11, "opacity": 0.9}
        trace["marker"]["symbol"] = series_style(SYMBOLS, index)
    if series.hover:
        trace |= {"hovertext": [_plain(text) for text in series.hover], "hoverinfo": "text"}
    return trace


def _plot_rules(chart: Plot) -> tuple[list[Spec], list[Spec]]:
    """The lines of the marks and the diagonal, and the marks' labels."""
    lines, labels = [], []
    for at, text in chart.x_marks:
        lines.append(_rule("x", at))
        # On a log axis Plotly places shapes by value, but annotations by exponent.
        labels.append(_rule_label("x", np.log10(at) if chart.log_x else at, text))
    for at, text in chart.y_marks:
        lines.append(_rule("y", at))
        labels.append(_rule_label("y", at, text))
    if chart.diagonal:
        start, end = chart.diagonal
        lines.append({"type": "line", "x0": start, "x1": end, "y0": start, "y1": end, "line": RULE})
    return lines, labels
