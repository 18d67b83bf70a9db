"""A model's scores against the reference, as rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from reliability_core.data.arrays import count_distinct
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
Row = tuple[str, str, float, float, float, int]  # metric, label, estimate, lower, upper, units


def _agreement_scores(is_continuous: bool) -> list[str]:
    """Exact matches mean nothing among measurements."""
    return ["krippendorff"] if is_continuous else ["percent_agreement", "cohen_kappa", "krippendorff"]


def item_scores(answers: Answers, weight: str, resampling: Resampling) -> Iterator[Row]:
    units, scale = answers.scored, answers.item.scale
    if len(units):
        for metric in _agreement_scores(scale.is_continuous):
            yield metric, "", *estimate(metric, [answers.panel], resampling)[0], len(units)
        if answers.is_ordered:
            weighted = answers.panel_on(units, weight)
            yield "weighted_kappa", "", *estimate("cohen_kappa", [weighted], resampling)[0], len(units)
            errors = np.abs(scale.scores[answers.truth[units]] - scale.scores[answers.model[units]])
            error = mean_error(units, errors, max(errors.max(), np.ptp(scale.scores) / len(scale)))
            yield "mean_absolute_error", "", *infer([error], only, resampling, (0, np.inf))[0], len(units)
        if not scale.is_continuous:
            yield from _rate_rows(answers, resampling)
    for metric, label, statistic, bounds in probability_statistics(answers):
        yield metric, label, *infer([statistic], only, resampling, bounds)[0], len(statistic.units)


def labels_in_use(answers: Answers) -> np.ndarray:
    in_use = answers.panel_as_answered.item.label_counts > 0
    return np.flatnonzero(in_use & (np.array(answers.item.scale.labels, object) != FAILED))


def infer_mean_rates(items: Sequence[Answers], resampling: Resampling) -> Inference:
    """Macro precision, recall and F1, then the weighted ones, each averaged over the items."""
    statistics = [mean_rates(answers.panel_as_answered, labels_in_use(answers)) for answers in items]
    rarest = (
        items[0].panel_as_answered.item.label_counts[labels_in_use(items[0])].min(initial=10**6) / 2
        if len(items) == 1
        else None
    )
    return infer(statistics, lambda parts: np.mean(parts, axis=0), resampling, (0, 1), 1 / len(items), n_rare=rarest)


def infer_label_rates(answers: Answers, resampling: Resampling) -> Inference:
    """Precision for each label, then recall, then F1."""
    return infer([label_rates(answers.panel_as_answered)], only, resampling, (0, 1), n_rare=np.inf)


def _rate_rows(answers: Answers, resampling: Resampling) -> Iterator[Row]:
    n_units, labels = len(answers.scored), answers.item.scale.labels
    yield from _mean_rows([answers], resampling, n_units)
    result = infer_label_rates(answers, resampling)
    for code in labels_in_use(answers):
        for index, rate in enumerate(RATES):
            yield rate, labels[code], *result[index * max(2, len(labels)) + code], n_units


def _mean_rows(items: Sequence[Answers], resampling: Resampling, n_units: int) -> Iterator[Row]:
    result = infer_mean_rates(items, resampling)
    for index, (average, rate) in enumerate((average, rate) for average in AVERAGES for rate in RATES):
        yield rate, average, *result[index], n_units


def overall_scores(items: Sequence[Answers], resampling: Resampling) -> Iterator[Row]:
    """The pooled coefficients, and the mean over items of precision, recall and F1."""
    items = [answers for answers in items if len(answers.scored)]
    if not items:
        return
    n_units = count_distinct([answers.scored for answers in items])
    is_continuous = any(answers.item.scale.is_continuous for answers in items)
    for metric in _agreement_scores(is_continuous):
        yield metric, "", *estimate(metric, [answers.panel for answers in items], resampling)[0], n_units
    if not is_continuous:
        yield from _mean_rows(items, resampling, n_units)
