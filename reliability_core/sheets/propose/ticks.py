"""Whether an empty cell means no. That is judged after merges, so that a stray mark can be repaired."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import compress
from typing import NamedTuple, NoReturn

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import item_phrase, label_key, yes_or_no
from reliability_core.data.reading import Role, Ticks
from reliability_core.data.wording import quoted
from reliability_core.sheets.apply.runs import Run
from reliability_core.sheets.options import for_tables
from reliability_core.sheets.propose.pool import PooledSheet

KINDS = BLANK, NO, YES, STRAY, UNCODED = range(5)
MOST_MARKS = 30
STRAY_SHARE = 0.15  # of the ticks: with more "no" than this, a coder simply writes "no"
EMPTIER = 0.2  # by this share of its cells, an item stands out from its sheet
TOO_UNLIKELY = 0.001  # the chance of such an end, had the coder gone on marking at the same rate


class Marks(NamedTuple):
    """A run of a yes/no item, with the kind of each cell."""

    item: str
    run: Run
    kinds: Array


def find_ticks(
    by_item: Mapping[str, list[Run]], coders: list[str], models: Collection[str], members: Mapping[str, PooledSheet]
) -> tuple[Ticks, ...]:
    if not any(run.cells.counts[run.cells.blank_texts].any() for runs in by_item.values() for run in runs):
        return ()
    is_model = np.isin(coders, list(models))
    by_table, by_file = defaultdict(list), defaultdict(list)
    for item, runs in by_item.items():
        for marks in _marks(item, runs, is_model, is_only_item=len(by_item) == 1):
            by_table[marks.run.table.name].append(marks)
            by_file[members[marks.run.table.name].sheet.table.file].append(marks)
    found = []
    for table, own in by_table.items():
        runs = [run for runs in by_item.values() for run in runs if run.table.name == table]
        sheet = TickedSheet(members[table], own, coders, is_model)
        is_ticking = sheet.who_ticks(by_file[members[table].sheet.table.file], runs)
        if is_ticking.any():
            sheet.ask_about_empty_rows()
            found.append(Ticks(table, tuple(compress(coders, is_ticking)), tuple(dict.fromkeys(m.item for m in own))))
    return tuple(found)


def _marks(item: str, runs: list[Run], is_model: Array, is_only_item: bool) -> list[Marks]:
    """Nothing, unless the humans' marks are mostly yes or no. One word throughout a study may be a tick too."""
    by_humans = [run for run in runs if not is_model[run.coders].all()] or runs
    if any(np.count_nonzero(run.cells.counts) > MOST_MARKS for run in by_humans):
        return []
    counts = sum((Counter(run.cells.used_texts()) for run in by_humans), Counter[str]())
    answers = {text: side[0] for text in counts if (side := yes_or_no([text]))}
    is_mostly_answered = sum(counts[text] for text in answers) >= (1 - 2 * STRAY_SHARE) * counts.total()
    is_one_word = is_only_item and len(set(map(label_key, counts))) == 1
    if yes_or_no(answers) is None or not (is_mostly_answered or is_one_word):
        return []
    kind_of = {"": BLANK} | dict.fromkeys(counts, STRAY) | {text: YES if yes else NO for text, yes in answers.items()}
    return [
        Marks(
            item, run, np.array([kind_of.get(text, UNCODED) for text in run.cells.texts.to_pylist()])[run.cells.codes]
        )
        for run in runs
    ]


