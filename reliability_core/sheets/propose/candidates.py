"""The shapes that the structure of some sheets allows. Each takes other things for the coders."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.labels import name_key, numbers
from reliability_core.data.wording import quoted
from reliability_core.sheets.formats.table import row_keys
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.agreement import SAMPLED_ROWS, ColumnAgreement, levelled, mean_agreement
from reliability_core.sheets.propose.columns import blocks_of, coder_groups, grid_of, repeated_units, sign_of_group
from reliability_core.sheets.propose.grids import CoderAndItem, coders_and_items, columns_by_item
from reliability_core.sheets.propose.header import looks_crossed
from reliability_core.sheets.propose.keys import KeySearch
from reliability_core.sheets.propose.occasions import Dated, coders_beside_occasions, dated_columns
from reliability_core.sheets.propose.pool import OWNER, SHEET, SheetPool
from reliability_core.sheets.propose.vocabulary import Sign, sign_of_most

COMPARED = 6
AS_WELL = 0.1  # in kappa: a smaller difference in agreement tells nothing
SEVERAL_CODERS = 1.2  # for each unit, on average: fewer are stray repeats
FAR_WIDER = 1.5  # columns for each row: units usually outnumber coders, so such a sheet may lie on its side
# In kappa, for the order of choices: these two go before shapes whose coders hardly agree.
RANK_OF_ONE_CODER = 0.15
RANK_OF_EVEN_COUNTS = 0.2
RANK_OF_OCCASIONS = 1.1  # before any one of them alone
COUNTS = "Nameless coders: the cells count how many chose each label"


@dataclass(frozen=True)
class Shape:
    layout: str
    caption: str = ""
    sign: Sign = Sign.NONE  # of the names of those whom it takes for coders
    measure: Callable[[], ColumnAgreement] = ColumnAgreement
    options: dict[str, Any] = field(default_factory=dict)  # those that select it, beside the layout
    columns: Sequence[str] = ()

    @cached_property
    def agreement(self) -> ColumnAgreement:
        return self.measure()


def ranked_at(strength: float) -> Callable[[], ColumnAgreement]:
    """For a shape in which there is no agreement to measure."""
    return partial(ColumnAgreement, strength)


def allowed_shapes(pool: SheetPool) -> list[Shape]:
    by_header = [] if pool.option("label_col") else list(_by_header(pool))
    has_names = any(shape.sign is Sign.STRONG for shape in by_header) or len(pool.members) > 1
    by_column = list(coder_column_shapes(pool, named_only=has_names))
    shapes = [*by_header, *by_column]
    if not any(shape.sign is Sign.STRONG for shape in by_column):
        shapes += _by_sheet(pool, has_rival=bool(shapes))
    if not has_names and not by_column:
        shapes += _nameless(pool)
    return [*shapes, *_lookalikes(pool)]


def _among_columns(pool: SheetPool, *groups: Sequence[str]) -> ColumnAgreement:
    samples = ([pool.sample(name) for name in group[:COMPARED]] for group in groups[:COMPARED])
    return mean_agreement(pair for own in samples for pair in pairwise(own))


def _within_units(pool: SheetPool, key: Sequence[str], coder: str | None = None) -> ColumnAgreement:
    """Between the rows of a unit, on the best column that is not simply copied."""
    if not key:
        return ColumnAgreement()
    units = row_keys([pool.key(name) for name in key])[0]
    order = np.argsort(units, kind="stable")
    at = np.flatnonzero(np.diff(units[order]) == 0)[:SAMPLED_ROWS]
    names = [name for name in pool.rating_like if name not in key and name != coder][-COMPARED:]
    pairs = [(pool.sample(name, order[at]), pool.sample(name, order[at + 1])) for name in names]
    differing = [(first, second) for first, second in pairs if (first != second).any()]
    return max((mean_agreement([pair]) for pair in differing or pairs), default=ColumnAgreement())


def _by_header(pool: SheetPool) -> Iterator[Shape]:
    """A column per coder and item, or per coder."""
    explained: set[str] = set()  # by a grid that leaves no doubt that they are not each a coder
    if dated := dated_columns(pool):
        yield _occasions_shape(pool, dated)
    for layout in ("coder_item", "item_coder"):
        if grid := grid_of(pool, layout):
            yield from _grid_shapes(pool, layout, grid)
            explained.update(() if _may_each_be_a_coder(pool, grid) else grid)
    groups = coder_groups(pool)[:3]
    for group in groups:
        rest = [name for name in group if name not in explained]
        sign = sign_of_group(pool, rest) if len(rest) == len(group) else max(map(pool.sign, rest), default=Sign.NONE)
        if len(rest) == len(group) or sign is Sign.STRONG:
            others = {pool.header(name): "context" for other in groups if other is not group for name in other}
            options = {"roles": others} if others else {}
            yield Shape("wide", _columns_caption(group), sign, partial(_among_columns, pool, group), options, group)


def _occasions_shape(pool: SheetPool, dated: dict[str, Dated]) -> Shape:
    grid = coders_beside_occasions(pool, dated)
    coders = coders_and_items(grid)[0]
    options = {
        "coder_of": {pool.header(name): parts.coder for name, parts in grid.items()},
        "item_of": {pool.header(name): parts.item for name, parts in grid.items() if parts.item},
        "occasion_of": {pool.header(name): parts.occasion for name, parts in dated.items()},
    }
    occasions = dict.fromkeys(parts.occasion for parts in dated.values())
    caption = f"{quoted(coders, 4)}, on the occasions {quoted(occasions, 3)}"
    stated = {name: value for name, value in options.items() if value}
    return Shape(
        "wide",
        caption,
        max(sign_of_group(pool, coders), sign_of_most(coders)),
        ranked_at(RANK_OF_OCCASIONS),
        stated,
        list(grid),
    )


def _grid_shapes(pool: SheetPool, layout: str, grid: dict[str, CoderAndItem]) -> Iterator[Shape]:
    coders, items = coders_and_items(grid)
    by_item = columns_by_item(grid)
    sign = sign_of_group(pool, coders)
    if _are_numbered(items) and all(coder in vocabulary.ANY_CODER or coder in vocabulary.MODEL for coder in coders):
        sign = Sign.WEAK  # gpt_run1 and gpt_run2 may well be coders
    for item in items[:2] if all(item in vocabulary.OCCASION for item in items) else ():
        others = {pool.header(name): "context" for name in grid if name not in by_item[item]}
        caption = f"{quoted(coders, 4)}, on “{item}” only"
        yield Shape("wide", caption, sign, ranked_at(1), {"roles": others}, by_item[item])
    caption = f"{quoted(coders, 4)}, on the items {quoted(items, 3)}"
    yield Shape(layout, caption, sign, partial(_among_columns, pool, *by_item.values()), columns=list(grid))


def _are_numbered(items: list[str]) -> bool:
    return 2 * sum(item in vocabulary.OCCASION or vocabulary.may_be_an_index(item) for item in items) >= len(items)


def _may_each_be_a_coder(pool: SheetPool, grid: dict[str, CoderAndItem]) -> bool:
    """The items are mere numbers, or match each other as well as their coders do."""
    first, second, *_ = columns_by_item(grid).values()
    across = _among_columns(pool, [first[0], second[-1]], [first[-1], second[0]])
    are_alike = across.is_clear and across.strength > _among_columns(pool, first, second).strength - AS_WELL
    return are_alike or _are_numbered(coders_and_items(grid)[1])


def _columns_caption(names: Sequence[str]) -> str:
    return f"The columns {quoted(names, 4)}"


def coder_column_shapes(pool: SheetPool, named_only: bool = False) -> Iterator[Shape]:
    """A column names the coder, and the same units come back for several of its values."""
    if pool.option("coder_col") == "":
        return
    for name in (name for name, headers in pool.headers.items() if all(headers) and name not in pool.stated):
        sign = _sign_of_coder_column(pool, name)
        if sign is None or (named_only and sign is not Sign.STRONG):
            continue
        search = KeySearch(pool, [name])
        is_shared = bool(search.key) and pool.profile(name).n_distinct > 1 and search.is_shared(search.key)
        if name not in vocabulary.CODER_COLUMN:
            sign = _sign_if_crossed(search, name, sign) if is_shared else None
        elif not is_shared:
            sign = _sign_without_shared_units(pool, name, has_key=bool(search.key))
        if sign is not None:
            yield _long(pool, name, sign, partial(_within_units, pool, search.key, name))


def _sign_if_crossed(search: KeySearch, name: str, sign: Sign) -> Sign | None:
    """Without a coder's header, a column names coders only if each unit has several of its values, once each."""
    if not search.is_unique(search.key) or search.coders_per_unit(search.key) <= SEVERAL_CODERS:
        return None
    outnumber_the_units = search.pool.profile(name).n_distinct > search.pool.n_distinct(*search.key)
    if not outnumber_the_units:
        return sign
    if not sign:
        return None
    return sign if name in vocabulary.NAMES_WHO else Sign.WEAK  # R1 to R90 may be the units


