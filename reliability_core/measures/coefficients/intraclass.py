"""Intraclass correlations and Kendall's W, from the two-way analysis of variance of complete units."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reliability_core.data.arrays import Array, midranks, ratio, side_by_side
from reliability_core.measures.engine.patterns import Patterns
from reliability_core.measures.engine.statistic import Statistic


class MeanSquares(NamedTuple):
    n: Array
    k: int
    units: Array
    coders: Array
    error: Array
    within: Array


def _moments(scores: Array) -> Array:
    """From (patterns, coders) scores: a count, the squared row mean, the squares about it, and each score."""
    scores = (scores - scores.mean()) / (np.ptp(scores) or 1.0)
    means = scores.mean(1)
    return side_by_side(np.ones(len(scores)), means**2, ((scores - means[:, None]) ** 2).sum(1), scores)


def mean_squares(sums: Array) -> MeanSquares:
    n, k, totals = sums[:, 0], sums.shape[1] - 3, sums[:, 3:]
    units = k * (sums[:, 1] - ratio(totals.mean(1) ** 2, n))
    coders = ratio(k * totals.var(1), n)
    error = np.maximum(sums[:, 2] - coders, 0)
    return MeanSquares(
        n, k, ratio(units, n - 1), coders / (k - 1), ratio(error, (n - 1) * (k - 1)), ratio(sums[:, 2], n * (k - 1))
    )


def icc(patterns: Patterns, scores: Array, model: int, averaged: bool) -> Statistic:
    """Shrout and Fleiss (1979), as error variance over total variance."""

    def variances(squares: MeanSquares) -> Array:
        residual = squares.within if model == 1 else squares.error
        noise = residual + (ratio(squares.coders - squares.error, squares.n) if model == 2 else 0)
        noise = noise / squares.k if averaged else noise
        return np.column_stack([noise, np.maximum((squares.units - residual) / squares.k + noise, 0)])

    features = _moments(scores[patterns.label].reshape(-1, patterns.n_coders))
    statistic = Statistic.on(patterns, features, lambda sums: variances(mean_squares(sums)))
    if model != 2:
        return statistic

    def for_other_coders(sums: Array, rng: np.random.Generator) -> Array:
        """The coders' mean square is a generalized pivot, as in Tian and Cappelleri (2004)."""
        observed = mean_squares(statistic.sums[None])
        coders = observed.coders * (observed.k - 1) / rng.chisquare(observed.k - 1, len(sums))
        return variances(mean_squares(sums)._replace(n=observed.n, coders=coders))

    return replace(statistic, compute_drawn=for_other_coders)


def icc_interval(statistic: Statistic, model: int, averaged: bool, conf_level: float) -> tuple[float, float]:
    """The F interval of McGraw and Wong (1996); Spearman-Brown carries it to the mean of the coders."""
    from scipy.special import fdtri

    n, k, units, coders, error, within = (float(np.ravel(part)[0]) for part in mean_squares(statistic.sums[None]))
    if within < 1e-15 or (model == 3 and error < 1e-15):
        return 1.0, 1.0
    residual, degrees, offset = (within, n * (k - 1), 0.0) if model == 1 else (error, (n - 1) * (k - 1), 0.0)
    if model == 2:
        offset = k * (coders - error) / n
        single = float(ratio(units - error, units + (k - 1) * error + offset))
        a, b = k * single * coders, (n * (1 + (k - 1) * single) - k * single) * error
        degrees = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / degrees or np.nan)  # Satterthwaite
    quantile = (1 + conf_level) / 2
    scaled = np.array([units / fdtri(n - 1, degrees, quantile), units * fdtri(degrees, n - 1, quantile)])
    ends = ratio(scaled - residual, scaled + (k - 1) * residual + offset)
    if averaged:
        ends = np.where(1 + (k - 1) * ends > 0, ratio(k * ends, 1 + (k - 1) * ends), -np.inf)
    return float(ends[0]), float(ends[1])


def kendall_w(patterns: Patterns, scores: Array) -> Statistic:
    """Kendall's W with ties corrected: the share of the variance of the coders' ranks that lies between units."""
    given = scores[patterns.label].reshape(-1, patterns.n_coders)
    weights = np.append(patterns.counts, np.zeros(len(patterns.prior)))
    ranks = np.empty(given.shape)
    for coder, column in enumerate(given.T):
        place = np.unique(column, return_inverse=True)[1]
        ranks[:, coder] = midranks(np.bincount(place, weights))[place]

    def compute(sums: Array) -> Array:
        squares = mean_squares(sums)
        error = squares.error * (squares.k - 1)
        return np.column_stack([error, error + squares.units])

    return Statistic.on(patterns, _moments(ranks), compute)
