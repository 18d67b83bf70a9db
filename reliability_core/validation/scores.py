"""A model's scores against the reference, as rows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from reliability_core.data.arrays import Array, count_distinct
from reliability_core.measures.engine.intervals import Inference, Resampling, infer
from reliability_core.measures.engine.statistic import only
from reliability_core.measures.estimates import estimate
from reliability_core.validation.alignment import FAILED, Answers
from reliability_core.validation.classification import AVERAGES, RATES, label_rates, mean_error, mean_rates
from reliability_core.validation.probability_scores import probability_statistics

SCORE_TITLES = {
    "percent_agreement": "Agreement",
    "cohen_kappa": "Cohen's kappa",
    "krippendorff": "Krippendorff's alpha",
    "weighted_kappa": "Weighted kappa",
    "mean_absolute_error": "Mean absolute error",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "brier": "Brier score",
    "ranked_probability_score": "Ranked probability score",
    "auc": "AUC",
}
FOR_YES = "(yes)"  # the mean over items of the rate for yes, or on other items of the macro mean
Row = tuple[str, str, float, float, float, int]  # metric, label, estimate, lower, upper, units


def _agreement_scores(counts_matches: bool) -> list[str]:
    return ["percent_agreement", "cohen_kappa", "krippendorff"] if counts_matches else ["krippendorff"]


def item_scores(answers: Answers, weight: str, resampling: Resampling) -> Iterator[Row]:
    n_units = len(answers.scored)
    if n_units:
        for metric in _agreement_scores(answers.counts_matches):
            yield metric, "", *estimate(metric, [answers.panel], resampling)[0], n_units
        if answers.is_ordered:
            yield from _ordered_rows(answers, weight, resampling)
        if answers.counts_matches:
            yield from _mean_rows([answers], resampling, n_units)
            yield from _label_rows(answers, resampling)
    for metric, label, statistic, bounds in probability_statistics(answers):
        yield metric, label, *infer([statistic], only, resampling, bounds)[0], len(statistic.units)


def overall_scores(items: Sequence[Answers], resampling: Resampling) -> Iterator[Row]:
    """The pooled coefficients, and the means over items of precision, recall and F1."""
    items = [answers for answers in items if len(answers.scored)]
    if not items:
        return
    n_units = count_distinct([answers.scored for answers in items])
    counts_matches = all(answers.counts_matches for answers in items)
    for metric in _agreement_scores(counts_matches):
        yield metric, "", *estimate(metric, [answers.panel for answers in items], resampling)[0], n_units
    if not counts_matches:
        return
    yield from _mean_rows(items, resampling, n_units)
    if any(answers.yes_label for answers in items):
        result = infer_mean_rates(items, resampling, _yes_or_all)
        for index, rate in enumerate(RATES):
            yield rate, FOR_YES, *result[index], n_units


def _ordered_rows(answers: Answers, weight: str, resampling: Resampling) -> Iterator[Row]:
    units, scores = answers.scored, answers.item.scale.scores
    yield "weighted_kappa", "", *estimate("cohen_kappa", [answers.panel_on(units, weight)], resampling)[0], len(units)
    errors = np.abs(scores[answers.truth[units]] - scores[answers.against_the_reference[units]])
    error = mean_error(units, errors, max(errors.max(), np.ptp(scores) / len(scores)))
    yield "mean_absolute_error", "", *infer([error], only, resampling, (0, np.inf))[0], len(units)


def labels_in_use(answers: Answers) -> Array:
    """The real labels that the reference or the model gave on the scored units."""
    labels = answers.item.scale.labels
    in_use = answers.panel_as_answered.item.label_counts[: len(labels)] > 0
    return np.flatnonzero(in_use & (np.array(labels, object) != FAILED))


def averaged_labels(answers: Answers) -> Array:
    """A label that neither a human nor the codebook has costs the model recall, and is no class of its own."""
    return np.intersect1d(labels_in_use(answers), answers.known_labels)


def _yes_or_all(answers: Answers) -> Array:
    if answers.yes_label is None:
        return averaged_labels(answers)
    return np.array([answers.item.scale.labels.index(answers.yes_label)])


def infer_mean_rates(
    items: Sequence[Answers], resampling: Resampling, labels_of: Callable[[Answers], Array] = averaged_labels
) -> Inference:
    """Macro precision, recall and F1, then the weighted ones, each averaged over the items."""
    statistics = [mean_rates(answers.panel_as_answered, labels_of(answers)) for answers in items]
    n_rare = None
    if len(items) == 1:
        n_rare = items[0].panel_as_answered.item.label_counts[labels_of(items[0])].min() / 2
    return infer(statistics, lambda parts: np.mean(parts, axis=0), resampling, (0, 1), 1 / len(items), n_rare=n_rare)


def infer_label_rates(answers: Answers, resampling: Resampling) -> Inference:
    """Precision for each label, then recall, then F1."""
    return infer([label_rates(answers.panel_as_answered)], only, resampling, (0, 1), n_rare=np.inf)


def _label_rows(answers: Answers, resampling: Resampling) -> Iterator[Row]:
    result = infer_label_rates(answers, resampling)
    n_labels = len(result.estimate) // len(RATES)
    for code in labels_in_use(answers):
        for index, rate in enumerate(RATES):
            yield rate, answers.item.scale.labels[code], *result[index * n_labels + code], len(answers.scored)


def _mean_rows(items: Sequence[Answers], resampling: Resampling, n_units: int) -> Iterator[Row]:
    result = infer_mean_rates(items, resampling)
    for index, (average, rate) in enumerate(product(AVERAGES, RATES)):
        yield rate, average, *result[index], n_units
