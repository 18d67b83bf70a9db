"""Charts as Plotly figures. Colours and text suit light and dark pages alike."""

import html
import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from reliability_core.data.wording import decimal, shorten
from reliability_core.output.charts.specs import BLUES, COLOURS, GREY, Chart, Heatmap, Intervals, Plot

CONFIG = {"displaylogo": False, "showSendToCloud": False, "displayModeBar": False, "responsive": True}
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
MOST_CELLS_WITH_TEXT = 20
Spec = dict[str, Any]


def to_plotly(chart: Chart, height: int | None = None) -> go.Figure:
    data, layout = (
        _intervals(chart)
        if isinstance(chart, Intervals)
        else _heatmap(chart)
        if isinstance(chart, Heatmap)
        else _plot(chart)
    )
    for name in ("xaxis", "yaxis"):
        layout[name] = {
            "automargin": True,
            "fixedrange": True,
            "zeroline": False,
            "tickfont": {"size": 14},
            **layout[name],
        }
    shared = {
        "margin": {"l": 10, "r": 24, "t": 30, "b": 10},
        "font": {"size": 14},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top", "font": {"size": 14}},
        "hovermode": "closest",
        "dragmode": False,
    }
    # Checking the specification takes longer than everything else on a page; the tests check it instead.
    return go.Figure(
        {"data": data, "layout": shared | layout | ({"height": height} if height else {})}, _validate=False
    )


def _plain(text: object, width: int = 200) -> str:
    return html.escape(shorten(" ".join(str(text).split()), width), quote=False)


def _title(text: object) -> Spec:
    return {"text": _plain(text, 70), "font": {"size": 15}, "standoff": 16}


def _named_axis(names: Any, width: int, lines: int = 2) -> Spec:
    """Long names take two lines where there is room, and keep their end where only that tells them apart."""
    texts = [" ".join(str(name).split()) for name in names]
    room = width * lines
    if len({text[: room - 1] for text in texts}) < len(set(texts)):
        texts = [text if len(text) <= room else f"{text[: room // 2 - 2]}…{text[-room // 2 + 2 :]}" for text in texts]
    wrapped = (textwrap.wrap(text, width) if lines > 1 else [text] for text in texts)
    ticks = [
        "<br>".join(_plain(line, width) for line in [*own[: lines - 1], " ".join(own[lines - 1 :])] if line)
        for own in wrapped
    ]
    return {"tickmode": "array", "tickvals": list(range(len(ticks))), "ticktext": ticks, "showgrid": False}


def _rule(axis: str, at: float, text: str) -> tuple[Spec, Spec]:
    other = "y" if axis == "x" else "x"
    line = {"type": "line", f"{axis}0": at, f"{axis}1": at, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"}
    label = {axis: at, other: 1, f"{other}ref": "paper", "text": _plain(text), "showarrow": False, "yanchor": "bottom"}
    return line | {"line": {"color": GREY, "dash": "dash", "width": 1.5}}, label | {
        "xanchor": "center" if axis == "x" else "right"
    }


def _intervals(chart: Intervals) -> tuple[list[Spec], Spec]:
    data, (low, high) = [], chart.limits
    for index, (name, heights, rows) in enumerate(chart.series()):
        estimate, lower, upper = rows[["estimate", "ci_lower", "ci_upper"]].to_numpy(float).T
        colour = COLOURS[index % len(COLOURS)]
        arms = {
            "array": np.nan_to_num(upper - estimate).tolist(),
            "arrayminus": np.nan_to_num(estimate - np.maximum(lower, low)).tolist(),
        }
        hover = [
            f"{_plain(label)} {_plain(name)}<br>{decimal(value)}"
            + ("" if np.isnan(a) else f" ({decimal(a)} to {decimal(b)})")
            for label, value, a, b in zip(rows["name"], estimate, lower, upper, strict=True)
        ]
        data.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": _plain(name, 40),
                "showlegend": bool(name),
                "x": estimate.tolist(),
                "y": heights.tolist(),
                "marker": {"color": colour, "size": 12, "symbol": SYMBOLS[index % len(SYMBOLS)]},
                "error_x": {"type": "data", "symmetric": False, "color": colour, "thickness": 3, "width": 0, **arms},
                "hovertext": hover,
                "hoverinfo": "text",
            }
        )
    rules = [_rule("x", at, text) for at, text in chart.marks]
    shapes, labels = [line for line, _ in rules], [label for _, label in rules]
    for index, (start, end, name) in enumerate(chart.stripes()):
        fill = f"rgba(128,128,128,{0.16 if index % 2 else 0.06})"
        box = {"type": "rect", "x0": start, "x1": end, "y0": 0, "y1": 1, "yref": "paper"}
        shapes.append(box | {"fillcolor": fill, "line": {"width": 0}, "layer": "below"})
        if end - start > 0.009 * len(name) * (high - low):
            labels.append(_rule("x", (start + end) / 2, name)[1] | {"yshift": 14 * (index % 2), "font": {"size": 13}})
    is_wrapped = any(len(name) > 22 for name in chart.names)
    n_rows, has_legend = len(chart.names), any(trace["showlegend"] for trace in data)
    return data, {
        "height": 112 + 30 * has_legend + n_rows * (18 + 12 * len(data) + 10 * is_wrapped),
        "margin": {"l": 10, "r": 24, "t": 36 + 30 * has_legend, "b": 10},
        "xaxis": {"title": _title(chart.axis), "range": [low, high], "showgrid": chart.bands is None},
        "yaxis": _named_axis(chart.names, 22) | {"range": [n_rows - 0.5, -0.5]},
        "shapes": shapes,
        "annotations": labels,
    }


