"""A meeting's agenda, coders and rounds as tables and charts."""

import pandas as pd

from reliability_core.measures.result import Agreement
from reliability_core.output.agreement_views import interval_chart, interval_columns, item_title
from reliability_core.output.charts import Intervals, Plot, Series
from reliability_core.output.document import Table
from reliability_core.wording import listing, percent, sentence_case

MOST_DRIFT_LINES = 8


def weakest_table(result: Agreement, rows: pd.DataFrame) -> Table:
    columns = {
        "Item": rows["item"],
        "Alpha": rows.estimate,
        **interval_columns(rows, result.resampling),
        "Split units": rows.n_split,
    }
    return Table("weakest", "Items, weakest first", pd.DataFrame(columns))


def confusions_table(rows: pd.DataFrame) -> Table:
    titles = ["Item", "Label", "Confused with", "Units", "Of disagreement", "Alpha now", "If merged"]
    note = (
        "“If merged” is exploratory: it is chosen after seeing the data, so test a merged codebook on new units. "
        "A dash: merging would leave one label, or join labels that are not neighbours."
    )
    return Table("confusions", "Labels most often confused", rows.set_axis(titles, axis=1), note, ("Of disagreement",))


def coders_table(result: Agreement, rows: pd.DataFrame) -> Table:
    pair_title = "Kappa" if result.pair_metric == "cohen_kappa" else "Alpha"
    columns = {"Coder": rows.coder, "Ratings": rows.n_ratings, "Agreement": rows.agreement}
    columns |= {f"{pair_title} with the others": rows.with_others, "Alpha without this coder": rows.alpha_without}
    note = "With two coders there is no alpha without one of them. Do not drop a coder only to raise a figure."
    if "severity" in rows:
        columns |= {"Severity": rows.severity, **interval_columns(rows, result.resampling, "severity")}
        note = f"Severity is the coder's mean score minus the others' on the same units. {note}"
    return Table("coders", "Each coder against the rest", pd.DataFrame(columns), note, ("Agreement",))


def label_use_table(rows: pd.DataFrame) -> Table:
    rows = rows.iloc[(-rows.difference.abs()).argsort(kind="stable")]
    use = [
        ("more" if row.difference > 0 else "less") if row.is_clear else "about the same" for row in rows.itertuples()
    ]
    columns = {
        "Coder": rows.coder,
        "Label": rows.label,
        "Their share": rows.share,
        "Others' share": rows.others_share,
        "Uses it": use,
    }
    note = "On the same units. “More” and “less” mark differences beyond chance at the 1% level."
    return Table("label-use", "Use of each label", pd.DataFrame(columns), note, ("Their share", "Others' share"))


def drift_chart(rows: pd.DataFrame) -> Plot:
    trends = rows.drop_duplicates("coder").sort_values("trend", ascending=False, kind="stable")
    shown = trends.coder[:MOST_DRIFT_LINES]
    series = [
        Series(coder, own.stretch, own.agreement, "both")
        for coder, own in rows[rows.coder.isin(shown)].groupby("coder", sort=False)
    ]
    drifting = [f"{row.trend} for {row.coder}" for row in trends.itertuples() if row.trend]
    told = (
        f"Agreement is clearly {listing(drifting)}."
        if drifting
        else "No coder clearly drifts along the order of their rows."
    )
    told += f" {len(shown)} of {len(trends):,} coders are drawn." if len(trends) > len(shown) else ""
    return Plot(
        "Drift",
        "Fifth of the coder's rows, first to last",
        "Agreement with the others",
        series,
        told,
        y_range=(0, 1.03),
    )


def units_table(rows: pd.DataFrame, title: str = "Units", is_data: bool = False) -> Table:
    return Table("disagreements", title, rows.rename(columns=sentence_case), is_data=is_data)


def rounds_table(result: Agreement, rows: pd.DataFrame) -> Table:
    columns = {
        "Item": rows["item"].map(item_title),
        "Earlier": rows.earlier,
        "Later": rows.later,
        "Change": rows.difference,
    }
    columns |= interval_columns(rows, result.resampling) | {"Units in both": rows.n_shared}
    note = "Units that are in both rounds are resampled together, so the interval is paired for them."
    return Table("rounds", "Change between the rounds", pd.DataFrame(columns), note)


def rounds_chart(result: Agreement, rows: pd.DataFrame) -> Intervals:
    axis = f"Later minus earlier, with {percent(result.resampling.conf_level)} interval"
    return interval_chart(
        "Change between the rounds",
        axis,
        rows["item"],
        rows.rename(columns={"difference": "estimate"}),
        marks=[(0, "no change")],
    )
