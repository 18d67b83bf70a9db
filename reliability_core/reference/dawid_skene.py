"""Dawid and Skene (1979): estimate each coder's confusion matrix and each unit's true label together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, dense, tabulate
from reliability_core.data.errors import MAX_CELLS, require_within
from reliability_core.data.labels import item_phrase
from reliability_core.data.ratings import Item
from reliability_core.measures.engine.patterns import find_patterns
from reliability_core.measures.engine.prior import NO_PRIOR

MOST_ROUNDS = 100
TOLERANCE = 1e-5  # the least gain in fit that is worth another round
FLOOR = 1e-10  # keeps the logarithms finite


@dataclass(frozen=True, eq=False)
class DawidSkene:
    labels: tuple[str, ...]
    coders: list[str]
    posterior: Array  # (patterns, labels)
    pattern_of_unit: Array
    cells: Array  # coder * n_labels + given label, for the combinations that occur
    rates: Array  # (cells, true labels)

    def confusion(self, coder: str) -> pd.DataFrame:
        """The estimated chance of each given label (columns) for each true label (rows)."""
        coder_of_cell, given = np.divmod(self.cells, len(self.labels))
        own = coder_of_cell == self.coders.index(coder)
        table = np.zeros((len(self.labels), len(self.labels)))
        table[:, given[own]] = self.rates[own].T
        return pd.DataFrame(table, pd.Index(self.labels, name="true label"), pd.Index(self.labels, name=coder))


def fit_dawid_skene(item: Item, coder_names: tuple[str, ...]) -> DawidSkene:
    """EM from the vote shares, on the distinct rating patterns."""
    from scipy import sparse

    patterns = find_patterns(item, NO_PRIOR, by_coder=True)
    counts = patterns.counts
    n_labels = len(item.scale)
    is_observed = patterns.pattern < len(counts)
    pattern = patterns.pattern[is_observed]
    label = patterns.label[is_observed]
    cell, cells = pd.factorize(patterns.coder[is_observed] * n_labels + label, sort=True)
    require_within(
        f"Dawid-Skene on {item_phrase(item.name)}", (len(counts) + len(cells)) * n_labels, MAX_CELLS, "probabilities"
    )
    has_cell = sparse.csr_array((np.ones(len(cell)), (pattern, cell)), shape=(len(counts), len(cells)))
    coder_of_cell = cells // n_labels
    first_cells = np.flatnonzero(np.diff(coder_of_cell, prepend=-1))  # of each coder

    posterior = dense(tabulate(pattern, label, 1 / patterns.sizes[pattern], (len(counts), n_labels)))
    previous_fit = -np.inf
    for round_ in range(MOST_ROUNDS + 1):
        # M step: the coders' rates and the labels' shares, given the posterior.
        weighted = posterior * counts[:, None]
        votes = has_cell.T @ weighted  # (cells, true labels)
        rates = np.maximum(votes, FLOOR)
        rates /= np.add.reduceat(rates, first_cells)[coder_of_cell]
        log_rates = np.log(rates)
        log_shares = np.log(np.maximum(counts @ posterior / counts.sum(), FLOOR))

        if round_ > 0:  # crowd-kit's measure of fit, so that both stop in the same round and give the same labels
            entropy = -np.vdot(weighted, np.log(np.maximum(posterior, FLOOR)))
            fit = (np.vdot(votes, log_rates + log_shares) + entropy) / len(item.label)
            if fit - previous_fit < TOLERANCE or round_ == MOST_ROUNDS:
                break
            previous_fit = fit

        # E step: the posterior, given the rates and shares.
        posterior = _softmax(has_cell @ log_rates + log_shares)

    return DawidSkene(
        labels=item.scale.labels,
        coders=[coder_names[code] for code in patterns.coders],
        posterior=posterior,
        pattern_of_unit=patterns.pattern_of_unit,
        cells=cells,
        rates=rates,
    )


def _softmax(log_joint: Array) -> Array:
    """(patterns, labels), with rows that add up to one."""
    joint = np.exp(log_joint - log_joint.max(1, keepdims=True))
    joint /= (joint @ np.ones(joint.shape[1]))[:, None]  # faster than sum(1) over so few columns
    return joint
