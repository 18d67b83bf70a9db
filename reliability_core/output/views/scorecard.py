"""Scorecards as sentences, tables and charts, and the page that each coder is handed."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.labels import UNNAMED_ITEM
from reliability_core.data.wording import decimal, listing, percent, quoted, significant
from reliability_core.output.charts.specs import Chart, Plot, Series
from reliability_core.output.document import Block, Column, Figure, Heading, Paragraph, Table, percents
from reliability_core.output.views.common import interval_chart, interval_column, interval_title, item_column
from reliability_core.raters.scorecard import ALL_OCCASIONS, PassMark, Scorecard

STANDARDS = {"reference": "the reference", "decisions": "the team's decisions", "others": "the other coders"}
PASS_FIGURES = {"exact": "exact agreement", "within_tolerance": "adjacent agreement", "kappa": "kappa"}
TRENDS = {
    ("bias_trend", "rising"): "drifts higher",
    ("bias_trend", "falling"): "drifts lower",
    ("exact_trend", "rising"): "agrees more and more",
    ("exact_trend", "falling"): "agrees less and less",
}
CAVEATS = {
    "decisions": "Decided units are the hardest, so these figures are lower than on all units.",
    "others": "Bias is against the median of the others. One coder who scores low lifts the rest a little, so a lean "
    "is named only where it stands out in the team.",
}
MOST_LINES, MOST_MISSES = 8, 500


def mark_in_words(mark: PassMark) -> str:
    return f"{PASS_FIGURES[mark.figure]} of {decimal(mark.least) if mark.figure == 'kappa' else percent(mark.least)}"


def findings(rows: pd.DataFrame) -> list[str]:
    """For each row, how its coder clearly differs."""
    return [
        ", ".join(
            ([f"scores {row['lean']}"] if row["lean"] else [])
            + [words for (column, value), words in TRENDS.items() if row[column] == value]
        )
        for row in rows.to_dict("records")
    ]


def summary(card: Scorecard, rows: pd.DataFrame) -> tuple[str, str]:
    against = STANDARDS[card.against]
    judged = rows.dropna(subset="passed")
    flagged = [f"“{coder}” {words}." for coder, words in zip(rows.coder, findings(rows), strict=True) if words]
    details = " ".join(flagged[:MOST_LINES]) or "Nobody clearly leans or drifts."
    if card.pass_mark is None:
        figure = usual_figure(card, rows["item"].iloc[0])
        form = percent if figure == "exact" else decimal
        span = " to ".join(dict.fromkeys(map(form, (rows[figure].min(), rows[figure].max()))))
        return f"Against {against}, {PASS_FIGURES[figure]} is {span}.", details
    if not len(judged):
        return f"This item has no {PASS_FIGURES[card.pass_mark.figure]}. Set the pass mark on kappa instead.", details
    failed = judged.coder[~judged.passed.astype(bool)]
    lead = (
        f"{len(judged) - len(failed):,} of {len(judged):,} coders reach the pass mark, {mark_in_words(card.pass_mark)}."
    )
    return lead, f"Below it, against {against}: {quoted(failed, MOST_LINES)}. {details}" if len(failed) else details


def scorecard_table(card: Scorecard, rows: pd.DataFrame, name: str = "scorecard", is_data: bool = False) -> Table:
    how = card.resampling
    columns = {"Coder": rows.coder, **(item_column(rows["item"]) if rows["item"].nunique() > 1 else {})}
    if (rows.occasion != ALL_OCCASIONS).any():
        columns["Occasion"] = rows.occasion
    if rows.passed.notna().any():
        columns["Passes"] = rows.passed.map({True: "yes", False: "no"})
    if any(found := findings(rows)):
        columns["Finding"] = found
    columns["Ratings"] = rows.n
    counts_matches = rows["item"].map(lambda item: not card.comparisons[item].item.scale.is_continuous)
    steps = {card.tolerance_on(item) for item in rows["item"].unique()} - {None}
    shares = {"Exact": ("exact", counts_matches), _within(steps): ("within_tolerance", rows.within_tolerance.notna())}
    for title, (figure, applies) in shares.items():
        if applies.any():
            ends = (rows[f"{figure}_{end}"].where(applies) for end in ("lower", "upper"))
            columns |= {title: percents(rows[figure].where(applies)), interval_title(how, title): percents(*ends)}
    columns |= {"Kappa": rows.kappa, **interval_column(rows, how, "kappa", "Kappa")}
    if rows.bias.notna().any():
        columns["Bias"] = Column(rows.bias, form=significant)
        columns[interval_title(how, "Bias")] = Column(rows.bias_lower, rows.bias_upper, significant)
    note = (
        "Kappa has squared weights where the labels are ordered. Bias is the coder's score minus the standard's. "
        f"Findings are over all occasions, and beyond chance at the 1% level. {CAVEATS.get(card.against, '')}"
    )
    return Table.of(name, f"Each coder against {STANDARDS[card.against]}", columns, note.strip(), is_data=is_data)


def _within(steps: set[float | None]) -> str:
    return f"Within {steps.pop():g}" if len(steps) == 1 else "Within one step"


def scorecard_chart(card: Scorecard, item: str, figure: str, coder: str | None = None) -> Chart:
    """``figure`` is ``bias`` or one that a pass mark can be set on."""
    what = "Bias" if figure == "bias" else PASS_FIGURES[figure].capitalize()
    title = f"{what} against {STANDARDS[card.against]}" + ("" if item == UNNAMED_ITEM else f" on “{item}”")
    mark = card.pass_mark
    marks = [(mark.least, "pass mark")] if mark and mark.figure == figure else [(0.0, "no bias")] * (figure == "bias")
    rows = card.by_occasion(item)
    rows = rows if coder is None else rows[rows.coder == coder]
    if card.ratings.occasions is None:
        figures = rows[[figure, f"{figure}_lower", f"{figure}_upper"]].set_axis(
            ["estimate", "ci_lower", "ci_upper"], axis=1
        )
        return interval_chart(title, what, rows.coder, figures, marks=marks)
    coders = rows.sort_values("drift", ascending=False, kind="stable").coder.unique()
    place = pd.Index(card.ratings.occasions.names)
    series = [
        Series(name, place.get_indexer(own.occasion), own[figure].to_numpy(), "both")
        for name, own in rows[rows.coder.isin(coders[:MOST_LINES])].groupby("coder", sort=False)
    ]
    some = f" {MOST_LINES} of {len(coders):,} coders are drawn." if len(coders) > MOST_LINES else ""
    return Plot(title, "Occasion", what, series, f"{title}, by occasion.{some}", y_marks=marks, x_names=list(place))


def usual_figure(card: Scorecard, item: str) -> str:
    return "kappa" if card.comparisons[item].item.scale.is_continuous else "exact"


def pictured(card: Scorecard, item: str) -> list[str]:
    """The figures that are worth a picture."""
    usual = usual_figure(card, item)
    mark = card.pass_mark.figure if card.pass_mark else usual
    agreement = mark if card.overall(item)[mark].notna().any() else usual
    return ["bias", agreement] if card.is_ordered(item) else [agreement]


def misses(card: Scorecard, item: str, coder: str) -> pd.DataFrame:
    """Where most of what the coder is held against differs, the furthest off first."""
    pairs, ratings, scored = card.comparisons[item], card.ratings, card.scored(item)
    labels = np.array(pairs.item.scale.labels, object)
    is_close = scored.within_tolerance if pairs.item.scale.is_continuous and card.tolerance_on(item) else scored.exact
    missed = scored[(scored.coder == ratings.coders.index(coder)) & (is_close < 0.5)]
    missed = missed.iloc[np.argsort(-missed.bias.abs().fillna(0).to_numpy(), kind="stable")[:MOST_MISSES]]
    of_missed = np.isin(pairs.rating, missed.index)
    given = pd.Series(pairs.other[of_missed]).groupby(pairs.rating[of_missed]).agg(list)
    units = missed.unit.to_numpy()
    columns = {"Unit": ratings.units[units], **({"Text": ratings.texts(units)} if ratings.text_column else {})}
    columns["Yours"] = labels[pairs.item.label[missed.index]]
    columns[STANDARDS[card.against].capitalize()] = [listing(labels[sorted(given[at])], 8) for at in missed.index]
    return pd.DataFrame(columns)


def own_page(card: Scorecard, coder: str) -> list[Block]:
    """It names nobody else, not even the reference, and holds no note of a meeting."""
    mark = f" The pass mark is {mark_in_words(card.pass_mark)}." if card.pass_mark else ""
    blocks: list[Block] = [Paragraph(f"Your ratings are set against {STANDARDS[card.against]}.{mark}")]
    for number, item in enumerate(card.comparisons, 1):
        tables = [card.overall(item), *([card.by_occasion(item)] if card.ratings.occasions else [])]
        rows = pd.concat([table[table.coder == coder] for table in tables], ignore_index=True)
        if not len(rows):
            continue
        blocks += [Heading(item)] if item != UNNAMED_ITEM else []
        table = scorecard_table(card, rows, f"figures-{number}")
        blocks.append(replace(table, title="Your figures", columns=table.columns[1:]))
        if card.ratings.occasions:
            blocks.append(Figure(f"course-{number}", scorecard_chart(card, item, pictured(card, item)[0], coder)))
        missed = misses(card, item, coder)
        title = f"The {'first ' * (len(missed) == MOST_MISSES)}units to look at again"
        blocks.append(Table.of(f"missed-{number}", title, missed) if len(missed) else Paragraph("You missed no unit."))
    return blocks
