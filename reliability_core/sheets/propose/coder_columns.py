"""Of the columns that hold the coders' labels, which are coders, which a final coding, and which something else."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from reliability_core.data.ledger import Reason
from reliability_core.sheets.profile import FEW_ROWS, MOST, Profile, share_on
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.doubts import Doubt, ask_together
from reliability_core.sheets.propose.evidence import MOST_COMPARED, Comparison
from reliability_core.sheets.propose.pool import SheetPool
from reliability_core.sheets.propose.vocabulary import Sign, extends, words

CODER, REFERENCE, CONTEXT = "rating", "reference", "context"
MEANINGS = {CODER: "a coder", REFERENCE: "a final coding, kept as a reference", CONTEXT: "not a rating"}
UNLIKE_A_CODER = "holds the coders' labels, but is not named like a coder"
UNNAMED = "unnamed"  # the coder of a column that is headed by its item alone
NARROW_RANGE = 0.6  # of each coder's cells: a column that has the labels of fewer is on a narrower scale
LAST_COLUMNS = 3  # where a mean or a spread would stand


class PossibleCoders:
    """Each comes with one of their columns. ``verdict`` weighs the signs for and against one of them."""

    def __init__(self, pool: SheetPool, columns: Mapping[str, str]) -> None:
        self.pool, self.columns = pool, columns
        self.signs = {name: pool.sign(name) for name in columns}

    def _is_fact(self, name: str) -> bool:
        if self.signs[name] is Sign.STRONG and (name[-1].isdigit() or name in vocabulary.LABEL_WORD):
            return False
        is_named = name in vocabulary.FACT or name in vocabulary.ITEM_NAME or vocabulary.describes_work(name)
        return is_named and len(name) > 1

    def _is_named_otherwise(self, name: str) -> bool:
        """Its name says that it is something other than a coder."""
        kinds = (vocabulary.GOLD, vocabulary.SETTLED, vocabulary.SUMMARY, vocabulary.OLDER)
        return name == UNNAMED or self._is_fact(name) or any(name in kind for kind in kinds)

    def _named_after(self, name: str) -> str | None:
        """The coder whose name this one extends, as "ana (old)" does ana."""
        if len(self.columns) > MOST_COMPARED and not self._is_named_otherwise(name):
            return None
        return next((other for other, sign in self.signs.items() if sign and extends(name, other)), None)

    @cached_property
    def _plain(self) -> list[str]:
        return [name for name in self.columns if not self._is_named_otherwise(name) and not self._named_after(name)]

    @cached_property
    def named(self) -> list[str]:
        """Those whose names are a coder's or form a series, if two of them are human."""
        n_with_stem = Counter(stem for name in self._plain for stem in _stems(name))
        least = Sign.STRONG if sum(self.signs[name] is Sign.STRONG for name in self._plain) > 1 else Sign.WEAK
        in_series = {name for name in self._plain if any(n_with_stem[stem] > 1 for stem in _stems(name))}
        named = [name for name in self._plain if self.signs[name] >= least or name in in_series]
        n_humans = sum(not vocabulary.may_be_no_person(name) for name in named)
        return named if n_humans > 1 else []

    def _is_plainly_a_coder(self, name: str) -> bool:
        """A mere letter at the end of the row may also stand for a mean."""
        if self.signs[name] is Sign.WEAK and name in list(self.columns)[2:][-LAST_COLUMNS:]:
            return name in self.named and not self._against_the_rest(name).is_calculated
        return bool(self.signs[name]) and name in self._plain

    def _against_the_rest(self, name: str) -> Comparison:
        rest = [self.columns[other] for other in self.named or self._plain if other != name]
        return Comparison(self.pool, self.columns[name], rest)

    def verdict(self, name: str) -> str | Reason | Doubt:
        return self.pool.answered(self.columns[name]) or self._verdict_by_name(name) or self._verdict_by_labels(name)

    def _verdict_by_name(self, name: str) -> str | None:
        """Where the name is clear, or there are too few columns or rows to learn more from the labels."""
        is_final = name in vocabulary.GOLD or name in vocabulary.ONLY_SETTLED
        is_named_by_user = self.pool.is_named_by_user(self.columns[name])
        if name in vocabulary.GOLD or (is_final and is_named_by_user):
            return REFERENCE
        if is_named_by_user or self._is_plainly_a_coder(name):
            return CODER
        if len(self.columns) == 2 or (self.pool.n_rows < FEW_ROWS and not self._is_named_otherwise(name)):
            return REFERENCE if is_final else CODER
        return None

    def _verdict_by_labels(self, name: str) -> str | Reason | Doubt:
        comparison = self._against_the_rest(name)
        if name in vocabulary.SETTLED or name == UNNAMED:
            return self._verdict_on_final(name, comparison)
        if comparison.is_calculated or (name in vocabulary.SUMMARY and self._has_other_labels(name)):
            return Reason.CALCULATED
        if vocabulary.describes_work(name) and vocabulary.mentions_a_coder(name):
            return Reason.ABOUT_THE_CODING
        if coder := self._named_after(name):
            return self._verdict_on_variant(name, coder)
        if (self._is_outside_the_series(name) or self._is_named_otherwise(name)) and self._has_other_labels(name):
            return Reason.NOT_A_CODER
        return self._doubt_about(name, comparison) or CODER

    def _verdict_on_final(self, name: str, comparison: Comparison) -> str | Doubt:
        if comparison.repeats_the_others and not self._named_after(name):
            return REFERENCE
        if name != UNNAMED:
            return Doubt(name, "is named like a final coding", (REFERENCE, CODER, CONTEXT))
        answers = (CODER, REFERENCE, CONTEXT) if comparison.dissents_like_the_others else (REFERENCE, CODER, CONTEXT)
        return Doubt(name, "names an item and no coder", answers)

    def _verdict_on_variant(self, name: str, coder: str) -> str | Reason | Doubt:
        if vocabulary.describes_work(vocabulary.beyond(name, coder)):
            return Reason.ABOUT_THE_CODING
        if name in vocabulary.MODEL and not self._is_fact(name):
            return CODER  # another prompt, or another run
        is_version = self._is_named_otherwise(name) or name in vocabulary.NEWER or name.endswith(")")
        return Doubt(name, f"is named after “{coder}”", (CONTEXT, CODER) if is_version else (CODER, CONTEXT))

    def _is_outside_the_series(self, name: str) -> bool:
        return bool(self.named) and name not in self.named

    def _doubt_about(self, name: str, comparison: Comparison) -> Doubt | None:
        """The first sign, if any, that a column with the coders' labels is no coder."""
        profile = self.pool.profile(self.columns[name])
        is_outside = self._is_outside_the_series(name)
        if is_outside and self._lacks_their_labels(name):
            return Doubt(name, "holds only some of the coders' labels", (CONTEXT, CODER))
        if comparison.never_dissents:
            return Doubt(name, "never differs from the coders where they agree", (REFERENCE, CODER, CONTEXT))
        if self._is_named_otherwise(name):
            return Doubt(name, UNLIKE_A_CODER, (CONTEXT, CODER) if self.named else (CODER, CONTEXT))
        if profile.is_whole and profile.is_unique and name == next(iter(self.pool.headers)):
            return Doubt(name, "holds numbers that all differ, as ids do", (CONTEXT, CODER))
        if is_outside and (comparison.is_at_chance or not self.may_be_a_given_name(name)):
            return Doubt(name, UNLIKE_A_CODER, _likeliest_roles(name, comparison))
        if comparison.is_at_chance:
            return Doubt(name, "holds the others' labels, but matches them only by chance", (CODER, CONTEXT))
        return None

    def may_be_a_given_name(self, name: str) -> bool:
        """Given names are no series: one word more among them is most likely another."""
        is_one_word = " " not in words(name) and name not in vocabulary.LABEL
        return is_one_word and all(map(vocabulary.is_person, self.named))

    def _has_other_labels(self, name: str) -> bool:
        """Many of its cells hold what no coder wrote. Where its name speaks against it, a narrow range is enough."""
        coders = self._labelling_coders(name)
        rest = self._against_the_rest(name).others
        theirs = {label for coder in coders for label in coder.labels}
        is_foreign = bool(coders) and share_on(self.pool.profile(self.columns[name]), theirs) < MOST
        is_foreign = is_foreign and not any(self.pool.is_merged_onto(self.columns[name], other) for other in rest)
        return is_foreign or (self._is_named_otherwise(name) and self._lacks_their_labels(name))

    def _lacks_their_labels(self, name: str) -> bool:
        own = self.pool.profile(self.columns[name])
        coders = self._labelling_coders(name)
        return own.is_numeric and bool(coders) and all(share_on(coder, own.labels) < NARROW_RANGE for coder in coders)

    def _labelling_coders(self, name: str) -> list[Profile]:
        """The others, unless they measure."""
        coders = [self.pool.profile(column) for column in self._against_the_rest(name).others]
        return [] if any(coder.is_varied for coder in coders) else coders


