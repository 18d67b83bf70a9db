"""An item that only some coders have may be another's, under a different name."""

from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import NO_ITEM_NAME, is_unnamed, name_key
from reliability_core.data.ledger import Reason
from reliability_core.data.reading import ColumnReading
from reliability_core.data.wording import listing, quoted, sentence_case
from reliability_core.sheets.apply.runs import Gathered
from reliability_core.sheets.options import by_name
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.item_columns import Changes, PossibleItem, SheetsByName

ALIKE = 0.5  # the likeness above which two names may be spellings of one
GENERIC_LIKENESS = 0.6  # a name such as “code” fits any item, though less well than a close spelling
MOST_IN_CAPTION = 4
MOST_IN_QUESTION = 6


def match_items(gathered: Gathered, members: SheetsByName) -> Changes:
    """Two items are one if their names allow it, and their coders have nothing else on the labels that they share."""
    if len(gathered.by_item) == 1 or len({run.table.name for run in gathered.runs}) == 1:
        return {}
    items = [PossibleItem(name, runs, members) for name, runs in gathered.by_item.items()]
    items.sort(key=_precedence)
    changes: Changes = {}
    merged: list[PossibleItem] = []
    doubtful: dict[PossibleItem, PossibleItem] = {}
    for each in reversed(items.copy()):
        partners = _possible_partners(each, items)
        if not partners or each.is_from_rows or _has_stated_name(each, members):
            continue
        if _is_plainly_the_same(each, partners, items):
            changes |= _merge(each, into=partners[0])
            items.remove(each)
            merged.append(each)
        else:
            free = [other for other in partners if other not in doubtful.values()] or partners
            doubtful[each] = max(free, key=lambda other: (_likeness(each, other), -abs(each.place - other.place)))
    if doubtful:
        raise _question(doubtful)
    for each in _of_one_coder(items):
        changes |= each.changed(ColumnReading("", left_out=Reason.ONE_CODER))
        items.remove(each)
    if merged and len(items) == 1 and _needs_a_name(items[0], members):
        changes |= _renamed(items[0], _best_name(merged, items[0]))
    return changes


def _precedence(item: PossibleItem) -> tuple[bool, bool, int]:
    """The name that stays is one from the rows, then any that the sheets gave, then that of the most coders."""
    has_no_name = item.name == NO_ITEM_NAME and item.is_certain
    return not item.is_from_rows, has_no_name, -len(item.coders)


def _possible_partners(each: PossibleItem, items: list[PossibleItem]) -> list[PossibleItem]:
    """The items before it that have other coders, and labels that fit."""
    apart = [other for other in items[: items.index(each)] if other.coders.isdisjoint(each.coders)]
    if len(items) == 2:
        return apart
    return [other for other in apart if each.shares_a_scale(other) or _is_empty(each, other)]


def _is_plainly_the_same(each: PossibleItem, partners: list[PossibleItem], items: list[PossibleItem]) -> bool:
    # Several partners that no coder has two of are one item themselves.
    coders = [coder for other in partners for coder in other.coders]
    if len(set(coders)) < len(coders) or not _may_be_one_name(each, partners[0]):
        return False
    of_same_coders = [other for other in items if other is not each and not other.coders.isdisjoint(each.coders)]
    return not any(len(other.coders) > 1 or each.shares_a_scale(other) for other in of_same_coders)


def _merge(each: PossibleItem, into: PossibleItem) -> Changes:
    into.runs = into.runs + each.runs
    into.coders |= each.coders
    return _renamed(each, into.name)


def _of_one_coder(items: list[PossibleItem]) -> list[PossibleItem]:
    """Beside items that can be compared, the columns that only one coder has."""
    if all(len(each.coders) <= 1 for each in items):
        return []
    return [each for each in items if len(each.coders) == 1 and not each.is_certain]


def _needs_a_name(item: PossibleItem, members: SheetsByName) -> bool:
    if item.is_certain or _has_stated_name(item, members):
        return False
    return is_unnamed(item.name) or _is_named_after_its_coder(item)


def _best_name(merged: list[PossibleItem], item: PossibleItem) -> str:
    """For a study's only item, the name that any of the sheets gives it."""
    for each in reversed(merged):
        if not _says_nothing(each):
            return each.name
    return item.name if is_unnamed(item.name) else NO_ITEM_NAME


def _may_be_one_name(each: PossibleItem, other: PossibleItem) -> bool:
    return _likeness(each, other) > ALIKE or _says_nothing(each) or _says_nothing(other)


def _says_nothing(item: PossibleItem) -> bool:
    """Its name does not say what was coded."""
    names_a_coder = _is_named_after_its_coder(item) or bool(vocabulary.coder_sign(item.name))
    return names_a_coder or item.name in vocabulary.LABEL_WORD or not item.member.sheet.headers[item.runs[0].header]


def _is_named_after_its_coder(item: PossibleItem) -> bool:
    return name_key(item.name) == name_key(item.member.owner)


def _is_empty(*items: PossibleItem) -> bool:
    return not all(each.profile.n_filled for each in items)


def _has_stated_name(each: PossibleItem, members: SheetsByName) -> bool:
    stated = ((members[run.table.name].options, run.header) for run in each.runs)
    return any(options.item or by_name(options.item_of, header) for options, header in stated)


def _likeness(each: PossibleItem, other: PossibleItem) -> float:
    likeness = vocabulary.likeness(each.name, other.name)
    if each.name in vocabulary.LABEL or other.name in vocabulary.LABEL:
        return max(likeness, GENERIC_LIKENESS)
    return likeness


def _renamed(each: PossibleItem, name: str) -> Changes:
    runs = {(run.table.name, run.header): run.table for run in each.runs}
    columns = ((key, column) for key, table in runs.items() for column in table.columns if column.name == key[1])
    return {key: column.but(item=name) for key, column in columns}


def _phrase(name: str) -> str:
    """Among other items, "the item" would not say which one is meant."""
    return "the unnamed item" if is_unnamed(name) else quoted([name])


def _question(doubtful: dict[PossibleItem, PossibleItem]) -> Question:
    def choice(same: tuple[PossibleItem, ...]) -> Choice:
        tables: dict[str, dict] = {}
        for each, other in doubtful.items():
            for run in each.runs:
                item_of = tables.setdefault(run.table.name, {"item_of": {}})["item_of"]
                item_of[run.header] = other.name if each in same else each.name
        caption = "; ".join(
            f"{_phrase(each.name)} is {_phrase(doubtful[each].name)}" for each in same[::-1][:MOST_IN_CAPTION]
        )
        return Choice(sentence_case(caption) or "They are different items", {"tables": tables})

    alike = tuple(each for each, other in doubtful.items() if _likeness(each, other) > ALIKE)
    choices = list(map(choice, dict.fromkeys([alike, tuple(doubtful), ()])))
    names = dict.fromkeys(item.name for pair in doubtful.items() for item in pair)
    subject = sentence_case(listing(list(map(_phrase, names)), MOST_IN_QUESTION))
    text = f"{subject} are each in only some of the sheets. Are any of them the same item?"
    headers = [run.header for each in doubtful for run in each.runs]
    return Question(text, choices, next(iter(doubtful)).table.name, headers)
