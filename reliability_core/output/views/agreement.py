"""Agreement among coders as sentences, tables and charts, for the pages and the reports alike."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.wording import counted, decimal, listing, percent, sentence_case, with_interval
from reliability_core.measures.advice import next_step
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.engine.intervals import INTERVALS, Resampling
from reliability_core.measures.result import Agreement
from reliability_core.output.charts.specs import MOST_HEATMAP_ROWS, Heatmap, Intervals, Plot, Series
from reliability_core.output.document import LOWER, UPPER, Table

MOST_PLOTTED_ROWS, MOST_POINTS, MOST_LISTED_CELLS = 25, 3000, 200


def interval_columns(
    rows: pd.DataFrame, resampling: Resampling, of: str = "ci", name: str = ""
) -> dict[str, pd.Series]:
    title = f"{name} {percent(resampling.conf_level)} CI".strip()
    return {title + LOWER: rows[f"{of}_lower"].astype(float), title + UPPER: rows[f"{of}_upper"].astype(float)}


def interval_note(resampling: Resampling) -> str:
    if not resampling.bootstrap:
        return "No intervals were computed."
    return f"CI = confidence interval, by the {INTERVALS[resampling.interval]}. A dash marks an undefined value."


def item_title(item: str) -> str:
    return (
        item.replace("(overall)", "Overall").replace("(overall, ", "Overall (") if item.startswith("(overall") else item
    )


def headline(result: Agreement, metric: str) -> dict:
    """The row that stands for the study: the overall one, the only item's, or else the weakest."""
    rows = result.rows(metric)
    overall = rows[rows["item"] == "(overall)"]
    return (overall if len(overall) else rows.sort_values("estimate", kind="stable")).iloc[0].to_dict()


def weak_items(result: Agreement, metric: str) -> pd.DataFrame:
    rows = result.rows(metric)
    is_weak = ~(rows.estimate >= METRICS[metric].bands.usable_from - 1e-9) & rows["item"].isin(list(result.panels))
    return rows[is_weak].sort_values("estimate", kind="stable")


def weakest_first(result: Agreement, metric: str) -> list[str]:
    """The items that two coders rated."""
    items = result.rows(metric).sort_values("estimate", kind="stable")["item"]
    return [item for item in items if item in result.panels and result.panels[item].n_units]


def verdict(result: Agreement, metric: str) -> tuple[str, str]:
    """The answer in a sentence, and what to make of it."""
    row, bands, n_items = headline(result, metric), METRICS[metric].bands, len(result.panels)
    title = sentence_case(result.title(metric, row["item"]))
    scope = (
        f" over {n_items:,} items"
        if row["item"] == "(overall)"
        else f" for “{row['item']}”, the weakest," * (n_items > 1)
    )
    if np.isnan(row["estimate"]):
        return f"{title}{scope} is undefined.", f"{row['note']} {next_step(SimpleNamespace(**row))}"
    figure = with_interval(row["estimate"], row["ci_lower"], row["ci_upper"], result.resampling.conf_level)
    who = "Coders" if result.ratings.anonymous else counted(row["n_coders"], "coder")
    advice = [f"{who} on {counted(row['n_units'], 'unit')}; the wording follows {bands.source}.", row["note"]]
    weak = weak_items(result, metric).dropna(subset="estimate")
    if len(weak) and n_items > 1:
        names = listing([f"{each.item} ({decimal(each.estimate)})" for each in weak.itertuples()], 4)
        advice.append(f"Below the usual minimum of {bands.usable_from:g}: {names}. Discuss those disagreements first.")
    else:
        advice.append(next_step(SimpleNamespace(**row)))
    return f"{title}{scope} is {figure}: {bands.name_of(row['estimate'])}.", " ".join(filter(None, advice))


def why_this_metric(result: Agreement, metric: str) -> str:
    recommended, reason = result.recommendation
    scale = "1 is perfect agreement, and 0 is what chance gives. " * (not metric.startswith(("percent", "kendall")))
    return f"{scale}{sentence_case(result.title(recommended))} is recommended here: {reason}."


def results_table(result: Agreement, metric: str) -> Table:
    rows, bands = result.rows(metric), METRICS[metric].bands
    columns = {"Item": rows["item"].map(item_title), "Units": rows.n_units, "Coders": rows.n_coders}
    if not any(panel.scale.is_continuous for panel in result.panels.values()) and metric != "percent_agreement":
        columns["Agreement"] = pd.Series([result.point("percent_agreement", item) for item in rows["item"]])
    columns |= {"Estimate": rows.estimate, **interval_columns(rows, result.resampling)}
    columns["Band"] = pd.Series(["undefined" if np.isnan(value) else bands.name_of(value) for value in rows.estimate])
    note = f"Units = units rated by two or more coders. {interval_note(result.resampling)} Bands follow {bands.source}."
    return Table(
        "results", f"{sentence_case(result.title(metric))} by item", pd.DataFrame(columns), note, ("Agreement",)
    )