def _long(pool: SheetPool, name: str, sign: Sign, measure: Callable[[], ColumnAgreement] = ColumnAgreement) -> Shape:
    caption = f"The values of “{name}”: {quoted(pool.profile(name).texts, 3)}"
    return Shape("long", caption, sign, measure, {"coder_col": pool.header(name)}, [name])


def _sign_of_coder_column(pool: SheetPool, name: str) -> Sign | None:
    """From its header and its values. None if it cannot name coders."""
    if name in vocabulary.CODER_COLUMN:
        return Sign.STRONG
    names = [other for other in pool.headers if pool.stated.get(other) != "context"]
    is_hinted = name in vocabulary.MAYBE_CODER_COLUMN or name in vocabulary.NAMES_WHO
    is_taken = name in vocabulary.ITEM_COLUMN or name in vocabulary.LABEL or name in vocabulary.UNIT
    if is_taken or not (is_hinted or name in names[:COMPARED] + names[-2:]):
        return None
    profile = pool.profile(name)
    if profile.n_filled < pool.n_rows or not 1 < profile.n_distinct <= pool.n_rows / 2 or profile.is_yes_no:
        return None
    are_named = sign_of_most(profile.texts[:20]) is Sign.STRONG
    # Models are as often what was rated as who rated.
    are_people = are_named and not any(value in vocabulary.MODEL for value in profile.texts[:20])
    if are_people or name in vocabulary.NAMES_WHO or not pool.known.isdisjoint(map(name_key, profile.texts)):
        return Sign.STRONG
    return Sign.WEAK if is_hinted or are_named else Sign.NONE


