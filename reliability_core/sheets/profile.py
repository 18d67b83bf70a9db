"""What the cells of a column look like, as evidence for its role."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.labels import label_key, numbers, yes_or_no
from reliability_core.sheets.formats.table import Column

FEW_ROWS = 8  # below this, the look of a column says next to nothing
SAMPLED_TEXTS, LISTS_SAMPLED = 400, 60
MOST = 0.8  # of the cells: a column keeps its kind despite a few stray ones
# Two columns share a scale if this share of their cells holds labels that both use.
SHARED_BY_ONE = 0.5  # in either column: the other coder may use more labels
SHARED_WORDS = 0.2  # in both columns
SHARED_NUMBERS = 0.25  # in both columns: more than for words, as unrelated columns share small numbers
WIDER_RANGE = 4  # times: measurements whose ranges differ by more are of different things
LIST_MARKS = ";|,"
DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d|\d\d?[/.-]\d\d?[/.-]\d{4}|\d\d?/\d\d?/\d\d$|\d\d?:\d\d(:\d\d)?$")
WITHHELD = re.compile(r"\[(?:\w+ )?(?:removed|redacted|withheld)\]", re.IGNORECASE)  # in place of private text


def parts_of(text: str, marks: Iterable[str] = LIST_MARKS) -> list[str]:
    parts = [text]
    for mark in marks:
        if mark in text:
            parts = [piece for part in parts for piece in part.split(mark)]
    return list(filter(None, map(str.strip, parts)))


def are_lists(texts: Collection[str], marks: str = LIST_MARKS) -> bool:
    """Whether cells hold several labels, as shown by those labels also occurring in other company."""
    if not any(mark in text for text in texts for mark in marks):
        return False
    lists = [set(map(label_key, parts_of(text, marks))) for text in texts]
    n_lists_with = Counter(part for parts in lists for part in parts)
    listed = {part for parts in lists if len(parts) > 1 for part in parts}
    return sum(n_lists_with[part] > 1 for part in listed) > len(listed) / 2


def are_stretches(starts: Column, ends: Column) -> bool:
    """Whether the first rows hold numbers that run from one to the other."""
    first, past = (numbers(column.cells(slice(SAMPLED_TEXTS))) for column in (starts, ends))
    is_given = np.isfinite(first + past)
    return bool(is_given.any() and np.mean(first[is_given] <= past[is_given]) >= MOST)


class Profile:
    def __init__(self, column: Column) -> None:
        self.column = column
        present = np.flatnonzero((column.counts > 0) & ~column.missing_texts)
        self.n_distinct = len(present)
        self.n_filled = len(column) - int(column.counts[column.missing_texts].sum())
        sampled = present[:: 1 + self.n_distinct // SAMPLED_TEXTS]
        self.counts: list[int] = column.counts[sampled].tolist()
        self.texts: list[str] = column.texts_of(sampled)

    def _mostly(self, holds: Iterable[bool]) -> bool:
        n_holding = sum(count for count, does_hold in zip(self.counts, holds, strict=True) if does_hold)
        return bool(self.n_filled) and n_holding >= MOST * sum(self.counts)

    @cached_property
    def numbers(self) -> Array:
        return numbers(self.texts)

    @cached_property
    def is_numeric(self) -> bool:
        return self._mostly(np.isfinite(self.numbers))

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and not (self.numbers % 1).any()

    @cached_property
    def span(self) -> tuple[float, float]:
        """The ends of the usual numbers."""
        ordered = np.sort(self.numbers[np.isfinite(self.numbers)])
        return ordered[len(ordered) // 10], ordered[-1 - len(ordered) // 10]

    @cached_property
    def is_yes_no(self) -> bool:
        return bool(yes_or_no(self.texts))

    @property
    def is_varied(self) -> bool:
        return 2 * self.n_distinct > self.n_filled

    @property
    def is_unique(self) -> bool:
        return self.n_distinct == len(self.column)

    @cached_property
    def is_list(self) -> bool:
        return not self.is_numeric and are_lists(self.texts[:: 1 + len(self.texts) // LISTS_SAMPLED])

    @cached_property
    def is_prose(self) -> bool:
        if self.n_distinct == 1 and WITHHELD.fullmatch(self.texts[0]):
            return True
        is_long = [len(text) > 50 or text.count(" ") >= 3 for text in self.texts]
        if not any(is_long) or (self.is_list and len(self.labels) <= max(FEW_ROWS, len(self.texts))):
            return False
        # Free answers stay prose though a stock phrase, such as "no comment", fills many cells.
        n_own = sum(long and count == 1 for long, count in zip(is_long, self.counts, strict=True))
        has_own_answers = n_own >= max(20, len(self.texts) / 2) and 5 * self.n_distinct > self.n_filled
        # A text that is shown to each coder comes back as often as any other, which labels do not.
        usual = sorted(self.counts)[len(self.counts) // 2 : int(MOST * len(self.counts))]
        is_even = self.n_distinct > 2 * FEW_ROWS and usual[0] == usual[-1]
        return has_own_answers or ((self.is_varied or is_even) and self._mostly(is_long))

    @cached_property
    def is_date(self) -> bool:
        return self._mostly(bool(DATE.match(text)) for text in self.texts)

    @cached_property
    def is_names(self) -> bool:
        """Nearly every cell has a word of its own, as ids, titles and links do."""
        is_distinct = self.n_filled >= FEW_ROWS and self.n_distinct > MOST * self.n_filled
        return is_distinct and not self.is_numeric and not self.is_list

    @cached_property
    def is_counter(self) -> bool:
        """Whole numbers that rise row by row."""
        if not self.is_unique or not self.is_whole or len(self.column) < 2:
            return False
        steps = np.diff(numbers(self.column.cells(slice(SAMPLED_TEXTS))))
        return bool((steps > 0).all() if len(steps) >= FEW_ROWS else (steps == 1).all())

    @cached_property
    def may_be_ratings(self) -> bool:
        return bool(self.n_filled) and not (self.is_prose or self.is_date or self.is_names)

    @cached_property
    def n_labelled(self) -> int:
        return max(self.labels.total(), 1)

    @cached_property
    def labels(self) -> Counter[str]:
        """How often each label occurs. Words for yes and no count as 1 and 0 too."""
        found: Counter[str] = Counter()
        for text, count in zip(self.texts, self.counts, strict=True):
            for part in parts_of(text) if self.is_list else [text]:
                found[label_key(part)] += count
        for answer, count in zip(yes_or_no(self.texts) or (), self.counts, strict=False):
            found[str(int(answer))] = max(count, found[str(int(answer))])
        return found


def share_on(profile: Profile, labels: Iterable[str]) -> float:
    """The share of the column's cells that hold one of these labels."""
    return sum(profile.labels[label] for label in labels) / profile.n_labelled


