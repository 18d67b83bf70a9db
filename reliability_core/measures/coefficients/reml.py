"""The variances of units, coders and error in any design, by restricted maximum likelihood.

The larger factor is absorbed in closed form. Its levels enter only through their numbers of ratings, so after one pass
over the ratings, no step of the search depends on how many there are.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reliability_core.data.arrays import Array, dense, tabulate

LOG_RATIOS = (-18.0, 22.0)  # of a factor's variance to the error's
MOST_LEVELS, MOST_CELLS = 1000, 20_000_000  # of the smaller factor, and of its tables


class NoFit(Exception):
    """Its text is the reason, to follow a colon."""


class Fitted(NamedTuple):
    first: float
    second: float
    error: float


def fit_one_way(first: Array, scores: Array) -> Fitted:
    return _Model(first, np.zeros_like(first), scores).fit()


def fit_crossed(first: Array, second: Array, scores: Array) -> Fitted:
    """Both factors are numbered from 0 without gaps."""
    if first.max() >= second.max():
        return _Model(first, second, scores).fit()
    swapped = _Model(second, first, scores).fit()
    return Fitted(swapped.second, swapped.first, swapped.error)


class _Model:
    """Tables are over the levels of the ``kept`` factor, and then the scores."""

    def __init__(self, absorbed: Array, kept: Array, scores: Array) -> None:
        self.n_ratings, self.n_kept = len(scores), int(kept.max()) + 1
        self.spread = float(scores.std())
        scores = (scores - scores.mean()) / self.spread
        size_of = np.bincount(absorbed)
        self.sizes, self.n_of_size = np.unique(size_of, return_counts=True)
        if self.n_kept > MOST_LEVELS or len(self.sizes) * self.n_kept**2 > MOST_CELLS:
            raise NoFit(f"{self.n_kept:,} coders on so many different units are past the limit of the fit")
        totals = np.bincount(absorbed, scores)
        self.between = np.stack([self._between(size_of == size, absorbed, kept, totals) / size for size in self.sizes])
        self.within = np.diag(np.append(np.bincount(kept), 0.0)) - self.between.sum(0)
        residuals = scores - (totals / size_of)[absorbed]  # a difference of sums would lose precise scores to rounding
        self.within[-1] = self.within[:, -1] = np.append(np.bincount(kept, residuals), residuals @ residuals)

    def _between(self, is_chosen: Array, absorbed: Array, kept: Array, totals: Array) -> Array:
        """The cross products of some absorbed levels' sums."""
        row_of, own = np.cumsum(is_chosen) - 1, is_chosen[absorbed]
        n_rows = int(row_of[-1]) + 1
        rows = np.concatenate([row_of[absorbed[own]], np.arange(n_rows)])
        columns = np.concatenate([kept[own], np.full(n_rows, self.n_kept)])
        sums = tabulate(rows, columns, np.append(np.ones(own.sum()), totals[is_chosen]), (n_rows, self.n_kept + 1))
        return dense(sums.T @ sums)

    def fit(self) -> Fitted:
        absorbed = _best_ratio(lambda ratio: self._profile(ratio)[0])
        _, kept, error = self._profile(absorbed)
        if max(absorbed, kept) > np.exp(LOG_RATIOS[1] - 1):
            raise NoFit("the fit does not converge, as the scores leave no error to estimate")
        error *= self.spread**2
        return Fitted(absorbed * error, kept * error, error)

    def _profile(self, absorbed: float) -> tuple[float, float, float]:
        """The least deviance at this ratio, with the other ratio and the error variance that give it."""
        between = np.tensordot(1 / (1 + self.sizes * absorbed), self.between, 1)
        table = self.within + between
        values, vectors = np.linalg.eigh(table[:-1, :-1])
        values = np.maximum(values, 0)
        # The constant has no part within a level.
        of_ones, of_scores = between[:-1, :-1].sum(1) @ vectors, table[:-1, -1] @ vectors
        ones, both, squares = between[:-1, :-1].sum(), between[:-1, -1].sum(), table[-1, -1]
        log_determinant = self.n_of_size @ np.log1p(self.sizes * absorbed)

        def deviance_and_error(kept: float) -> tuple[float, float]:
            shrunk = kept / (1 + kept * values)
            weight = max(ones - shrunk @ of_ones**2, np.finfo(float).tiny)
            residual = squares - shrunk @ of_scores**2 - (both - shrunk @ (of_ones * of_scores)) ** 2 / weight
            error = max(residual / (self.n_ratings - 1), np.finfo(float).tiny)
            logs = log_determinant + np.log1p(kept * values).sum() + np.log(weight)
            return logs + (self.n_ratings - 1) * np.log(error), error

        kept = _best_ratio(lambda ratio: deviance_and_error(ratio)[0]) if self.n_kept > 1 else 0.0
        deviance, error = deviance_and_error(kept)
        return deviance, kept, error


def _best_ratio(deviance: Callable[[float], float]) -> float:
    from scipy.optimize import minimize_scalar  # slow to import, and most jobs never need it

    best = minimize_scalar(lambda log: deviance(np.exp(log)), bounds=LOG_RATIOS, options={"xatol": 1e-7})
    if not best.success:
        raise NoFit("the fit does not converge")
    return 0.0 if deviance(0.0) <= best.fun + 1e-9 else float(np.exp(best.x))
