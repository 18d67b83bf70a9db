"""Each measure as sums over documents, from which it gives observed and expected disagreement for each code."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reliability_core.data.arrays import Array, ratio, tabulate
from reliability_core.data.errors import require_within
from reliability_core.measures.engine.statistic import Compute, Statistic
from reliability_core.spans.line import Line
from reliability_core.spans.overlaps import Overlaps, Stretches

MOST_SUMS = 200_000
PRIOR = np.full(2, 0.5)  # for each code: a passage that two coders marked alike, and one that one of them missed


class Tally:
    """Sums by document, term, pair of coders and code. Two more rows are the prior's."""

    def __init__(self, line: Line, n_terms: int, n_pairs: int) -> None:
        self.n_documents, self.shape = len(line.documents), (n_terms, n_pairs, line.n_codes + 1)
        require_within("The study", math.prod(self.shape), MOST_SUMS, "sums for its codes and pairs of coders")
        self._entries: list[tuple[Array, ...]] = []

    def add(self, term: int, pair: int, document: Array, code: Array | int, values: Array | float) -> None:
        """The code -1 is for what holds for all codes."""
        column = (term * self.shape[1] + pair) * self.shape[2] + np.mod(code, self.shape[2])
        self._entries.append(tuple(np.broadcast_arrays(document, column, values)))

    def add_prior(self, term: int, pair: int, if_alike: Array | float, if_missed: Array | float, codes: Array) -> None:
        for row, values in enumerate((if_alike, if_missed)):
            self.add(term, pair, np.array(self.n_documents + row), codes, values)

    def statistic(self, compute: Callable[[Array], Array]) -> Statistic:
        """``compute`` takes (terms, draws, pairs, codes), and gives (2, draws, pairs or 1, codes)."""
        rows, columns, values = map(np.concatenate, zip(*self._entries, strict=True))
        features = tabulate(rows, columns, values.astype(float), (self.n_documents + 2, math.prod(self.shape)))
        documents = np.arange(self.n_documents)
        return Statistic(features, self._flat(compute), np.ones(self.n_documents), PRIOR, documents, documents)

    def _flat(self, compute: Callable[[Array], Array]) -> Compute:
        return lambda sums: np.moveaxis(compute(np.moveaxis(sums.reshape(len(sums), *self.shape), 1, 0)), 0, 1)


def _on(own: Stretches, is_shared: Array) -> Stretches:
    return own if is_shared.all() else own.take(np.flatnonzero(is_shared[own.document]))


def _usual_widths(line: Line) -> tuple[Array, Array]:
    """The codes in use, and their mean widths."""
    code, width = (np.concatenate([getattr(own, name) for own in line.joined]) for name in ("code", "width"))
    used = np.unique(code)
    return used, np.bincount(code, width)[used] / np.bincount(code)[used]


def f1(line: Line, least_share: float) -> Statistic:
    """Unmatched passages against all passages, for each pair of coders."""
    tally = Tally(line, 2, len(line.pairs))
    for pair, coders in enumerate(line.pairs):
        one, other = (_on(line.marked[coder], line.shared_by(*coders)) for coder in coders)
        overlaps = Overlaps.of(one, other)
        matched = overlaps.where(overlaps.share >= least_share - 1e-12).most_matched()
        tally.add(0, pair, one.document[matched], one.code[matched], 2)
        for own in (one, other):
            tally.add(1, pair, own.document, own.code, 1)
        used = np.union1d(one.code, other.code)
        tally.add_prior(0, pair, 2, 0, used)
        tally.add_prior(1, pair, 2, 1, used)
    return tally.statistic(lambda sums: np.stack([sums[1] - sums[0], sums[1]])[..., :-1])


def character_kappa(line: Line) -> Statistic:
    """Each pair's disagreements are summed. Where all coders have all documents, that is Conger's kappa."""
    tally, (used, widths) = Tally(line, 3, len(line.pairs)), _usual_widths(line)
    for pair, coders in enumerate(line.pairs):
        is_shared = line.shared_by(*coders)
        one, other = (_on(line.joined[coder], is_shared) for coder in coders)
        overlaps = Overlaps.of(one, other)
        tally.add(0, pair, one.document[overlaps.first], one.code[overlaps.first], overlaps.shared)
        tally.add(0, pair, np.flatnonzero(is_shared), -1, line.lengths[is_shared])
        tally.add_prior(0, pair, widths, 0, used)
        for term, own in enumerate((one, other), 1):
            tally.add(term, pair, own.document, own.code, own.width)
            tally.add_prior(term, pair, widths, widths / 2, used)

    def compute(sums: Array) -> Array:
        (both, first, second), length = sums[..., :-1], sums[0, ..., -1:]
        by_chance = np.nan_to_num(ratio(first * second, length))
        return np.stack([first + second - 2 * both, first + second - 2 * by_chance]).sum(2, keepdims=True)

    return tally.statistic(compute)


