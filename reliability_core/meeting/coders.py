"""How each coder differs from the rest."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, dense, ratio, tabulate
from reliability_core.data.ratings import Item
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.statistic import pooled
from reliability_core.measures.result import Agreement

STRETCHES, FEWEST_PER_STRETCH = 5, 10
CLEAR_Z = 2.58  # many coders and labels are looked at together, so flag at 1%


def _panels(result: Agreement, item: str | None) -> list[Panel]:
    result.require_named_coders()
    return [panel for panel in result.pools[result.pool_name(item)] if panel.n_units]


def coder_summary(result: Agreement, item: str | None = None) -> pd.DataFrame:
    """Per coder: agreement and mean kappa with the others, alpha without them, and severity on ordered scales.

    Severity is the coder's mean score minus the others' on the same units.
    """
    panels, coders = _panels(result, item), result.ratings.coders
    table = pd.DataFrame({"coder": coders, "n_ratings": 0})
    if not panels:
        return table[:0].assign(agreement=np.nan, with_others=np.nan, alpha_without=np.nan)
    coder = np.concatenate([panel.pairable.coder for panel in panels])
    table["n_ratings"] = n = np.bincount(coder, minlength=len(coders))
    matching = np.concatenate([panel.pairable.share_matching() for panel in panels])
    table["agreement"] = ratio(np.bincount(coder, matching, len(coders)), n)
    pairs = result.pair_estimates(item).dropna(subset="estimate")
    ends = pd.Index(coders).get_indexer(pd.concat([pairs.coder_a, pairs.coder_b]))
    weights = np.tile(pairs.n_units, 2)
    table["with_others"] = ratio(
        *(np.bincount(ends, own, len(coders)) for own in (weights * np.tile(pairs.estimate, 2), weights))
    )
    table["alpha_without"] = pooled([_disagreement_without_each(panel) for panel in panels])[:, 0]
    if all(panel.scale.level != "nominal" for panel in panels):
        leads = np.concatenate([_score_leads(panel.pairable) for panel in panels])
        table["severity"] = mean = ratio(np.bincount(coder, leads, len(coders)), n)
        reach = result.resampling.z * np.sqrt(
            ratio(np.bincount(coder, (leads - mean[coder]) ** 2, len(coders)), n * (n - 1))
        )
        table["severity_lower"], table["severity_upper"] = mean - reach, mean + reach
    return table[n > 0].reset_index(drop=True)


def _score_leads(item: Item) -> Array:
    scores = item.scale.scores[item.label]
    return scores - (np.bincount(item.unit, scores)[item.unit] - scores) / (item.ratings_per_unit[item.unit] - 1)


def _disagreement_without_each(panel: Panel) -> Array:
    """(coders, 2). Taking a coder out swaps each of their units for the same pattern less one rating."""
    item, patterns, n_labels = panel.pairable, panel.pairable_patterns, max(panel.n_labels, 2)
    n_patterns = len(patterns.counts)
    observed = patterns.pattern < n_patterns
    pattern, label = patterns.pattern[observed], patterns.label[observed]
    cells, removed = np.unique(pattern * n_labels + label, return_index=True)
    starts, sizes = np.searchsorted(pattern, cells // n_labels), patterns.sizes[cells // n_labels].astype(int)
    cell = np.repeat(np.arange(len(cells)), sizes)
    seat = np.arange(len(cell)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    kept = starts[cell] + seat != removed[cell]
    both = Item(
        item.name,
        replace(item.scale, n_declared=len(item.scale)),
        np.concatenate([pattern, n_patterns + cell[kept]]),
        np.concatenate([np.arange(len(pattern)) - np.searchsorted(pattern, pattern), seat[kept]]),
        np.concatenate([label, label[(starts[cell] + seat)[kept]]]),
    )
    statistic = Panel(both, (), anonymous=True).statistic("krippendorff")
    nothing = len(statistic.counts)  # stands for a unit with one rating left
    row_of = np.full(n_patterns + len(cells), nothing)
    row_of[statistic.units] = statistic.pattern_of_unit
    before = patterns.pattern_of_unit[np.searchsorted(patterns.units, item.unit)]
    after = n_patterns + np.searchsorted(cells, before * n_labels + item.label)
    shape = (len(panel.coder_names), nothing + 1)
    change = tabulate(item.coder, row_of[after], None, shape) - tabulate(item.coder, row_of[before], None, shape)
    total = np.bincount(row_of[:n_patterns], patterns.counts, nothing) @ statistic.observed
    return statistic.compute(total + dense(change[:, :nothing] @ statistic.observed))


def label_use(result: Agreement, item: str | None = None) -> pd.DataFrame:
    """Per coder and label: their share, the others' share on the same units, and whether they clearly differ."""
    result.require_named_coders()
    panel = result.panels[result.ratings.item(item).name]
    columns = ["coder", "label", "share", "others_share", "difference", "is_clear"]
    if panel.scale.is_continuous or not panel.n_units:
        return pd.DataFrame(columns=columns)
    own, n_coders = panel.pairable, len(panel.coder_names)
    n_units, weights = len(own.ratings_per_unit), 1 / (own.ratings_per_unit[own.unit] - 1)
    shape = (n_coders, panel.n_labels)
    given = dense(tabulate(own.coder, own.label, None, shape))
    everyone = tabulate(own.coder, own.unit, weights, (n_coders, n_units)) @ tabulate(
        own.unit, own.label, None, (n_units, shape[1])
    )
    others = dense(everyone) - dense(tabulate(own.coder, own.label, weights, shape))
    matched = dense(tabulate(own.coder, own.label, own.share_matching(), shape))
    z = ratio(given - others, np.sqrt(np.maximum(given + others - 2 * matched, 0)))  # as in McNemar's test
    n = given.sum(1, keepdims=True)
    coder, label = np.nonzero(given + others > 1e-9)
    values = [ratio(part, n)[coder, label] for part in (given, others, given - others)]
    names = [np.array(panel.coder_names, object)[coder], np.array(panel.scale.labels, object)[label]]
    return pd.DataFrame(dict(zip(columns, [*names, *values, np.abs(z[coder, label]) > CLEAR_Z], strict=True)))


