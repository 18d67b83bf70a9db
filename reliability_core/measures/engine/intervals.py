"""Estimates with intervals, for any figure made of statistics."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from reliability_core.data.arrays import DENSE_CELLS, Array, dense, ratio, side_by_side
from reliability_core.data.errors import MAX_DRAWS, require_choice, require_number
from reliability_core.data.threads import one_blas_thread
from reliability_core.measures.engine.clusters import Clusters, find_clusters
from reliability_core.measures.engine.influence import influences
from reliability_core.measures.engine.statistic import Combine, Statistic

INTERVALS = {
    "bayes": "Bayesian bootstrap",
    "percentile": "percentile bootstrap",
    "bca": "bias-corrected and accelerated bootstrap",
    "analytic": "large-sample formula",
    "wald": "simple Wald formula",
}
FORMULAS = ("analytic", "wald")
NORMAL = NormalDist()
DRAWS_AT_ONCE = 1000
# These were chosen on the first grid of the coverage study.
PULL_ALLOWED_FOR, WIDENING, WIDENING_FOR_LABELS = 0.5, 8.0, 5.0


@dataclass(frozen=True, eq=False)
class Resampling:
    """How intervals are made. ``groups`` gives each unit's group where whole groups are drawn."""

    interval: str = "bayes"
    conf_level: float = 0.95
    bootstrap: int = 1000
    seed: int = 0
    groups: Array | None = None
    are_subjects: bool = False  # a group is one subject or document, and says hardly more than one unit
    _recent_weights: dict[bytes, Array] = field(default_factory=dict, init=False, repr=False)
    _recent_prior: dict[tuple[bytes, int, int], Array] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        require_choice("interval", self.interval, INTERVALS)
        require_number("The confidence level", self.conf_level, 0.001, 0.9999)
        require_number("The number of draws (bootstrap)", self.bootstrap, 0, MAX_DRAWS, whole=True)
        require_number("The seed", self.seed, 0, 2**63, whole=True)

    @property
    def z(self) -> float:
        return NORMAL.inv_cdf((1 + self.conf_level) / 2)

    def weights(self, counts: Array) -> Iterator[Array]:
        """Drawn weights (draws, clusters), in batches. Figures over the same units reuse one matrix."""
        key = counts.tobytes()
        if (weights := self._recent_weights.get(key)) is not None:
            yield weights
            return
        rng = np.random.default_rng(self.seed)
        for start in range(0, self.bootstrap, DRAWS_AT_ONCE):
            rows = min(DRAWS_AT_ONCE, self.bootstrap - start)
            if self.interval == "bayes":
                weights = _gamma_weights(counts, rows, rng)
            else:
                weights = rng.multinomial(int(counts.sum()), counts / counts.sum(), rows).astype(float)
            if rows == self.bootstrap:
                self._recent_weights.clear()
                self._recent_weights[key] = weights
            yield weights

    def prior_weights(self, shapes: Array, n_draws: int, turn: int) -> Array:
        """(draws, pseudo-units). Each ``turn`` is independent of the others. Items with one prior share the first."""
        key = shapes.tobytes(), n_draws, turn
        if (weights := self._recent_prior.get(key)) is None:
            weights = _gamma_weights(shapes, n_draws, np.random.default_rng([self.seed, 1, turn]))
        if not turn:
            self._recent_prior.clear()
            self._recent_prior[key] = weights
        return weights


def _gamma_weights(shapes: Array, n_draws: int, rng: np.random.Generator) -> Array:
    """(draws, shapes), drawn a shape at a time: that is quicker, and it is the order that a sparse product wants."""
    weights = np.empty((len(shapes), n_draws))
    for row, shape in zip(weights, shapes.tolist(), strict=True):
        if shape == 1:
            rng.standard_exponential(out=row)
        else:
            rng.standard_gamma(shape, out=row)
    return weights.T


