"""An item that only some coders have may be another's, under a different name."""

from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import NO_ITEM_NAME, name_key
from reliability_core.data.ledger import Reason
from reliability_core.data.reading import ColumnReading
from reliability_core.data.wording import quoted
from reliability_core.sheets.apply.runs import Gathered
from reliability_core.sheets.options import by_name
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.item_columns import Changes, PossibleItem, SheetsByName


def match_items(gathered: Gathered, members: SheetsByName) -> Changes:
    """Two items are one if their names allow it, and their coders have nothing else on the labels that they share."""
    if len(gathered.by_item) == 1 or len({run.table.name for run in gathered.runs}) == 1:
        return {}
    items = [PossibleItem(name, runs, members) for name, runs in gathered.by_item.items()]
    # The name that stays is one from the rows, then any that the sheets gave, then that of the most coders.
    items.sort(
        key=lambda each: (not each.is_from_rows, each.name == NO_ITEM_NAME and each.is_certain, -len(each.coders))
    )
    changes: Changes = {}
    doubtful: dict[PossibleItem, PossibleItem] = {}
    for each in reversed(items.copy()):
        apart = [other for other in items[: items.index(each)] if other.coders.isdisjoint(each.coders)]
        partners = [other for other in apart if len(items) == 2 or each.shares_a_scale(other) or _is_empty(each, other)]
        if not partners or each.is_from_rows or _has_stated_name(each, members):
            continue
        siblings = [other for other in items if other is not each and not other.coders.isdisjoint(each.coders)]
        # Several partners that no coder has two of are one item themselves.
        are_one = sum(len(other.coders) for other in partners) == len(
            set().union(*(other.coders for other in partners))
        )
        if (
            are_one
            and _may_be_one_name(each, partners[0])
            and not any(len(other.coders) > 1 or each.shares_a_scale(other) for other in siblings)
        ):
            partners[0].runs = partners[0].runs + each.runs
            partners[0].coders |= each.coders
            changes |= _renamed(each, partners[0].name)
            items.remove(each)
        else:
            free = [other for other in partners if other not in doubtful.values()] or partners
            doubtful[each] = max(free, key=lambda other: _likeness(each, other))
    if doubtful:
        raise _question(doubtful)
    if any(len(each.coders) > 1 for each in items):
        for each in (each for each in items if len(each.coders) == 1 and not each.is_certain):
            changes |= each.changed(ColumnReading("", left_out=Reason.ONE_CODER))
    return changes


def _may_be_one_name(each: PossibleItem, other: PossibleItem) -> bool:
    """They are alike, or one of them says nothing of what was coded."""

    def is_neutral(item: PossibleItem) -> bool:
        is_owners = name_key(item.name) == name_key(item.member.owner) or bool(vocabulary.coder_sign(item.name))
        return is_owners or item.name in vocabulary.LABEL_WORD or not item.member.sheet.headers[item.runs[0].header]

    return _likeness(each, other)[0] > 0.5 or is_neutral(each) or is_neutral(other)


def _is_empty(*items: PossibleItem) -> bool:
    return not all(each.profile.n_filled for each in items)


def _has_stated_name(each: PossibleItem, members: SheetsByName) -> bool:
    stated = ((members[run.table.name].options, run.header) for run in each.runs)
    return any(options.item or by_name(options.item_of, header) for options, header in stated)


def _likeness(each: PossibleItem, other: PossibleItem) -> tuple[float, int]:
    is_generic = each.name in vocabulary.LABEL or other.name in vocabulary.LABEL
    return max(vocabulary.likeness(each.name, other.name), 0.6 * is_generic), -abs(each.place - other.place)


def _renamed(each: PossibleItem, name: str) -> Changes:
    runs = {(run.table.name, run.header): run.table for run in each.runs}
    columns = ((key, column) for key, table in runs.items() for column in table.columns if column.name == key[1])
    return {key: column.but(item=name) for key, column in columns}


def _question(doubtful: dict[PossibleItem, PossibleItem]) -> Question:
    def choice(same: tuple[PossibleItem, ...]) -> Choice:
        tables: dict[str, dict] = {}
        for each, other in doubtful.items():
            for run in each.runs:
                item_of = tables.setdefault(run.table.name, {"item_of": {}})["item_of"]
                item_of[run.header] = other.name if each in same else each.name
        caption = "; ".join(f"“{each.name}” is “{doubtful[each].name}”" for each in same[::-1][:4])
        return Choice(caption or "They are different items", {"tables": tables})

    alike = tuple(each for each, other in doubtful.items() if _likeness(each, other)[0] > 0.5)
    choices = list(map(choice, dict.fromkeys([alike, tuple(doubtful), ()])))
    names = dict.fromkeys(item.name for pair in doubtful.items() for item in pair)
    text = f"{quoted(names)} are each in only some of the sheets. Are any of them the same item?"
    headers = [run.header for each in doubtful for run in each.runs]
    return Question(text, choices, next(iter(doubtful)).table.name, headers)
