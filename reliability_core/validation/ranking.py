"""Several models, prompts or runs side by side."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, count_distinct
from reliability_core.measures.engine.intervals import Resampling, infer
from reliability_core.measures.engine.statistic import pooled
from reliability_core.validation.alignment import Answers

FIGURE_COLUMNS = ["estimate", "ci_lower", "ci_upper"]
TIE_DECIMALS = 12  # rounding error must not break a tie
RUN_SUFFIX = re.compile(r"(?:[\s_.-]*(?:run|rep|repeat|seed|trial|#)|[\s_.-]r)[\s_.-]*\d+\)?$", re.IGNORECASE)


def rank_models(by_model: Mapping[str, Sequence[Answers]], resampling: Resampling) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Alpha with the reference on the units that every model answered, and each pair's paired difference."""
    models = list(by_model)
    shared = _answered_by_all(by_model)
    if not shared:
        ranking = pd.DataFrame(columns=["rank", "model", *FIGURE_COLUMNS, "n_units"])
        return ranking, pd.DataFrame(columns=["better", "worse", *FIGURE_COLUMNS])
    n_items = len(shared)
    statistics = [
        answers[index].panel_on(units).statistic("krippendorff")
        for index in range(len(models))
        for answers, units in shared
    ]

    def alphas(parts: list[Array]) -> Array:
        """(draws, models), each pooled over the items."""
        return np.hstack([pooled(parts[start : start + n_items]) for start in range(0, len(parts), n_items)])

    order = np.argsort(-alphas([statistic.parts for statistic in statistics])[0], kind="stable")
    better, worse = np.array(list(combinations(order, 2)), int).reshape(-1, 2).T

    def combine(parts: list[Array]) -> Array:
        values = alphas(parts)
        return np.hstack([values[:, order], values[:, better] - values[:, worse]])

    result = infer(statistics, combine, resampling, bounds=(-2, 2), prior_share=1 / n_items)
    figures = pd.DataFrame(np.column_stack([result.estimate, result.lower, result.upper]), columns=FIGURE_COLUMNS)
    names = np.array(models, object)
    ranking = figures[: len(models)].clip(-1, 1)
    ranking.insert(0, "model", names[order])
    ranking.insert(0, "rank", ranking.estimate.round(TIE_DECIMALS).rank(method="min", ascending=False).astype("Int64"))
    ranking["n_units"] = count_distinct([units for _, units in shared])
    differences = figures[len(models) :].reset_index(drop=True)
    differences.insert(0, "better", names[better])
    differences.insert(1, "worse", names[worse])
    return ranking, differences


def _answered_by_all(by_model: Mapping[str, Sequence[Answers]]) -> list[tuple[Sequence[Answers], Array]]:
    """For each item that has any: every model's answers, and the units with a reference that all models answered."""
    shared: list[tuple[Sequence[Answers], Array]] = []
    for answers in zip(*by_model.values(), strict=True):
        is_scored = [(each.model >= 0) & (each.truth >= 0) for each in answers]
        units = np.flatnonzero(np.all(is_scored, axis=0))
        if len(units):
            shared.append((answers, units))
    return shared


def repeated_runs(models: Sequence[str]) -> dict[str, list[str]]:
    """Models whose names differ only in a run number, such as ``gpt_run1`` and ``gpt_run2``."""
    runs = defaultdict(list)
    for model in models:
        runs[RUN_SUFFIX.sub("", model).rstrip(" (") or "model"].append(model)
    return {name: own for name, own in runs.items() if len(own) > 1}
