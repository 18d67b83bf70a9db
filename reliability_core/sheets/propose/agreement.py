"""How far columns agree on some of their rows. This raises doubts and orders choices; it never decides a reading."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.labels import MISSING, label_key, numbers, yes_or_no
from reliability_core.sheets.profile import FEW_ROWS

SAMPLED_ROWS = 400
CHANCE_ERRORS = 2.5  # standard errors that agreement must exceed to count as more than chance
CLEAR = 0.4  # different items of one coder seldom match this well
MOST_CATEGORIES = 5  # with more different numbers, scores may be close and yet seldom the same


class ColumnAgreement(NamedTuple):
    strength: float = 0.0
    n: int = 0

    @property
    def is_beyond_chance(self) -> bool:
        return self.n >= FEW_ROWS and self.strength * self.n**0.5 > CHANCE_ERRORS

    @property
    def is_clear(self) -> bool:
        return self.strength >= CLEAR and self.is_beyond_chance


def levelled(cells: Sequence[str]) -> Array:
    """Cells as comparable labels, with "" where they are not coded. Among ticks an empty cell is a no."""
    texts = [text for text in set(cells) if text not in MISSING]
    answers = yes_or_no(texts)
    keys = dict(zip(texts, [str(int(each)) for each in answers] if answers else map(label_key, texts), strict=True))
    if answers and all(answers):
        keys[""] = "0"
    return np.array([keys.get(cell, "") for cell in cells], object)


def mean_agreement(pairs: Iterable[tuple[Array, Array]]) -> ColumnAgreement:
    found = [each for pair in pairs if (each := _agreement(*pair)).n]
    if not found:
        return ColumnAgreement()
    sizes = [each.n for each in found]
    return ColumnAgreement(float(np.average([each.strength for each in found], weights=sizes)), max(sizes))


def _agreement(first: Array, second: Array) -> ColumnAgreement:
    """Kappa, or for scores the squared correlation where that is higher."""
    both = (first != "") & (second != "")
    first, second = first[both], second[both]
    counts = Counter(second)
    n = len(first)
    expected = sum(count * counts[label] for label, count in Counter(first).items()) / max(n, 1) ** 2
    if n < 2 or expected == 1:
        return ColumnAgreement()
    strength = float(((first == second).mean() - expected) / (1 - expected))
    if len(counts) > MOST_CATEGORIES:
        scores = np.array([numbers(first), numbers(second)])
        if np.isfinite(scores).all() and np.ptp(scores, axis=1).all():
            strength = max(strength, max(np.corrcoef(scores)[0, 1], 0) ** 2)
    return ColumnAgreement(float(strength), n)