@dataclass(frozen=True, eq=False)
class Inference:
    """One value per figure in each array; ``draws`` is (draws, figures) and is empty for the formulas."""

    estimate: Array
    lower: Array
    upper: Array
    standard_error: Array
    draws: Array

    def __getitem__(self, figure: int) -> tuple[float, float, float]:
        return float(self.estimate[figure]), float(self.lower[figure]), float(self.upper[figure])

    @property
    def undefined_draws(self) -> int:
        return int(np.isnan(self.draws[:, 0]).sum())


def infer(
    statistics: Sequence[Statistic],
    combine: Combine,
    resampling: Resampling,
    bounds: tuple[float, float] = (-1.0, 1.0),
    prior_share: float = 1.0,
    small_sample: bool = True,
    n_rare: float | Array | None = None,
) -> Inference:
    """Estimate ``combine`` of the statistics, drawing the same units for all of them.

    ``prior_share`` scales each statistic's prior. ``small_sample`` divides the analytic variance by n - 1, not n.
    ``n_rare`` is, for one item with a few labels, the number of units that the figure mainly rests on.
    """
    estimate = combine([statistic.parts for statistic in statistics])[0]
    nothing = np.full(len(estimate), np.nan)
    result = Inference(estimate, nothing, nothing, nothing, np.zeros((0, len(estimate))))
    if not resampling.bootstrap or np.isnan(estimate).all():
        return result
    if resampling.interval in FORMULAS:
        result = _by_formula(result, statistics, combine, resampling, small_sample)
    else:
        result = _by_draws(result, statistics, combine, resampling, prior_share, n_rare)
    # With weights or gaps a kappa can fall below -1, and then that is no bound.
    lowest = np.where(estimate < bounds[0] - 1e-9, -np.inf, bounds[0])
    lower = np.where(np.isnan(estimate), np.nan, np.clip(result.lower, lowest, bounds[1]))
    upper = np.where(np.isnan(estimate), np.nan, np.clip(result.upper, lowest, bounds[1]))
    return replace(result, lower=lower, upper=upper)


def _by_formula(
    point: Inference, statistics: Sequence[Statistic], combine: Combine, resampling: Resampling, small_sample: bool
) -> Inference:
    values, counts = influences(statistics, combine, resampling.groups)
    n = counts.sum()
    variance = counts @ values**2
    if resampling.groups is not None or (small_sample and resampling.interval == "analytic"):
        variance *= ratio(n, n - 1)
    error = np.sqrt(variance)
    reach = (resampling.z if resampling.groups is None else student(resampling, n - 1)) * error
    return replace(point, lower=point.estimate - reach, upper=point.estimate + reach, standard_error=error)


def _by_draws(
    point: Inference,
    statistics: Sequence[Statistic],
    combine: Combine,
    resampling: Resampling,
    prior_share: float,
    n_rare: float | Array | None,
) -> Inference:
    estimate = point.estimate
    with one_blas_thread():
        clusters = find_clusters(statistics, resampling.groups, resampling.seed)
        draws = _draw(statistics, clusters, combine, resampling, prior_share)
    z = _bootstrap_z(resampling, clusters.counts.sum(), n_rare)
    ends = np.outer([-1, 1], np.broadcast_to(z, len(estimate)))
    if resampling.interval == "bca":
        ends = _accelerated(ends, estimate, draws, *influences(statistics, combine, resampling.groups))
    levels = [[NORMAL.cdf(end) for end in row] for row in ends.tolist()] + [[0.5] * len(estimate)]
    lower, upper, median = _quantiles(draws, np.array(levels))
    if resampling.interval == "bayes":
        # The prior and the curvature of a ratio pull the draws aside, so the end they left behind gives way.
        pull = (median - estimate) * PULL_ALLOWED_FOR
        lower = np.minimum(lower - np.maximum(pull, 0), estimate)
        upper = np.maximum(upper - np.minimum(pull, 0), estimate)
    return replace(point, lower=lower, upper=upper, draws=draws)


