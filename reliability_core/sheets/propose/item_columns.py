"""Of the columns that were taken for items, which are items, and which were there before the coding."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import takewhile

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.labels import name_key
from reliability_core.data.ledger import Reason
from reliability_core.data.reading import ColumnReading, Role
from reliability_core.sheets.apply.runs import Gathered, Run, level_codes
from reliability_core.sheets.formats.table import stacked
from reliability_core.sheets.profile import Profile, share_a_scale
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.context_columns import FEWEST_COMPARED, SLIPS, ContextColumns
from reliability_core.sheets.propose.doubts import Doubt, ask_together
from reliability_core.sheets.propose.evidence import Comparison
from reliability_core.sheets.propose.pool import PooledSheet
from reliability_core.sheets.propose.roles import rating

ITEM, REFERENCE, CONTEXT = "rating", "reference", "context"
MEANINGS = {ITEM: "coded, so an item", CONTEXT: "not coded, so context", REFERENCE: "a gold or final coding"}
FEWEST_EXPECTED = 3  # disagreements: where fewer are to be expected, none is no surprise
MOST_LABELS = 12  # coders do not agree without fail on more
MOST_COMPARED = 30
MOSTLY = 0.5  # of the second ratings: coders differ less often than this on what they both coded
LAST_COLUMNS = 3  # where a total would stand
FEWEST_TOTALS = 4  # a column with fewer different numbers is no sum of several items
SheetsByName = Mapping[str, PooledSheet]
Changes = dict[tuple[str, str], ColumnReading]  # by table and header


class PossibleItem:
    """An item's runs, and what they say about it."""

    def __init__(self, name: str, runs: list[Run], members: SheetsByName) -> None:
        self.name, self.runs = name, runs
        self.table = runs[0].table
        self.member = members[self.table.name]
        self.place = self.member.sheet.places.get(runs[0].header, 0)
        self.is_paired = self.table.layout in ("coder_item", "item_coder")
        self.is_from_rows = any(run.table.named(Role.ITEM) or run.table.expansion for run in runs)
        is_chosen = name_key(name) in map(name_key, self.member.options.items or ())
        is_stated = any(members[run.table.name].roles.get(run.header) == ITEM for run in runs)
        is_whole_sheet = not any(column.item for column in self.table.rating_columns)
        self.is_certain = is_chosen or is_stated or is_whole_sheet or self.is_from_rows

    @cached_property
    def profile(self) -> Profile:
        if len(self.runs) == 1 and not self.is_from_rows:
            return self.member.sheet.profiles[self.runs[0].header]
        return Profile(stacked([run.cells for run in self.runs[:MOST_COMPARED]]))

    @cached_property
    def coders(self) -> set[int]:
        return {coder for run in self.runs for coder in run.coders}

    def shares_a_scale(self, other: PossibleItem) -> bool:
        return other is not self and share_a_scale(self.profile, other.profile)

    def _compare(self, groups: list[Array]) -> tuple[int, int]:
        """The number of ratings that are not the first of their group, and of those that differ from another."""
        are_ticks = self.profile.is_yes_no and not self.profile.labels["0"]
        group = np.concatenate(groups)
        label = np.concatenate(level_codes(self.runs, blank_is_label=are_ticks))
        if label.min(initial=0) < 0:
            group, label = group[label >= 0], label[label >= 0]
        one = np.full(group.max(initial=0) + 1, -1, label.dtype)
        one[group] = label
        return len(label) - int((one >= 0).sum()), int((one[group] != label).sum())

    @cached_property
    def within_units(self) -> tuple[int, int]:
        return self._compare([run.unit for run in self.runs])

    @property
    def differs(self) -> float:
        """The share of second ratings that differ. On too few to tell, they may all."""
        n_second, n_differing = self.within_units
        return n_differing / n_second if n_second >= FEWEST_COMPARED else 1

    @property
    def n_differing_by_chance(self) -> float:
        shares = np.array(self.profile.counts) / len(self.profile.column)
        return self.within_units[0] * (shares @ (1 - shares))

    @property
    def is_fixed_by_coder(self) -> bool:
        """It only tells the coders apart, as their initials or their degree do."""
        if not self.differs or not 1 < self.profile.n_distinct <= len(self.coders):
            return False
        n_second, n_differing = self._compare([run.coder for run in self.runs])
        return n_second >= FEWEST_COMPARED and not n_differing

    @cached_property
    def _before(self) -> list[str]:
        """The same coder's other columns of ratings, up to this one."""
        columns, own = self.table.rating_columns, self.runs[0].header
        coder = next((column.coder for column in columns if column.name == own), None)
        return list(takewhile(own.__ne__, (column.name for column in columns if column.coder == coder)))

    @cached_property
    def is_total(self) -> bool:
        """It is the sum or the mean of the items before it."""
        if not self.profile.is_numeric or self.profile.n_distinct < FEWEST_TOTALS or len(self._before) < 2:
            return False
        pool = self.member.alone
        runs = (self._before[start:] for start in range(min(len(self._before) - 1, 3)))
        return any(Comparison(pool, self.runs[0].header, names, len(names)).is_calculated for names in runs)

    @cached_property
    def may_be_derived(self) -> bool:
        """It is named like a total or a check of the coding, or follows a total, as a grade does."""
        is_named = self.name in vocabulary.ADDS_UP or self.name in vocabulary.CHECK
        follows_a_total = bool(self._before) and self._before[-1] in vocabulary.ADDS_UP
        return (is_named and len(self.profile.texts) > 1) or follows_a_total

    @cached_property
    def names_people(self) -> bool:
        is_headed_so = (
            self.is_paired and self.name in vocabulary.MAYBE_CODER_COLUMN and self.name not in vocabulary.ANY_CODER
        )
        is_their_id = self.is_paired and vocabulary.words(self.name) == "id"
        return is_headed_so or is_their_id or (self.name in vocabulary.WHO and self.name not in vocabulary.LABEL_WORD)

    @cached_property
    def describes_work(self) -> bool:
        """By its name. No time or confidence is yes or no, but a theme may be called so."""
        name, profile = self.name, self.profile
        if self.names_people:
            return True
        is_note = name in vocabulary.NOTES and not profile.is_numeric
        is_setting = profile.n_distinct == 1 and profile.n_filled == len(profile.column)
        is_theme = profile.is_yes_no and not is_setting
        return (is_note or name in vocabulary.ABOUT_THE_CODING) and not is_theme

    def changed(self, column: ColumnReading) -> Changes:
        return {(run.table.name, run.header): column.but(name=run.header) for run in self.runs}


