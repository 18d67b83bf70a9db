"""Occasions, measurement error and screening, as sentences, tables and charts."""

import math
from typing import Any

import pandas as pd

from reliability_core.data.wording import counted, percent, sentence_case, significant
from reliability_core.measures.result import Agreement
from reliability_core.output.charts.specs import Intervals
from reliability_core.output.document import Column, Table, percents
from reliability_core.output.views.agreement import coefficients_table
from reliability_core.output.views.common import (
    as_share,
    interval_chart,
    interval_title,
    item_column,
    within_words,
)
from reliability_core.raters.measurement import Limits
from reliability_core.raters.occasions import ALL_CODERS


def in_units(result: Agreement, row: Any, name: str) -> str:
    """A figure in the units of the measurement, with its interval."""
    value, lower, upper = (getattr(row, name + end) for end in ("", "_lower", "_upper"))
    if math.isnan(lower):
        return significant(value)
    return f"{significant(value)} ({interval_title(result.resampling)} {significant(lower)} to {significant(upper)})"


def on_item(result: Agreement, item: str) -> str:
    return f" on “{item}”" if len(result.panels) > 1 else ""


def _with_ends(result: Agreement, rows: pd.DataFrame, name: str, title: str) -> dict[str, Column]:
    ends = Column(rows[f"{name}_lower"].astype(float), rows[f"{name}_upper"].astype(float), significant)
    return {title: Column(rows[name].astype(float), form=significant), interval_title(result.resampling, title): ends}


def near_miss_sentence(result: Agreement, item: str, scope: str = "", verb: str = "is") -> str:
    panels = result.panels_of(item)
    near = as_share(result.resampling, *result.inference("adjacent_agreement", item)[0])
    if not all(panel.counts_matches for panel in panels):
        return f"Agreement {within_words(panels)}{scope} {verb} {near}."
    exact = as_share(result.resampling, *result.inference("exact_agreement", item)[0])
    return f"Exact agreement{scope} {verb} {exact}, and agreement {within_words(panels)} {verb} {near}."


# Occasions


def occasions_table(result: Agreement, rows: pd.DataFrame) -> Table:
    table = coefficients_table(result, rows, with_notes=False)
    return Table("occasions", "Agreement among the coders on each occasion", table.columns, table.note)


def within_coders_table(result: Agreement, rows: pd.DataFrame) -> Table:
    table = coefficients_table(result, rows.replace({"coder": {ALL_CODERS: "All coders"}}), with_notes=False)
    note = f"The occasions take the place of the coders. {table.note}"
    return Table("within-coders", "Each coder against themselves", table.columns, note)


def occasions_chart(result: Agreement, among: pd.DataFrame, within: pd.DataFrame, item: str) -> Intervals:
    names = [f"Among coders, {name}" for name in among.occasion]
    names += [f"Within {'all coders' if name == ALL_CODERS else name}" for name in within.coder]
    rows = pd.concat([among, within] if len(within) else [among], ignore_index=True)
    titles = dict.fromkeys(sentence_case(result.title(metric, item)) for metric in rows.metric)
    axis = titles.popitem()[0] if len(titles) == 1 else "Coefficient, as in the tables"
    title = f"Agreement among and within coders{on_item(result, item)}"
    return interval_chart(title, axis, pd.Series(names), rows)


# Measurements


def error_sentence(result: Agreement, row: Any) -> str:
    if row.note:
        return row.note
    logarithms = " These are in logarithms." if result.panels[row.item].scale.is_logarithmic else ""
    return (
        f"The standard error of measurement{on_item(result, row.item)} is {in_units(result, row, 'sem')}. Two scores "
        f"of a unit must differ by over {in_units(result, row, 'sdc')} to show a real change.{logarithms}"
    )


def coders_needed_sentence(row: Any, target: float) -> str:
    if row.note:
        return ""
    if pd.isna(row.coders_needed):
        return f"No number of coders would reach {target:g}, as the units do not differ."
    if row.coders_needed == 1:
        return f"By the estimate, one coder's score reaches {target:g}."
    return f"By the estimate, it takes the mean of {counted(row.coders_needed, 'coder')} to reach {target:g}."


def variance_shares(rows: pd.DataFrame) -> pd.DataFrame:
    variances = rows[["var_units", "var_coders", "var_error"]].astype(float)
    return variances.div(variances.sum(axis=1, min_count=1), axis=0)


def variances_table(rows: pd.DataFrame) -> Table:
    columns, shares = item_column(rows["item"]), variance_shares(rows)
    for name, title in {"var_units": "Units", "var_coders": "Coders", "var_error": "Error"}.items():
        columns |= {
            title: Column(rows[name].astype(float), form=significant),
            f"{title}, share": percents(shares[name]),
        }
    note = "By restricted maximum likelihood. Coders = how much some score higher than others throughout."
    return Table.of("variances", "Where the variance comes from", columns, note)


def error_table(result: Agreement, rows: pd.DataFrame) -> Table:
    columns = (
        item_column(rows["item"]) | _with_ends(result, rows, "sem", "SEM") | _with_ends(result, rows, "sdc", "SDC")
    )
    note = "SEM = standard error of measurement. SDC = smallest detectable change. Both are for one coder's score."
    return Table.of("measurement-error", "Measurement error", columns, note)


def limits_sentence(result: Agreement, first: str, second: str, limits: Limits) -> str:
    if math.isnan(limits.bias):
        return f"{first} and {second} share too few units for limits of agreement."
    return (
        f"{second} minus {first} is {in_units(result, limits, 'bias')} on average. The limits that hold 95% of "
        f"differences are {in_units(result, limits, 'low')} and {in_units(result, limits, 'high')}."
    )


def limits_table(result: Agreement, rows: pd.DataFrame) -> Table:
    columns = {**item_column(rows["item"]), "Coder": rows.coder_b, "Minus": rows.coder_a, "Units": rows.n_units}
    for name, title in {"bias": "Mean", "low": "Lower limit", "high": "Upper limit"}.items():
        columns |= _with_ends(result, rows, name, title)
    note = "The limits are the mean difference less and plus 1.96 standard deviations."
    return Table.of("limits", "Bland-Altman limits of agreement", columns, note)


# Screening


def screening_sentence(result: Agreement, row: Any, past: bool = False) -> str:
    positive = as_share(result.resampling, row.positive, row.positive_lower, row.positive_upper)
    negative = as_share(result.resampling, row.negative, row.negative_lower, row.negative_upper)
    verb = "was" if past else "is"
    there = verb if row.n_conflicts == 1 else "were" if past else "are"
    screened = counted(row.n_units, "unit" if result.ratings.repeated_subjects is None else "screening")
    return (
        f"There {there} {counted(row.n_conflicts, 'conflict')}{on_item(result, row.item)} in {screened} "
        f"({percent(row.n_conflicts / row.n_units)}). Positive agreement (on including) {verb} {positive}, and "
        f"negative agreement (on excluding) {negative}."
    )
