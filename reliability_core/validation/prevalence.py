"""The share of a label in a corpus, from a model's coding corrected by humans on a random part (PPI++)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, ratio
from reliability_core.measures.engine.intervals import Inference, Resampling, infer
from reliability_core.measures.engine.statistic import Statistic, only
from reliability_core.validation.alignment import FAILED, Answers

COLUMNS = ["item", "label", "share", "estimate", "ci_lower", "ci_upper", "n_units", "n_failed"]
FEWEST_UNITS = 2  # both with and without the humans' labels


def corrected_share(units: Array, human: Array, model: Array, resampling: Resampling) -> Inference:
    """Three figures: the corrected share, the model's own and the humans'. ``human`` is NaN outside their part."""
    checked = ~np.isnan(human)
    model_weight = _model_weight(human, model, checked)

    def compute(sums: Array) -> Array:
        n_checked, by_humans, by_model, n_unchecked, by_model_alone = sums.T
        correction = ratio(by_humans - model_weight * by_model, n_checked)
        corrected = model_weight * ratio(by_model_alone, n_unchecked) + correction
        model_share = ratio(by_model + by_model_alone, n_checked + n_unchecked)
        return np.column_stack([corrected, model_share, ratio(by_humans, n_checked)])

    terms = np.column_stack([checked, np.nan_to_num(human), checked * model, ~checked, ~checked * model])
    pseudo = np.array(
        [
            [1, 0, 0, 0, 0],  # checked: neither gave the label
            [1, 0, 1, 0, 0],  # only the model did
            [1, 1, 0, 0, 0],  # only the humans did
            [1, 1, 1, 0, 0],  # both did
            [0, 0, 0, 1, 0],  # unchecked: the model did not
            [0, 0, 0, 1, 1],  # the model did
        ]
    )
    statistic = Statistic.of_units(units, terms, pseudo, prior=np.full(len(pseudo), 0.5), compute=compute)
    result = infer([statistic], only, resampling, bounds=(0, 1), small_sample=False, n_rare=np.inf)
    return replace(result, estimate=np.clip(result.estimate, 0, 1), lower=np.maximum(result.lower, 0))


def _model_weight(human: Array, model: Array, checked: Array) -> float:
    """PPI++'s lambda, which gives the least variance: 0 ignores the model, and 1 relies on it fully."""
    n_checked = checked.sum()
    n_unchecked = (~checked).sum()
    covariance = np.cov(human[checked], model[checked], ddof=0)[0, 1]
    weight = ratio(covariance, (1 + n_checked / n_unchecked) * model.var(ddof=1))
    return float(np.clip(np.nan_to_num(weight), 0, 1))


def prevalence_table(pool: Sequence[Answers], resampling: Resampling) -> pd.DataFrame:
    """Per label (of a yes/no item, only yes): the model's share, the humans' and the corrected one."""
    rows = [row for answers in pool for row in _item_rows(answers, resampling)]
    return pd.DataFrame(rows, columns=COLUMNS)


def _item_rows(answers: Answers, resampling: Resampling) -> Iterator[tuple[object, ...]]:
    item = answers.item
    has_answer = answers.model >= 0
    usable = has_answer & ~(answers.refused | answers.unlisted | answers.blank)
    units = np.flatnonzero(usable | answers.judged)
    n_judged = answers.judged.sum()
    if item.scale.is_continuous or not usable.any() or min(n_judged, len(units) - n_judged) < FEWEST_UNITS:
        return
    n_failed = int((~usable & (answers.judged | has_answer)).sum())
    labels = [label for label in item.scale.labels if label != FAILED]
    codes = [labels.index(answers.yes_label)] if answers.yes_label else range(len(labels))
    for code in codes:
        gave_label = answers.model == code
        # On the humans' units, the model's own share stands in for a failure, so that failing biases nothing.
        model = np.where(usable, gave_label, gave_label[usable].mean())
        human = _reference_has_label(answers, code)
        result = corrected_share(units, human[units], model[units], resampling)
        yield item.name, labels[code], "model", *result[1], len(units), n_failed
        yield item.name, labels[code], "humans", *result[2], n_judged, n_failed
        yield item.name, labels[code], "corrected", *result[0], len(units), n_failed


def _reference_has_label(answers: Answers, code: int) -> Array:
    """(units,): 1 or 0. Dropping ties would undo the random draw, so a tied unit counts by its share of the votes."""
    item = answers.item
    n_units = len(answers.judged)
    votes = np.bincount(item.unit, item.label == code, n_units)
    vote_share = ratio(votes, np.bincount(item.unit, minlength=n_units))
    return np.where(answers.truth >= 0, answers.truth == code, vote_share)
