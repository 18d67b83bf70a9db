"""Where the rows or the headers name the item, which columns hold its labels or their counts."""

import numpy as np

from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import numbers
from reliability_core.sheets.profile import FEW_ROWS
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.agreement import SAMPLED_ROWS
from reliability_core.sheets.propose.doubts import MOST_CHOICES, Doubt, ask_together
from reliability_core.sheets.propose.pool import SheetPool


def likely_labels(pool: SheetPool, names: list[str]) -> list[str]:
    stated = [name for name in names if pool.stated.get(name) == "rating"]
    labelled = [name for name in names if name in vocabulary.LABEL]
    return stated or labelled[:1] or [name for name in names if not vocabulary.describes_work(name)] or names


def item_labels(pool: SheetPool, names: list[str]) -> list[str]:
    """Beside a column of items."""
    labelled = [name for name in names if name in vocabulary.LABEL]
    if len(labelled) > 1 and not pool.with_role("rating"):
        raise _which(pool, labelled, "label")
    return likely_labels(pool, names)


def applied_codes(pool: SheetPool, names: list[str]) -> list[str]:
    """In a list of the codes that were applied, the one column that holds them."""
    stated = [name for name in names if pool.stated.get(name) == "rating"]
    named = [name for name in names if name in vocabulary.LABEL or name in vocabulary.ITEM_COLUMN]
    others = (vocabulary.ID, vocabulary.UNIT, vocabulary.FACT, vocabulary.ABOUT_THE_CODING, vocabulary.NOTES)
    possible = named or [name for name in names if not any(name in kind for kind in others)] or names
    if len(possible) > 1 and not stated:
        raise _which(pool, possible, "code that was applied")
    return stated[-1:] or possible


def _which(pool: SheetPool, names: list[str], what: str) -> Question:
    headers = list(map(pool.header, names[:MOST_CHOICES]))
    choices = [Choice(f"“{header}”", pool.answer(label_col=header)) for header in headers]
    return Question(f"Which column of “{pool.table}” holds the {what}?", choices, pool.table, headers)


def count_columns(pool: SheetPool) -> list[str]:
    first, *others = pool.open_columns or [""]
    numeric = [name for name in others if pool.profile(name).is_numeric and name not in vocabulary.ID]
    if first in pool.rating_like and (pool.profile(first).is_numeric or first in pool.stated):
        numeric.insert(0, first)
    names = [name for name in numeric or pool.rating_like if name not in vocabulary.TOTAL]
    doubtful = [name for name in names if name not in pool.stated and _may_count_nothing(pool, name)]
    rest = [name for name in names if name not in doubtful]
    if not doubtful or len(rest) < 2:
        return names
    if _have_one_total(pool, rest):
        return rest
    if _have_one_total(pool, names):
        return names
    doubts = [Doubt(name, "holds numbers, but may not count a label", ("context", "rating")) for name in doubtful]
    meanings = {"context": "not a count", "rating": "the count of a label"}
    raise ask_together(doubts, meanings, {name: [pool.header(name)] for name in doubtful}, pool.table, pool.answer)


def _may_count_nothing(pool: SheetPool, name: str) -> bool:
    profile = pool.profile(name)
    is_constant = profile.n_distinct == 1 and profile.n_filled == pool.n_rows >= FEW_ROWS and profile.numbers[0] > 0
    is_never_low = profile.n_filled == pool.n_rows >= FEW_ROWS and profile.is_numeric and profile.span[0] > 2 * FEW_ROWS
    return bool(is_constant or is_never_low) or name in vocabulary.FACT or vocabulary.describes_work(name)


def _have_one_total(pool: SheetPool, names: list[str]) -> bool:
    """As they do where every unit had the same number of coders."""
    counts = [numbers(pool.profile(name).column.cells(slice(SAMPLED_ROWS))) for name in names]
    return not np.ptp(np.nansum(counts, axis=0))
