"""The answer to "do the coders agree?" in a sentence, and what to make of it."""

import math
from collections.abc import Iterable, Iterator

from reliability_core.data.wording import counted, decimal, listing, quoted, sentence_case, with_interval
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.pools import OVERALL
from reliability_core.measures.result import Agreement
from reliability_core.measures.rows import MetricRow
from reliability_core.output.views.common import pool_phrase

JUST_BELOW = 0.01
MOST_WEAK_NAMED = 4


def by_estimate(rows: Iterable[MetricRow]) -> list[MetricRow]:
    """The lowest first, and the undefined last."""
    return sorted(rows, key=lambda row: row.estimate if row.is_defined else math.inf)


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


def at_level(result: Agreement, metric: str) -> str:
    """What follows a coefficient's title to name its level, unless the title does."""
    levels = list(dict.fromkeys(pool.level for pool in result.pools.values()))
    if metric == "krippendorff" and len(levels) == 1 and levels != ["nominal"]:
        return ""
    spec = METRICS[metric]
    is_weighted = spec.weighted and not (isinstance(result.weight, str) and result.weight == "unweighted")
    if metric != "krippendorff" and not spec.needs_order and not is_weighted:
        levels = ["nominal"]  # it counts exact matches, whatever the items are
    return f" at the {listing(levels)} {'level' if len(levels) == 1 else 'levels'}"


def verdict(result: Agreement, metric: str) -> tuple[str, str]:
    if result.unsettled_items:
        return _both_ways(result)
    return _of_several_items(result, metric) if len(result.panels) > 1 else _of_one_item(result, metric)


def _both_ways(result: Agreement) -> tuple[str, str]:
    is_all = len(result.unsettled_items) == len(result.panels) > 1
    pool = result.pools[OVERALL if is_all else result.unsettled_items[0]]
    nominal, ordinal = (result.row(metric, pool.name) for metric in ("krippendorff", "krippendorff_ordinal"))
    scope = f" {pool_phrase(pool)}" if len(result.panels) > 1 else ""
    which = f" of {quoted(result.unsettled_items)}" if len(result.panels) > 1 else ""
    return (
        f"Krippendorff's alpha{scope} is {figure(result, nominal)} if the numbers are categories (nominal), and "
        f"{figure(result, ordinal)} if they are an ordered scale (ordinal).",
        f"There is no verdict until you set the level{which}. {'' if ordinal.is_defined else ordinal.note}".strip(),
    )


def _of_one_item(result: Agreement, metric: str) -> tuple[str, str]:
    (row,) = result.item_rows(metric)
    title = sentence_case(result.title(metric))
    if not row.is_defined:
        is_fitted = result.panels[row.item].is_fitted(metric)
        advice = "Choose alpha instead." if is_fitted else "Code units on which the labels differ, then measure again."
        return f"{title} is undefined{at_level(result, metric)}.", f"{row.note} {advice}"
    answer = f"{title} is {figure(result, row)}{at_level(result, metric)}: {row.bands.name_of(row.estimate)}."
    size = f"{_who(result)} on {_units(result, row.n_units)}; the wording follows {row.bands.source}."
    if METRICS[metric].icc_form:
        answer = icc_sentence(result, row)
        size = f"That is {title}. {size}"
    return answer, " ".join([size, *row.notes, _about_models(result) or _next_step(row)])


def icc_sentence(result: Agreement, row: MetricRow) -> str:
    model, is_averaged = METRICS[row.metric].icc_form or (2, False)
    whose = "the coders' mean score" if is_averaged else "one coder's score"
    quality = "consistency" if model == 3 else "reliability"
    level = result.pool(row.item).level
    if not row.is_defined:
        return f"The {quality} of {whose} is undefined: {row.why_undefined}."
    return f"The {quality} of {whose} is {figure(result, row)} at the {level} level: {row.bands.name_of(row.estimate)}."


def _units(result: Agreement, n_units: int) -> str:
    occasions = result.ratings.occasions
    over = f" over {counted(len(occasions.names), 'occasion')}" if occasions else ""
    return counted(n_units, "unit") + over


