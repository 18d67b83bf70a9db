"""Which tables are read, whose they are, and which are alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

import numpy as np

from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.labels import name_key
from reliability_core.data.wording import quoted
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import ReadOptions, for_tables
from reliability_core.sheets.profile import MOST
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.candidates import allowed_shapes
from reliability_core.sheets.propose.grids import coders_and_items, find_grid
from reliability_core.sheets.propose.header import looks_crossed
from reliability_core.sheets.propose.pool import PooledSheet, SheetPool
from reliability_core.sheets.propose.vocabulary import Sign, coder_sign, sign_of_most
from reliability_core.sheets.sheet import Sheet

MOST_CHOICES = 7
NO_SHAPE = -1


def is_chosen(table: Table, options: ReadOptions) -> bool:
    return options.skip is False or name_key(table.worksheet) in map(name_key, options.worksheet)


def is_passed_over(table: Table, options: ReadOptions, tables: Iterable[Table]) -> bool:
    """By the user. ``worksheet`` narrows only the workbooks that have one of its names, and spares a codebook."""
    if options.skip is not None or not options.worksheet:
        return bool(options.skip)
    is_narrowed = any(is_chosen(other, options) for other in tables if other.file == table.file)
    return is_narrowed and not is_chosen(table, options) and table.title not in vocabulary.CODEBOOK


def ask_about_lookalike(table: Table, tables: Iterable[Table]) -> None:
    """Its name is that of a guide or a codebook, but it may be laid out and filled like the ratings."""

    def top_row(each: Table) -> Sequence[str]:
        return each.header or each.rows(np.flatnonzero(each.cells_per_row)[:1])[0]

    for other in tables if table.cells_per_row.any() else ():
        is_named_so = other.title in vocabulary.GUIDE or other.title in vocabulary.CODEBOOK
        is_as_full = table.cells_per_row.sum() >= MOST * other.cells_per_row.sum() > 0
        if not is_named_so and is_as_full and list(top_row(table)) == list(top_row(other)):
            text = f"“{table.name}” has the columns of “{other.name}”, but is named like something else."
            raise whether_read(f"{text} Does it hold ratings?", table, is_likely=True)


def whether_read(text: str, table: Table, is_likely: bool) -> Question:
    choices = [
        Choice(f"Read “{table.name}”", for_tables([table.name], {"skip": False})),
        Choice(f"Leave out “{table.name}”", for_tables([table.name], {"skip": True})),
    ]
    return Question(text, choices if is_likely else choices[::-1], table.name)


def require_worksheets(options: ReadOptions, tables: Iterable[Table]) -> None:
    known = {name_key(table.worksheet): table.worksheet for table in tables if table.worksheet}
    for name in options.worksheet:
        if known and name_key(name) not in known:
            raise InputError(f"There is no worksheet “{name}”. Choose from {quoted(known.values(), 20, 'or')}.")


def owners_of(sheets: Sequence[Sheet], options: Mapping[str, ReadOptions]) -> dict[str, str]:
    """A coder's sheet is named after its file, or after its worksheet where a workbook holds several coders."""
    by_file = defaultdict(list)
    for sheet in sheets:
        by_file[sheet.table.file].append(sheet.table)
    n_of_stem = Counter(name_key(tables[0].stem) for tables in by_file.values())
    n_of_title = Counter(name_key(sheet.table.worksheet) for sheet in sheets)
    owners: dict[str, str] = {}
    for file, tables in by_file.items():
        stem, titles = tables[0].stem, [table.worksheet for table in tables]
        if n_of_stem[name_key(stem)] > 1:
            folder = PurePosixPath(file).parent.name
            stem = folder if folder and sum(folder in other.split("/") for other in by_file) == 1 else file
        are_items = all(n_of_title[name_key(title)] > 1 or title in vocabulary.ITEM_NAME for title in titles)
        is_one_coder = len(tables) == 1 or (are_items and sign_of_most(titles) <= coder_sign(stem))
        owners |= {table.name: stem if is_one_coder else table.worksheet for table in tables}
    owners |= _coders_in_file_names(owners)
    return {sheet.name: options[sheet.name].coder or sheet.table.coder or owners[sheet.name] for sheet in sheets}


def _coders_in_file_names(owners: Mapping[str, str]) -> dict[str, str]:
    """Of names such as cost_ana and trust_luis. Runs of a model stay coders of their own."""
    for coder_first in (True, False):
        grid = find_grid(owners, coder_first)
        coders, items = coders_and_items(grid)
        are_whole = not any(name in vocabulary.ANY_CODER or name in vocabulary.MODEL for name in coders + items)
        if len(grid) == len(owners) and are_whole and sign_of_most(coders) > sign_of_most(items):
            return {table: parts.coder for table, parts in grid.items()}
    return {}


def groups_of_alike(members: Sequence[PooledSheet]) -> list[list[PooledSheet]]:
    """The sheets in groups that have the same headers, or most of their possible ratings under the same."""
    groups: list[list[PooledSheet]] = []
    for member in members:
        group = next((group for group in groups if _are_alike(member, group[0])), None)
        if group is None:
            groups.append([member])
        else:
            group.append(member)
    return groups