class _Terms(NamedTuple):
    """Of unitizing alpha. ``width`` is summed over passages; so are the two parts of expected disagreement."""

    observed: int = 0
    n_passages: int = 1
    width: int = 2
    squares: int = 3
    on_passages: int = 4
    in_gaps: int = 5


def unitizing_alpha(line: Line) -> Statistic:
    """Krippendorff (2004). Each coder's continuum is the documents that they worked on, end to end."""
    term, n_coders = _Terms(), line.worked.sum(1)
    tally = Tally(line, len(term), 1)
    for coders in line.pairs:
        one, other = (_on(line.joined[coder], line.shared_by(*coders)) for coder in coders)
        for document, code, distance in _distances(one, other):
            tally.add(term.observed, 0, document, code, 2 * distance / (n_coders[document] - 1))
    every = Stretches(*map(np.concatenate, zip(*line.joined, strict=True)))
    used, usual = _usual_widths(line)
    room = _Gaps(line)

    def of_passages(code: Array, width: Array) -> dict[int, Array | float]:
        on_passages = (2 * width**3 - 3 * width**2 + width) / 3
        in_gaps = width**2 * room.places_for(code, width)
        return {
            term.n_passages: 1,
            term.width: width,
            term.squares: width * (width - 1),
            term.on_passages: on_passages,
            term.in_gaps: in_gaps,
        }

    for number, values in of_passages(every.code, every.width.astype(float)).items():
        tally.add(number, 0, every.document, every.code, values)
    for number, values in of_passages(used, usual).items():
        tally.add_prior(number, 0, n_coders.mean() * values, values, used)
    tally.add_prior(term.observed, 0, 0, 2 * usual**2, used)
    tally.add(term.width, 0, np.arange(len(n_coders)), -1, n_coders * line.lengths)
    unmarked = n_coders @ line.lengths - np.bincount(every.code, every.width, line.n_codes)

    def compute(sums: Array) -> Array:
        """Both are without their common 1 / L. A draw keeps the gaps' shape, and scales them by what is unmarked."""
        own, total = sums[..., :-1], sums[term.width, ..., -1:]
        in_gaps = own[term.in_gaps] * np.nan_to_num(ratio(np.maximum(total - own[term.width], 0), unmarked))
        numerator = 2 * (np.maximum(own[term.n_passages] - 1, 0) * own[term.on_passages] + in_gaps)
        return np.stack([ratio(own[term.observed], total), ratio(numerator, total * (total - 1) - own[term.squares])])

    return tally.statistic(compute)


def _distances(one: Stretches, other: Stretches) -> list[tuple[Array, Array, Array]]:
    """Overlapping passages differ by their two edges, and one that meets none by its width."""
    first, second, *_ = Overlaps.of(one, other)
    edges = [(mine[first] - theirs[second]).astype(float) ** 2 for mine, theirs in zip(one[:2], other[:2], strict=True)]
    found = [(one.document[first], one.code[first], edges[0] + edges[1])]
    for own, met in ((one, first), (other, second)):
        alone = own.take(np.flatnonzero(np.bincount(met, minlength=len(own.start)) == 0))
        found.append((alone.document, alone.code, alone.width.astype(float) ** 2))
    return found


class _Gaps:
    """All coders' unmarked stretches, by code and width."""

    def __init__(self, line: Line) -> None:
        self._step = line.total + 1
        keys = np.sort(np.concatenate([self._of_coder(line, coder) for coder in range(len(line.joined))]))
        self._keys, self._sums = keys, np.append(0, np.cumsum(keys % self._step))

    def _of_coder(self, line: Line, coder: int) -> Array:
        own, skipped = line.joined[coder], line.lengths * ~line.worked[:, coder]
        shift = own.code.astype(np.int64) * line.total + np.cumsum(skipped)[own.document]
        codes, length = np.arange(line.n_codes), line.total - skipped.sum()
        first, past = np.searchsorted(own.code, codes), np.searchsorted(own.code, codes, "right")
        widths = np.insert(own.start - shift, past, length) - np.insert(own.end - shift, first, 0)
        return np.repeat(codes, past - first + 1) * self._step + widths

    def places_for(self, code: Array, width: Array) -> Array:
        """How many ways there are to put a passage inside a gap."""
        base = code.astype(np.int64) * self._step
        first, past = (
            np.searchsorted(self._keys, base + np.ceil(width).astype(int)),
            np.searchsorted(self._keys, base + self._step),
        )
        return self._sums[past] - self._sums[first] - (past - first) * (width - 1)
