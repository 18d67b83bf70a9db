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

RUN_SUFFIX = re.compile(r"(?:[\s_.-]*(?:run|rep|repeat|seed|trial|#)|[\s_.-]r)[\s_.-]*\d+\)?$", re.IGNORECASE)


def rank_models(by_model: Mapping[str, Sequence[Answers]], resampling: Resampling) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Alpha with the reference on the units that every model answered, and each pair's paired difference."""
    models = list(by_model)
    shared = []
    for items in zip(*by_model.values(), strict=True):
        units = np.flatnonzero(np.all([(each.model >= 0) & (each.truth >= 0) for each in items], axis=0))
        shared += [(items, units)] if len(units) else []
    columns = ["estimate", "ci_lower", "ci_upper"]
    if not shared:
        return pd.DataFrame(columns=["rank", "model", *columns, "n_units"]), pd.DataFrame(
            columns=["better", "worse", *columns]
        )
    statistics = [
        items[index].panel_on(units).statistic("krippendorff")
        for index in range(len(models))
        for items, units in shared
    ]

    def alphas(parts: list[Array]) -> Array:
        return np.hstack([pooled(parts[start : start + len(shared)]) for start in range(0, len(parts), len(shared))])

    order = np.argsort(-alphas([statistic.parts for statistic in statistics])[0], kind="stable")
    better, worse = np.array(list(combinations(order, 2)), int).reshape(-1, 2).T

    def combine(parts: list[Array]) -> Array:
        values = alphas(parts)
        return np.hstack([values[:, order], values[:, better] - values[:, worse]])

    result = infer(statistics, combine, resampling, (-2, 2), 1 / len(shared))
    figures = pd.DataFrame(np.column_stack([result.estimate, result.lower, result.upper]), columns=columns)
    names = np.array(models, object)
    ranking = figures[: len(models)].clip(-1, 1)
    ranking.insert(0, "model", names[order])
    ranking.insert(0, "rank", ranking.estimate.round(12).rank(method="min", ascending=False).astype("Int64"))
    differences = pd.DataFrame(
        {"better": names[better], "worse": names[worse], **figures[len(models) :].reset_index(drop=True)}
    )
    return ranking.assign(n_units=count_distinct([units for _, units in shared])), differences


def repeated_runs(models: Sequence[str]) -> dict[str, list[str]]:
    """Models whose names differ only in a run number, such as ``gpt_run1`` and ``gpt_run2``."""
    runs = defaultdict(list)
    for model in models:
        runs[RUN_SUFFIX.sub("", model).rstrip(" (") or "model"].append(model)
    return {name: own for name, own in runs.items() if len(own) > 1}