def _draw(
    statistics: Sequence[Statistic], clusters: Clusters, combine: Combine, resampling: Resampling, prior_share: float
) -> Array:
    """(draws, figures)."""
    rng, turns = np.random.default_rng([resampling.seed, 2]), itertools.count()

    def prior_weights(statistic: Statistic, n_draws: int) -> Array:
        return resampling.prior_weights(statistic.prior * prior_share, n_draws, next(turns))

    features = side_by_side(*clusters.features)
    edges = np.cumsum([each.shape[1] for each in clusters.features[:-1]], dtype=int)
    at_once = max(50, DENSE_CELLS // features.shape[1])
    figures = []
    for batch in resampling.weights(clusters.counts):
        for start in range(0, len(batch), at_once):
            sums = np.split(dense(batch[start : start + at_once] @ features), edges, axis=1)
            if resampling.interval == "bayes":
                parts = _parts_with_prior(statistics, sums, prior_weights, rng)
            else:
                parts = [statistic.compute(own) for statistic, own in zip(statistics, sums, strict=True)]
            figures.append(combine(parts))
    return np.concatenate(figures)


def _parts_with_prior(
    statistics: Sequence[Statistic],
    sums: list[Array],
    prior_weights: Callable[[Statistic, int], Array],
    rng: np.random.Generator,
) -> list[Array]:
    pseudo_sums: dict[object, Array] = {}
    parts = []
    for index, (statistic, own) in enumerate(zip(statistics, sums, strict=True)):
        name = statistic.prior_name or index
        if name not in pseudo_sums:
            pseudo_sums[name] = prior_weights(statistic, len(own)) @ statistic.features[len(statistic.counts) :]
        parts.append(statistic.drawn_parts(own + pseudo_sums[name], rng))
    return parts


def _bootstrap_z(resampling: Resampling, n_drawn: float, n_rare: float | Array | None) -> Any:
    """The normal quantile at which to read the draws.

    Few units or groups make the draws' spread both noisy and short, which a wider quantile allows for.
    """
    if resampling.groups is not None:  # Hesterberg's (2015) expanded quantile
        degrees = max(n_drawn - 1, 1)
        shortfall = 1 if resampling.interval != "bayes" else WIDENING if resampling.are_subjects else 2
        return student(resampling, degrees) * np.sqrt(1 + shortfall / degrees)
    if resampling.interval != "bayes":
        return resampling.z
    if n_rare is None:
        return resampling.z * np.sqrt(1 + WIDENING / max(n_drawn - 1, 1))
    # On one item with a few labels the prior does most of that, unless nearly all units share one label.
    return resampling.z * np.sqrt(1 + WIDENING_FOR_LABELS / (np.square(n_rare, dtype=float) + 8))


def student(resampling: Resampling, degrees: float) -> float:
    from scipy.special import stdtrit  # slow to import, and not every job needs it

    return float(stdtrit(max(degrees, 1), (1 + resampling.conf_level) / 2))


def _accelerated(ends: Array, estimate: Array, draws: Array, values: Array, counts: Array) -> Array:
    """Efron's (1987) correction of the normal quantiles of the two ends."""
    tied = np.abs(draws - estimate) < 1e-12
    n_draws = np.maximum((~np.isnan(draws)).sum(0), 1)
    below = (((draws < estimate) & ~tied).sum(0) + tied.sum(0) / 2) / n_draws
    bias = np.vectorize(NORMAL.inv_cdf)(np.clip(below, 0.5 / n_draws, 1 - 0.5 / n_draws))
    spread = np.sqrt(counts @ values**2)
    acceleration = np.nan_to_num(counts @ ratio(values, np.where(spread > 1e-8, spread, 0)) ** 3 / 6)
    return bias + (bias + ends) / np.maximum(1 - acceleration * (bias + ends), 1e-6)


def _quantiles(draws: Array, levels: Array) -> Array:
    """Linear quantiles of each column at its own ``levels`` (levels, figures), leaving out undefined draws."""
    ordered = np.sort(draws, axis=0)
    position = np.nan_to_num(levels) * np.maximum((~np.isnan(draws)).sum(0) - 1, 0)
    below, above = (np.take_along_axis(ordered, at.astype(int), 0) for at in (np.floor(position), np.ceil(position)))
    return np.where(np.isnan(levels), np.nan, below + (above - below) * (position % 1))