def share_a_scale(first: Profile, second: Profile) -> bool:
    """The same labels, or measurements of the same size. How the cells line up plays no part."""
    if first.labels and first.labels.keys() == second.labels.keys():
        return True
    shared = first.labels.keys() & second.labels.keys()
    less, more = sorted([share_on(first, shared), share_on(second, shared)])
    if not (first.is_numeric and second.is_numeric):
        return more >= SHARED_BY_ONE or less >= SHARED_WORDS
    is_sparse = min(first.n_filled, second.n_filled) < FEW_ROWS or min(first.n_distinct, second.n_distinct) == 1
    if less >= SHARED_NUMBERS or (is_sparse and more >= SHARED_BY_ONE):
        return True
    narrow, wide = sorted(high - low for low, high in (first.span, second.span))
    gap = max(first.span[0], second.span[0]) - min(first.span[1], second.span[1])
    return gap <= narrow and 0 < wide <= WIDER_RANGE * narrow and min(first.n_distinct, second.n_distinct) > 2


def scale_groups(profiles: dict[str, Profile]) -> list[list[str]]:
    """The columns in groups that share a scale, each in the order given."""
    groups: list[list[str]] = []
    for name, profile in profiles.items():
        # A few members speak for a group, so that the time grows with the columns and not with their square.
        same_scale = [group for group in groups if any(share_a_scale(profile, profiles[each]) for each in group[:5])]
        if not same_scale:
            groups.append([name])
            continue
        for other in same_scale[1:]:
            groups.remove(other)
            same_scale[0] += other
        same_scale[0].append(name)
    order = {name: place for place, name in enumerate(profiles)}
    return [sorted(group, key=order.__getitem__) for group in groups]
