"""Sheets that are alike, seen as one long sheet, so that their shape is settled together."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.ids import loose_ids
from reliability_core.data.labels import label_key, name_key, numbers
from reliability_core.sheets.apply.ids import without_decimal_zeros
from reliability_core.sheets.formats.table import Column, count_combinations, stacked
from reliability_core.sheets.options import ReadOptions, by_name, for_tables
from reliability_core.sheets.profile import FEW_ROWS, Profile, scale_groups
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.agreement import SAMPLED_ROWS, levelled
from reliability_core.sheets.propose.grids import CoderAndItem
from reliability_core.sheets.propose.vocabulary import Sign
from reliability_core.sheets.sheet import Sheet, filled_down

# Two more columns, which no header can clash with: each row's sheet, and whose sheet that would be.
SHEET, OWNER = "\0sheet", "\0owner"
CHANCE_MATCHES = 0.25  # of the rows: unrelated codes from a long list match on fewer
COPY_MATCHES = 0.97  # of the rows: a column that matches on more is a copy, not a second coder


@dataclass(frozen=True, eq=False)
class PooledSheet:
    """A sheet with what the user and its format have said about it."""

    sheet: Sheet
    options: ReadOptions
    owner: str  # the coder, if this is one coder's sheet
    preset: Mapping[str, str] = field(default_factory=dict)  # the roles in a tool's export

    @property
    def is_fully_stated(self) -> bool:
        """A DataFrame whose coders' columns the caller has named."""
        coders = self.options.coders
        return self.sheet.table.in_memory and bool(coders) and all(map(self.sheet.find, coders or ()))

    @cached_property
    def roles(self) -> dict[str, str]:
        """The role of each column that the user or the format has given one."""
        options, sheet = self.options, self.sheet
        listed = {"rating": options.columns, "id": options.id_col}
        single = {
            "rating": options.label_col,
            "coder": options.coder_col,
            "item": options.item_col,
            "occasion": options.occasion_col,
        }
        roles = {sheet.require(name): role for role, names in listed.items() for name in names or ()}
        for role in ("occasion", "coder") if self.owner in vocabulary.GOLD else ("occasion",):
            if not sheet.find(single[role] or ""):  # a sheet of gold codes needs neither
                del single[role]
        roles |= {sheet.require(name): role for role, name in single.items() if name}
        described = dict.fromkeys(
            [*options.coder_of, *options.item_of, *options.unit_of, *options.occasion_of], "rating"
        )
        return _of_sheet(sheet, {**self.preset, **described}) | roles | _of_sheet(sheet, options.roles)

    @cached_property
    def alone(self) -> SheetPool:
        return SheetPool([self], is_alone=True)

    @cached_property
    def header_keys(self) -> set[str]:
        return set(map(name_key, self.plain_names.values()))

    @cached_property
    def plain_names(self) -> dict[str, str]:
        """Where ana's file has cost_ana, that column is called cost."""
        own = re.escape(self.owner)
        pattern = re.compile(rf"(?i)^{own}[ _.-]+|[ _.-]+{own}$")
        short = {name: pattern.sub("", name) for name in self.sheet.columns}
        is_clear = len(set(short.values())) == len(short) and vocabulary.coder_sign(self.owner)
        return {name: new if is_clear and new[1:] and not new.isdigit() else name for name, new in short.items()}


def _of_sheet(sheet: Sheet, by_column: Mapping[str, str]) -> dict[str, str]:
    return {own: value for name, value in by_column.items() if (own := sheet.find(name))}


