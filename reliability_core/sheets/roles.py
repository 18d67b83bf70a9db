"""Which of a sheet's columns hold ids, coders, items, ratings and probabilities."""

from dataclasses import dataclass, field

import numpy as np

from reliability_core.labels import name_key, numbers
from reliability_core.sheets import vocabulary
from reliability_core.sheets.header import Sheet
from reliability_core.sheets.numbering import form_a_grid, settle_leading_numbers
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.profile import count_combinations, kin_groups

SOFT_COLUMN, SOFT_TARGET, REFERENCE_MARK = "human_prop", "human_target", "n_coders"


@dataclass(eq=False)
class Reading:
    """How one sheet is understood. ``columns`` hold the ratings; ``layout`` says what their names mean."""

    sheet: Sheet
    options: ReadOptions
    layout: str | None = None
    id_col: list[str] = field(default_factory=list)
    coder_col: str | None = None
    item_col: str | None = None
    columns: list[str] = field(default_factory=list)
    probabilities: list[str] = field(default_factory=list)
    crossed_col: str | None = None  # repeats for every unit, so it names either coders or items
    coder: str | None = None
    item: str | None = None

    @property
    def keys(self) -> list[str]:
        return [*self.id_col, *filter(None, [self.coder_col, self.item_col, self.crossed_col])]

    @property
    def context(self) -> list[str]:
        taken = {*self.keys, *self.columns, *self.probabilities}
        return [name for name in self.sheet.columns if name not in taken]

    @property
    def is_reference_sheet(self) -> bool:
        return REFERENCE_MARK in self.sheet.columns


def find_roles(sheet: Sheet, options: ReadOptions, alone: bool) -> Reading:
    """Roles from the sheet by itself. What the rating columns stand for is settled among all sheets."""
    reading = Reading(sheet, options, options.layout, coder=options.coder, item=options.item)
    reading.id_col = [sheet.require(name) for name in options.id_col or ()]
    reading.coder_col = sheet.require(options.coder_col) if options.coder_col else None
    reading.item_col = sheet.require(options.item_col) if options.item_col else None
    stated = options.columns if options.columns is not None else [options.label_col] if options.label_col else []
    reading.columns = [sheet.require(name) for name in stated]
    if SOFT_COLUMN in sheet.columns and SOFT_TARGET in sheet.columns:
        reading.columns, reading.probabilities = [SOFT_TARGET], [SOFT_COLUMN]
    named = {name_key(name) for name in (*options.named_coders, *(options.items or ()))}
    asked = [name for name in reading.context if named and name_key(name) in named]
    free = [name for name in reading.context if name not in asked]
    reading.probabilities += [name for name in free if _holds_probabilities(sheet, name)]
    free = [name for name in free if name not in reading.probabilities]
    is_open = options.id_col is None and not reading.keys and not options.coder
    if alone and is_open and len(free) > 1 and free[0] == next(iter(sheet.columns)) and options.layout != "counts":
        settle_leading_numbers(sheet, free)
    scaled = _on_a_shared_scale(sheet, [*free, *asked, *reading.columns], options.split)
    grid = free[:2] if len(free) > 2 and scaled & set(free[:2]) and form_a_grid(sheet, *free[:2]) else []
    if grid:
        scaled = _on_a_shared_scale(sheet, [*free[2:], *asked, *reading.columns], options.split)

    if options.coder_col is None and options.layout in (None, "long", "applied") and not options.coder:
        reading.coder_col = _coder_column(sheet, free, scaled, alone)
    if options.item_col is None and options.layout not in ("pairs", "counts"):
        reading.item_col = _item_column(reading, free, scaled)
    if options.id_col is None:
        _find_id(reading, [name for name in free if name not in reading.keys], scaled, alone)
        if grid and alone and reading.id_col == grid and grid[1] not in vocabulary.UNIT and not options.coder:
            reading.crossed_col = reading.crossed_col or reading.id_col.pop()
    if not reading.columns:
        reading.columns = [name for name in reading.context if name in asked or _may_hold_ratings(reading, name)]
    return reading


def _holds_probabilities(sheet: Sheet, name: str) -> bool:
    if name not in vocabulary.PROBABILITY:
        return False
    values = numbers([text.rstrip("% ") for text in sheet.profiles[name].texts])
    values = values[np.isfinite(values)]
    says_so = "prob" in name.lower()
    if 2 * len(values) <= len(sheet.profiles[name].texts) or not (says_so or (values % 1).any()):
        return False
    return bool(values.max() <= 1e-6 or (values.min() >= 0 and values.max() <= (100 if says_so else 1)))


