"""Of the columns that tell the rows apart, which name the unit and which the item."""

from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.occasions import in_order_of_time
from reliability_core.data.wording import quoted
from reliability_core.sheets.profile import FEW_ROWS, are_stretches
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.keys import KeySearch
from reliability_core.sheets.propose.occasions import ALL_OCCASIONS
from reliability_core.sheets.propose.pool import SheetPool

MOST_ITEMS = 100
CROSSED = 0.6  # of a column's values: a unit has about this many, if they are items or occasions
FIXED = 0.95  # of the passages: every coder has them, if they were cut beforehand
SEVERAL_ROWS = 1.2  # for each unit, on average: fewer are stray repeats
MORE_TEXTS = 1.5  # for each key: more than variants in typing would explain
PAIRS_KEPT = 0.9  # of the rows that a name pairs: a running number that is a true id pairs these too


def settle_units(search: KeySearch, has_one_item: bool) -> tuple[list[str], list[str]]:
    """The columns of the id and of the item. ``has_one_item`` is false where the other columns are several items."""
    pool, item = search.pool, search.pool.with_role("item")
    ids = [name for name in search.key if name not in item]
    if stated := pool.with_role("id"):
        return stated, item or (ids[len(stated) :] if pool.option("item_col") is None else [])
    ids = _past_a_row_counter(search, ids)
    _refuse_passages(search, ids)
    if item or pool.option("item_col") is not None:
        return ids, item
    # Beside an id, a column headed "item" is the item even where each unit has but one.
    headed = [name for name in pool.headers if vocabulary.words(name) == "item" and name not in pool.stated]
    headed = [name for name in headed if name not in search.ratings and not pool.own_profiles(name)[0].is_unique]
    if has_one_item and headed and set(ids) - set(headed):
        item = headed[:1]
    elif len(ids) > 1:
        item = _item_among(search, ids, has_one_item)
    return [name for name in ids if name not in item], item


def _item_among(search: KeySearch, key: list[str], has_one_item: bool) -> list[str]:
    """A part of the key whose values come back for every unit may name items, or occasions."""
    pool = search.pool
    _ask_about_occasions(pool, key)
    named = [name for name in key if name in vocabulary.ITEM_COLUMN]
    for name in dict.fromkeys([*named, *reversed(key[1:])]):
        rest, profile = [other for other in key if other != name], pool.profile(name)
        n_per_unit = pool.n_distinct(*key) / pool.n_distinct(*rest)
        comes_back = n_per_unit >= SEVERAL_ROWS and profile.n_distinct <= MOST_ITEMS
        is_crossed = comes_back and n_per_unit >= CROSSED * profile.n_distinct
        may_be_sparse = comes_back and name in named and has_one_item
        if not (is_crossed or may_be_sparse) or _has_more_texts(pool, rest):
            continue
        if name in named and has_one_item and is_crossed:
            return [name]
        if all(member.is_fully_stated for member in pool.members):
            continue
        if has_one_item and _may_name_items(pool, name):
            options = pool.answer(id_col=list(map(pool.header, rest)), item_col=pool.header(name))
            choices = [Choice("Items: each is a question asked of the unit", options)]
            raise _rows_question(pool, key, name, choices, is_likely_a_part=name in vocabulary.PART_OF_A_UNIT)
    return []


def _ask_about_occasions(pool: SheetPool, key: list[str]) -> None:
    """Often only some of the units, or some of the coders, come back."""
    if all(member.is_fully_stated for member in pool.members):
        return
    for name in (name for name in key if name in vocabulary.OCCASION or pool.profile(name).is_date):
        rest, header, profile = [other for other in key if other != name], pool.header(name), pool.profile(name)
        n_units = pool.n_distinct(*rest)
        if n_units == pool.n_distinct(*key) or profile.n_distinct >= n_units / 2 or _has_more_texts(pool, rest):
            continue
        choices = [Choice(ALL_OCCASIONS, pool.answer(occasion_col=header))]
        choices += [
            Choice(f"Occasions: read only “{each}”", pool.answer(where={header: [each]}, roles={header: "context"}))
            for each in (in_order_of_time(profile.texts) or profile.texts)[:3]
        ]
        numbers_parts = name == key[0] and not any(other in vocabulary.ID for other in rest)
        numbers_parts = numbers_parts and all(pool.profile(other).is_numeric for other in rest)
        raise _rows_question(pool, key, name, choices, numbers_parts or name in vocabulary.PART_OF_A_UNIT)