def _are_alike(first: PooledSheet, second: PooledSheet) -> bool:
    def kind(member: PooledSheet) -> tuple[str | None, bool, bool]:
        hinted = (name for name in member.sheet.columns if name in vocabulary.MAYBE_CODER_COLUMN)
        names_coders = any(name in vocabulary.CODER_COLUMN for name in member.sheet.columns)
        names_coders = names_coders or any(member.sheet.profiles[name].n_distinct > 1 for name in hinted)
        return member.options.layout, names_coders, looks_crossed(member.sheet)

    def rating_like(member: PooledSheet) -> set[str]:
        return {name_key(member.plain_names[name]) for name in member.alone.rating_like}

    if first.options.layout == second.options.layout and first.header_keys == second.header_keys:
        return True
    if kind(first) != kind(second):
        return False
    own, other = rating_like(first), rating_like(second)
    return looks_crossed(first.sheet) or len(own & other) > min(len(own), len(other)) / 2


def may_hold_ratings(member: PooledSheet) -> bool:
    is_meant = is_chosen(member.sheet.table, member.options) or coder_sign(member.owner) is Sign.STRONG
    return is_meant or bool(member.alone.rating_like) or looks_crossed(member.sheet)


def _promise(group: list[PooledSheet]) -> tuple[int, int]:
    """How clearly these sheets hold a study of their own, and its rows."""
    pool = SheetPool(group, is_alone=True)
    return max((shape.sign for shape in allowed_shapes(pool)), default=NO_SHAPE), pool.n_rows


def side_tables(members: Sequence[PooledSheet]) -> list[PooledSheet]:
    """Small worksheets with no coders, beside a study with which they have no column in common."""
    groups = groups_of_alike([each for each in members if each.sheet.table.worksheet])
    promises = list(map(_promise, groups)) if len(groups) > 1 else []
    most_rows = max((n_rows for sign, n_rows in promises if sign > Sign.NONE), default=0)
    side = []
    for group, (sign, n_rows) in zip(groups, promises, strict=False):
        first = group[0]
        is_linked = any(first.header_keys & other.header_keys for other in members if other not in group)
        is_named = is_chosen(first.sheet.table, first.options) or coder_sign(first.owner)
        if sign <= Sign.NONE and n_rows < most_rows / 2 and not is_linked and not is_named:
            side += group
    return side


def ask_about_worksheets(members: Sequence[PooledSheet], options: ReadOptions) -> None:
    """A workbook may hold several things, of which only some are the study."""
    by_file = defaultdict(list)
    for member in members:
        by_file[member.sheet.table.file].append(member)
    n_of_title = Counter(name_key(member.sheet.table.title) for member in members)

    def is_part_of_the_study(title: str) -> bool:
        return n_of_title[name_key(title)] > 1 or coder_sign(title) is Sign.STRONG or title in vocabulary.ONLY_SETTLED

    for file, own in by_file.items():
        undecided = [each for each in own if not is_chosen(each.sheet.table, each.options)]
        if len(own) == 1 or not undecided:
            continue
        asides = [each for each in undecided if _is_aside(each.sheet.table)]
        if asides or (
            len(groups_of_alike(own)) > 1 and not all(is_part_of_the_study(each.sheet.table.title) for each in own)
        ):
            subsets = dict.fromkeys(tuple(each.sheet.table.title for each in part) for part in _subsets(own, asides))
            choices = [Choice(quoted(subset), {"worksheet": [*options.worksheet, *subset]}) for subset in subsets]
            raise Question(f"Which worksheets of “{file}” hold the ratings?", choices, own[0].sheet.name)


def _is_aside(table: Table) -> bool:
    return table.title in vocabulary.ASIDE or table.title in vocabulary.OLDER


def _subsets(members: list[PooledSheet], asides: list[PooledSheet]) -> list[list[PooledSheet]]:
    """Each group of like sheets, the likeliest first, and all of them."""
    usual = [each for each in members if each not in asides]
    groups = sorted(groups_of_alike(usual), key=_promise, reverse=True)
    are_all_studies = len(groups) > 2 and all(_promise(group)[0] is Sign.STRONG for group in groups)
    subsets = [usual, *groups] if are_all_studies else groups
    subsets += [[each] for each in asides] + [[each] for each in members if len(groups) > 1]
    return [*filter(None, subsets[:MOST_CHOICES]), members]


def ask_about_versions(members: Sequence[PooledSheet]) -> None:
    """Where one name is another with "corrected", "old" or "(1)", the two may be versions of one sheet."""
    for member in members:
        marked = member.sheet.table
        if member.options.skip is not None or not _marks_a_version(marked.title):
            continue
        for plain in (other.sheet.table for other in members):
            more = vocabulary.beyond(marked.title, plain.title)
            is_version = _marks_a_version(more) or (more.isdigit() and marked.title.endswith(")"))
            if vocabulary.extends(marked.title, plain.title) and is_version and len(more.split()) < 3:
                older, newer = (marked, plain) if more in vocabulary.OLDER else (plain, marked)
                raise version_question(f"“{marked.name}” is named like a version of “{plain.name}”.", older, newer)


def _marks_a_version(title: str) -> bool:
    return title in vocabulary.OLDER or title in vocabulary.NEWER or bool(re.search(r"\(\d+\)$", title))


def version_question(text: str, older: Table, newer: Table, are_likely_two: bool = False) -> Question:
    choices = [
        Choice(f"Read “{kept.name}” and leave out “{dropped.name}”", for_tables([dropped.name], {"skip": True}))
        for kept, dropped in ((newer, older), (older, newer))
    ]
    both = Choice("Read both", for_tables([older.name, newer.name], {"skip": False}))
    return Question(f"{text} Do both count?", [both, *choices] if are_likely_two else [*choices, both], newer.name)
