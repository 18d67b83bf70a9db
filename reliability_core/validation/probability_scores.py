"""Scores and curves for a model that gives probabilities."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, midranks, ratio
from reliability_core.data.labels import find_label, numbers
from reliability_core.measures.engine.statistic import Statistic
from reliability_core.validation.alignment import FAILED, Answers
from reliability_core.validation.classification import mean_error

CHOSEN = "(chosen answer)"
CALIBRATION_BINS = 10
THRESHOLD_STEPS = 20
Score = tuple[str, str, Statistic, tuple[float, float]]  # metric, label, statistic, bounds


@dataclass(frozen=True)
class Forecast:
    """Probabilities on ``units``: by label code where they are known, and of the model's own answer.

    A label that is not on the scale, as nobody chose it, has the code ``-1 - its column`` in the probabilities.
    """

    units: Array
    by_label: dict[int, Array]
    chosen: Array | None
    is_complete: bool


def forecast_of(answers: Answers, on: Array) -> Forecast | None:
    """The model's probabilities for the units where ``on`` is true."""
    given = answers.probabilities
    if given is None:
        return None
    labels = [label for label in answers.item.scale.labels if label != FAILED]
    usable = on[given.unit] & ~np.isnan(given.values).all(1)
    if not given.labels:  # the probability of a refusal says nothing about the labels
        has_failed = answers.refused | answers.unlisted | answers.blank
        usable &= ~has_failed[given.unit] & (answers.model[given.unit] >= 0)
    units = given.unit[usable]
    if not len(units):
        return None
    values = np.nan_to_num(given.values[usable])
    if given.labels:
        codes = [find_label(labels, label) for label in given.labels]
        return _forecast_by_label(units, values, codes=codes, n_labels=len(labels))
    chosen = values[:, 0]
    if len(labels) != 2:
        return Forecast(units, by_label={}, chosen=chosen, is_complete=False)
    by_label = {code: np.where(answers.model[units] == code, chosen, 1 - chosen) for code in (0, 1)}
    return Forecast(units, by_label=by_label, chosen=chosen, is_complete=True)


def _forecast_by_label(units: Array, values: Array, *, codes: list[int | None], n_labels: int) -> Forecast:
    """From ``values`` (units, codes). A single label without a column gets what the others leave."""
    absent = [code for code in range(n_labels) if code not in codes]
    if not absent and len(codes) > 1:  # top-k log-probabilities seldom add up to one
        values = np.nan_to_num(ratio(values, values.sum(1, keepdims=True)), nan=1 / len(codes))
    by_label = {-1 - column if code is None else code: values[:, column] for column, code in enumerate(codes)}
    if len(absent) == 1:
        by_label[absent[0]] = np.maximum(1 - values.sum(1), 0)
    return Forecast(units, by_label=by_label, chosen=None, is_complete=len(absent) <= 1)


def probability_statistics(answers: Answers) -> Iterator[Score]:
    """Each score that the probabilities given support."""
    if answers.soft_truth is not None:
        if brier := _brier_against_shares(answers):
            yield "brier", "", brier, (0, 2)
        return
    forecast = forecast_of(answers, answers.truth >= 0)
    if forecast is None:
        return
    labels = answers.item.scale.labels
    truth = answers.truth[forecast.units]
    if forecast.is_complete:
        errors = sum((stated - (truth == code)) ** 2 for code, stated in forecast.by_label.items())
        yield "brier", "", mean_error(forecast.units, np.asarray(errors), worst=2), (0, 2)
        if ranked := _ranked_probability_score(answers, forecast):
            yield "ranked_probability_score", "", ranked, (0, 1)
    for code, stated in sorted(forecast.by_label.items()):
        is_positive = truth == code
        if code >= 0 and is_positive.any() and not is_positive.all():
            yield "auc", labels[code], _auc(forecast.units, stated, is_positive), (0, 1)


def _brier_against_shares(answers: Answers) -> Statistic | None:
    """For a reference that is itself the probability of one label."""
    reference = answers.soft_truth
    if reference is None:
        return None
    share = np.full(len(answers.model), np.nan)
    share[reference.unit] = reference.values[:, 0]
    forecast = forecast_of(answers, ~np.isnan(share))
    code = find_label(answers.item.scale.labels, reference.labels[0])
    if forecast is None or code not in forecast.by_label:
        return None
    errors = 2 * (forecast.by_label[code] - share[forecast.units]) ** 2
    return mean_error(forecast.units, errors, worst=max(errors.max(), 0.5))


