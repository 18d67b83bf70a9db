"""Agreement among coders as sentences, tables and charts."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from reliability_core.data.labels import item_phrase
from reliability_core.data.wording import counted, decimal, listing, percent, sentence_case, with_interval
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.pools import OVERALL
from reliability_core.measures.result import Agreement
from reliability_core.measures.rows import MetricRow
from reliability_core.output.charts.specs import Intervals
from reliability_core.output.document import Table, percents
from reliability_core.output.views.common import interval_chart, interval_column, interval_note, item_column

JUST_BELOW = 0.01


def by_estimate(rows: Iterable[MetricRow]) -> list[MetricRow]:
    """The lowest first, and the undefined last."""
    return sorted(rows, key=lambda row: row.estimate if row.is_defined else math.inf)


def headline(result: Agreement, metric: str) -> MetricRow:
    """The row that stands for the study: the overall one, the only item's, or else the weakest."""
    if OVERALL in result.pools and METRICS[metric].pools:
        return result.row(metric, OVERALL)
    return by_estimate(result.item_rows(metric))[0]


def weak_rows(result: Agreement, metric: str) -> list[MetricRow]:
    """The items below the usual minimum, the lowest first."""
    return [row for row in by_estimate(result.item_rows(metric)) if row.is_defined and not row.reaches_minimum]


def weakest_first(result: Agreement, metric: str) -> list[str]:
    """The items that two coders rated."""
    return [row.item for row in by_estimate(result.item_rows(metric)) if result.panels[row.item].n_units]


def figure(result: Agreement, row: MetricRow) -> str:
    return with_interval(row.estimate, row.ci_lower, row.ci_upper, result.resampling.conf_level)


def below_minimum(row: MetricRow) -> str:
    return "just below" if row.bands.usable_from - row.estimate < JUST_BELOW else "below"


def next_step(row: MetricRow) -> str:
    minimum = f"the usual minimum of {row.bands.usable_from:g}"
    if not row.is_defined:
        return "Code units on which the labels differ, then measure again."
    if not row.reaches_minimum:
        return f"It is {below_minimum(row)} {minimum}. Discuss the disagreements, refine the codebook and code again."
    if row.ci_lower < row.bands.usable_from:
        return f"The interval reaches below {minimum}. Double-code more units to be sure."
    return f"It clears {minimum}, so it can be reported."


def verdict(result: Agreement, metric: str) -> tuple[str, str]:
    """The answer in a sentence, and what to make of it."""
    row = headline(result, metric)
    n_items = len(result.panels)
    subject = sentence_case(result.title(metric, row.item))
    if row.item == OVERALL:
        subject += f" over {n_items:,} items"
    elif n_items > 1:
        subject += f" for {item_phrase(row.item)}, the weakest,"
    if not row.is_defined:
        return f"{subject} is undefined.", f"{row.note} {next_step(row)}"

    who = "Coders" if result.ratings.anonymous else counted(row.n_coders, "coder")
    advice = [f"{who} on {counted(row.n_units, 'unit')}; the wording follows {row.bands.source}.", *row.notes]
    weak = weak_rows(result, metric)
    if weak and n_items > 1:
        names = listing([f"{each.item} ({decimal(each.estimate)})" for each in weak], 4)
        minimum = row.bands.usable_from
        advice.append(f"Below the usual minimum of {minimum:g}: {names}. Discuss those disagreements first.")
    else:
        advice.append(next_step(row))
    return f"{subject} is {figure(result, row)}: {row.bands.name_of(row.estimate)}.", " ".join(advice)


def why_this_metric(result: Agreement, metric: str) -> str:
    recommended, reason = result.recommendation
    advice = f"{sentence_case(result.title(recommended))} is recommended here: {reason}."
    if METRICS[metric].corrects_chance:
        return f"1 is perfect agreement, and 0 is what chance gives. {advice}"
    return advice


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
    if metric != "percent_agreement" and not any(panel.scale.is_continuous for panel in result.panels.values()):
        columns["Agreement"] = percents([result.point("percent_agreement", item) for item in rows["item"]])
    columns["Estimate"] = rows.estimate
    columns |= interval_column(rows, result.resampling)
    columns["Band"] = ["undefined" if math.isnan(value) else bands.name_of(value) for value in rows.estimate]
    note = f"Units = units rated by two or more coders. {interval_note(result.resampling)} Bands follow {bands.source}."
    title = sentence_case(result.title(metric))
    return Table.of("results", f"{title} by item" if len(rows) > 1 else title, columns, note)


def results_chart(result: Agreement, metric: str) -> Intervals:
    rows, bands = result.rows(metric), METRICS[metric].bands
    title = sentence_case(result.title(metric))
    axis = f"{title} with {percent(result.resampling.conf_level)} interval"
    return interval_chart(f"{title} over the bands of {bands.source}", axis, rows["item"], rows, bands=bands)


def coefficients_table(result: Agreement, rows: pd.DataFrame, is_data: bool = False, with_notes: bool = True) -> Table:
    """Rows of ``metrics``, perhaps by group or by coder, with the coefficients named in words."""
    columns: dict[str, Any] = {name.capitalize(): rows[name] for name in ("group", "coder") if name in rows}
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
    return Table.of("coefficients", "Coefficients", columns, interval_note(result.resampling), is_data=is_data)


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
