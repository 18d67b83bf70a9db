"""An item's variance due to units, coders and error, with draws from which any figure of them gets its interval."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, ratio
from reliability_core.data.ratings import Item
from reliability_core.measures.coefficients.reml import Fitted, NoFit, fit_crossed, fit_one_way
from reliability_core.measures.engine.intervals import Inference, Resampling

FEWEST_UNITS = 5
DRAWS_AT_LEAST = 10_000  # they cost little, as they never touch the ratings


class Variances(NamedTuple):
    """Numbers, or arrays of draws."""

    units: Any
    coders: Any
    error: Any

    def icc(self, model: int, n_averaged: float = 1) -> Any:
        noise = self.error if model == 3 else self.coders + self.error
        return ratio(self.units, self.units + noise / n_averaged)


@dataclass(frozen=True, eq=False)
class Design:
    """Codes are from 0 without gaps. ``coder`` is None where each unit is taken to have coders of its own."""

    units: Array  # as the ratings number them
    unit: Array
    coder: Array | None
    scores: Array

    @property
    def n_coders(self) -> int:
        return 1 if self.coder is None else int(self.coder.max()) + 1

    @property
    def error_degrees(self) -> int:
        return len(self.scores) - len(self.units) - self.n_coders + 1


@dataclass(frozen=True, eq=False)
class VarianceFit:
    design: Design
    variances: Variances

    @property
    def ratings_per_unit(self) -> float:
        """Their harmonic mean."""
        return float(1 / np.mean(1 / np.bincount(self.design.unit)))

    def infer(
        self, figure: Callable[[Variances], Any], resampling: Resampling, are_coders_sampled: bool = True
    ) -> Inference:
        estimate, nothing = np.array([figure(self.variances)], float), np.full(1, np.nan)
        if not resampling.bootstrap or not self.variances.error:
            return Inference(estimate, nothing, nothing, nothing, np.zeros((0, 1)))
        drawn = self._draws(resampling)
        draws = figure(drawn if are_coders_sampled else drawn._replace(coders=self.variances.coders))[:, None]
        lower, upper = np.quantile(draws, [(1 - resampling.conf_level) / 2, (1 + resampling.conf_level) / 2], axis=0)
        return Inference(estimate, np.minimum(lower, estimate), np.maximum(upper, estimate), draws.std(0), draws)

    def _draws(self, resampling: Resampling) -> Variances:
        """Generalized pivots of the three mean squares of a balanced design that is like this one."""
        design, fitted = self.design, self.variances
        rng, n_draws = np.random.default_rng(resampling.seed), max(resampling.bootstrap, DRAWS_AT_LEAST)
        n_ratings, n_units = len(design.scores), len(design.units)
        n_apart = n_units if resampling.groups is None else len(np.unique(resampling.groups[design.units]))
        means, residuals = _means_and_residuals(design)

        def pivot(mean_square: float, degrees: float) -> Array:
            return mean_square * degrees / rng.chisquare(degrees, n_draws)

        def factor(variance: float, weight: float, degrees: float) -> Array:
            return np.maximum(pivot(fitted.error + weight * variance, degrees) - error, 0) / weight

        share = n_apart / n_units  # a group is taken to say no more than one unit does
        kept = design.error_degrees / len(residuals)  # taking out the means thins the residuals' tails
        error = pivot(
            fitted.error, _for_tails(design.error_degrees * share, residuals, len(residuals) * share * kept**2)
        )
        unit_weight = (n_ratings - design.n_coders) / (n_units - 1)
        units = factor(fitted.units, unit_weight, _for_tails(n_apart - 1, means, n_apart))
        if design.coder is None:
            return Variances(units, 0.0, error)
        coder_weight = (n_ratings - n_units) / (design.n_coders - 1)
        return Variances(units, factor(fitted.coders, coder_weight, design.n_coders - 1), error)


def _for_tails(degrees: float, values: Array, n_independent: float) -> float:
    """Fewer degrees of freedom where the tails are heavy, as a variance is then known less well.

    A sample seldom shows all of its tails, so their weight is taken to be one standard error more.
    """
    excess = np.nan_to_num(ratio(np.mean((values - values.mean()) ** 4), values.var() ** 2) - 3)
    excess = max(float(excess), 0) + np.sqrt(24 / len(values))
    return max(2 / (2 / max(degrees, 1) + excess / n_independent), 1)


def _means_and_residuals(design: Design) -> tuple[Array, Array]:
    """In standard units. The coders' means are taken out roughly, which is enough to judge the tails."""
    sizes = np.bincount(design.unit)
    scores = design.scores / design.scores.std()
    means = np.bincount(design.unit, scores) / sizes
    residuals = scores - means[design.unit]
    if design.coder is not None:
        residuals -= (np.bincount(design.coder, residuals) / np.bincount(design.coder))[design.coder]
    residuals = residuals[sizes[design.unit] > 1]
    return means, residuals / (residuals.std() or 1)


def fit_variances(item: Item, by_coder: bool) -> VarianceFit | NoFit:
    """Every rating counts, even a unit's only one."""
    unit, units = pd.factorize(item.unit, sort=True)
    coder = np.searchsorted(item.coders, item.coder) if by_coder else None
    design = Design(units, unit, coder, item.scale.scores[item.label])
    try:
        return VarianceFit(design, Variances(*_fitted(design)))
    except NoFit as reason:
        return reason


def _fitted(design: Design) -> Fitted:
    sizes = np.bincount(design.unit)
    if np.count_nonzero(sizes > 1) < FEWEST_UNITS:
        raise NoFit(f"fewer than {FEWEST_UNITS} units were rated by two coders")
    if not np.ptp(design.scores):
        raise NoFit("all scores are the same")
    if design.error_degrees < 1:
        raise NoFit("the coders overlap too little to tell their leanings from error; ICC(1) does not try to")
    one_of_each = np.zeros(len(sizes))
    one_of_each[design.unit] = design.scores
    if (one_of_each[design.unit] == design.scores).all():
        return Fitted(float(one_of_each.var(ddof=1)), 0.0, 0.0)
    if design.coder is None:
        return fit_one_way(design.unit, design.scores)
    return fit_crossed(design.unit, design.coder, design.scores)
