"""A statistic is a function of sums over units, which the estimate and every interval share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from reliability_core.data.arrays import DENSE_CELLS, Array, Matrix, one_index_of_each, ratio, scramble
from reliability_core.measures.engine.patterns import Patterns

Compute = Callable[[Array], Array]  # (draws, features) -> (draws, parts)
Combine = Callable[[list[Array]], Array]  # the parts of several statistics -> (draws, figures)


@dataclass(frozen=True, eq=False)
class Statistic:
    """``features`` has a row per observed pattern, then a row per pseudo-unit."""

    features: Matrix
    compute: Compute
    counts: Array
    prior: Array
    units: Array
    pattern_of_unit: Array
    prior_name: str | None = None  # statistics of one name and the same features draw the same pseudo-units
    # In the place of ``compute`` for the Bayesian draws, where drawing the units leaves out some of the doubt.
    compute_drawn: Callable[[Array, np.random.Generator], Array] | None = None

    @classmethod
    def on(cls, patterns: Patterns, features: Matrix, compute: Compute) -> Statistic:
        return cls(features, compute, patterns.counts, patterns.prior, patterns.units, patterns.pattern_of_unit)

    @classmethod
    def of_units(cls, units: Array, terms: Array, pseudo_terms: Array, prior: Array, compute: Compute) -> Statistic:
        """From each unit's own terms (units, features), and those of the pseudo-units."""
        keys = sum(
            scramble(np.ascontiguousarray(column + 0.0).view(np.uint64), salt) for salt, column in enumerate(terms.T)
        )
        pattern, distinct = pd.factorize(keys, sort=True)
        features = np.vstack([terms[one_index_of_each(pattern, len(distinct))], pseudo_terms])
        return cls(features, compute, np.bincount(pattern).astype(float), prior, units, pattern)

    @cached_property
    def observed(self) -> Matrix:
        return self.features[: len(self.counts)]

    @cached_property
    def sums(self) -> Array:
        return self.counts @ self.observed

    @cached_property
    def parts(self) -> Array:
        return self.compute(self.sums[None])

    def drawn_parts(self, sums: Array, rng: np.random.Generator) -> Array:
        return self.compute_drawn(sums, rng) if self.compute_drawn else self.compute(sums)

    @property
    def rows_at_once(self) -> int:
        """How many sets of sums fit in a modest amount of memory."""
        return max(1, DENSE_CELLS // self.features.shape[1])


def one_minus_ratio(parts: Array) -> Array:
    """A coefficient from its observed and expected disagreement."""
    return 1 - ratio(parts[..., 0], parts[..., 1])


def pooled(parts: list[Array]) -> Array:
    """One coefficient from the disagreements of one or more items (de Vries and others, 2008)."""
    stacked = np.stack(np.broadcast_arrays(*parts))
    return one_minus_ratio(np.where(np.isnan(stacked).any(-1, keepdims=True), 0, stacked).sum(0))[:, None]


def only(parts: list[Array]) -> Array:
    return parts[0]
