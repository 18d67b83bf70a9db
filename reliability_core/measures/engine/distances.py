"""How far apart two labels are, from 0 to 1. Agreement weights are one minus the distance."""

from collections.abc import Callable

import numpy as np

from reliability_core.data.arrays import Array, Matrix, pairs_within, ratio, tabulate
from reliability_core.measures.engine.patterns import Patterns


class Distance:
    """A distance between label codes, with the sums from which a mean distance follows.

    ``spread`` turns ratings into a few additive columns, and ``between_sums`` gives the summed distance of every
    rating in one such set to every rating in another. Only some distances need a column per label.
    """

    width: int

    def between(self, first: Array, second: Array) -> Array:
        raise NotImplementedError

    def between_sums(self, first: Array, second: Array) -> Array:
        raise NotImplementedError

    def _columns(self, labels: Array) -> tuple[Array, Array]:
        """The columns that each label adds to, and by how much: both (ratings, terms)."""
        return labels[:, None], np.ones((len(labels), 1))

    def spread(
        self, rows: Array, labels: Array, weights: Array, n_rows: int, block: Array | None = None, n_blocks: int = 1
    ) -> Matrix:
        """Sums per row, as ``n_blocks`` runs of ``width`` columns; ``block`` says which run a rating joins."""
        columns, amounts = self._columns(labels)
        if block is not None:
            columns = columns + block[:, None] * self.width
        shape = (n_rows, n_blocks * self.width)
        row_of_term = np.repeat(rows, columns.shape[1])
        weighted = amounts * weights[:, None]
        return tabulate(row_of_term, columns.ravel(), weighted.ravel(), shape)

    def within(self, patterns: Patterns) -> Array:
        """For each pattern, the distance summed over the ordered pairs of its ratings."""
        pattern, label, count = patterns.label_cells
        total = np.zeros(len(patterns))
        for i, j in pairs_within(pattern):
            np.add.at(total, pattern[i], 2 * count[i] * count[j] * self.between(label[i], label[j]))
        return total


class Nominal(Distance):
    def __init__(self, n_labels: int) -> None:
        self.width = max(2, n_labels)

    def between(self, first: Array, second: Array) -> Array:
        return (first != second).astype(float)

    def between_sums(self, first: Array, second: Array) -> Array:
        # Along a short last axis, einsum is several times as quick as sum.
        totals = np.einsum("...k->...", first) * np.einsum("...k->...", second)
        return totals - np.einsum("...k,...k->...", first, second)

    def within(self, patterns: Patterns) -> Array:
        pattern, _, count = patterns.label_cells
        return patterns.sizes**2 - np.bincount(pattern, count**2, minlength=len(patterns))


class Tabulated(Distance):
    def __init__(self, table: Array) -> None:
        self.table = table
        self.width = len(table)

    def between(self, first: Array, second: Array) -> Array:
        return self.table[first, second]

    def between_sums(self, first: Array, second: Array) -> Array:
        return ((first @ self.table) * second).sum(-1)


class Squared(Distance):
    """Squared differences need only a count, a sum and a sum of squares, however many scores there are."""

    width = 3

    def __init__(self, scores: Array) -> None:
        self.scores = (scores - np.median(scores)) / (np.ptp(scores) or 1.0)

    def between(self, first: Array, second: Array) -> Array:
        return (self.scores[first] - self.scores[second]) ** 2

    def between_sums(self, first: Array, second: Array) -> Array:
        cross = first[..., 1] * second[..., 1]
        return first[..., 0] * second[..., 2] + first[..., 2] * second[..., 0] - 2 * cross

    def _columns(self, labels: Array) -> tuple[Array, Array]:
        scores = self.scores[labels]
        powers = np.column_stack([np.ones(len(labels)), scores, scores**2])
        return np.broadcast_to(np.arange(3), powers.shape), powers

    def within(self, patterns: Patterns) -> Array:
        scores = self.scores[patterns.label]
        deviations = scores - ratio(patterns.total(scores), patterns.sizes)[patterns.pattern]
        return 2 * patterns.sizes * patterns.total(deviations**2)


class ContinuousRatio(Tabulated):
    """The ratio distance for many scores. It is smooth in log(score), so a grid of nodes carries its sums."""

    # Lagrange interpolation with these keeps the error under 1e-8.
    STEP = 0.08  # between nodes, in log(score)
    NODES = 6  # around each score

    def __init__(self, scores: Array) -> None:
        self.scores = scores
        logs = np.log(scores[scores > 0])
        self.origin = logs.min() - self.STEP * self.NODES / 2
        nodes = np.exp(np.arange(self.origin, logs.max() + self.STEP * self.NODES, self.STEP))
        super().__init__(table_of(ratio_distance, np.append(nodes, 0.0)))

    def between(self, first: Array, second: Array) -> Array:
        return ratio_distance(self.scores[first], self.scores[second])

    def _columns(self, labels: Array) -> tuple[Array, Array]:
        scores = self.scores[labels]
        is_zero = scores == 0
        position = (np.log(np.where(is_zero, self.scores.max(), scores)) - self.origin) / self.STEP
        first_node = position.astype(np.int32) - (self.NODES // 2 - 1)
        columns = first_node[:, None] + np.arange(self.NODES)
        columns[is_zero] = self.width - 1  # zero has no logarithm, and gets the last column to itself
        return columns, _lagrange_weights(position - first_node, self.NODES)


def _lagrange_weights(positions: Array, n_nodes: int) -> Array:
    """(positions, nodes): the weights that interpolate at each position from the nodes 0, 1, 2 ..."""
    nodes = np.arange(n_nodes)
    weights = np.ones((n_nodes, len(positions)))
    for node in nodes:
        for other in nodes[nodes != node]:
            weights[node] *= (positions - other) / (node - other)
    return weights.T


def ratio_distance(first: Array, second: Array) -> Array:
    total = first + second
    return ((first - second) / np.where(total > 0, total, 1.0)) ** 2


def table_of(distance: Callable[[Array, Array], Array], scores: Array) -> Array:
    return distance(scores[:, None], scores[None, :])
