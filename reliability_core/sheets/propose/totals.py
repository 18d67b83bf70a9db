"""The totals of a cross table."""

import numpy as np

from reliability_core.data.labels import numbers
from reliability_core.sheets.propose import vocabulary


def is_total(name: str, own: list[str], others: list[list[str]]) -> bool:
    """An n may be no, and “all” the top of a scale, so those are totals only where they add up."""
    if name not in vocabulary.TOTAL:
        return False
    if name not in vocabulary.LABEL_OR_TOTAL:
        return True
    counts = np.nan_to_num([numbers(cells) for cells in others])
    return len(others) > 1 and np.array_equal(np.nan_to_num(numbers(own)), counts.sum(0))