def _sign_without_shared_units(pool: SheetPool, name: str, has_key: bool) -> Sign | None:
    """A column headed "coder" may name each sheet's own coder, or head rows that lack an id."""
    n_coders, n_sheets = pool.profile(name).n_distinct, len(pool.members)
    is_one_each = n_coders == n_sheets and all(each.n_distinct == 1 for each in pool.own_profiles(name))
    if is_one_each and (n_sheets > 1 or not pool.is_alone):
        return Sign.STRONG
    is_stacked = not has_key and 1 < n_coders <= pool.n_rows / 4
    return Sign.WEAK if n_sheets == 1 and (is_stacked or not coder_groups(pool)) else None


def _by_sheet(pool: SheetPool, has_rival: bool) -> Iterator[Shape]:
    """Each file or worksheet is one coder's. For files that is the custom, and so a sign."""
    owners = list(dict.fromkeys(member.owner for member in pool.members))
    if len(owners) == 1 and pool.is_alone:
        return
    search = KeySearch(pool, [OWNER])
    key = search.key if has_rival else []
    are_files = len({member.sheet.table.file for member in pool.members}) >= len(owners)
    kinds = (vocabulary.BATCH, vocabulary.ITEM_NAME, vocabulary.OCCASION)
    are_parts = all(any(owner in kind for kind in kinds) for owner in owners)
    sign = sign_of_most(owners, pool.known)
    if sign is Sign.NONE and are_files and not are_parts:
        sign = Sign.WEAK
    if key and not search.is_shared(key):
        sign = Sign.NONE
    yield Shape("sheets", f"A sheet each: {quoted(owners, 4)}", sign, partial(_within_units, pool, key))