class SheetPool:
    """What is stated about a column of one sheet holds for that column in the others."""

    def __init__(self, members: Sequence[PooledSheet], is_alone: bool) -> None:
        self.members = members
        self.is_alone = is_alone  # the study has no other sheets of ratings
        self.headers = _aligned_headers(members)
        self.n_rows = sum(len(member.sheet.rows) for member in members)
        self.known = {name for member in members for name in member.options.named_coders}
        self.stated: dict[str, str] = {}
        for name, headers in self.headers.items():
            roles = [each.roles[own] for each, own in zip(members, headers, strict=True) if own in each.roles]
            if roles:  # a sheet that leaves a column out does so alone, if another reads it
                self.stated[name] = next((role for role in roles if role != "context"), "context")
        self.grids: dict[str, dict[str, CoderAndItem]] = {}  # by layout, once they are found
        self._profiles: dict[str, Profile] = {}
        self._keys: dict[str, Column] = {}
        self._counts: dict[frozenset[str], int] = {}

    @property
    def table(self) -> str:
        return self.members[0].sheet.name

    def option(self, name: str) -> Any:
        return next((value for each in self.members if (value := getattr(each.options, name)) is not None), None)

    def header(self, name: str) -> str:
        return next(filter(None, self.headers[name]))

    def written(self, name: str) -> str:
        """The header as the first sheet wrote it, which may be empty or the same as another."""
        return next(each.sheet.headers[own] for each, own in zip(self.members, self.headers[name], strict=True) if own)

    def answer(self, **changes: Any) -> dict[str, Any]:
        """Options that hold for these sheets."""
        return changes if self.is_alone else for_tables([member.sheet.name for member in self.members], changes)

    def with_role(self, role: str) -> list[str]:
        return [name for name, own in self.stated.items() if own == role]

    def profile(self, name: str) -> Profile:
        if name not in self._profiles:
            is_single = len(self.members) == 1
            self._profiles[name] = (
                self.members[0].sheet.profiles[self.header(name)] if is_single else Profile(stacked(self._parts(name)))
            )
        return self._profiles[name]

    def own_profiles(self, name: str) -> list[Profile]:
        return [each.sheet.profiles[own] for each, own in zip(self.members, self.headers[name], strict=True) if own]

    def _parts(self, name: str) -> list[Column]:
        parts = []
        for place, member in enumerate(self.members):
            header = self.headers[name][place] if name in self.headers else None
            text = {SHEET: str(place), OWNER: name_key(member.owner)}.get(name, "")
            parts.append(member.sheet.columns[header] if header else Column.constant(text, len(member.sheet.rows)))
        return parts

    def key(self, name: str) -> Column:
        """The column as it would tell rows apart."""
        if name not in self._keys:
            column = stacked([filled_down(part) if name in self.written_once else part for part in self._parts(name)])
            if len(self.members) > 1:
                column = without_decimal_zeros(column)
                column = Column.coded(column.codes, loose_ids(column.texts))
            self._keys[name] = column
        return self._keys[name]

    def n_distinct(self, *names: str) -> int:
        wanted = frozenset(names)
        if len(self.members) == 1:
            wanted -= {SHEET, OWNER}
        if wanted not in self._counts:
            self._counts[wanted] = count_combinations([self.key(name) for name in wanted]) if wanted else 1
        return self._counts[wanted]

    def sample(self, name: str, rows: Any = None) -> Array:
        rows = slice(None, None, 1 + self.n_rows // SAMPLED_ROWS) if rows is None else rows
        return levelled([self._merged(cell) for cell in self.profile(name).column.cells(rows)])

    @cached_property
    def _merges(self) -> dict[str, str]:
        return {label_key(old): new for old, new in self.option("merge").items() if isinstance(new, str)}

    def _merged(self, label: str) -> str:
        return self._merges.get(label_key(label), label) if self._merges else label

    @cached_property
    def written_once(self) -> list[str]:
        """Leading columns that name a group of rows only in its first, as merged cells leave them."""

        def is_leading(name: str) -> bool:
            first_cells = [each.column.missing_texts[each.column.codes[0]] for each in self.own_profiles(name)]
            return not any(first_cells) and not self.profile(name).is_yes_no

        if self.option("fill_down") is not None or self.members[0].sheet.table.tool:
            return []
        leading = takewhile(is_leading, list(self.headers)[:-1][:6])
        return [
            name
            for name in leading
            if 2 * self.profile(name).n_filled <= self.n_rows and self.stated.get(name) not in ("rating", "context")
        ]

    @cached_property
    def probabilities(self) -> list[str]:
        free = (name for name in self.headers if name not in self.stated and name in vocabulary.PROBABILITY)
        return self.with_role("probability") + [name for name in free if _holds_probabilities(name, self.profile(name))]

    @cached_property
    def open_columns(self) -> list[str]:
        """The columns that may hold ratings, as far as the user has said."""
        is_closed = self.option("columns") is not None or self.option("label_col")
        if is_closed:
            return [name for name in self.headers if self.stated.get(name) in ("rating", "reference")]
        taken = set(self.probabilities)
        return [
            name
            for name in self.headers
            if self.stated.get(name, "rating") in ("rating", "reference") and name not in taken
        ]

    def answered(self, name: str) -> str | None:
        """The role that the user gave this very column, as opposed to listing it among the ratings."""
        return next((role for each in self.members if (role := by_name(each.options.roles, self.header(name)))), None)

    def is_named_by_user(self, name: str) -> bool:
        """The user has called this column a rating, a coder or an item."""
        items = {name_key(item): True for item in self.option("items") or ()}
        is_called_a_coder = name_key(name) in self.known or name_key(name) in self._given_a_kind
        return name in self.stated or is_called_a_coder or bool(items and by_name(items, name))

    @cached_property
    def _given_a_kind(self) -> set[str]:
        return {name_key(name) for kind in ("models", "references") for name in self.option(kind) or ()}

    def is_merged_onto(self, name: str, other: str) -> bool:
        """The user has said which of the other column's labels each of its own stands for."""
        labels = {label_key(self._merged(label)) for label in self.profile(name).labels}
        return bool(self._merges) and self.profile(other).labels.keys() >= labels

    @cached_property
    def rating_like(self) -> list[str]:
        n_varied = sum(each.is_varied and each.is_numeric for each in map(self.profile, self.open_columns))
        names = [
            name for name in self.open_columns if self.is_named_by_user(name) or self._is_rating_like(name, n_varied)
        ]
        who_rated = self._saying_who_rated(names)
        return [name for name in names if name not in who_rated]

    def _saying_who_rated(self, names: list[str]) -> list[str]:
        """Beside the ratings, columns such as "Rater 1" may hold names or numbers, never one twice in a row."""
        who = [name for name in names if name in vocabulary.WHO_IN_A_SLOT and not self.is_named_by_user(name)]
        if len(who) < 2 or len(names) < 2 * len(who) or self.profile(who[0]).is_varied:
            return []
        first, last = self.sample(who[0]), self.sample(who[-1])
        both = (first != "") & (last != "")
        return who if both.sum() > 2 * FEW_ROWS and not (first == last)[both].any() else []

    def _echoes_a_neighbour(self, name: str) -> bool:
        """Codes from a long list look like ids, but the next coder's often hold the same, and not always."""
        order = self.open_columns
        place = order.index(name)
        neighbours = [other for other in order[max(place - 1, 0) : place + 2] if other != name]
        own = self.sample(name)
        shares = (((own == self.sample(other)) & (own != "")).mean() for other in neighbours)
        return any(CHANCE_MATCHES < share < COPY_MATCHES for share in shares)

    def _is_rating_like(self, name: str, n_varied: int) -> bool:
        profile = max(self.own_profiles(name), key=lambda profile: profile.n_filled)
        is_named = vocabulary.coder_sign(name) is Sign.STRONG
        are_codes = profile.is_names and not profile.is_prose and not profile.is_date
        if not (profile.may_be_ratings or (are_codes and (is_named or self._echoes_a_neighbour(name)))):
            return False
        if self._is_key(name, profile):
            return False
        if not self.written(name):  # row numbers, or remarks in the margin
            return not profile.is_counter and (self.is_headless or 2 * profile.n_filled > len(profile.column))
        # Numbers that all differ are ids, unless there are other such scores.
        return is_named or not (profile.is_whole and profile.is_unique) or n_varied > 1 or name in vocabulary.LABEL

    def _is_key(self, name: str, profile: Profile) -> bool:
        """Its name says so, and it leads the sheet, hardly repeats, or completes the leading column."""
        first = next(iter(self.headers))
        if name in vocabulary.ID or name in vocabulary.UNIT or name in vocabulary.ROW_NUMBER:
            if name == first or profile.is_varied:
                return True
        elif name not in vocabulary.ITEM_COLUMN or name in vocabulary.LABEL:
            return False
        return self.n_distinct(first, SHEET) < self.n_distinct(first, name, SHEET) == self.n_rows

    @cached_property
    def is_headless(self) -> bool:
        return not any(map(self.written, self.headers))

    def sign(self, name: str) -> Sign:
        """Without any header, the columns are coders by custom."""
        return Sign.WEAK if self.is_headless else vocabulary.coder_sign(name, self.known)

    @cached_property
    def scales(self) -> list[list[str]]:
        return scale_groups({name: self.profile(name) for name in self.rating_like})

    @cached_property
    def largest_scale(self) -> list[str]:
        return max(self.scales, key=len, default=[])


def _holds_probabilities(name: str, profile: Profile) -> bool:
    values = numbers([text.rstrip("% ") for text in profile.texts])
    values = values[np.isfinite(values)]
    says_so = "prob" in name.lower()
    if 2 * len(values) <= len(profile.texts) or not (says_so or (values % 1).any()):
        return False
    return bool(values.max() <= 1e-6 or (values.min() >= 0 and values.max() <= (100 if says_so else 1)))


def _aligned_headers(members: Sequence[PooledSheet]) -> dict[str, list[str | None]]:
    """Each column's header in each sheet. Ids that go by different names in the sheets are one column."""
    names = [
        dict(member.plain_names) if len(members) > 1 else {name: name for name in member.sheet.columns}
        for member in members
    ]
    n_sheets_with = Counter(key for own in names for key in set(map(name_key, own.values())))
    own_ids = [
        [header for header in _id_like(member) if n_sheets_with[name_key(own[header])] < len(members)]
        for member, own in zip(members, names, strict=True)
    ]
    for headers in zip(*own_ids, strict=False):
        for own, header in zip(names, headers, strict=True):
            own[header] = headers[0]
    spelled: dict[str, str] = {}
    aligned: dict[str, list[str | None]] = {}
    for place, own in enumerate(names):
        for header, name in own.items():
            name = spelled.setdefault(name_key(name), name)
            if name in aligned and aligned[name][place]:  # Tone beside tone
                name = header
            aligned.setdefault(name, [None] * len(members))[place] = header
    return aligned


def _id_like(member: PooledSheet) -> list[str]:
    stated = [name for name, role in member.roles.items() if role == "id"]
    profiles = member.sheet.profiles
    named = [name for name in profiles if name in vocabulary.ID and name not in vocabulary.CODER_COLUMN]
    leading = [name for name in list(profiles)[:-1][:2] if profiles[name].is_unique]
    return stated or (named or leading)[:1]
