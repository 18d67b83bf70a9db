"""Coders two by two: their coefficients, their confusions and their scores."""

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.wording import counted, sentence_case, with_interval
from reliability_core.measures.result import Agreement
from reliability_core.output.charts.specs import MOST_HEATMAP_ROWS, Heatmap, Plot, Series
from reliability_core.output.document import Table, percents
from reliability_core.output.views.common import interval_column, interval_note, item_column, pool_phrase
from reliability_core.output.views.raters import limits_sentence
from reliability_core.raters.measurement import pair_limits

MOST_POINTS, MOST_LISTED_CELLS, MOST_PRINTED_LABELS = 3000, 200, 12


def pairs_table(result: Agreement) -> Table:
    rows = result.pairs
    columns = {
        **item_column(rows["item"]),
        "Coder": rows.coder_a,
        "Other coder": rows.coder_b,
        "Units": rows.n_units,
        "Agreement": percents(rows.percent_agreement),
        sentence_case(result.title(result.pair_metric)): rows.estimate,
        **interval_column(rows, result.resampling),
    }
    return Table.of("pairs", "Each pair of coders", columns, interval_note(result.resampling), is_data=True)


def pairs_chart(result: Agreement, item: str | None) -> Heatmap:
    pairs = result.pair_estimates(item)
    loads = pairs.melt("n_units", ["coder_a", "coder_b"], value_name="coder").groupby("coder").n_units.sum()
    kept = set(loads.nlargest(MOST_HEATMAP_ROWS).index)
    coders = pd.Index([coder for coder in result.ratings.coders if coder in kept])
    pairs = pairs[pairs.coder_a.isin(kept) & pairs.coder_b.isin(kept)]
    first, second = coders.get_indexer(pairs.coder_a), coders.get_indexer(pairs.coder_b)
    values = np.full((len(coders), len(coders)), np.nan)
    values[first, second] = values[second, first] = pairs.estimate
    whom = f"the {len(coders)} busiest coders" if len(loads) > len(coders) else "each pair of coders"
    title = f"{sentence_case(result.title(result.pair_metric, item))} for {whom}"
    if len(result.panels) > 1:
        pool = result.pool(item)
        title += ", pooled over all items" if pool.is_overall else f" {pool_phrase(pool)}"
    return Heatmap(title, pd.DataFrame(values, coders, coders), "coefficient")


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
    title = sentence_case(result.title(result.pair_metric, item))
    return f"{title} of these two is {figure} on {counted(n_units, 'unit')}."


def matrix_table(name: str, title: str, counts: pd.DataFrame, is_data: bool = False) -> Table:
    if len(counts) > MOST_HEATMAP_ROWS:
        return _listed_cells(name, title, counts)
    note = f"Rows: {counts.index.name}. Columns: {counts.columns.name}. Darker cells hold more."
    is_data = is_data or len(counts) > MOST_PRINTED_LABELS
    return Table.of(name, title, counts.reset_index(allow_duplicates=True), note, is_matrix=True, is_data=is_data)


def _listed_cells(name: str, title: str, counts: pd.DataFrame) -> Table:
    """A large table is nearly all zeros."""
    values = counts.to_numpy()
    is_symmetric = np.array_equal(values, values.T)
    rows, columns = np.nonzero(np.triu(values) if is_symmetric else values)
    cells = {f"From {counts.index.name}": counts.index[rows], f"From {counts.columns.name}": counts.columns[columns]}
    cells["Count"] = values[rows, columns]
    note = "Pairs of labels that never occur are not listed."
    if is_symmetric:
        note += " Each pair has the same count the other way round."
    return Table.of(name, title, cells, note, is_data=True)


def confusion_chart(title: str, counts: pd.DataFrame, shares: bool = False) -> Heatmap:
    if len(counts) > MOST_HEATMAP_ROWS:
        uses = counts.to_numpy().sum(0) + counts.to_numpy().sum(1)
        kept = np.sort(np.argsort(-uses)[:MOST_HEATMAP_ROWS])
        title += f" (the {MOST_HEATMAP_ROWS} commonest labels)"
        counts = counts.iloc[kept, kept]
    return Heatmap(title, counts, "shares" if shares else "counts")


def filled_cells(counts: pd.DataFrame, also: tuple[str, str] | None = None) -> list[tuple[str, str]]:
    """The labels of the fullest cells, disagreements first."""
    values = counts.to_numpy()
    rows, columns = np.nonzero(values)
    order = np.lexsort((-values[rows, columns], rows == columns))[:MOST_LISTED_CELLS]
    cells = list(zip(counts.index[rows[order]], counts.columns[columns[order]], strict=True))
    if also and also not in cells and also[0] in counts.index and also[1] in counts:
        cells.append(also)
    return cells


def scores_of_pair(result: Agreement, first: str, second: str, item: str) -> tuple[Plot, Plot]:
    """A scatter plot and a Bland-Altman plot of two coders' scores."""
    panel, _, *labels = result.paired_ratings(first, second, item)
    one, other = (panel.scores[own] for own in labels)
    differences, limits = other - one, pair_limits(result, first, second, item)
    if panel.scale.is_logarithmic:
        first, second = f"log {first}", f"log {second}"
    description = limits_sentence(result, first, second, limits)
    marks = [(limits.bias, "mean"), (limits.low, "−1.96 SD"), (limits.high, "+1.96 SD")]
    some = slice(None, None, 1 + len(one) // MOST_POINTS)
    bland_altman = Plot(
        f"Bland-Altman plot of {second} against {first}",
        x_title="Mean of the two scores",
        y_title=f"{second} minus {first}",
        series=[Series("Units", (one + other)[some] / 2, differences[some], "points")],
        description=description,
        y_marks=[] if np.isnan(limits.bias) else marks,
    )
    return scatter_chart(first, second, one, other), bland_altman


def scatter_chart(first: str, second: str, one: Array, other: Array) -> Plot:
    some = slice(None, None, 1 + len(one) // MOST_POINTS)
    return Plot(
        f"Scores of {second} against {first}",
        x_title=first,
        y_title=second,
        series=[Series("Units", one[some], other[some], "points")],
        description=f"{second} scores {(other - one).mean():+.3g} against {first} on average.",
        diagonal=(float(min(one.min(), other.min())), float(max(one.max(), other.max()))),
    )
