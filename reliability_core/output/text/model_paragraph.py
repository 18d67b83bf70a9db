"""The methods text on models. It says what each figure covers, and how failures entered it."""

import math
from collections.abc import Iterator

from reliability_core.data.wording import counted, decimal, listing, quoted, with_interval
from reliability_core.output.text.citations import Citations
from reliability_core.output.text.paragraph import MOST_NAMED, WEIGHTS_IN_PAPERS
from reliability_core.output.views.common import pool_phrase
from reliability_core.output.views.model import main_label
from reliability_core.project.settings import Settings
from reliability_core.validation.result import Validation
from reliability_core.validation.scores import FOR_YES
from reliability_core.validation.verdict import FALLS_SHORT, MATCHES, UNKNOWN

OUTCOMES = {
    MATCHES: "it matched the humans",
    FALLS_SHORT: "it fell short of the humans",
    UNKNOWN: "a match was not established",
}


def validation_texts(result: Validation, settings: Settings, cite: Citations) -> list[str]:
    """The method, then a paragraph for each model."""
    paragraphs = [[*_method(result, settings, cite), *result.cautions]]
    for model in result.models:
        sentences: list[str] = []
        for item in result.summary_items:
            sentences += _scores(result, model, item, cite)
            sentences += _gap(result, model, item)
            sentences += _weak_items(result, model, item)
        sentences += _annotator_test(result, model, settings.epsilon, cite)
        sentences += _failures(result, model)
        paragraphs.append(sentences)
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def _method(result: Validation, settings: Settings, cite: Citations) -> Iterator[str]:
    models = listing(result.models, MOST_NAMED)
    yield f"We scored {models} against the reference coding ({result.reference_description})."
    if len(result.humans) > 1:
        yield (
            f"We also compared {'each' if len(result.models) > 1 else 'the'} model's mean Krippendorff's alpha "
            f"({cite('krippendorff2018')}) with single human coders to the humans' mean alpha with each other "
            "on the same units, and took a model to match the humans if the whole interval of this gap lay above "
            f"−{result.scoring.margin:g}{', also with any one human left out' if len(result.humans) > 2 else ''}."
        )
    if settings.random_sample and result.n_model_only() > 1 and not result.ratings.selected_for_errors:
        yield (
            "Because the human-coded units were a random sample, prevalence in the corpus was estimated by "
            f"prediction-powered inference ({cite('angelopoulos2023')})."
        )


def _scope(result: Validation, model: str, item: str) -> str:
    """The items that have scores, which may be fewer than the pool."""
    pool = result.pools[item]
    scored = [name for name in pool.items if len(result.answers(model, name).scored)]
    if len(scored) == 1:
        return f" on “{scored[0]}”," if len(result.ratings.items) > 1 else ","
    if pool.is_overall or len(scored) < len(pool.items):
        return f", pooled over {counted(len(scored), 'item')},"
    return f", pooled over the {pool.level} items,"


def _scores(result: Validation, model: str, item: str, cite: Citations) -> Iterator[str]:
    scores = {(row.metric, row.label): row for row in result.scores_of(model, item).itertuples()}
    label = main_label(result, model, item)
    titles = {
        ("cohen_kappa", ""): "Cohen's kappa",
        ("f1", label): _f1_title(result, model, item, label),
        ("weighted_kappa", ""): f"kappa with {WEIGHTS_IN_PAPERS[result.scoring.weight]} weights",
        ("brier", ""): "the Brier score",
    }
    if ("cohen_kappa", "") not in scores:
        titles["krippendorff", ""] = "alpha"
    elif not cite.has("cohen1960"):
        titles["cohen_kappa", ""] += f" ({cite('cohen1960')})"
    found = {title: scores[key] for key, title in titles.items() if key in scores}
    if not found:
        return
    level = result.resampling.conf_level
    figures = [
        f"{title} was {with_interval(row.estimate, row.ci_lower, row.ci_upper, level)}" for title, row in found.items()
    ]
    n_units = counted(next(iter(found.values())).n_units, "unit")
    yield f"For {model}{_scope(result, model, item)} {listing(figures)} on {n_units}."