def _ranked_probability_score(answers: Answers, forecast: Forecast) -> Statistic | None:
    """None unless every label has a place in an order."""
    scale = answers.item.scale
    if not answers.is_ordered or len(scale.labels) < 2:
        return None
    # A label that nobody chose has a negative code, and takes its place by its value.
    column_values = numbers(answers.probabilities.labels if answers.probabilities else ())
    scores = {code: scale.scores[code] if code >= 0 else column_values[-1 - code] for code in forecast.by_label}
    if np.isnan(list(scores.values())).any():
        return None
    truth = answers.truth[forecast.units]
    order = sorted(scores, key=lambda code: scores[code])
    errors = [forecast.by_label[code] - (truth == code) for code in order]  # (labels, units)
    cumulative_errors = np.cumsum(errors, axis=0)[:-1]
    return mean_error(forecast.units, (cumulative_errors**2).mean(0), worst=1)


def _auc(units: Array, scores: Array, is_positive: Array) -> Statistic:
    """From each unit's placement among the other class, with midranks (DeLong and others, 1988)."""
    is_negative = ~is_positive
    _, rank = np.unique(scores, return_inverse=True)
    negatives_below = midranks(np.bincount(rank, is_negative))[rank] / is_negative.sum()
    positives_above = 1 - midranks(np.bincount(rank, is_positive))[rank] / is_positive.sum()
    observed = negatives_below[is_positive].mean()
    terms = np.column_stack([is_positive, is_positive * negatives_below, is_negative, is_negative * positives_above])

    def compute(sums: Array) -> Array:
        n_positive, positive_placements, n_negative, negative_placements = np.split(sums, 4, axis=1)
        return ratio(positive_placements, n_positive) + ratio(negative_placements, n_negative) - observed

    pseudo = np.array([[1, 0.5, 0, 0], [0, 0, 1, 0.5]])  # a unit of each class that ranks at chance
    return Statistic.of_units(units, terms, pseudo, prior=np.full(2, 0.5), compute=compute)


def _outcomes(answers: Answers) -> tuple[str, Array, Array] | None:
    """Probabilities with what came of them: for yes, for the one label given, or else for the chosen answer."""
    forecast = forecast_of(answers, answers.truth >= 0)
    if forecast is None:
        return None
    labels = answers.item.scale.labels
    truth = answers.truth[forecast.units]
    known = [code for code in forecast.by_label if code >= 0]
    if len(known) > 2:
        table = np.array([forecast.by_label[code] for code in known])
        return CHOSEN, table.max(0), np.array(known)[table.argmax(0)] == truth
    if known:
        code = next((code for code in known if labels[code] == answers.yes_label), known[0])
        return labels[code], forecast.by_label[code], truth == code
    if forecast.chosen is None:
        return None
    return CHOSEN, forecast.chosen, answers.model[forecast.units] == truth


def calibration(answers: Answers) -> pd.DataFrame:
    """In ten bins of stated probability: its mean, and how often the reference bore it out."""
    label, stated, happened = _outcomes(answers) or ("", np.zeros(0), np.zeros(0))
    bins = np.minimum((stated * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    table = pd.DataFrame({"stated": stated, "observed": happened}).groupby(bins)
    return table.mean().assign(n_units=table.size(), label=label).reset_index(drop=True)


def thresholds(answers: Answers) -> pd.DataFrame:
    """Precision and recall if the model said yes from each probability on."""
    label, stated, happened = _outcomes(answers) or (CHOSEN, np.zeros(0), np.zeros(0, bool))
    cuts = np.zeros(0) if label == CHOSEN else np.arange(1, THRESHOLD_STEPS) / THRESHOLD_STEPS
    n_yes = _count_at_least(stated, cuts)
    hits = _count_at_least(stated[happened], cuts)
    n_true = happened.sum()
    return pd.DataFrame(
        {
            "threshold": cuts,
            "precision": ratio(hits, n_yes),
            "recall": ratio(hits, n_true),
            "f1": ratio(2 * hits, n_yes + n_true),
            "label": label,
        }
    )


def _count_at_least(values: Array, cuts: Array) -> Array:
    return len(values) - np.searchsorted(np.sort(values), cuts)
