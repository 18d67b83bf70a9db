"""Agreement among coders as sentences, tables and charts."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.wording import percent, sentence_case
from reliability_core.measures.coefficients.registry import METRICS, Panel
from reliability_core.measures.result import Agreement
from reliability_core.measures.rows import PIVOT, MetricRow
from reliability_core.output.charts.specs import Intervals
from reliability_core.output.document import Column, Table, percents
from reliability_core.output.views.common import (
    interval_chart,
    interval_column,
    interval_note,
    item_column,
    within_words,
)


def threshold_sentence(result: Agreement, metric: str, item: str, threshold: float) -> str:
    chance = result.probability_above(threshold, metric, item)
    if chance > 0.99:
        amount = "over 99%"
    elif chance < 0.01:
        amount = "under 1%"
    else:
        amount = percent(round(chance, 2))
    return f"The probability that the true {result.title(metric, item)} is {threshold:g} or more is {amount}."


def results_table(result: Agreement, metric: str) -> Table:
    rows, bands = result.rows(metric), METRICS[metric].bands
    columns = {**item_column(rows["item"]), "Units": rows.n_units, "Coders": rows.n_coders}
    columns |= _raw_agreement(result, metric, list(rows["item"]))
    columns["Estimate"] = rows.estimate
    columns |= interval_column(rows, result.resampling)
    notes = ["Units = units rated by two or more coders.", _interval_note(result, rows)]
    if result.resampling.interval == "bayes" and result.resampling.bootstrap and not (rows.interval == PIVOT).any():
        columns |= interval_column(result.analytic.rows(metric), result.resampling, title="Analytic")
        notes.append(
            "Analytic = the published large-sample interval, which is too narrow with few units or rare labels."
        )
    columns["Band"] = [_band(result.row(metric, item)) for item in rows["item"]]
    note = " ".join([*notes, f"Bands follow {bands.source}."])
    title = sentence_case(result.title(metric))
    return Table.of("results", f"{title} by item" if len(rows) > 1 else title, columns, note)


def _raw_agreement(result: Agreement, metric: str, items: list[str]) -> dict[str, Column]:
    """Exact matches mean nothing for measurements, unless they are few points of a scale."""

    def shares(name: str, applies: Callable[[Panel], object]) -> list[float]:
        return [result.point(name, item) if all(map(applies, result.panels_of(item))) else np.nan for item in items]

    exact = shares("exact_agreement", lambda panel: panel.counts_matches)
    adjacent = shares("adjacent_agreement", lambda panel: panel.near_miss)
    if not np.isnan(adjacent).all():
        return {"Exact": percents(exact), sentence_case(within_words(result.panels.values())): percents(adjacent)}
    return {} if metric == "percent_agreement" or np.isnan(exact).all() else {"Agreement": percents(exact)}


def _interval_note(result: Agreement, rows: pd.DataFrame) -> str:
    is_fitted = rows.interval == PIVOT
    if is_fitted.all():
        return "CI = confidence interval, by generalized pivots of the fitted variances."
    fitted = " An ICC of a design with gaps has generalized pivots instead." if is_fitted.any() else ""
    return interval_note(result.resampling) + fitted


def _band(row: MetricRow) -> str:
    if not row.is_defined:
        return "undefined"
    return row.bands.name_of(row.estimate) if row.has_verdict else ""


def results_chart(result: Agreement, metric: str) -> Intervals:
    rows, bands = result.rows(metric), METRICS[metric].bands
    title = sentence_case(result.title(metric))
    axis = f"{title} with {percent(result.resampling.conf_level)} interval"
    return interval_chart(f"{title} over the bands of {bands.source}", axis, rows["item"], rows, bands=bands)


def coefficients_table(result: Agreement, rows: pd.DataFrame, is_data: bool = False, with_notes: bool = True) -> Table:
    """Rows of ``metrics``, perhaps by group or by coder, with the coefficients named in words."""
    columns: dict[str, Any] = {name.capitalize(): rows[name] for name in ("group", "occasion", "coder") if name in rows}
    if rows["item"].nunique() > 1:
        columns |= item_column(rows["item"])
    titles = [result.title(row.metric, row.item if row.item in result.pools else None) for row in rows.itertuples()]
    columns |= {
        "Coefficient": list(map(sentence_case, titles)),
        "Estimate": rows.estimate,
        **interval_column(rows, result.resampling),
        "Units": rows.n_units,
        "Interpretation": rows.interpretation,
    }
    if with_notes:
        columns["Note"] = rows.note
    return Table.of("coefficients", "Coefficients", columns, _interval_note(result, rows), is_data=is_data)


def labels_table(result: Agreement, rows: pd.DataFrame, is_data: bool = False) -> Table:
    columns = {
        **(item_column(rows["item"]) if is_data else {}),
        "Label": rows.label,
        "Ratings": rows.n_ratings,
        "Share": percents(rows.share),
        "Agreement": rows.agreement,
        **interval_column(rows, result.resampling, "agreement", "Agreement"),
        "Alpha": rows.alpha,
        **interval_column(rows, result.resampling, "alpha", "Alpha"),
    }
    note = (
        "Agreement = how often a second coder gives the label when one does. Alpha is for the label against all others."
    )
    return Table.of("labels", "Agreement by label", columns, note, is_data=is_data)


def indices_table(result: Agreement) -> Table:
    rows = result.indices
    columns = {
        **item_column(rows["item"]),
        "Labels": rows.n_labels,
        "Commonest": rows.commonest_label,
        "Its share": percents(rows.commonest_share),
        "Prevalence index": rows.prevalence_index,
        "Bias index": rows.bias_index,
        "Highest kappa": rows.max_kappa,
    }
    note = (
        "A high prevalence index (two labels) means that one label dominates, which lowers kappa. The bias index (two "
        "coders) is how far their label shares differ. The highest kappa is the most that those shares allow."
    )
    return Table.of("indices", "What the label shares do to kappa", columns, note)


def difference_table(result: Agreement, rows: pd.DataFrame) -> Table:
    columns = {
        **item_column(rows["item"]),
        "First": rows["first"],
        "Second": rows.second,
        "Difference": rows.difference,
        **interval_column(rows, result.resampling),
        "Units": rows.n_shared,
    }
    note = "Second minus first, on the units that both have. An interval without zero is a clear difference."
    return Table.of("difference", "The difference between two coefficients", columns, note)


def breakdown_chart(result: Agreement, rows: pd.DataFrame, metric: str) -> Intervals:
    title = sentence_case(result.title(metric))
    return interval_chart(f"{title} by group", title, rows["group"], rows, bands=METRICS[metric].bands)
