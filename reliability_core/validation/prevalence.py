"""The share of a label in a corpus, from a model's coding corrected by humans on a random part (PPI++)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, ratio
from reliability_core.measures.engine.intervals import Inference, Resampling, infer
from reliability_core.measures.engine.statistic import Statistic, only
from reliability_core.validation.alignment import FAILED, Answers


def corrected_share(units: Array, human: Array, model: Array, resampling: Resampling) -> Inference:
    """Three figures: the corrected share, the model's own and the humans'. ``human`` is NaN outside their part."""
    checked = ~np.isnan(human)
    n, n_rest = checked.sum(), (~checked).sum()
    covariance = np.cov(human[checked], model[checked], ddof=0)[0, 1]
    trust = float(np.clip(np.nan_to_num(ratio(covariance, (1 + n / n_rest) * model.var(ddof=1))), 0, 1))

    def compute(sums: Array) -> Array:
        count, by_humans, by_model, rest, by_model_alone = sums.T
        corrected = trust * ratio(by_model_alone, rest) + ratio(by_humans - trust * by_model, count)
        return np.column_stack([corrected, ratio(by_model + by_model_alone, count + rest), ratio(by_humans, count)])

    terms = np.column_stack([checked, np.nan_to_num(human), checked * model, ~checked, ~checked * model])
    pseudo = np.array(
        [[1, 0, 0, 0, 0], [1, 0, 1, 0, 0], [1, 1, 0, 0, 0], [1, 1, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 1, 1]]
    )
    statistic = Statistic.of_units(units, terms, pseudo, np.full(6, 0.5), compute)
    result = infer([statistic], only, resampling, (0, 1), small_sample=False, n_rare=np.inf)
    return replace(result, estimate=np.clip(result.estimate, 0, 1), lower=np.maximum(result.lower, 0))


def prevalence_table(pool: Sequence[Answers], resampling: Resampling) -> pd.DataFrame:
    """Per label (of a yes/no item, only yes): the model's share, the humans' and the corrected one."""
    rows = []
    for answers in pool:
        item, judged = answers.item, answers.judged
        usable = (answers.model >= 0) & ~(answers.refused | answers.unlisted | answers.blank)
        units, n_failed = np.flatnonzero(usable | judged), int((~usable & (judged | (answers.model >= 0))).sum())
        if item.scale.is_continuous or not usable.any() or not 1 < judged.sum() < len(units) - 1:
            continue
        labels = [label for label in item.scale.labels if label != FAILED]
        for code in [labels.index(answers.yes_label)] if answers.yes_label else range(len(labels)):
            # Dropping ties would undo the random draw, so a tied unit counts by its share of the votes.
            votes = ratio(*(np.bincount(item.unit, weights, len(judged)) for weights in (item.label == code, None)))
            human = np.where(answers.truth >= 0, answers.truth == code, votes)
            said = answers.model == code
            # On the humans' units, the model's own share stands in for a failure, so that failing biases nothing.
            model = np.where(usable, said, said[usable].mean())
            result = corrected_share(units, human[units], model[units], resampling)
            for figure, kind, n_units in (
                (1, "model", len(units)),
                (2, "humans", judged.sum()),
                (0, "corrected", len(units)),
            ):
                rows.append((item.name, labels[code], kind, *result[figure], n_units, n_failed))
    return pd.DataFrame(
        rows, columns=["item", "label", "share", "estimate", "ci_lower", "ci_upper", "n_units", "n_failed"]
    )
