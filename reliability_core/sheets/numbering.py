"""Leading columns of whole numbers, which may number the units or be ratings."""

import numpy as np

from reliability_core.sheets import vocabulary
from reliability_core.sheets.evidence import Sample, correlation
from reliability_core.sheets.header import Sheet
from reliability_core.sheets.profile import count_combinations


def settle_leading_numbers(sheet: Sheet, names: list[str]) -> None:
    """A first column of distinct whole numbers counts the rows, unless it ranks or scores them like the next ones."""
    profile = sheet.profiles[names[0]]
    if not profile.is_unique or not sheet.header_row and not sheet.table.header or not profile.is_numeric:
        return
    if names[0] in vocabulary.ID or names[0] in vocabulary.UNIT:
        return
    scores = [name for name in names[1:6] if sheet.profiles[name].is_numeric and name not in vocabulary.CONTEXT]
    own = Sample.of(sheet.columns[names[0]]).values
    if not scores or len(own) < 3 or (own % 1 != 0).any():
        return
    if names[0] in vocabulary.ROW_NUMBER or names[0] in vocabulary.NUMBER or names[0] in sheet.unnamed:
        profile.is_counter = profile.is_counter or names[0].lower() != "x"
        return
    others = [Sample.of(sheet.columns[name]).values for name in scores]
    is_run = np.ptp(profile.numbers) == len(sheet.rows) - 1
    is_ranking = all(sheet.profiles[name].is_unique for name in scores) and all(
        np.array_equal(np.sort(sheet.profiles[name].numbers), np.sort(profile.numbers)) for name in scores
    )
    if is_ranking:
        profile.is_counter = profile.is_counter and any(name in vocabulary.LABEL_COLUMN for name in scores)
    elif profile.is_counter:
        is_close = all(np.abs(each - own).mean() < own.std() for each in others)
        profile.is_counter = bool(is_run or not is_close or not sheet.profiles[scores[0]].is_varied)
    elif len(scores) > 1 and len(own) > 5 and max(correlation(own, each) for each in others) < 0.7:
        is_beyond = (own > max(np.nanmax(each, initial=0) for each in others)).mean() > 1 / 3
        are_few = all(sheet.profiles[name].n_distinct < len(sheet.rows) for name in scores)
        profile.is_counter = bool(is_run and len(own) > 7 or is_beyond and are_few and len(own) < 30)


def form_a_grid(sheet: Sheet, first: str, second: str) -> bool:
    """Whether every value of one column meets every value of the other once, as ratings never do."""
    sizes, n_rows = [sheet.profiles[name].n_distinct for name in (first, second)], len(sheet.rows)
    if min(sizes) < 2 or max(sizes) < 6 or not 0.9 * sizes[0] * sizes[1] <= n_rows <= sizes[0] * sizes[1]:
        return False
    return count_combinations([sheet.columns[first], sheet.columns[second]]) == n_rows