def _nameless(pool: SheetPool) -> Iterator[Shape]:
    for key in repeated_units(pool):
        caption = f"Nameless coders: each row of one {quoted(key)} is another coder's"
        options = {"id_col": list(map(pool.header, key))}
        yield Shape("nameless", caption, Sign.NONE, partial(_within_units, pool, key), options, key)


def _lookalikes(pool: SheetPool) -> Iterator[Shape]:
    """Shapes that look like a column per coder, where something speaks for them."""
    is_single = len(pool.members) == 1
    n_columns = len(pool.largest_scale)
    if looks_crossed(pool.members[0].sheet):
        yield Shape("crosstab", "A cross table: one coder down, the other across", Sign.STRONG, ranked_at(1))
    totals = _as_counts(pool).sum(0)
    if is_single and len(totals) and totals.min() == totals.max() > 1:
        yield Shape("counts", COUNTS, Sign.WEAK, ranked_at(1))
    named = (name for name in pool.headers if name in vocabulary.CODER_COLUMN and name not in pool.largest_scale)
    if n_columns > 2 and any(pool.n_distinct(name, SHEET) == pool.n_rows > 1 for name in named):
        yield from _row_per_coder(pool, Sign.STRONG)
    elif is_single and pool.is_alone and 1 < pool.n_rows < n_columns / FAR_WIDER:
        yield from _row_per_coder(pool, Sign.WEAK)


def _as_counts(pool: SheetPool) -> Array:
    """Columns by some rows, or nothing if they cannot be counts."""
    profiles = [pool.profile(name) for name in pool.rating_like]
    if len(profiles) > 1 and all(each.is_whole and each.numbers.min() >= 0 for each in profiles):
        has_zeros = any(each.numbers.min() == 0 or each.n_filled < pool.n_rows for each in profiles)
        if has_zeros and any(each.n_distinct > 1 for each in profiles):
            return np.nan_to_num([numbers(each.column.cells(slice(50))) for each in profiles])
    return np.zeros((0, 0))


def _row_per_coder(pool: SheetPool, sign: Sign) -> Iterator[Shape]:
    def among_rows(names: Sequence[str]) -> ColumnAgreement:
        columns = [pool.profile(name).column.cells(slice(COMPARED)) for name in names[:SAMPLED_ROWS]]
        found = mean_agreement(pairwise(map(levelled, zip(*columns, strict=True))))
        # Rows also match where the columns are items, some rare and some common. Coders are seldom the many.
        return found if sign else found._replace(strength=found.strength * min(1, len(names) / pool.n_rows))

    if items := list(columns_by_item(blocks_of(pool)).values()):
        yield Shape("blocks", "The rows; each block of columns is a unit", sign, lambda: max(map(among_rows, items)))
    yield Shape("transposed", "The rows; each column is a unit", sign, partial(among_rows, pool.largest_scale))


def last_resorts(pool: SheetPool, shapes: list[Shape]) -> Iterator[Shape]:
    """Offered with a question, though nothing speaks for them."""
    for group in coder_groups(pool)[:1]:
        yield Shape("wide", _columns_caption(group))
    if len(pool.members) == 1:
        units_repeat = any(shape.layout in ("long", "nameless") for shape in shapes)
        rank = -1 if units_repeat else RANK_OF_ONE_CODER
        yield Shape("sheets", "Just one: the columns are one coder's items", measure=ranked_at(rank))
    counts = _as_counts(pool)
    if counts.max(initial=0) > 1:
        has_even_totals = counts.sum(0).std() < counts[0].std()
        yield Shape("counts", COUNTS, measure=ranked_at(RANK_OF_EVEN_COUNTS if has_even_totals else 0))
    for name in [name for name in pool.headers if name in vocabulary.CODER_COLUMN][:1]:
        yield _long(pool, name, Sign.NONE)
    if len(pool.rating_like) > 3 and pool.n_rows <= SAMPLED_ROWS:
        yield from _row_per_coder(pool, Sign.NONE)