def drift(result: Agreement, item: str | None = None) -> pd.DataFrame:
    """Each coder's agreement with the others in five stretches of their own row order.

    ``trend`` is ``rising`` or ``falling`` where agreement clearly follows the order, and else empty.
    """
    items = [panel.pairable for panel in _panels(result, item)]
    if not items:
        return pd.DataFrame(columns=["coder", "stretch", "agreement", "n_units", "trend"])
    columns = [(own.coder, own.unit, own.share_matching()) for own in items]
    coder, unit, agreement = (np.concatenate(part) for part in zip(*columns, strict=True))
    rated = pd.DataFrame({"coder": coder, "unit": unit, "agreement": agreement})
    rated = rated.groupby(["coder", "unit"], sort=False, as_index=False).mean()
    size = rated.groupby("coder").unit.transform("size")
    rated["place"] = (rated.groupby("coder").cumcount() + 0.5) / size
    rated = rated[size >= STRETCHES * FEWEST_PER_STRETCH / 2]
    by_coder = rated.groupby("coder").agreement
    lean = ((rated.place - 0.5) * (rated.agreement - by_coder.transform("mean"))).groupby(rated.coder).sum()
    z = lean / (by_coder.std() * np.sqrt(by_coder.size() / 12)).where(lambda spread: spread > 1e-9)
    stretch = (rated.place * STRETCHES).astype(int).rename("stretch") + 1
    table = rated.groupby(["coder", stretch]).agreement.agg(agreement="mean", n_units="size").reset_index()
    table["trend"] = np.select([z[table.coder] > CLEAR_Z, z[table.coder] < -CLEAR_Z], ["rising", "falling"], "")
    return table.assign(coder=pd.Index(result.ratings.coders)[table.coder])