def _heatmap(chart: Heatmap) -> tuple[list[Spec], Spec]:
    table, texts = chart.table, chart.texts()
    (n_rows, n_columns), has_text = table.shape, max(table.shape) <= MOST_CELLS_WITH_TEXT
    row, column = np.nonzero(~np.isnan(chart.values))
    rows, columns = ([f"{_plain(axis.name or '')} {_plain(label)}".strip() for label in axis] for axis in table.axes)
    cells = {
        "type": "heatmap",
        "z": chart.values.tolist(),
        "zmin": 0,
        "zmax": chart.top,
        "colorscale": [[index / (len(BLUES) - 1), colour] for index, colour in enumerate(BLUES)],
        "showscale": not has_text,
        "xgap": 2 if has_text else 1,
        "ygap": 2 if has_text else 1,
        "hoverinfo": "skip",
        **(
            {"text": texts, "texttemplate": "%{text}", "textfont": {"size": 15 if n_columns < 8 else 11}}
            if has_text
            else {}
        ),
    }
    # A heatmap sends no clicks, so unseen markers take them.
    targets = {
        "type": "scatter",
        "mode": "markers",
        "x": column.tolist(),
        "y": row.tolist(),
        "marker": {"opacity": 0, "symbol": "square", "size": max(8, 240 / max(*table.shape, 1))},
        "selected": {"marker": {"opacity": 0}},
        "unselected": {"marker": {"opacity": 0}},
        "hovertext": [f"{rows[i]}<br>{columns[j]}<br>{texts[i][j]}" for i, j in zip(row, column, strict=True)],
        "hoverinfo": "text",
        "showlegend": False,
    }
    room = (16, 2) if n_rows < 6 else (36, 1)
    longest = min(max(map(len, map(str, table.columns)), default=0), room[0])
    is_slanted = longest * n_columns > 40
    small = {"tickfont": {"size": 14 if has_text else 11}}
    return [cells, targets], {
        "height": max(250, 90 + n_rows * (46 if n_rows < 6 else 30 if has_text else 16)) + is_slanted * 5 * longest,
        "margin": {"l": 10, "r": 24, "t": 10, "b": 10},
        "hoverdistance": 60,
        "xaxis": _named_axis(table.columns, *room)
        | small
        | {
            "title": _title(table.columns.name or ""),
            "range": [-0.5, n_columns - 0.5],
            "tickangle": (-40 if has_text else -90) * is_slanted,
        },
        "yaxis": _named_axis(table.index, *room)
        | small
        | {"title": _title(table.index.name or ""), "range": [n_rows - 0.5, -0.5]},
    }


def _plot(chart: Plot) -> tuple[list[Spec], Spec]:
    data = []
    for index, series in enumerate(chart.series):
        colour = COLOURS[index % len(COLOURS)]
        trace: Spec = {"name": _plain(series.name, 40), "showlegend": len(chart.series) > 1 and not chart.y_names}
        trace |= {"x": np.asarray(series.x).tolist(), "y": np.asarray(series.y).tolist(), "marker": {"color": colour}}
        if series.kind == "bars":
            trace["type"] = "bar"
        else:
            trace |= {
                "type": "scatter",
                "mode": {"line": "lines", "points": "markers", "both": "lines+markers"}[series.kind],
            }
            trace["line"] = {"color": colour, "width": 3, "dash": DASHES[(index + index // 5) % len(DASHES)]}
            is_crowded = len(trace["x"]) > 150
            trace["marker"] |= {
                "size": 6 if is_crowded else 11,
                "opacity": 0.5 if is_crowded else 0.9,
                "symbol": SYMBOLS[index % 5],
            }
        data.append(
            trace | ({"hovertext": list(map(_plain, series.hover)), "hoverinfo": "text"} if series.hover else {})
        )
    rules = [_rule("x", *mark) for mark in chart.x_marks] + [_rule("y", *mark) for mark in chart.y_marks]
    shapes, labels = [line for line, _ in rules], [label for _, label in rules]
    x_axis: Spec = {"title": _title(chart.x_title), "range": chart.x_range}
    if chart.log_x:
        x_axis |= {"type": "log", "tickvals": [10, 20, 50, 100, 200, 500, 1000, 2000, 5000]}
        labels = [label | {"x": np.log10(label["x"])} if "xref" not in label else label for label in labels]
    if chart.diagonal:
        ends = {f"{axis}{end}": at for axis in "xy" for end, at in enumerate(chart.diagonal)}
        shapes.append({"type": "line", **ends, "line": {"color": GREY, "dash": "dash", "width": 1.5}})
    y_axis = {"title": _title(chart.y_title), "range": chart.y_range} | (
        _named_axis(chart.y_names, 16) if chart.y_names else {}
    )
    margin = {"l": 10, "r": 24, "t": 56 if any(trace["showlegend"] for trace in data) else 30, "b": 10}
    return data, {
        "height": 240 if chart.y_names else 360,
        "margin": margin,
        "xaxis": x_axis,
        "yaxis": y_axis,
        "shapes": shapes,
        "annotations": labels,
    }
