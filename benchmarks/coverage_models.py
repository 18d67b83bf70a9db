"""Simulated studies of a model against humans, for the coverage study."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.planning.simulate import nominal_table, ratings_of_table
from reliability_core.validation.alignment import line_up
from reliability_core.validation.gap import find_triples, infer_gap
from reliability_core.validation.prevalence import corrected_share
from reliability_core.validation.scores import averaged_labels, infer_label_rates, infer_mean_rates

CORPUS_PER_CHECKED_UNIT = 10
MODEL_SLIPS = 0.2


def _humans_and_model(n_units: int, shares: Sequence[float], agreement: float, rng: np.random.Generator) -> Array:
    """Three humans, and a model that gives the rarest label a fifth too often."""
    table = nominal_table(n_units, 4, shares, agreement, rng)
    table[rng.random(n_units) < MODEL_SLIPS * shares[-1], 3] = len(shares) - 1
    return table


@cache
def _true_f1(shares: Sequence[float], agreement: float) -> Array:
    truth, answer = _humans_and_model(1_000_000, shares, agreement, np.random.default_rng(0))[:, [0, 3]].T
    return 2 * np.bincount(truth[truth == answer]) / (np.bincount(truth) + np.bincount(answer))


def simulate_model_study(
    figure: str, shares: Sequence[float], n: int, agreement: float, rng: np.random.Generator, seed: int, draws: int
) -> Callable[[str], tuple[float, float, float]]:
    n_units = n * CORPUS_PER_CHECKED_UNIT if figure == "prevalence" else n
    table, last = _humans_and_model(n_units, shares, agreement, rng), len(shares) - 1
    item = ratings_of_table(table, [str(code) for code in range(len(shares))]).item()
    answers = line_up(item, n_units, [0, 1, 2], 0, 3)
    triples = find_triples(answers) if figure == "gap" else None

    def interval(method: str) -> tuple[float, float, float]:
        resampling = Resampling(method, 0.95, draws, seed)
        if triples:
            return infer_gap([triples], resampling).gap
        if figure == "prevalence":
            human = np.where(np.arange(n_units) < n, table[:, 0] == last, np.nan)
            return corrected_share(np.arange(n_units), human, (table[:, 3] == last) * 1.0, resampling)[0]
        if figure == "f1":
            return infer_label_rates(answers, resampling)[2 * len(shares) + last]
        # A macro mean is over the labels in the sample, so its true value is the mean over those labels.
        true_f1 = _true_f1(shares, agreement)
        return tuple(
            np.add(
                infer_mean_rates([answers], resampling)[2], true_f1.mean() - true_f1[averaged_labels(answers)].mean()
            )
        )

    return interval