def _likeliest_roles(name: str, comparison: Comparison) -> tuple[str, ...]:
    if not comparison.agreement.is_beyond_chance:
        return CONTEXT, CODER, REFERENCE
    if name in vocabulary.LABEL or comparison.repeats_the_others:
        return REFERENCE, CODER, CONTEXT
    return CODER, CONTEXT, REFERENCE


def _stems(name: str) -> set[str]:
    """What a name has in common with the rest of its series, as in label_1, or in "Our evaluation"."""
    stem, _, last = words(name).rpartition(" ")
    return {f"{stem} *", f"* {last}"} if stem else set()


def settle_coders(
    pool: SheetPool, columns: Mapping[str, Sequence[str]], more: Sequence[Doubt] = ()
) -> dict[str, str | Reason]:
    """The verdict on each possible coder. ``columns`` has all their columns, first the one to judge them by."""
    possible = PossibleCoders(pool, {name: own[0] for name, own in columns.items()})
    verdicts = {name: possible.verdict(name) for name in columns}
    doubts = [verdict for verdict in verdicts.values() if isinstance(verdict, Doubt)]
    doubts += [doubt for doubt in more if not possible.named or possible.may_be_a_given_name(doubt.name)]
    if UNNAMED in columns:
        columns = {**columns, columns[UNNAMED][0]: columns[UNNAMED]}
        doubts = [each._replace(name=columns[UNNAMED][0]) if each.name == UNNAMED else each for each in doubts]
    if doubts:
        headers = {doubt.name: list(map(pool.header, columns.get(doubt.name, [doubt.name]))) for doubt in doubts}
        raise ask_together(doubts, MEANINGS, headers, pool.table, pool.answer)
    return {name: verdict for name, verdict in verdicts.items() if not isinstance(verdict, Doubt)}


def doubtful_neighbours(pool: SheetPool, names: Sequence[str]) -> list[Doubt]:
    """Where names do not show who is a coder, a like column next to them may be one with labels of their own."""
    order = list(pool.headers)
    first = pool.profile(names[0])
    doubts = []
    for name in order[order.index(names[0]) : order.index(names[-1]) + 2]:
        is_named_otherwise = name in vocabulary.FACT or name in vocabulary.SUMMARY or vocabulary.describes_work(name)
        if name in names or name not in pool.rating_like or is_named_otherwise or pool.known:
            continue
        own = pool.profile(name)
        has_as_many = own.n_distinct == first.n_distinct or (own.is_varied and first.is_varied)
        if has_as_many and (own.is_numeric == first.is_numeric or not (own.is_varied or own.is_yes_no)):
            doubts.append(Doubt(name, "stands beside the coders, with other labels", (CONTEXT, CODER)))
    return doubts
