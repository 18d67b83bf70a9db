"""Numbers do not say their level. What settles it, and the question where nothing does."""

from collections.abc import Sequence
from dataclasses import replace

from reliability_core.data.errors import Choice, LevelQuestion
from reliability_core.data.labels import UNNAMED_ITEM, name_key
from reliability_core.data.ratings import Item, Ratings
from reliability_core.data.scale import Numbers
from reliability_core.data.wording import quoted
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.project.settings import Settings

ORDERED = "ordered"  # ordinal for a few whole numbers, and interval for the rest
LEVEL_BY_KIND = {Numbers.FEW: "ordinal", Numbers.MANY: "interval"}
CAPTIONS = {
    "nominal": "Codes for categories, with no order (nominal)",
    "ordinal": "An ordered scale, such as 1 to 5 stars (ordinal)",
    "interval": "Measurements, such as sizes or counts (interval)",
}


def deciding_metric(metrics: str | Sequence[str] | None) -> str | None:
    """Of the metrics asked for, the one that says most about the level. Alpha has a form for each, and says nothing."""
    names = [metrics] if isinstance(metrics, str) else list(metrics or ())
    if {"krippendorff", "krippendorff_ordinal"} <= set(names):  # then both forms are wanted
        return "percent_agreement"
    telling = [name for name in names if name in METRICS and name != "krippendorff"]
    return max(telling, key=lambda name: METRICS[name].needs_order, default=None)


def implied_level(settings: Settings) -> str | None:
    """What the user's other choices say of numbers."""
    metric = METRICS.get(settings.metric or "") if settings.metric != "krippendorff" else None
    if settings.method == "mean" or (metric and metric.icc_form):
        return "interval"
    needs_order = settings.tolerance or (metric and metric.needs_order)
    if needs_order or settings.method == "median" or weight_name(settings.weight) in ("linear", "squared"):
        return ORDERED
    return "nominal" if metric or weight_name(settings.weight) == "custom" else None


def with_level(ratings: Ratings, level: str | None) -> Ratings:
    """With this level on the items whose numbers have none."""
    if level is None:
        return ratings
    items = dict(ratings.items)
    for name, item in ratings.items.items():
        if kind := item.unsettled_numbers:
            items[name] = item.rescaled(LEVEL_BY_KIND[kind] if level == ORDERED else level)
    return replace(ratings, items=items)


def with_levels_of(earlier: Ratings, later: Ratings) -> Ratings:
    """An earlier round's numbers stand for what the later round's do."""
    levels = {name_key(name): item.scale.level for name, item in later.items.items() if item.scale.is_level_stated}
    items = dict(earlier.items)
    for name, item in earlier.items.items():
        if item.unsettled_numbers and name_key(name) in levels:
            items[name] = item.rescaled(levels[name_key(name)])
    return replace(earlier, items=items)


def level_question(ratings: Ratings, asked: Sequence[Numbers]) -> LevelQuestion | None:
    """One question for all items with unsettled numbers, if any of them is of a kind that is ``asked`` about."""
    kinds = {name: kind for name, item in ratings.items.items() if (kind := item.unsettled_numbers)}
    if not set(kinds.values()) & set(asked):
        return None
    order = ["interval", "ordinal", "nominal"] if Numbers.MANY in kinds.values() else ["ordinal", "nominal", "interval"]
    answers = {CAPTIONS[level]: dict.fromkeys(kinds, level) for level in order}
    if len(set(kinds.values())) > 1:
        measured = quoted([name for name, kind in kinds.items() if kind is Numbers.MANY], 4)
        likeliest = {name: LEVEL_BY_KIND[kind] for name, kind in kinds.items()}
        answers = {f"Measurements for {measured}, and ordered scales for the rest": likeliest} | answers
    choices = [Choice(caption, _as_options(levels)) for caption, levels in answers.items()]
    first = ratings.items[next(iter(kinds))]
    subject = "The labels" if UNNAMED_ITEM in kinds else f"The labels of {quoted(kinds)}"
    return LevelQuestion(f"{subject} are numbers, such as {_examples(first)}. What do they stand for?", choices)


def _as_options(levels: dict[str, str]) -> dict[str, object]:
    return {"level": levels[UNNAMED_ITEM]} if UNNAMED_ITEM in levels else {"levels": levels}


def _examples(item: Item) -> str:
    numbers = [item.scale.labels[code] for code in item.numbers_in_use]
    return f"{numbers[0]}, {numbers[len(numbers) // 2]} and {numbers[-1]}"