def settle_items(gathered: Gathered, members: SheetsByName) -> Changes:
    items = [PossibleItem(name, runs, members) for name, runs in gathered.by_item.items()]
    context = ContextColumns(gathered, members)
    if overlooked := context.doubts():
        raise ask_together(list(overlooked), MEANINGS, {doubt.name: own for doubt, own in overlooked.items()})
    listed = _in_codebooks(gathered)
    doubtful = [each for each in items if not each.is_certain and each.profile.n_filled]
    doubtful = [each for each in doubtful if name_key(each.name) not in listed]
    if len(items) == 1 or not doubtful:
        return {}
    plain = _plain_items(items, doubtful)
    coded = _surely_coded(plain)
    verdicts = {each: _verdict(each, plain, coded, context) for each in doubtful}
    if doubts := [verdict for verdict in verdicts.values() if isinstance(verdict, Doubt)]:
        headers = {each.name: [run.header for run in each.runs] for each in doubtful}
        raise ask_together(doubts, MEANINGS, headers, gathered.by_item[doubts[0].name][0].table.name)
    changes: Changes = {}
    for each, verdict in verdicts.items():
        if verdict == REFERENCE:
            item = _on_its_scale(each, coded)[0]
            changes |= each.changed(rating("", coder=each.name, item=item.name, is_reference=True))
        elif verdict != ITEM:
            changes |= each.changed(ColumnReading("", left_out=verdict if isinstance(verdict, Reason) else None))
    return changes


