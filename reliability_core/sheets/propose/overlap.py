"""How several sheets fit together: without ids, as items, as copies, or not at all."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from reliability_core.data.arrays import Array, is_used
from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import name_key
from reliability_core.data.reading import Role, TableReading
from reliability_core.data.wording import quoted
from reliability_core.sheets.apply.runs import Gathered, Run, level_codes
from reliability_core.sheets.options import for_tables
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.item_columns import Changes, SheetsByName
from reliability_core.sheets.propose.pool import PooledSheet
from reliability_core.sheets.propose.tables import version_question

FEWEST_TO_CALL_A_COPY, CELLS_COMPARED = 30, 4000
CORRECTIONS = 0.02  # of the cells: a copy may differ this much from its original


def settle_missing_ids(tables: Sequence[TableReading], members: SheetsByName) -> Changes:
    """Rows are never matched across sheets or coders by their order, unless the user says so."""
    rated = [table for table in tables if table.rating_columns]
    unkeyed = [table for table in rated if table.position == "unit" and not table.rating_columns[0].unit]
    if not unkeyed or (len(rated) == 1 and not rated[0].named(Role.CODER)):
        return {}
    titles = {table.name: members[table.name].sheet.table.title for table in rated}
    hold_all_coders = all(table.layout not in ("long", "sheets", "applied") for table in rated)
    if hold_all_coders and all(title in vocabulary.BATCH for title in titles.values()):
        columns = ((table.name, column) for table in rated for column in table.rating_columns)
        return {(name, column.name): column.but(unit=titles[name]) for name, column in columns}
    teams = {frozenset(name_key(column.coder or "") for column in table.rating_columns) for table in rated}
    are_equal = len({len(members[table.name].sheet.rows) for table in rated}) == 1
    are_items = all(table.expansion or members[table.name].options.item for table in rated)
    if hold_all_coders and len(unkeyed) == len(rated) and (are_items or (len(teams) == 1 and are_equal)):
        return {}
    choices = [Choice("They list the same units in the same order", {"by_position": True})]
    if hold_all_coders:
        own_units = {"tables": {name: {"unit": title} for name, title in titles.items()}}
        choices.insert(1 if are_equal else 0, Choice("Each sheet has units of its own", own_units))
    names = [table.name for table in unkeyed]
    text = f"{quoted(names)}: no id column says which unit a row is. Can rows be matched by position?"
    raise Question(text, choices, names[0])


def sheets_as_items(gathered: Gathered, members: SheetsByName) -> Changes:
    """Where a coder rates the same units again in another sheet, each sheet is an occasion or an item of its own."""
    items = [runs for runs in gathered.by_item.values() if _are_rated_again(runs, len(gathered.coders))]
    tables = {run.table.name for runs in items for run in runs}
    titles = {name: _own_title(members[name], [members[other] for other in tables]) for name in tables}
    changes: Changes = {}
    for table in (kept.reading for kept in gathered.kept if kept.reading.name in tables):
        member = members[table.name]
        if member.options.item or member.options.duplicates:
            continue
        title = titles[table.name]
        if all(each in vocabulary.ONE_OCCASION for each in titles.values()):
            changes |= {(table.name, column.name): column.but(occasion=title) for column in table.rating_columns}
            continue
        if table.named(Role.ITEM):
            continue
        has_several = len({column.item for column in table.rating_columns}) > 1
        for column in table.rating_columns:
            changes[table.name, column.name] = column.but(item=f"{title}: {column.item}" if has_several else title)
    return changes


def _are_rated_again(runs: list[Run], n_coders: int) -> bool:
    coders = [coder for run in runs for coder in run.coders] if len({run.table.name for run in runs}) > 1 else []
    if all(run.table.expansion and run.table.position for run in runs) and coders:
        return True  # counts without ids say nothing about each other's units
    if len(set(coders)) == len(coders):
        return False
    n_by_table: Counter[str] = Counter()
    for run in runs:
        n_by_table[run.table.name] += int(run.is_filled.sum())
    keys = np.concatenate([(run.unit.astype(np.int64) * n_coders + run.coder)[run.is_filled] for run in runs])
    return len(keys) - len(np.unique(keys)) > min(n_by_table.values()) / 2


def _own_title(member: PooledSheet, others: list[PooledSheet]) -> str:
    """What is left of a sheet's name without its coder, and without the file where all are in one."""
    table = member.sheet.table
    is_one_file = len({each.sheet.table.file for each in others}) == 1
    parts = [table.worksheet] if is_one_file else [table.stem, table.worksheet]
    if len({each.owner for each in others}) < len(others):
        parts = [part.removeprefix(member.owner).removesuffix(member.owner).strip(" _.-") for part in parts]
    return " ".join(filter(None, parts)) or table.title


