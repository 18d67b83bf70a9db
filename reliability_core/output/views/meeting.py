"""A meeting's agenda, coders and rounds as tables and charts."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from reliability_core.data.errors import MAX_LABELS
from reliability_core.data.labels import UNNAMED_ITEM, numbers
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import counted, decimal, listing, percent, sentence_case, shorten, with_interval
from reliability_core.measures.pools import OVERALL
from reliability_core.measures.result import Agreement
from reliability_core.meeting.decisions import labels_given
from reliability_core.output.charts.specs import Intervals, Plot, Series
from reliability_core.output.document import Table, percents
from reliability_core.output.views.common import (
    interval_chart,
    interval_column,
    item_column,
    without_unnamed_item,
)

MOST_DRIFT_LINES, SHORT_SCALE = 8, 9


def first_on_agenda(items: pd.DataFrame) -> pd.Series:
    return items[items.n_split > 0].iloc[0]


def agenda_sentences(items: pd.DataFrame, confusions: pd.DataFrame, n_split: int) -> tuple[str, str]:
    if not n_split:
        return "There is nothing to settle: the coders agree on every unit.", ""
    weakest = first_on_agenda(items)
    own = confusions[confusions["item"] == weakest["item"]]
    parts = []
    if len(items) > 1:
        parts.append(f"“{weakest['item']}” (alpha {decimal(weakest.estimate)})")
    if len(own):
        parts.append(f"“{own['first'].iloc[0]}” against “{own.second.iloc[0]}”")
    cases = counted(n_split, "unit" if len(items) == 1 else "case")
    return f"Start with {': '.join(parts) or 'the most split units'}.", f"The coders differ on {cases}."


def coders_sentence(result: Agreement, rows: pd.DataFrame) -> str:
    rows = rows.dropna(subset="with_others").sort_values("with_others")
    if len(rows) < 3:
        return "With two coders, look at which labels each uses more than the other."
    lowest, highest = rows.iloc[0], rows.iloc[-1]
    return (
        f"{sentence_case(result.title(result.pair_metric))} with the others runs from "
        f"{decimal(lowest.with_others)} for “{lowest.coder}” to "
        f"{decimal(highest.with_others)} for “{highest.coder}”."
    )


def unit_heading(ratings: Ratings, item: str, unit: int, position: int, n_units: int) -> tuple[str, str]:
    """What is being decided, and the codebook's definition of it."""
    about = "Unit" if item == UNNAMED_ITEM else f"{item}: unit"
    heading = f"{about} {shorten(ratings.units[unit], 28)} ({position + 1:,} of {n_units:,})"
    return heading, ratings.items[item].definition


def unit_text(ratings: Ratings, unit: int) -> str:
    return ratings.texts(np.array([unit]))[0]


def labels_on_offer(
    ratings: Ratings, item: str, unit: int, is_blind: bool, voted: Iterable[str] = ()
) -> tuple[list[str], list[str]]:
    """The labels that get a key, and the rest. A short scale is all keys, so that they keep their meaning."""
    labels = list(ratings.items[item].rescaled().scale.labels)
    if len(labels) <= SHORT_SCALE:
        return labels, []
    given = set() if is_blind else {*labels_given(ratings, item, unit).values(), *voted}
    keyed = [label for label in labels if label in given][:SHORT_SCALE]
    return keyed, [label for label in labels[:MAX_LABELS] if label not in keyed]


def keys_for(labels: list[str]) -> list[str]:
    """Digits, unless a digit would then record another number than itself."""
    if all(len(label) == 1 and label in "0123456789" for label in labels):
        return labels
    keys = "ABDEFGHJK" if np.isfinite(numbers(labels)).any() else "123456789"
    return list(keys[: len(labels)])


def votes_in_words(ratings: Ratings, item: str, unit: int) -> dict[str, str]:
    """Who gave each label. The order of the sheets would give hidden names away."""
    coders: dict[str, list[str]] = {}
    for name, label in sorted(labels_given(ratings, item, unit).items()):
        coders.setdefault(label, []).append(f"coder {name}" if name.isdigit() else name)
    return {
        label: f"Given by {counted(len(own), 'coder') if ratings.anonymous else listing(own, 8)}"
        for label, own in coders.items()
    }


