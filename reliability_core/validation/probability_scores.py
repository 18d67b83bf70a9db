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


@dataclass(frozen=True)
class Forecast:
    """Probabilities on ``units``: by label code where they are known, and of the model's own answer."""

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
        usable &= ~(answers.refused | answers.unlisted | answers.blank)[given.unit] & (answers.model[given.unit] >= 0)
    units, values = given.unit[usable], np.nan_to_num(given.values[usable])
    if not len(units):
        return None
    if not given.labels:
        chosen = values[:, 0]
        both = {code: np.where(answers.model[units] == code, chosen, 1 - chosen) for code in (0, 1)}
        return Forecast(units, both if len(labels) == 2 else {}, chosen, len(labels) == 2)
    codes = [find_label(labels, label) for label in given.labels]
    absent = [code for code in range(len(labels)) if code not in codes]
    if not absent and len(codes) > 1:  # top-k log-probabilities seldom add up to one
        values = np.nan_to_num(ratio(values, values.sum(1, keepdims=True)), nan=1 / len(codes))
    by_label = {-1 - index if code is None else code: values[:, index] for index, code in enumerate(codes)}
    if len(absent) == 1:
        by_label[absent[0]] = np.maximum(1 - values.sum(1), 0)
    return Forecast(units, by_label, None, len(absent) <= 1)


def probability_statistics(answers: Answers) -> Iterator[tuple[str, str, Statistic, tuple[float, float]]]:
    """(metric, label, statistic, bounds) for each score that the probabilities given support."""
    labels = answers.item.scale.labels
    if (soft := answers.soft_truth) is not None:
        share = np.full(len(answers.model), np.nan)
        share[soft.unit] = soft.values[:, 0]
        forecast, target = forecast_of(answers, ~np.isnan(share)), find_label(labels, soft.labels[0])
        if forecast and target in forecast.by_label:
            errors = 2 * (forecast.by_label[target] - share[forecast.units]) ** 2
            yield "brier", "", mean_error(forecast.units, errors, max(errors.max(), 0.5)), (0, 2)
        return
    forecast = forecast_of(answers, answers.truth >= 0)
    if forecast is None:
        return
    truth = answers.truth[forecast.units]
    if forecast.is_complete:
        errors = sum((p - (truth == code)) ** 2 for code, p in forecast.by_label.items())
        yield "brier", "", mean_error(forecast.units, np.asarray(errors), 2), (0, 2)
    if forecast.is_complete and answers.is_ordered and len(labels) > 1:
        # A label that nobody chose has a negative code, and takes its place by its value.
        unchosen = numbers(answers.probabilities.labels if answers.probabilities else ())
        places = {
            code: answers.item.scale.scores[code] if code >= 0 else unchosen[-1 - code] for code in forecast.by_label
        }
        if not np.isnan(list(places.values())).any():
            order = sorted(places, key=places.__getitem__)
            gaps = np.cumsum([forecast.by_label[code] - (truth == code) for code in order], axis=0)[:-1]
            yield "ranked_probability_score", "", mean_error(forecast.units, (gaps**2).mean(0), 1), (0, 1)
    for code, p in sorted(forecast.by_label.items()):
        if code >= 0 and 0 < (truth == code).sum() < len(truth):
            yield "auc", labels[code], _auc(forecast.units, p, truth == code), (0, 1)


def _auc(units: Array, scores: Array, is_positive: Array) -> Statistic:
    """From each unit's placement among the other class, with midranks (DeLong and others, 1988)."""
    place = np.unique(scores, return_inverse=True)[1]
    below = [midranks(np.bincount(place, side))[place] / side.sum() for side in (~is_positive, is_positive)]
    observed = below[0][is_positive].mean()
    terms = np.column_stack([is_positive, is_positive * below[0], ~is_positive, ~is_positive * (1 - below[1])])

    def compute(sums: Array) -> Array:
        return ratio(sums[:, 1:2], sums[:, :1]) + ratio(sums[:, 3:], sums[:, 2:3]) - observed

    pseudo = np.array([[1, 0.5, 0, 0], [0, 0, 1, 0.5]])  # a unit of each class that ranks at chance
    return Statistic.of_units(units, terms, pseudo, np.full(2, 0.5), compute)


def _outcomes(answers: Answers) -> tuple[str, Array, Array] | None:
    """Probabilities with what came of them: for yes, for the one label given, or else for the chosen answer."""
    forecast, scale = forecast_of(answers, answers.truth >= 0), answers.item.scale
    if forecast is None:
        return None
    truth, known = answers.truth[forecast.units], [code for code in forecast.by_label if code >= 0]
    if len(known) > 2:
        table = np.array([forecast.by_label[code] for code in known])
        return CHOSEN, table.max(0), np.array(known)[table.argmax(0)] == truth
    if known:
        code = next((code for code in known if scale.labels[code] == answers.yes_label), known[0])
        return scale.labels[code], forecast.by_label[code], truth == code
    return None if forecast.chosen is None else (CHOSEN, forecast.chosen, answers.model[forecast.units] == truth)


def calibration(answers: Answers) -> pd.DataFrame:
    """In ten bins of stated probability: its mean, and how often the reference bore it out."""
    label, stated, happened = _outcomes(answers) or ("", np.zeros(0), np.zeros(0))
    bins = np.minimum((stated * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    table = pd.DataFrame({"stated": stated, "observed": happened}).groupby(bins)
    return table.mean().assign(n_units=table.size(), label=label).reset_index(drop=True)


def thresholds(answers: Answers) -> pd.DataFrame:
    """Precision and recall if the model said yes from each probability on."""
    label, stated, happened = _outcomes(answers) or (CHOSEN, np.zeros(0), np.zeros(0, bool))
    cuts = np.arange(1, 20) / 20 if label != CHOSEN else np.zeros(0)
    said, hits = (len(own) - np.searchsorted(np.sort(own), cuts) for own in (stated, stated[happened]))
    rates = {"precision": ratio(hits, said), "recall": ratio(hits, happened.sum())}
    return pd.DataFrame({"threshold": cuts, **rates, "f1": ratio(2 * hits, said + happened.sum()), "label": label})