def _f1_title(result: Validation, model: str, item: str, label: str) -> str:
    if label != FOR_YES:
        return "macro F1" if label == "(macro)" else f"F1 for “{label}”"
    if all(result.answers(model, name).yes_label for name in result.pools[item].items):
        return "mean F1 for “yes”"
    return "mean F1 (for “yes” on yes/no items, and macro on the others)"


def _gap(result: Validation, model: str, item: str) -> Iterator[str]:
    verdict = result.verdict(model, item)
    gap = verdict.gap
    if math.isnan(gap.gap):
        return
    subject = "Its gap" if len(result.scores_of(model, item)) else f"The gap of {model}"
    scope = f" {pool_phrase(result.pools[item])}" if len(result.ratings.items) > 1 else ""
    size = with_interval(gap.gap, gap.ci_lower, gap.ci_upper, result.resampling.conf_level)
    outcome = f"so {OUTCOMES[verdict.outcome]}"
    if verdict.rests_on is not None:
        outcome = "but no verdict was reached, as the outcome changed when one of the humans was left out"
    if gap.humans_are_unreliable:
        humans = f"The humans' own alpha{scope}, {decimal(gap.human_alpha)}, was below the conventional minimum."
        yield f"{humans} The model's gap to it was {size}, {outcome}."
    else:
        yield f"{subject}{scope} was {size} against a human alpha of {decimal(gap.human_alpha)}, {outcome}."


def _weak_items(result: Validation, model: str, pool: str) -> Iterator[str]:
    if len(result.humans) < 2:
        return
    pooled = [item for item in result.pools[pool].items if item != pool]
    for outcome, words in ((FALLS_SHORT, "It fell short on"), (UNKNOWN, "A match was not established for")):
        if items := [item for item in pooled if result.verdict(model, item).outcome == outcome]:
            yield f"{words} {quoted(items, MOST_NAMED)}."


def _annotator_test(result: Validation, model: str, epsilon: float, cite: Citations) -> Iterator[str]:
    test = result.alt_test(model, epsilon=epsilon)
    if math.isnan(test.winning_rate) or len(test.humans) < 3:
        return
    subject = "Over all items together, it" if len(result.items) > 1 else "It"
    work = "" if cite.has("calderon2025") else f"{cite('calderon2025')}; "
    yield (
        f"{subject} {'passed' if test.passed else 'did not pass'} the alternative annotator test ({work}epsilon = "
        f"{epsilon:g}, winning rate {test.winning_rate:.2f}, advantage probability {test.advantage_probability:.2f})."
    )
    if test.shows_nothing:
        yield "So did a model that always gives the commonest label, so that pass is no evidence."
    elif test.passed and result.items_that(FALLS_SHORT, model):
        yield "That test asks less than the gap: it does not correct for chance, and it gives the model a head start."


def _failures(result: Validation, model: str) -> Iterator[str]:
    totals = result.failures_of(model).sum(numeric_only=True)
    if n_unusable := totals.refused + totals.out_of_codebook:
        answers = counted(n_unusable, "refusal or answer", "refusals or answers")
        yield f"It gave {answers} outside the codebook, counted as wrong."
        failed = (result.answers(model, item) for item in result.items)
        if any(each.is_ordered and each.failed.any() for each in failed):
            yield "On an ordered scale, each was scored as the farthest value of the scale."
    if totals.blank:
        blanks = f"{totals.blank:,.0f} of the {totals.n_units:,.0f} cases"
        yield f"It had no answer for {blanks} that humans coded; these were {_blanks_were(result, model)}."
    if skipped := result.unanswered_items(model):
        yield f"It gave no answers for {quoted(skipped, MOST_NAMED)}, which its figures do not cover."


def _blanks_were(result: Validation, model: str) -> str:
    if result.scoring.blanks_wrong:
        return "counted as wrong"
    was_asked = any(result.answers(model, item).was_asked for item in result.items)
    if result.scoring.blanks_wrong is None and was_asked and len(result.humans) > 1:
        return "left out of its scores but counted as wrong in the gap"
    return "left out"