def rounds_sentence(result: Agreement, metric: str, rows: pd.DataFrame) -> str:
    row = rows.iloc[-1]
    change = with_interval(row.difference, row.ci_lower, row.ci_upper, result.resampling.conf_level)
    outcome = "a change that could be chance"
    if row.ci_lower > 0 or row.ci_upper < 0:
        outcome = "a clear rise" if row.ci_lower > 0 else "a clear fall"
    scope = ""
    if len(rows) > 1:
        scope = " overall" if row["item"] == OVERALL else f" on “{row['item']}”"
    return (
        f"{sentence_case(result.title(metric))}{scope} went from {decimal(row.earlier)} to {decimal(row.later)}: "
        f"{outcome}, by {change}."
    )


def weakest_table(result: Agreement, rows: pd.DataFrame) -> Table:
    columns = {
        "Item": rows["item"],
        "Alpha": rows.estimate,
        **interval_column(rows, result.resampling),
        "Split units": rows.n_split,
    }
    return Table.of("weakest", "Items, weakest first", columns)


def confusions_table(rows: pd.DataFrame) -> Table:
    columns = {
        **item_column(rows["item"]),
        "Label": rows["first"],
        "Confused with": rows.second,
        "Units": rows.n_units,
        "Of disagreement": percents(rows.share),
        "Alpha now": rows.alpha,
        "If merged": rows.alpha_if_merged,
    }
    note = (
        "“If merged” is exploratory: it is chosen after seeing the data, so test a merged codebook on new units. "
        "A dash: the two are not neighbours on an ordered scale."
    )
    return Table.of("confusions", "Labels most often confused", columns, note)


def coders_table(result: Agreement, rows: pd.DataFrame) -> Table:
    pair_title = "Kappa" if result.pair_metric == "cohen_kappa" else "Alpha"
    columns = {"Coder": rows.coder, "Ratings": rows.n_ratings, "Agreement": percents(rows.agreement)}
    columns |= {f"{pair_title} with the others": rows.with_others, "Alpha without this coder": rows.alpha_without}
    note = "With two coders there is no alpha without one of them."
    if len(rows) > 2:
        note = "Do not drop a coder only to raise a figure."
    return Table.of("coders", "Each coder against the rest", columns, note)


def label_use_table(rows: pd.DataFrame) -> Table:
    rows = rows.iloc[(-rows.difference.abs()).argsort(kind="stable")]
    use = np.select([~rows.is_clear.astype(bool), rows.difference > 0], ["alike", "more"], "less")
    columns = {
        "Coder": rows.coder,
        "Label": rows.label,
        "Their share": percents(rows.share),
        "Others' share": percents(rows.others_share),
        "Uses it": use,
    }
    note = "On the same units. “More” and “less” mark differences beyond chance at the 1% level."
    return Table.of("label-use", "Use of each label", columns, note)


def drift_chart(rows: pd.DataFrame) -> Plot:
    trends = rows.drop_duplicates("coder").sort_values("trend", ascending=False, kind="stable")
    shown = trends.coder[:MOST_DRIFT_LINES]
    series = [
        Series(coder, own.stretch, own.agreement, "both")
        for coder, own in rows[rows.coder.isin(shown)].groupby("coder", sort=False)
    ]
    drifting = [f"{trend} for {listing(own.coder)}" for trend, own in trends.groupby("trend") if trend]
    description = (
        f"Agreement is clearly {', and '.join(drifting)}."
        if drifting
        else "No coder clearly drifts along the order of their rows."
    )
    description += f" {len(shown)} of {len(trends):,} coders are drawn." if len(trends) > len(shown) else ""
    return Plot(
        "Drift",
        "Fifth of the coder's rows, first to last",
        "Agreement with the others",
        series,
        description,
        y_range=(0, 1.03),
    )


def units_table(rows: pd.DataFrame, title: str = "Units", is_data: bool = False) -> Table:
    return Table.of("disagreements", title, without_unnamed_item(rows).rename(columns=sentence_case), is_data=is_data)


def rounds_table(result: Agreement, rows: pd.DataFrame) -> Table:
    columns = {
        **item_column(rows["item"]),
        "Earlier": rows.earlier,
        "Later": rows.later,
        "Change": rows.difference,
    }
    columns |= interval_column(rows, result.resampling) | {"Units in both": rows.n_shared}
    note = "Units that are in both rounds are resampled together, so the interval is paired for them."
    return Table.of("rounds", "Change between the rounds", columns, note)


def rounds_chart(result: Agreement, rows: pd.DataFrame) -> Intervals:
    axis = f"Later minus earlier, with {percent(result.resampling.conf_level)} interval"
    return interval_chart(
        "Change between the rounds",
        axis,
        rows["item"],
        rows.rename(columns={"difference": "estimate"}),
        marks=[(0, "no change")],
    )