def _next_step(row: MetricRow) -> str:
    minimum = f"the usual minimum of {row.bands.usable_from:g}"
    if not row.reaches_minimum:
        return f"It is {below_minimum(row)} {minimum}. Discuss the disagreements, refine the codebook and code again."
    if not row.ci_lower < row.bands.usable_from:
        return f"It clears {minimum}, so it can be reported."
    form = METRICS[row.metric].icc_form
    remedy = "Add coders or units" if form and form[0] == 2 else "Double-code more units"
    return f"The interval reaches below {minimum}. {remedy} to be sure."


def how_many_reach(rows: list[MetricRow], verbs: tuple[str, str] = ("reaches", "reach")) -> str:
    n_reaching = sum(row.reaches_minimum for row in rows)
    if len(rows) == 2 and n_reaching != 1:
        return f"Both items {verbs[1]}" if n_reaching else f"Neither item {verbs[0]}"
    count = {0: "None of the", len(rows): "All"}.get(n_reaching, f"{n_reaching:,} of")
    return f"{count} {len(rows):,} items {verbs[0] if n_reaching <= 1 else verbs[1]}"


def _of_several_items(result: Agreement, metric: str) -> tuple[str, str]:
    rows, bands = result.item_rows(metric), METRICS[metric].bands
    answer = (
        f"{how_many_reach(rows)} the usual minimum of {bands.usable_from:g} for "
        f"{result.title(metric)}{at_level(result, metric)}."
    )
    size = f"{_who(result)} on {_units(result, result.n_units)}; the minimum follows {bands.source}."
    details = [*_weak_items(result, metric), *_pooled(result, metric), size, _about_models(result)]
    return answer, " ".join(filter(None, details))


def _weak_items(result: Agreement, metric: str) -> Iterator[str]:
    rows = result.item_rows(metric)
    if weak := weak_rows(result, metric):
        names = listing([f"{row.item} ({decimal(row.estimate)})" for row in weak], MOST_WEAK_NAMED)
        yield f"Below it: {names}. Discuss those disagreements first."
    if unsure := [row.item for row in rows if row.reaches_minimum and row.ci_lower < row.bands.usable_from]:
        yield f"The interval reaches below it for {listing(unsure, MOST_WEAK_NAMED)}."
    if undefined := [row.item for row in rows if not row.is_defined]:
        yield f"It is undefined for {listing(undefined, MOST_WEAK_NAMED)}."
    if heavy := result.heavy_tailed_items(metric):
        yield (
            f"A few extreme units decide the figure for {listing(heavy, MOST_WEAK_NAMED)}; compare logarithms or ranks."
        )


def _pooled(result: Agreement, metric: str) -> Iterator[str]:
    for row in result.pooled_rows(metric):
        pool = result.pools[row.item]
        if row.is_defined:
            yield f"Pooled over {'all' if pool.is_overall else f'the {pool.level}'} items it is {figure(result, row)}."
            yield from row.cautions


def _who(result: Agreement) -> str:
    return "Unnamed coders" if result.ratings.anonymous else counted(result.n_coders, "coder")


def _about_models(result: Agreement) -> str:
    models, references = result.ratings.models, result.ratings.references
    if references and not models:
        return f"This counts {quoted(references)} among the coders, so it is not agreement among independent coders."
    if not models:
        return ""
    if not result.ratings.humans:
        return "All of these coders are models. Their agreement does not show that they are right."
    return (
        f"This counts {quoted(models)} among the coders, with every answer as a label, so it is not the humans' "
        "reliability. To report on a model, score it against the humans, where unusable answers count as wrong."
    )


def why_this_metric(result: Agreement, metric: str) -> str:
    recommended, reason = result.recommendation
    advice = f"{sentence_case(result.title(recommended))} is recommended here: {reason}."
    if METRICS[metric].corrects_chance:
        return f"1 is perfect agreement, and 0 is what chance gives. {advice}"
    return advice