def coefficients_table(result: Agreement, rows: pd.DataFrame, is_data: bool = False, with_notes: bool = True) -> Table:
    """Rows of ``metrics`` with the coefficients named in words."""
    columns = {"Group": rows["group"]} if "group" in rows else {"Coder": rows["coder"]} if "coder" in rows else {}
    if rows["item"].nunique() > 1:
        columns["Item"] = rows["item"].map(item_title)
    titles = [
        sentence_case(result.title(row.metric, row.item if row.item in result.pools else None))
        for row in rows.itertuples()
    ]
    columns |= {
        "Coefficient": pd.Series(titles, rows.index),
        "Estimate": rows.estimate,
        **interval_columns(rows, result.resampling),
    }
    columns |= {"Units": rows.n_units, "Interpretation": rows.interpretation} | (
        {"Note": rows.note} if with_notes else {}
    )
    return Table(
        "coefficients", "Coefficients", pd.DataFrame(columns), interval_note(result.resampling), is_data=is_data
    )


def pairs_table(result: Agreement) -> Table:
    rows = result.pairs
    columns = {"Item": rows["item"], "Coder": rows.coder_a, "Other coder": rows.coder_b, "Units": rows.n_units}
    columns |= {"Agreement": rows.percent_agreement, sentence_case(result.title(result.pair_metric)): rows.estimate}
    frame = pd.DataFrame(columns | interval_columns(rows, result.resampling))
    return Table("pairs", "Each pair of coders", frame, interval_note(result.resampling), ("Agreement",), is_data=True)


def labels_table(result: Agreement, rows: pd.DataFrame, is_data: bool = False) -> Table:
    columns = {"Item": rows["item"]} if is_data else {}
    columns |= {"Label": rows.label, "Ratings": rows.n_ratings, "Share": rows.share, "Agreement": rows.agreement}
    columns |= interval_columns(rows, result.resampling, "agreement", "Agreement")
    columns |= {"Alpha": rows.alpha, **interval_columns(rows, result.resampling, "alpha", "Alpha")}
    note = (
        "Agreement = how often a second coder gives the label when one does. Alpha is for the label against all others."
    )
    return Table("labels", "Agreement by label", pd.DataFrame(columns), note, ("Share",), is_data=is_data)


def matrix_table(name: str, title: str, counts: pd.DataFrame, is_data: bool = False) -> Table:
    frame = counts.reset_index(allow_duplicates=True)
    note = f"Rows: {counts.index.name}. Columns: {counts.columns.name}. Darker cells hold more."
    return Table(name, title, frame, note, is_matrix=True, is_data=is_data or len(counts) > 12)


def interval_chart(title: str, axis: str, names: pd.Series, rows: pd.DataFrame, **details: Any) -> Intervals:
    """With very many rows, the lowest ones and any overall ones."""
    rows = rows.assign(name=names.map(item_title))
    if rows["name"].nunique() > MOST_PLOTTED_ROWS:
        lowest = rows.sort_values("estimate")["name"].drop_duplicates()[: MOST_PLOTTED_ROWS - 1]
        rows = rows[rows["name"].isin(lowest) | names.str.startswith("(overall")].sort_values("estimate")
        title, axis = (f"{text} (the lowest {len(lowest)})" for text in (title, axis))
    return Intervals(title, axis, rows, **details)


def results_chart(result: Agreement, metric: str) -> Intervals:
    rows, title = result.rows(metric), sentence_case(result.title(metric))
    axis = f"{title} with {percent(result.resampling.conf_level)} interval"
    names = rows["item"] if len(rows) > 1 or rows["item"][0] != "label" else pd.Series(["All units"])
    return interval_chart(
        f"{title} over the bands of {METRICS[metric].bands.source}", axis, names, rows, bands=METRICS[metric].bands
    )


def pairs_chart(result: Agreement, item: str | None) -> Heatmap:
    pairs = result.pair_estimates(item)
    busiest = pd.concat([pairs.groupby(side).n_units.sum() for side in ("coder_a", "coder_b")]).groupby(level=0).sum()
    kept = set(busiest.nlargest(MOST_HEATMAP_ROWS).index)
    coders = pd.Index([coder for coder in result.ratings.coders if coder in kept])
    pairs = pairs[pairs.coder_a.isin(kept) & pairs.coder_b.isin(kept)]
    values, (first, second) = (
        np.full((len(coders),) * 2, np.nan),
        (coders.get_indexer(pairs[side]) for side in ("coder_a", "coder_b")),
    )
    values[first, second] = values[second, first] = pairs.estimate
    whom = f"the {len(coders)} busiest coders" if len(busiest) > len(coders) else "each pair of coders"
    return Heatmap(
        f"{sentence_case(result.title(result.pair_metric))} for {whom}",
        pd.DataFrame(values, coders, coders),
        "coefficient",
    )


