"""The columns that tell the rows apart."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.pool import SHEET, SheetPool

NEARLY_ALL = 0.8  # of the rows: an id that repeats less often than this is an id with slips
SHARING_KEPT = 0.7  # missing ratings thin out the shared units a little; a rating in the key does so a lot
MOST_LABELS = 20  # a column with more values may name units, even if they repeat like labels
MOST_PARTS = 6  # columns in a key
MOST_TRIED = 8  # columns tried for each part, so that a wide sheet stays quick
KEY_NAMES = (vocabulary.ID, vocabulary.UNIT, vocabulary.ITEM_COLUMN, vocabulary.PART_OF_A_UNIT, vocabulary.OCCASION)


@dataclass(frozen=True)
class KeySearch:
    """``coders`` are the columns that name the coder. Without them, the columns ``ratings`` are the coders."""

    pool: SheetPool
    coders: Sequence[str] = ()
    ratings: Collection[str] = ()

    @cached_property
    def key(self) -> list[str]:
        """Named ids go before other columns. Of each, one that is enough goes before one that needs others."""
        item = self.pool.with_role("item")
        if self.pool.option("by_position") or self.pool.option("id_col") == ():
            return item
        if ids := self.pool.with_role("id"):
            return self._with_item_column(ids, item)
        named = [name for name in self._free if name in vocabulary.ID]
        named += [name for name in self._free if name in vocabulary.UNIT and self._may_be_id(name)]
        found = self._best_key(item, named) or self._best_key(item, self._unnamed_starts(named))
        if found:
            return found
        return item + named[:1] if self.coders else item

    def _with_item_column(self, ids: list[str], item: list[str]) -> list[str]:
        """Where the stated ids repeat, a column that is named like the item may explain it."""
        if item or self.is_unique(ids):
            return item + ids
        named = [name for name in self._free if name in vocabulary.ITEM_COLUMN and self.is_unique([*ids, name])]
        return ids + named[:1]

    def _best_key(self, item: list[str], starts: list[str]) -> list[str] | None:
        """A column that is unique, or else one that is so with further columns, or else one that nearly is."""
        keys = [[*item, name] for name in starts[:MOST_TRIED] if self.is_shared([*item, name])]
        unique = filter(self.is_unique, keys)
        extended = filter(self.is_unique, map(self._extended, keys[:2]))
        nearly_unique = filter(self._has_few_repeats, keys)
        return next(chain(unique, extended, nearly_unique), None)

    def is_unique(self, key: Sequence[str]) -> bool:
        return self._n_told_apart(key) == self.pool.n_rows

    def _n_told_apart(self, key: Sequence[str]) -> int:
        return self.pool.n_distinct(*key, *self.coders, *self.pool.with_role("occasion"), SHEET)

    def _has_few_repeats(self, key: list[str]) -> bool:
        is_id = self._needs_an_id or key[-1] in vocabulary.ID or key[-1] in vocabulary.UNIT
        return is_id and self._n_told_apart(key) >= min(NEARLY_ALL * self.pool.n_rows, self.pool.n_rows - 1)

    def coders_per_unit(self, key: Sequence[str]) -> float:
        return self.pool.n_distinct(*key, *self.coders) / self.pool.n_distinct(*key)

    def is_shared(self, key: Sequence[str]) -> bool:
        """Whether some unit has two coders, where there are two."""
        return self.pool.n_distinct(*self.coders) == 1 or self.coders_per_unit(key) > 1

    @property
    def _needs_an_id(self) -> bool:
        """In a lone sheet with a column per coder, the row can be the unit."""
        return bool(self.coders) or not self.pool.is_alone or len(self.pool.members) > 1

    @cached_property
    def _has_item_column(self) -> bool:
        return any(name in vocabulary.ITEM_COLUMN for name in self.pool.headers)

    def _may_be_id(self, name: str) -> bool:
        return self._needs_an_id or self._has_item_column or not self.pool.profile(name).is_prose

    @cached_property
    def _free(self) -> list[str]:
        pool = self.pool
        taken = {*self.coders, *self.ratings, *pool.stated, *pool.probabilities}
        if self.coders and not self.ratings:  # something must be left to be the rating
            labelled = [name for name in pool.rating_like if name in vocabulary.LABEL or name in pool.stated]
            taken.update((labelled or pool.rating_like)[-1:])
        in_every_sheet = [name for name, headers in pool.headers.items() if all(headers)]
        return [name for name in in_every_sheet if name not in taken and self._may_be_in_a_key(name)]

    def _may_be_in_a_key(self, name: str) -> bool:
        """It is filled, and is neither a note nor a coder's name. A column named as an id may have gaps."""
        pool, profile = self.pool, self.pool.profile(name)
        is_id = name in vocabulary.ID
        is_note = name in vocabulary.NOTES and not is_id and not profile.is_prose
        fewest_filled = pool.n_rows / 2 if is_id else pool.n_rows
        is_filled = profile.n_filled >= fewest_filled or name in pool.written_once
        return is_filled and not is_note and name not in vocabulary.CODER_COLUMN

    def _unnamed_starts(self, named: list[str]) -> list[str]:
        """The first column, and any that look like names. Row numbers come last, as each sheet may have its own."""
        pool = self.pool
        own = {name: pool.own_profiles(name)[0] for name in self._free if name not in named}
        numbering = [name for name in own if own[name].is_counter and pool.written(name) in vocabulary.ROW_NUMBER]
        rest = [name for name in own if name not in numbering and self._may_be_id(name) and not own[name].is_yes_no]
        if self._needs_an_id:
            many = [name for name in rest[1:] if name not in pool.rating_like or own[name].n_distinct > MOST_LABELS]
            return [*rest[:1], *many, *numbering]
        return [*filter(pool.written, numbering), *(name for name in rest[:1] if not own[name].is_date)]

    def _extended(self, key: list[str]) -> list[str]:
        """With further columns, as long as the coders go on sharing their units."""

        def keeps_sharing(longer: list[str]) -> bool:
            return self.coders_per_unit(longer) - 1 >= SHARING_KEPT * (self.coders_per_unit(key) - 1)

        more = [name for name in self._free if self._may_extend(key, name)]
        named = [name for name in more if _is_named_as_key(name)]
        more = list(dict.fromkeys(named + more))[:MOST_TRIED]
        for name in named or more[:1]:
            if self.is_unique([*key, name]) and keeps_sharing([*key, name]):
                return [*key, name]
        longer = list(key)
        for name in more:
            adds_something = self._n_told_apart([*longer, name]) > self._n_told_apart(longer)
            if len(longer) < MOST_PARTS and adds_something and keeps_sharing([*longer, name]):
                longer.append(name)
        return longer

    def _may_extend(self, key: list[str], name: str) -> bool:
        pool, profile = self.pool, self.pool.profile(name)
        is_measured = profile.is_date or (profile.is_numeric and not profile.is_whole)
        if name in key or is_measured or pool.own_profiles(name)[0].is_counter or not self._may_be_id(name):
            return False
        # A few repeats are slips to ask about, unless the column is plainly no rating.
        is_no_rating = _is_named_as_key(name) or name not in pool.rating_like or bool(self.ratings)
        return is_no_rating or not self._has_few_repeats(key)


def _is_named_as_key(name: str) -> bool:
    return any(name in names for names in KEY_NAMES)