def is_context(sheet: Sheet, name: str) -> bool:
    """By its name. "Nota" is a note, but a grade where it holds numbers."""
    return name in vocabulary.CONTEXT and not (name in vocabulary.GRADE_OR_NOTE and sheet.profiles[name].is_numeric)


def _is_named_context(sheet: Sheet, name: str) -> bool:
    is_numbering = name in sheet.unnamed or name in vocabulary.ROW_NUMBER
    return is_context(sheet, name) or name in vocabulary.ID or (is_numbering and sheet.profiles[name].is_counter)


def _on_a_shared_scale(sheet: Sheet, names: list[str], split: str | None) -> set[str]:
    """Columns that share their labels with another, and so are ratings rather than keys."""
    profiles = {name: sheet.profiles[name] for name in names if not _is_named_context(sheet, name)}
    profiles = {name: each for name, each in profiles.items() if each.n_filled and not each.is_counter}
    return {name for group in kin_groups(profiles, split) if len(group) > 1 for name in group}


def _coder_column(sheet: Sheet, free: list[str], scaled: set[str], alone: bool) -> str | None:
    named = [name for name in free if name in vocabulary.CODER_COLUMN]
    named.sort(key=lambda name: vocabulary.words(name).split()[0] in ("model", "user"))
    for name in named:
        if alone and scaled and vocabulary.words(name) == "model" and _is_constant(sheet, name):
            continue  # it says which model one of the columns is
        # "id, coder, model" is two coders' ratings; numbered coders, who repeat their units, only look like that.
        ids = [other for other in free if other != name and (other in vocabulary.ID or other == free[0])]
        units_repeat = any(not sheet.profiles[other].is_unique and other not in scaled for other in ids)
        if sheet.profiles[name].n_filled and (units_repeat or (name not in scaled and _is_constant(sheet, name))):
            return name
        if name not in scaled and len(named) == 1 and vocabulary.words(name) not in ("model", "user"):
            return name
    return None


def _is_constant(sheet: Sheet, name: str) -> bool:
    return sheet.profiles[name].n_distinct == 1


def _item_column(reading: Reading, free: list[str], scaled: set[str]) -> str | None:
    """A column named like an item column, unless it is the unit ("item 1, item 2") or itself the rating."""
    sheet = reading.sheet
    others = [name for name in free if name != reading.coder_col]
    for name in others:
        if _lists_codes(reading, name, others, scaled):
            return name
        if name not in vocabulary.ITEM_COLUMN or not sheet.profiles[name].n_filled:
            continue
        ids = reading.id_col or [other for other in others if other in vocabulary.ID or other in vocabulary.UNIT]
        ids = ids or [other for other in others[: others.index(name)] if not sheet.profiles[other].is_counter]
        rest = [other for other in others if other not in (name, *ids) and not _is_named_context(sheet, other)]
        if not ids or not (rest or reading.columns):
            continue
        keys = [sheet.columns[key] for key in [ids[0], *filter(None, [reading.coder_col])]]
        is_labelled = reading.columns or any(other in vocabulary.LABEL_COLUMN for other in rest)
        if (is_labelled and vocabulary.words(name) == "item") or count_combinations(keys) < 0.9 * len(sheet.rows):
            return name
        if _is_constant(sheet, name) and name not in scaled:
            return name
    return None


def _lists_codes(reading: Reading, name: str, others: list[str], scaled: set[str]) -> bool:
    """A column "code" names the items where each unit has a row for every code, with the ratings beside it."""
    if name not in vocabulary.LABEL_COLUMN or name in scaled or name == others[0] or reading.layout == "applied":
        return False
    sheet, later = reading.sheet, others[others.index(name) + 1 :]
    if not any(other in vocabulary.LABEL_COLUMN or other in scaled for other in later):
        return False
    keys = [sheet.columns[key] for key in [others[0], *filter(None, [reading.coder_col])]]
    n_codes, n_rows = sheet.profiles[name].n_distinct, len(sheet.rows)
    is_complete = n_codes > 1 and 0.9 * n_codes * count_combinations(keys) <= n_rows
    return is_complete and count_combinations([*keys, sheet.columns[name]]) == n_rows