def _plain_items(items: list[PossibleItem], doubtful: list[PossibleItem]) -> list[PossibleItem]:
    """Those whose name and pattern do not speak against them. At least one is left."""
    unlikely = [each for each in doubtful if each.describes_work or each.is_fixed_by_coder or each.may_be_derived]
    unlikely += [each for each in doubtful[2:][-LAST_COLUMNS:] if each.is_total]
    return [each for each in items if each.profile.n_filled and each not in unlikely] or doubtful[:1]


def _surely_coded(plain: list[PossibleItem]) -> list[PossibleItem]:
    """The items that the others are held against: if possible, those on which coders differ by more than slips."""
    return [each for each in plain if each.differs > SLIPS] or [each for each in plain if each.differs] or plain


def _on_its_scale(each: PossibleItem, coded: Sequence[PossibleItem]) -> list[PossibleItem]:
    return [other for other in coded[:MOST_COMPARED] if each.shares_a_scale(other)]


def _verdict(
    each: PossibleItem, plain: list[PossibleItem], coded: list[PossibleItem], context: ContextColumns
) -> str | Reason | Doubt:
    if each not in plain:
        return _verdict_on_unlikely(each, coded)
    if each.differs > SLIPS and _is_lone_measurement(each, coded):
        return Doubt(each.name, "holds many different numbers, unlike the other items", (CONTEXT, ITEM))
    if each.differs > SLIPS or len(plain) == 1:
        return ITEM
    return _verdict_on_copied(each, [other for other in coded if other is not each], context)


def _in_codebooks(gathered: Gathered) -> set[str]:
    books = (kept for kept in gathered.kept if kept.reading.use == "codebook")
    columns = (kept.sheet.columns[name] for kept in books for name in kept.reading.named(Role.ITEM))
    return {name_key(item) for column in columns for item in column.used_texts()}


def _is_lone_measurement(each: PossibleItem, coded: Sequence[PossibleItem]) -> bool:
    """Among labels, such numbers are as often a timer or the place in the coder's queue."""
    others = [other for other in coded[:MOST_COMPARED] if other is not each]
    is_measured = each.profile.is_numeric and each.profile.n_distinct > MOST_LABELS and not each.is_paired
    return is_measured and bool(others) and all(other.profile.n_distinct <= MOST_LABELS for other in others)


def _verdict_on_unlikely(each: PossibleItem, coded: Sequence[PossibleItem]) -> str | Reason | Doubt:
    """Its name or its pattern says that it is about the coder or the work. Many a theme is named so too."""
    same_scale = _on_its_scale(each, coded)
    if each.is_fixed_by_coder and each.profile.is_yes_no and not each.describes_work:
        return Doubt(each.name, "has one value for each coder", (CONTEXT, ITEM))
    if each.is_fixed_by_coder and (each.describes_work or not same_scale):
        return CONTEXT
    if each.is_paired and each.name in vocabulary.ANY_CODER and not all(map(vocabulary.is_person, each.profile.texts)):
        answers = (CONTEXT, ITEM) if each.differs > MOSTLY else (ITEM, CONTEXT)
        return Doubt(each.name, "may say who rated, or hold their ratings", answers)
    if each.is_total:
        return Reason.CALCULATED
    if each.may_be_derived and not each.describes_work:
        return Doubt(each.name, "may have been worked out from the ratings", (CONTEXT, ITEM))
    if same_scale and each.name not in vocabulary.WHO:
        is_plainly_named = len(vocabulary.words(each.name).split()) < 3 and each.describes_work
        answers = (CONTEXT, ITEM) if is_plainly_named else (ITEM, CONTEXT)
        return Doubt(each.name, "holds the items' labels, but may be a note on the coding", answers)
    is_about_an_item = any(vocabulary.extends(each.name, other.name) for other in coded[:MOST_COMPARED])
    is_plain = each.names_people or each.name in vocabulary.NOTES or each.name in vocabulary.ONLY_ABOUT_THE_CODING
    if each.differs and not is_plain and not is_about_an_item:
        answers = (CONTEXT, ITEM) if each.profile.is_numeric or each.differs > MOSTLY else (ITEM, CONTEXT)
        return Doubt(each.name, "may have been coded, or may be about the work of coding", answers)
    is_no_label = each.names_people or each.name in vocabulary.NOTES or not each.differs
    return CONTEXT if is_no_label and not each.profile.is_numeric else Reason.ABOUT_THE_CODING