class TickedSheet:
    def __init__(self, member: PooledSheet, marks: list[Marks], coders: list[str], is_model: Array) -> None:
        self.member, self.marks, self.coders, self.is_model = member, marks, coders, is_model
        self.name = member.sheet.name

    def _counts(self, marks: list[Marks]) -> Array:
        """Coders by kinds of cell."""
        size = len(self.coders) * len(KINDS)
        counts = [np.bincount(each.run.coder * len(KINDS) + each.kinds, minlength=size) for each in marks]
        return np.sum(counts, axis=0).reshape(-1, len(KINDS))

    def who_ticks(self, in_file: list[Marks], all_runs: list[Run]) -> Array:
        """Two signs: a coder marks yes and leaves blanks, and writes no nowhere in the file."""
        here, counts = self._counts(self.marks), self._counts(in_file)
        if self.member.options.blanks or self.member.sheet.table.in_memory:
            return (here[:, BLANK] > 0) & (self.member.options.blanks == "no")
        has_blanks = (here[:, BLANK] > 0) & ~self.is_model
        n_yes, n_others = counts[:, YES], counts[:, NO] + counts[:, STRAY]
        is_ticking = has_blanks & (n_yes > 0) & (n_others == 0)
        has_few_others = (n_others <= np.maximum(1, STRAY_SHARE * n_yes)) & (counts[:, BLANK] > 2 * n_others)
        writes_no = here.any(1) & (counts[:, NO] > 0) & ~has_few_others
        if counts[writes_no, BLANK].any():  # so blanks are how this sheet says "not coded"
            is_ticking[:] = False
        else:
            for coder in np.flatnonzero(has_blanks & has_few_others & (n_others > 0) & (n_yes > 1)).tolist():
                self._ask_about_strays(coder)
        if not is_ticking.any():
            self._ask_about_one_sided_items(all_runs)
            return is_ticking
        if writes_no.any():
            ticker, writer = self.coders[is_ticking.argmax()], self.coders[writes_no.argmax()]
            self._ask(f"“{ticker}” never writes “no”, though “{writer}” does")
        for coder in np.flatnonzero(has_blanks & (n_yes + n_others == 0)).tolist():
            self._ask(f"the others only tick, and “{self.coders[coder]}” has no ticks")
        for coder in np.flatnonzero(is_ticking).tolist():
            self._ask_if_unfinished(coder)
        return is_ticking

    def _ask_about_one_sided_items(self, all_runs: list[Run]) -> None:
        """An item with only one mark, which is far emptier than the rest of its sheet."""
        for item in dict.fromkeys(each.item for each in self.marks):
            own = [each for each in self.marks if each.item == item]
            counts = self._counts(own)[~self.is_model].sum(0)
            if counts[NO] or bool(counts[YES]) == bool(counts[STRAY]):
                continue
            others = [run for run in all_runs if len(run.unit) and run not in [each.run for each in own]]
            usually_empty = np.median([1 - run.is_filled.mean() for run in others] or [0])
            if counts[BLANK] / counts.sum() > usually_empty + EMPTIER:
                self._ask(f"{item_phrase(item)} has only one mark, and many empty cells")

    def _ask_if_unfinished(self, coder: int) -> None:
        own = [(each.run.rows[each.run.coder == coder], each.kinds[each.run.coder == coder]) for each in self.marks]
        rows = np.unique(np.concatenate([rows for rows, _ in own]))
        marked = np.unique(np.concatenate([rows[kinds == YES] for rows, kinds in own]))
        n_after = np.count_nonzero(rows > marked.max(initial=0))
        rate = len(marked) / (len(rows) - n_after + 1)
        if len(marked) > 2 and n_after >= len(rows) / 5 and (1 - rate) ** n_after < TOO_UNLIKELY:
            self._ask(f"the marks of “{self.coders[coder]}” stop at row {marked[-1]}, with {n_after:,} rows to go")

    def _blanks(self, meaning: str) -> dict:
        return for_tables([self.name], {"blanks": meaning})

    def _ask(self, why: str) -> NoReturn:
        choices = [
            Choice("An empty cell means no", self._blanks("no")),
            Choice("An empty cell means not coded", self._blanks("missing")),
        ]
        headers = [each.run.header for each in self.marks]
        raise Question(f"In “{self.name}”, {why}. What does an empty cell mean?", choices, self.name, headers)

    def _ask_about_strays(self, coder: int) -> NoReturn:
        merge: dict[str, dict[str, str]] = defaultdict(dict)
        for item, run, kinds in self.marks:
            tick = next(iter(run.cells.cells(kinds == YES)), "yes")
            for stray in run.cells.cells(kinds == STRAY):
                merge[item][stray] = tick
        if not merge:
            self._ask(f"“{self.coders[coder]}” nearly only ticks, but also writes a “no”")
        strays = list(dict.fromkeys(stray for own in merge.values() for stray in own))
        meanings: dict[str, dict] = {
            "is a tick": {"merge": dict(merge)},
            "is not coded": {"missing": [*(self.member.options.missing or ()), *strays]},
            "is a label of its own": {},
        }
        choices = [
            Choice(f"{quoted(strays, last='or')} {meaning}, and an empty cell means no", options | self._blanks("no"))
            for meaning, options in meanings.items()
        ]
        choices.append(Choice("An empty cell means not coded", self._blanks("missing")))
        text = f"“{self.name}” has only ticks, but for {quoted(strays)}. What does that mean?"
        raise Question(text, choices, self.name, [each.run.header for each in self.marks if each.item in merge])

    def ask_about_empty_rows(self) -> None:
        """Without ids, a unit that nobody ticked is an empty row."""
        sheet, options = self.member.sheet, self.member.options
        gaps = np.flatnonzero(np.diff(sheet.rows) > 1)
        is_bare = len(self.marks[0].run.table.named(Role.RATING)) == len(sheet.columns)
        if len(gaps) and is_bare and options.empty_rows is None and not options.blanks:
            choices = [
                Choice("They are units that nobody ticked", for_tables([self.name], {"empty_rows": True})),
                Choice("They are not units", for_tables([self.name], {"empty_rows": False})),
            ]
            text = f"“{self.name}” has only ticks and no ids. What are its empty rows, such as row"
            raise Question(f"{text} {sheet.rows[gaps[0]] + 1}?", choices, self.name)