def ask_about_copies(gathered: Gathered, members: SheetsByName) -> None:
    """Two coders' sheets that are the same, or far more alike than any other two, may be one coder's."""
    readings = (kept.reading for kept in gathered.kept if kept.reading.layout == "sheets")
    owned = [table.name for table in readings if not all(column.is_reference for column in table.rating_columns)]
    if len(owned) < 2:
        return
    labels = _labels_by_table(gathered, owned)
    n_shared = np.array([((labels >= 0) & (row >= 0)).sum(1) for row in labels])
    n_same = np.array([((labels == row) & (row >= 0)).sum(1) for row in labels])
    pairs = [pair for pair in combinations(range(len(owned)), 2) if n_shared[pair] >= FEWEST_TO_CALL_A_COPY]
    differing = {pair: 1 - n_same[pair] / n_shared[pair] for pair in pairs}
    usual = np.median(list(differing.values())) if pairs else 0
    for (one, other), share in differing.items():
        first, second = members[owned[one]], members[owned[other]]
        is_alike = share <= min(CORRECTIONS, usual / 10) and len(set(labels[one]) - {-1}) > 1
        if is_alike and _may_be_copies(first, second, gathered):
            text = f"“{second.sheet.name}” {'nearly ' if share else ''}copies “{first.sheet.name}”."
            raise version_question(text, first.sheet.table, second.sheet.table, are_likely_two=not usual)


def _may_be_copies(first: PooledSheet, second: PooledSheet, gathered: Gathered) -> bool:
    """Not if the user has named their coders, nor if they list their units in different orders."""
    if all(each.options.skip is False for each in (first, second)):
        return False
    if any(each.options.coder or each.sheet.table.coder or each.owner in vocabulary.MODEL for each in (first, second)):
        return False
    one, other = (gathered.unit_of_row[each.sheet.name] for each in (first, second))
    return np.array_equal(one[np.isin(one, other)], other[np.isin(other, one)])


def _labels_by_table(gathered: Gathered, tables: list[str]) -> Array:
    """A row for each table, with its label for some units on each item, and -1 where it has none."""
    n_units = min(len(gathered.units), max(CELLS_COMPARED // len(gathered.by_item), 50))
    labels = np.full((len(tables), len(gathered.by_item), n_units), -1, np.int32)
    places = {name: place for place, name in enumerate(tables)}
    for number, runs in enumerate(gathered.by_item.values()):
        for run, codes in zip(runs, level_codes(runs, blank_is_label=True), strict=True):
            if run.table.name in places and run.is_filled.any():
                is_sampled = run.unit < n_units
                labels[places[run.table.name], number, run.unit[is_sampled]] = codes[is_sampled]
    return labels.reshape(len(tables), -1)


def ask_about_strays(gathered: Gathered, members: SheetsByName) -> None:
    """A file that shares neither ids nor coders with the others may belong to another study."""
    by_file: dict[str, list[Run]] = defaultdict(list)
    for run in gathered.runs:
        by_file[members[run.table.name].sheet.table.file].append(run)
    if len(by_file) < 2 or any(run.table.position for run in gathered.runs):
        return
    units = {file: np.concatenate([run.unit for run in runs]) for file, runs in by_file.items()}
    is_shared = np.sum([is_used(own, len(gathered.units)) for own in units.values()], axis=0) > 1
    coders = {file: {coder for run in runs for coder in run.coders} for file, runs in by_file.items()}
    n_files_of = Counter(coder for own in coders.values() for coder in own)
    strays = [
        file
        for file, runs in by_file.items()
        if not is_shared[units[file]].any()
        and all(n_files_of[coder] == 1 for coder in coders[file])
        and members[runs[0].table.name].options.skip is None
    ]
    # With nothing to compare in any file, the refusal that shows their ids says more.
    if not strays or (not is_shared.any() and all(len(own) < 2 for own in coders.values())):
        return
    strays.sort(key=lambda file: len(coders[file]))
    choices = [Choice(f"Leave out “{file}”", for_tables([file], {"skip": True})) for file in strays[:3]]
    kept = Choice("All files belong to this study", for_tables(strays, {"skip": False}))
    choices.insert(0 if len(strays) == len(by_file) else len(choices), kept)
    text = f"“{strays[0]}” shares no ids and no coders with the other files. Does it belong?"
    raise Question(text, choices, strays[0])