def _verdict_on_copied(
    each: PossibleItem, coded: Sequence[PossibleItem], context: ContextColumns
) -> str | Reason | Doubt:
    """The coders never differ on it, or hardly. That is one sign of context, but perfect agreement gives it too."""
    same_scale = _on_its_scale(each, coded)
    others_differ = any(other.differs for other in same_scale)
    is_final = each.name in vocabulary.GOLD or each.name in vocabulary.ONLY_SETTLED
    if is_final and len(same_scale) == 1 and same_scale[0].differs > SLIPS and not each.differs:
        return REFERENCE
    places = [other.place for other in coded if other.table is each.table] or [0]
    is_early = each.place < min(places)
    if _has_another_sign(each, min(places), bool(same_scale), context):
        return Reason.SAME_FOR_ALL if same_scale else CONTEXT
    if each.differs or (same_scale and not others_differ) or not coded:
        return ITEM
    if same_scale and (each.is_paired or _may_agree_by_luck(each, same_scale, is_early)):
        return ITEM
    is_named_otherwise = each.name in vocabulary.LABEL_WORD or (_is_fact(each) and not each.profile.is_yes_no)
    is_unlike_an_item = is_named_otherwise or (is_early if each.profile.is_yes_no else not same_scale)
    answers = (CONTEXT, ITEM) if is_unlike_an_item else (ITEM, CONTEXT)
    return Doubt(each.name, "is the same for every coder", (*answers, REFERENCE) if len(same_scale) == 1 else answers)


def _may_agree_by_luck(each: PossibleItem, same_scale: Sequence[PossibleItem], is_early: bool) -> bool:
    """At the rate of like items, hardly a disagreement is to be expected. Left of the items, the bar is higher."""
    rate = np.mean([other.within_units[1] / max(other.n_differing_by_chance, 1) for other in same_scale])
    return bool(each.n_differing_by_chance * rate < (1 if is_early else FEWEST_EXPECTED))


def _is_fact(each: PossibleItem) -> bool:
    kinds = (vocabulary.FACT, vocabulary.UNIT, vocabulary.PART_OF_A_UNIT, vocabulary.TEXT)
    return any(each.name in kind for kind in kinds)


def _has_another_sign(each: PossibleItem, first_item: int, shares_a_scale: bool, context: ContextColumns) -> bool:
    """Of being context: its place, its many values, its one value, or its name."""
    sheet, profile = each.member.sheet, each.profile
    # People code to the right of what they read.
    between = [name for name, place in sheet.places.items() if each.place < place < first_item]
    shown = set(between) - set(each.table.named(Role.RATING))
    shown = {name for name in shown if name not in vocabulary.NOTES and sheet.profiles[name].n_filled}
    if not each.is_paired and any(context.differs(name) <= SLIPS for name in shown):
        return True
    if shares_a_scale or profile.is_yes_no:
        return False
    is_named = _is_fact(each) and (each.place < first_item or not each.differs)
    return is_named or profile.n_distinct == 1 or profile.n_distinct > MOST_LABELS