def _find_id(reading: Reading, free: list[str], scaled: set[str], alone: bool) -> None:
    """One column that tells the rows apart, or else the leading columns that together do."""
    sheet, profiles, n_rows = reading.sheet, reading.sheet.profiles, len(reading.sheet.rows)

    def distinct_rows(names: list[str]) -> int:
        if len(names) == 1 and not reading.keys:
            return int(np.count_nonzero(sheet.columns[names[0]].counts))
        return count_combinations([sheet.columns[name] for name in [*names, *reading.keys]])

    several_coders = reading.coder_col is not None and not _is_constant(sheet, reading.coder_col)
    usable = [name for name in free if profiles[name].n_filled and name not in vocabulary.LABEL_COLUMN]
    named = [name for name in usable if name in vocabulary.ID]
    named += [name for name in usable if name in vocabulary.UNIT or vocabulary.words(name) == "item"]
    is_numbering = [name in vocabulary.ROW_NUMBER or name in sheet.unnamed for name in usable]
    leading = [
        name
        for name, numbering in zip(usable, is_numbering, strict=True)
        if name in named or (name not in scaled and not (numbering and profiles[name].is_counter and sheet.header_row))
    ]
    if several_coders or reading.item_col:  # a column that differs on every row numbers ratings, not units
        shared = [name for name in leading if 2 * profiles[name].n_distinct <= n_rows == distinct_rows([name])]
        named = [name for name in named if not profiles[name].is_unique] or (named and shared[:1]) or named
        leading = [name for name in leading if not profiles[name].is_unique] or leading
    if not named:
        first_ratings = min((free.index(name) for name in scaled if name in free), default=len(free) - 1)
        leading = [name for name in leading if reading.keys or free.index(name) < max(first_ratings, 1)]
        leading = [name for name in leading if not profiles[name].is_date and not profiles[name].is_yes_no]
        if alone and not reading.keys:
            leading = [name for name in leading if not profiles[name].is_prose]
    candidates = named or leading[:1]
    if len(sheet.columns) == 1 or not candidates:
        return
    whole = next((name for name in candidates if distinct_rows([name]) == n_rows), None)
    if whole is None and reading.layout != "applied":
        chosen = candidates[:1]
        for name in [name for name in leading if name != chosen[0] and _may_extend_id(reading, name)][:3]:
            before = distinct_rows(chosen)
            # A few repeats are a slip to report, unless the column is plainly no rating.
            if before > 0.8 * n_rows and name not in named and not (scaled and reading.coder_col is None and alone):
                break
            if distinct_rows([*chosen, name]) > before:
                chosen.append(name)
        if distinct_rows(chosen) > (0.9 * n_rows if len(chosen) > 1 else 0) and len(chosen) > 1:
            if _is_crossed(reading, chosen):
                reading.crossed_col = chosen.pop()
            reading.id_col = chosen
            return
    first = whole or candidates[0]
    is_plain_id = profiles[first].is_varied and (profiles[first].is_counter or not profiles[first].is_numeric)
    if named or reading.keys or reading.layout == "applied" or is_plain_id or (whole and (n_rows > 7 or scaled)):
        reading.id_col = [first]


def _may_extend_id(reading: Reading, name: str) -> bool:
    profile, names = reading.sheet.profiles[name], list(reading.sheet.columns)
    is_last = name in [other for other in names if not is_context(reading.sheet, other)][-1:]
    is_remark = name in vocabulary.CONTEXT and vocabulary.words(name) not in ("round", "wave", "page", "group")
    is_complete = profile.n_filled == len(profile.column)
    return is_complete and name != names[-1] and not (is_last or is_remark or profile.is_prose or profile.is_yes_no)


def _is_crossed(reading: Reading, chosen: list[str]) -> bool:
    """Whether the last key column is words that come back for most units, as coders or items do."""
    sheet, last = reading.sheet, chosen[-1]
    profile = sheet.profiles[last]
    if profile.is_numeric or last in vocabulary.ID or last in vocabulary.UNIT or last in vocabulary.CONTEXT:
        return False
    others = [sheet.columns[name] for name in [*chosen[:-1], *reading.keys]]
    return len(sheet.rows) >= max(1.5, 0.6 * profile.n_distinct) * count_combinations(others)


def _may_hold_ratings(reading: Reading, name: str) -> bool:
    sheet = reading.sheet
    profile = sheet.profiles[name]
    if name in vocabulary.LABEL_COLUMN:
        return True
    if reading.is_reference_sheet or (_is_named_context(sheet, name) and not _is_theme(sheet, name)):
        return False
    if name in vocabulary.TEXT and profile.is_varied and not profile.is_numeric:
        return False
    is_prose = profile.is_prose and not (reading.options.split or sheet.table.split)
    return not (is_prose or profile.is_date or (profile.is_counter and len(sheet.rows) > 7))


def _is_theme(sheet: Sheet, name: str) -> bool:
    """A yes/no column called "gender" or "time" is a theme, not a fact about the unit."""
    if name == "Finished":  # Qualtrics' own column
        return False
    is_bookkeeping = name in vocabulary.DERIVED or name in vocabulary.ID or name.lower().startswith(("n_", "n "))
    is_verdict = vocabulary.words(name).split()[:1] in (["match"], ["same"], ["final"], ["diff"], ["total"], ["sum"])
    return sheet.profiles[name].is_yes_no and not is_bookkeeping and not is_verdict
