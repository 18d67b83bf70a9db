"""The methods text on models. It says what each figure covers, and how failures entered it."""

import math

from reliability_core.data.ratings import OVERALL
from reliability_core.data.wording import counted, decimal, listing, quoted, with_interval
from reliability_core.output.text.citations import Citations
from reliability_core.output.text.paragraph import MOST_NAMED
from reliability_core.output.views.model import covered
from reliability_core.project.state import Project
from reliability_core.validation.result import Validation
from reliability_core.validation.verdict import FALLS_SHORT, MATCHES, UNKNOWN

OUTCOMES = {
    MATCHES: "it matched the humans",
    FALLS_SHORT: "it fell short of the humans",
    UNKNOWN: "a match was not established",
}


def validation_texts(project: Project, result: Validation, cite: Citations) -> list[str]:
    """The method, then a paragraph for each model."""
    models = listing(result.models, MOST_NAMED)
    method = [f"We scored {models} against the reference coding ({result.reference_description})."]
    if len(result.humans) > 1:
        method.append(
            f"We also compared {'each' if len(result.models) > 1 else 'the'} model's mean Krippendorff's alpha "
            f"({cite('krippendorff2018')}) with single human coders to the humans' mean alpha with each other "
            "on the same units, and took a model to match the humans if the whole interval of this gap lay above "
            f"−{result.margin:g}."
        )
    if project.settings.random_sample and result.n_model_only() > 1 and not result.ratings.selected_for_errors:
        method.append(
            "Because the human-coded units were a random sample, prevalence in the corpus was estimated by "
            f"prediction-powered inference ({cite('angelopoulos2023')})."
        )
    paragraphs = [[*method, *result.cautions]]
    for model in result.models:
        figures = [text for item in result.summary_items for text in _figures(result, model, item, cite)]
        test = _annotator_test(result, model, project.settings.epsilon, cite)
        paragraphs.append([*figures, *_weak_items(result, model), test, *_failures(result, model)])
    return [" ".join(filter(None, sentences)) for sentences in paragraphs if any(sentences)]


def _scope(result: Validation, model: str, item: str) -> str:
    scored = [name for name in result.pools[item] if len(result.answers(model, name).scored)] or result.pools[item]
    if len(scored) == 1:
        return f" on {covered(scored[0])}," if len(result.ratings.items) > 1 else ","
    is_whole = item != OVERALL and len(scored) == len(result.pools[item])
    return f", pooled over {covered(item) if is_whole else counted(len(scored), 'item')},"


def _figures(result: Validation, model: str, item: str, cite: Citations) -> list[str]:
    level, sentences = result.resampling.conf_level, []
    scores = {(row.metric, row.label): row for row in result.scores_of(model, item).itertuples()}
    titles = {
        ("cohen_kappa", ""): "Cohen's kappa",
        ("f1", "(macro)"): "macro F1",
        ("weighted_kappa", ""): f"kappa with {result.weight.replace('squared', 'quadratic')} weights",
        ("brier", ""): "the Brier score",
    }
    if ("cohen_kappa", "") not in scores:
        titles["krippendorff", ""] = "alpha"
    elif not cite.has("cohen1960"):
        titles["cohen_kappa", ""] += f" ({cite('cohen1960')})"
    if found := {title: scores[key] for key, title in titles.items() if key in scores}:
        figures = [
            f"{title} was {with_interval(row.estimate, row.ci_lower, row.ci_upper, level)}"
            for title, row in found.items()
        ]
        n_units = counted(next(iter(found.values())).n_units, "unit")
        sentences.append(f"For {model}{_scope(result, model, item)} {listing(figures)} on {n_units}.")
    row = result.verdict(model, item)
    if not math.isnan(row["gap"]):
        gap = with_interval(row["gap"], row["ci_lower"], row["ci_upper"], level)
        subject = "Its gap" if found else f"The gap of {model}"
        if len(result.ratings.items) > 1:
            subject += " overall" if item == OVERALL else f" on {covered(item)}"
        sentences.append(
            f"{subject} was {gap} against a human alpha of {decimal(row['human_alpha'])}, "
            f"so {OUTCOMES[row['verdict']]}."
        )
    return sentences


def _weak_items(result: Validation, model: str) -> list[str]:
    pooled = [item for item in result.items if item not in result.summary_items and len(result.humans) > 1]
    return [
        f"{words} {quoted(items, MOST_NAMED)}."
        for verdict, words in ((FALLS_SHORT, "It fell short on"), (UNKNOWN, "A match was not established for"))
        if (items := [item for item in pooled if result.verdict(model, item)["verdict"] == verdict])
    ]


def _annotator_test(result: Validation, model: str, epsilon: float, cite: Citations) -> str:
    test = result.alt_test(model, epsilon=epsilon)
    if math.isnan(test.winning_rate) or len(test.humans) < 3:
        return ""
    work = "" if cite.has("calderon2025") else f"{cite('calderon2025')}; "
    return (
        f"{'Over all items together, it' if len(result.items) > 1 else 'It'} "
        f"{'passed' if test.passed else 'did not pass'} "
        f"the alternative annotator test ({work}epsilon = {epsilon:g}, winning rate {test.winning_rate:.2f}, "
        f"advantage probability {test.advantage_probability:.2f})."
    )


def _failures(result: Validation, model: str) -> list[str]:
    totals, sentences = result.failures_of(model).sum(numeric_only=True), []
    if unusable := totals.refused + totals.out_of_codebook:
        answers = counted(unusable, "refusal or answer", "refusals or answers")
        sentences.append(f"It gave {answers} outside the codebook, counted as wrong.")
    if totals.blank:
        how = "counted as wrong" if result.blanks_wrong else "left out"
        if result.blanks_wrong is None and any(result.answers(model, item).was_asked for item in result.items):
            how += " of its scores" + " but counted as wrong in the gap" * (len(result.humans) > 1)
        blanks = f"{totals.blank:,.0f} of the {totals.n_units:,.0f} cases"
        sentences.append(f"It had no answer for {blanks} that humans coded; these were {how}.")
    if skipped := result.unanswered_items(model):
        sentences.append(f"It gave no answers for {quoted(skipped, MOST_NAMED)}, which its figures do not cover.")
    return sentences