def _rows_question(
    pool: SheetPool, key: list[str], name: str, choices: list[Choice], is_likely_a_part: bool
) -> Question:
    in_id = Choice("Each is a unit of its own", pool.answer(id_col=list(map(pool.header, key))))
    rest, values = [other for other in key if other != name], quoted(pool.profile(name).texts, 3)
    text = f"In “{pool.table}”, one {quoted(rest)} has a row for each “{name}” ({values}). What are those?"
    return Question(text, [in_id, *choices] if is_likely_a_part else [*choices, in_id], pool.table, [pool.header(name)])


def _may_name_items(pool: SheetPool, name: str) -> bool:
    is_part = any(name in names for names in (vocabulary.ID, vocabulary.UNIT, vocabulary.PART_OF_A_UNIT))
    is_part = is_part and name not in vocabulary.UNIT_OR_ITEM
    return not (is_part or pool.profile(name).is_numeric or pool.profile(name).is_prose or name in pool.written_once)


def _has_more_texts(pool: SheetPool, key: list[str]) -> bool:
    """Whether the coded text goes on changing within this key, which therefore is not the whole unit."""
    texts = (name for name in pool.headers if name in vocabulary.TEXT and pool.profile(name).is_prose)
    return any(pool.n_distinct(name) > MORE_TEXTS * pool.n_distinct(*key) for name in texts)


def _past_a_row_counter(search: KeySearch, key: list[str]) -> list[str]:
    """A running number may count each coder's own rows. A column that names the units shows whether it does."""
    pool = search.pool
    if not search.coders or pool.n_rows < FEW_ROWS or len(key) != 1:
        return key
    n_coders = pool.n_distinct(*search.coders)
    is_stacked = len(pool.members) == 1
    if not all(each.is_whole if is_stacked else each.is_counter for each in pool.own_profiles(key[0])):
        return key
    n_paired = pool.n_rows - pool.n_distinct(*key)
    for name in (name for name, headers in pool.headers.items() if all(headers) and name not in key):
        own = pool.own_profiles(name)[0]
        names_units = own.is_names or (not own.is_numeric and own.n_distinct * n_coders >= pool.n_rows)
        if own.is_date or name in (*search.coders, *pool.stated) or name in vocabulary.NOTES:
            continue
        if not (names_units or (name in vocabulary.ID and not is_stacked)):
            continue
        n_paired_by_name = pool.n_rows - pool.n_distinct(name)
        n_paired_by_both = pool.n_rows - pool.n_distinct(*key, name)
        number_splits_pairs = n_paired_by_both < PAIRS_KEPT * n_paired_by_name
        if search.is_unique([name]) and n_paired_by_name > n_paired / 2 and number_splits_pairs:
            return [name]
        is_named = name in vocabulary.TEXT or name in vocabulary.ID
        if is_named and (n_paired_by_name or not is_stacked) and n_paired_by_both < n_paired / 2:
            headers = [pool.header(key[0]), pool.header(name)]
            choices = [Choice(f"“{header}”", pool.answer(id_col=[header])) for header in headers]
            text = f"Rows with the same “{key[0]}” differ in “{name}” from coder to coder. Which column names the unit?"
            raise Question(text, choices, pool.table, headers)
    return key


def _refuse_passages(search: KeySearch, ids: list[str]) -> None:
    """Coders who mark their own passages have no units in common, and those that match would flatter them."""
    pool = search.pool
    starts, ends = ([name for name in pool.headers if name in names] for names in (vocabulary.START, vocabulary.END))
    offsets = [name for name in starts[:1] + ends[:1] if pool.profile(name).is_numeric]
    n_coders = pool.n_distinct(*search.coders)
    if len(offsets) < 2 or n_coders == 1 or not are_stretches(*(pool.profile(name).column for name in offsets)):
        return
    passage = [*[name for name in ids if name not in offsets][:1], *offsets]
    are_fixed = search.coders_per_unit(passage) >= FIXED * n_coders
    have_own_id = len(ids) == 1 and ids[0] not in offsets and pool.n_distinct(*passage) == pool.n_distinct(*ids)
    is_a_quote = have_own_id and pool.profile(ids[0]).is_prose
    if not are_fixed and (is_a_quote or not have_own_id):
        raise InputError(
            f"“{pool.table}” holds passages that each coder marked, from “{offsets[0]}” to “{offsets[1]}”. Choose "
            "the layout for passages. If the units were fixed beforehand, name the id columns instead.",
            see=["layout", "id_col"],
        )
