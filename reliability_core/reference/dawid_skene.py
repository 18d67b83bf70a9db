"""Dawid and Skene (1979): estimate each coder's confusion matrix and each unit's true label together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, dense, tabulate
from reliability_core.data.errors import MAX_CELLS, require_within
from reliability_core.data.ratings import Item
from reliability_core.measures.engine.patterns import find_patterns

MOST_ROUNDS, TOLERANCE, FLOOR = 100, 1e-5, 1e-10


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
        owner, given = np.divmod(self.cells, len(self.labels))
        own = owner == self.coders.index(coder)
        table = np.zeros((len(self.labels),) * 2)
        table[:, given[own]] = self.rates[own].T
        return pd.DataFrame(table, pd.Index(self.labels, name="true label"), pd.Index(self.labels, name=coder))


def fit_dawid_skene(item: Item, coder_names: tuple[str, ...]) -> DawidSkene:
    """EM from the vote shares, on the distinct rating patterns."""
    from scipy import sparse

    patterns, n_labels = find_patterns(item, by_coder=True), len(item.scale)
    counts, observed = patterns.counts, patterns.pattern < len(patterns.counts)
    pattern, label = patterns.pattern[observed], patterns.label[observed]
    cell, cells = pd.factorize(patterns.coder[observed] * n_labels + label, sort=True)
    require_within(f"Dawid-Skene on “{item.name}”", (len(counts) + len(cells)) * n_labels, MAX_CELLS, "probabilities")
    gave = sparse.csr_array((np.ones(len(cell)), (pattern, cell)), shape=(len(counts), len(cells)))
    owner = cells // n_labels
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    posterior = dense(tabulate(pattern, label, 1 / patterns.sizes[pattern], (len(counts), n_labels)))
    fit = -np.inf
    for round_ in range(MOST_ROUNDS + 1):
        weighted = posterior * counts[:, None]
        votes = gave.T @ weighted
        rates = np.maximum(votes, FLOOR)
        rates /= np.add.reduceat(rates, starts)[owner]
        log_rates, log_shares = np.log(rates), np.log(np.maximum(counts @ posterior / counts.sum(), FLOOR))
        if round_:  # crowd-kit's measure of fit, so that both stop in the same round and give the same labels
            entropy = -np.vdot(weighted, np.log(np.maximum(posterior, FLOOR)))
            previous, fit = fit, (np.vdot(votes, log_rates + log_shares) + entropy) / len(item.label)
            if fit - previous < TOLERANCE or round_ == MOST_ROUNDS:
                break
        joint = gave @ log_rates + log_shares
        posterior = np.exp(joint - joint.max(1, keepdims=True))
        posterior /= (posterior @ np.ones(n_labels))[:, None]
    names = [coder_names[code] for code in patterns.coders]
    return DawidSkene(item.scale.labels, names, posterior, patterns.pattern_of_unit, cells, rates)