def partners(result: Agreement, item: str, coder: str | None = None) -> list[str]:
    """The coders who share units with this one, or with anyone, those who share most first."""
    own, names = result.panels[item].pairable, result.ratings.coders
    if coder is not None:
        own = own.where(np.isin(own.unit, own.unit[own.coder == names.index(coder)]))
    counts = np.bincount(own.coder)
    return [names[code] for code in np.argsort(-counts, kind="stable") if counts[code] and names[code] != coder]


def pair_sentence(result: Agreement, first: str, second: str, item: str) -> str:
    figure = with_interval(*result.pair(first, second, item)[0], result.resampling.conf_level)
    n_units = len(result.paired_ratings(first, second, item)[1])
    return (
        f"{sentence_case(result.title(result.pair_metric, item))} of these two is {figure} on "
        f"{counted(n_units, 'unit')}."
    )


def threshold_sentence(result: Agreement, metric: str, item: str, threshold: float) -> str:
    chance = result.probability_above(threshold, metric, item)
    amount = "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else percent(round(chance, 2))
    return f"The probability that the true {result.title(metric, item)} is {threshold:g} or more is {amount}."


def confusion_chart(title: str, counts: pd.DataFrame, shares: bool = False) -> Heatmap:
    if len(counts) > MOST_HEATMAP_ROWS:
        kept = np.sort(np.argsort(-(counts.to_numpy().sum(0) + counts.to_numpy().sum(1)))[:MOST_HEATMAP_ROWS])
        title, counts = f"{title} (the {MOST_HEATMAP_ROWS} commonest labels)", counts.iloc[kept, kept]
    return Heatmap(title, counts, "shares" if shares else "counts")


def filled_cells(counts: pd.DataFrame, also: tuple[str, str] | None = None) -> list[tuple[str, str]]:
    """The labels of the fullest cells, disagreements first."""
    values = counts.to_numpy()
    rows, columns = np.nonzero(values)
    order = np.lexsort((-values[rows, columns], rows == columns))[:MOST_LISTED_CELLS]
    cells = list(zip(counts.index[rows[order]], counts.columns[columns[order]], strict=True))
    return [*cells, also] if also and also not in cells and also[0] in counts.index and also[1] in counts else cells


def indices_table(result: Agreement) -> Table:
    rows = result.indices
    columns = {
        "Item": rows["item"],
        "Labels": rows.n_labels,
        "Commonest": rows.commonest_label,
        "Its share": rows.commonest_share,
    }
    columns |= {
        "Prevalence index": rows.prevalence_index,
        "Bias index": rows.bias_index,
        "Highest kappa": rows.max_kappa,
    }
    note = (
        "A high prevalence index (two labels) means that one label dominates, which lowers kappa. The bias index (two "
        "coders) is how far their label shares differ. The highest kappa is the most that those shares allow."
    )
    return Table("indices", "What the label shares do to kappa", pd.DataFrame(columns), note, ("Its share",))


def difference_table(result: Agreement, rows: pd.DataFrame) -> Table:
    columns = {
        "Item": rows["item"].map(item_title),
        "First": rows["first"],
        "Second": rows.second,
        "Difference": rows.difference,
    }
    columns |= interval_columns(rows, result.resampling) | {"Units": rows.n_shared}
    note = "Second minus first, on the units that both have. An interval without zero is a clear difference."
    return Table("difference", "The difference between two coefficients", pd.DataFrame(columns), note)


def breakdown_chart(result: Agreement, rows: pd.DataFrame, metric: str) -> Intervals:
    title = sentence_case(result.title(metric))
    return interval_chart(f"{title} by group", title, rows["group"], rows, bands=METRICS[metric].bands)


def score_charts(first: str, second: str, one: Array, other: Array) -> tuple[Plot, Plot]:
    """A scatter plot and a Bland-Altman plot of two coders' scores."""
    gap, middle = other - one, (one + other) / 2
    bias, reach = gap.mean(), 1.96 * gap.std(ddof=1) if len(gap) > 1 else 0
    some = slice(None, None, 1 + len(one) // MOST_POINTS)
    ends = (float(min(one.min(), other.min())), float(max(one.max(), other.max())))
    told = (
        f"{second} scores {bias:+.3g} against {first} on average; "
        f"95% of differences lie from {bias - reach:.3g} to {bias + reach:.3g}."
    )
    scatter = Plot(
        f"Scores of {second} against {first}",
        first,
        second,
        [Series("Units", one[some], other[some], "points")],
        told,
        diagonal=ends,
    )
    marks = [(bias, "mean"), (bias - reach, "−1.96 SD"), (bias + reach, "+1.96 SD")]
    points = [Series("Units", middle[some], gap[some], "points")]
    return scatter, Plot(
        "Bland-Altman plot", "Mean of the two scores", f"{second} minus {first}", points, told, y_marks=marks
    )
