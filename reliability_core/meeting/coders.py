"""How each coder differs from the rest."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, dense, ratio, tabulate
from reliability_core.data.ratings import Item
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.statistic import pooled
from reliability_core.measures.result import Agreement
from reliability_core.raters.comparisons import median_of_others

STRETCHES = 5
FEWEST_UNITS_FOR_DRIFT = 25
ROUNDING_ERROR = 1e-9
CLEAR_Z = 2.58  # many coders and labels are looked at together, so flag at 1%


def _panels(result: Agreement, item: str | None) -> list[Panel]:
    result.require_named_coders()
    return [panel for panel in result.panels_of(item) if panel.n_units]


def coder_summary(result: Agreement, item: str | None = None) -> pd.DataFrame:
    """How each coder compares with the others, and how high agreement would be without them.

    Parameters
    ----------
    result : Agreement
        From `agreement`, on ratings whose coders have names.
    item : str, optional
        The item to summarise. By default the items are pooled, which needs them to share one level.

    Returns
    -------
    DataFrame
        A row per coder: ``n_ratings``, ``agreement`` (the share of the others who gave the same label),
        ``with_others`` (mean kappa with each of them, weighted by overlap) and ``alpha_without`` the coder.
        Ordered scales add ``severity``, the coder's mean score minus the others' median on the same units,
        with ``severity_lower`` and ``severity_upper``.

    Examples
    --------
    >>> import reliability_core as rc
    >>> result = rc.load_sample("themes").agreement()
    >>> rc.coder_summary(result).round(2)
         coder  n_ratings  agreement  with_others  alpha_without
    0  coder_a       1000       0.94         0.84           0.76
    1  coder_b       1000       0.93         0.81           0.83
    2  coder_c        800       0.93         0.80           0.85
    """
    panels = _panels(result, item)
    n_coders = len(result.ratings.coders)
    table = pd.DataFrame({"coder": result.ratings.coders, "n_ratings": 0})
    if not panels:
        return table[:0].assign(agreement=np.nan, with_others=np.nan, alpha_without=np.nan)
    coder = np.concatenate([panel.pairable.coder for panel in panels])
    matching = np.concatenate([panel.pairable.share_matching() for panel in panels])
    n_ratings = np.bincount(coder, minlength=n_coders)
    table["n_ratings"] = n_ratings
    table["agreement"] = ratio(np.bincount(coder, matching, n_coders), n_ratings)
    table["with_others"] = _mean_with_others(result, item)
    table["alpha_without"] = pooled([_disagreement_without_each(panel) for panel in panels])[:, 0]
    if all(panel.scale.level != "nominal" for panel in panels):
        differences = np.concatenate([_score_minus_others(panel.pairable) for panel in panels])
        severity = ratio(np.bincount(coder, differences, n_coders), n_ratings)
        sum_of_squares = np.bincount(coder, (differences - severity[coder]) ** 2, n_coders)
        standard_error = np.sqrt(ratio(sum_of_squares, n_ratings * (n_ratings - 1)))
        table["severity"] = severity
        table["severity_lower"] = severity - result.resampling.z * standard_error
        table["severity_upper"] = severity + result.resampling.z * standard_error
    return table[n_ratings > 0].reset_index(drop=True)


def _mean_with_others(result: Agreement, item: str | None) -> Array:
    """(coders,): the mean estimate of the pairs that a coder is in, weighted by their shared units."""
    coders = pd.Index(result.ratings.coders)
    pairs = result.pair_estimates(item).dropna(subset="estimate")
    coder = coders.get_indexer(pd.concat([pairs.coder_a, pairs.coder_b]))
    weights = np.tile(pairs.n_units, 2)
    weighted_sums = np.bincount(coder, weights * np.tile(pairs.estimate, 2), len(coders))
    return ratio(weighted_sums, np.bincount(coder, weights, len(coders)))


def _score_minus_others(item: Item) -> Array:
    return item.scale.scores[item.label] - median_of_others(item)


def _disagreement_without_each(panel: Panel) -> Array:
    """(coders, 2). Taking a coder out swaps each of their units for the same pattern less one rating."""
    item = panel.pairable
    patterns = panel.pairable_patterns
    n_patterns = len(patterns.counts)
    n_labels = max(panel.n_labels, 2)
    extended, reductions = _with_reduced_patterns(panel, n_labels)
    statistic = Panel(extended, (), anonymous=True).statistic("krippendorff")

    unpairable = len(statistic.counts)  # a spare row, for the units with one rating left
    row_of_pattern = np.full(n_patterns + len(reductions), unpairable)
    row_of_pattern[statistic.units] = statistic.pattern_of_unit
    total = np.bincount(row_of_pattern[:n_patterns], patterns.counts, unpairable) @ statistic.observed

    # For each rating, its unit's pattern with it and without it.
    before = patterns.pattern_of_unit[np.searchsorted(patterns.units, item.unit)]
    after = n_patterns + np.searchsorted(reductions, before * n_labels + item.label)
    shape = (len(panel.coder_names), unpairable + 1)
    gained = tabulate(item.coder, row_of_pattern[after], None, shape)
    lost = tabulate(item.coder, row_of_pattern[before], None, shape)
    change = (gained - lost)[:, :unpairable]
    return statistic.compute(total + dense(change @ statistic.observed))


def _with_reduced_patterns(panel: Panel, n_labels: int) -> tuple[Item, Array]:
    """An item with a unit for each pattern, then one for each way to take a rating out of a pattern.

    Those ways come with it, in order, as ``pattern * n_labels + label taken out``.
    """
    patterns = panel.pairable_patterns
    n_patterns = len(patterns.counts)
    is_observed = patterns.pattern < n_patterns
    pattern = patterns.pattern[is_observed]
    label = patterns.label[is_observed]
    position = np.arange(len(pattern)) - np.searchsorted(pattern, pattern)  # within the pattern

    # Each reduction copies the ratings of its pattern, and then drops one.
    reductions, dropped_rating = np.unique(pattern * n_labels + label, return_index=True)
    source_pattern = reductions // n_labels
    sizes = patterns.sizes[source_pattern].astype(int)
    reduction = np.repeat(np.arange(len(reductions)), sizes)
    copy_position = np.arange(len(reduction)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    copied_rating = np.searchsorted(pattern, source_pattern)[reduction] + copy_position
    kept = copied_rating != dropped_rating[reduction]

    item = panel.pairable
    extended = Item(
        name=item.name,
        scale=replace(item.scale, n_declared=len(item.scale)),
        unit=np.concatenate([pattern, n_patterns + reduction[kept]]),
        coder=np.concatenate([position, copy_position[kept]]),
        label=np.concatenate([label, label[copied_rating[kept]]]),
    )
    return extended, reductions


def label_use(result: Agreement, item: str | None = None) -> pd.DataFrame:
    """Which labels each coder gives more or less often than the others do on the same units.

    Parameters
    ----------
    result : Agreement
        From `agreement`, on ratings whose coders have names.
    item : str, optional
        The item to look at. It may be left out where there is only one.

    Returns
    -------
    DataFrame
        A row per coder and label: the coder's ``share``, the ``others_share``, their ``difference``, and whether
        it ``is_clear`` at the 1% level. It is empty for continuous scores.

    Examples
    --------
    >>> import reliability_core as rc
    >>> use = rc.label_use(rc.load_sample("themes").agreement(), "cost")
    >>> use[use.label == "yes"].round(2)
         coder label  share  others_share  difference  is_clear
    1  coder_a   yes   0.44          0.42        0.01     False
    3  coder_b   yes   0.44          0.42        0.01     False
    5  coder_c   yes   0.42          0.45       -0.02     False
    """
    result.require_named_coders()
    panel = result.panels[result.ratings.item(item).name]
    if panel.scale.is_continuous or not panel.n_units:
        return pd.DataFrame(columns=["coder", "label", "share", "others_share", "difference", "is_clear"])
    given, others, matched = _label_counts(panel)
    discordant = np.maximum(given + others - 2 * matched, 0)
    z = ratio(given - others, np.sqrt(discordant))  # as in McNemar's test
    n_ratings = given.sum(1, keepdims=True)
    coder, label = np.nonzero(given + others > ROUNDING_ERROR)
    return pd.DataFrame(
        {
            "coder": np.array(panel.coder_names, object)[coder],
            "label": np.array(panel.scale.labels, object)[label],
            "share": ratio(given, n_ratings)[coder, label],
            "others_share": ratio(others, n_ratings)[coder, label],
            "difference": ratio(given - others, n_ratings)[coder, label],
            "is_clear": np.abs(z[coder, label]) > CLEAR_Z,
        }
    )


def _label_counts(panel: Panel) -> tuple[Array, Array, Array]:
    """Each (coders, labels): how often the coder gave the label, the others did, and both did, on the coder's units.

    The others on a unit count as one coder between them.
    """
    item = panel.pairable
    n_coders = len(panel.coder_names)
    n_units = len(item.ratings_per_unit)
    shape = (n_coders, panel.n_labels)
    weights = 1 / (item.ratings_per_unit[item.unit] - 1)
    units_of_coder = tabulate(item.coder, item.unit, weights, (n_coders, n_units))
    labels_of_unit = tabulate(item.unit, item.label, None, (n_units, panel.n_labels))
    given = dense(tabulate(item.coder, item.label, None, shape))
    others = dense(units_of_coder @ labels_of_unit) - dense(tabulate(item.coder, item.label, weights, shape))
    matched = dense(tabulate(item.coder, item.label, item.share_matching(), shape))
    return given, others, matched


def drift(result: Agreement, item: str | None = None) -> pd.DataFrame:
    """Each coder's agreement with the others in five stretches of their own row order.

    Parameters
    ----------
    result : Agreement
        From `agreement`, on ratings whose coders have names.
    item : str, optional
        The item to follow. By default the items are pooled, which needs them to share one level.

    Returns
    -------
    DataFrame
        A row per coder and ``stretch`` (1 to 5), with its ``agreement`` and ``n_units``. ``trend`` is ``rising`` or
        ``falling`` where the coder's agreement clearly follows the order, and else empty.
        Coders who share fewer than 25 units with the others are left out.

    Examples
    --------
    >>> import reliability_core as rc
    >>> table = rc.drift(rc.load_sample("themes").agreement())
    >>> table[table.coder == "coder_a"].agreement.round(4).tolist()
    [0.94, 0.9375, 0.9475, 0.945, 0.95]
    """
    items = [panel.pairable for panel in _panels(result, item)]
    if not items:
        return pd.DataFrame(columns=["coder", "stretch", "agreement", "n_units", "trend"])
    rated = _agreement_in_row_order(items)
    stretch = (rated.progress * STRETCHES).astype(int).rename("stretch") + 1
    table = rated.groupby(["coder", stretch]).agreement.agg(agreement="mean", n_units="size").reset_index()
    z = _trend_z(rated)[table.coder]
    table["trend"] = np.select([z > CLEAR_Z, z < -CLEAR_Z], ["rising", "falling"], "")
    return table.assign(coder=pd.Index(result.ratings.coders)[table.coder])


def _agreement_in_row_order(items: list[Item]) -> pd.DataFrame:
    """A row per coder and unit: mean ``agreement`` over the items, and ``progress`` from 0 to 1 through their rows."""
    ratings = pd.DataFrame(
        {
            "coder": np.concatenate([item.coder for item in items]),
            "unit": np.concatenate([item.unit for item in items]),
            "agreement": np.concatenate([item.share_matching() for item in items]),
        }
    )
    rated = ratings.groupby(["coder", "unit"], sort=False, as_index=False).mean()
    n_units = rated.groupby("coder").unit.transform("size")
    rated["progress"] = (rated.groupby("coder").cumcount() + 0.5) / n_units
    return rated[n_units >= FEWEST_UNITS_FOR_DRIFT]


def _trend_z(rated: pd.DataFrame) -> pd.Series:
    """Per coder, the z of a linear trend in agreement. It is NaN where agreement never varies."""
    by_coder = rated.groupby("coder").agreement
    products = (rated.progress - 0.5) * (rated.agreement - by_coder.transform("mean"))
    standard_error = by_coder.std() * np.sqrt(by_coder.size() / 12)  # progress is uniform, with variance 1/12
    return products.groupby(rated.coder).sum() / standard_error.where(standard_error > ROUNDING_ERROR)
