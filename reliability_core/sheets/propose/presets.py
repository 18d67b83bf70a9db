"""Each layout as a preset in the grammar: it says which columns hold ratings, and what tells the rows apart."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import itemgetter

from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key
from reliability_core.data.ledger import Reason
from reliability_core.data.wording import quoted
from reliability_core.sheets.profile import FEW_ROWS, MOST, share_a_scale
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.candidates import Shape
from reliability_core.sheets.propose.coder_columns import REFERENCE, UNNAMED, doubtful_neighbours, settle_coders
from reliability_core.sheets.propose.columns import blocks_of, coder_groups, grid_of, repeated_units
from reliability_core.sheets.propose.doubts import Doubt
from reliability_core.sheets.propose.evidence import Comparison
from reliability_core.sheets.propose.grids import CoderAndItem, columns_by_item
from reliability_core.sheets.propose.keys import KeySearch
from reliability_core.sheets.propose.label_columns import applied_codes, count_columns, item_labels, likely_labels
from reliability_core.sheets.propose.pool import OWNER, SheetPool
from reliability_core.sheets.propose.roles import ColumnRoles, rating
from reliability_core.sheets.propose.units import settle_units
from reliability_core.sheets.propose.vocabulary import beyond, describes_work, extends


def roles_for(pool: SheetPool, shape: Shape) -> ColumnRoles:
    layout = shape.layout
    if layout in ("long", "sheets", "applied", "nameless"):
        return _row_per_rating(pool, shape)
    if layout in ("transposed", "blocks"):
        return _row_per_coder(pool, layout)
    if layout == "crosstab":  # its labels differ from sheet to sheet, and are taken from each
        return ColumnRoles({name: rating(name) for name in pool.headers}, position="unit", expansion="crosstab")
    presets = {"wide": _wide, "pairs": _pairs, "counts": _counts}
    roles = presets[layout](pool) if layout in presets else _grid(pool, layout)
    has_one_item = len({column.item for column in roles.ratings.values()}) == 1
    roles.ids, roles.items = settle_units(KeySearch(pool, ratings=[*roles.ratings, *roles.left_out]), has_one_item)
    roles.position = None if roles.ids else "unit"
    return roles


def _wide(pool: SheetPool) -> ColumnRoles:
    selected = set(map(name_key, pool.option("coders") or ()))
    names = [name for name in pool.headers if name_key(name) in selected]
    if not selected or len(names) < len(selected):
        stated = [name for name in pool.rating_like if pool.is_named_by_user(name)]
        names = next(iter(coder_groups(pool)), stated or pool.rating_like)
    if not names:
        return ColumnRoles({})
    roles = _judged(pool, {name: CoderAndItem(name, "") for name in names}, doubtful_neighbours(pool, names))
    roles.ratings |= {name: rating(name, coder=name) for name in _unticked(pool, names)}
    return roles


def _judged(pool: SheetPool, grid: dict[str, CoderAndItem], more_doubts: Sequence[Doubt] = ()) -> ColumnRoles:
    """Each coder is judged on the item that most of them have."""
    columns = defaultdict(list)
    for names in sorted(columns_by_item(grid).values(), key=len, reverse=True):
        for name in names:
            columns[grid[name].coder].append(name)
    verdicts = settle_coders(pool, columns, more_doubts)
    roles = ColumnRoles({})
    for name, (coder, item) in grid.items():
        verdict = verdicts[coder]
        if isinstance(verdict, Reason):
            roles.left_out[name] = verdict
        elif verdict == REFERENCE:
            coder = "final" if coder == UNNAMED else coder
            roles.ratings[name] = rating(name, coder=coder, item=item or None, is_reference=True)
        else:
            roles.ratings[name] = rating(name, coder=coder, item=item or None)
    return roles


def _unticked(pool: SheetPool, names: list[str]) -> list[str]:
    """Beside ticks, an empty column may be a coder who ticked nothing, or a theme that nobody found."""
    profiles = (pool.profile(name) for name in names)
    has_ticks = any(each.is_yes_no and not each.labels["0"] and each.n_filled < pool.n_rows for each in profiles)
    if not has_ticks or pool.members[0].sheet.table.in_memory:
        return []
    return [name for name in pool.open_columns if not pool.profile(name).n_filled and not describes_work(name)]


def _grid(pool: SheetPool, layout: str) -> ColumnRoles:
    grid = grid_of(pool, layout)
    if not grid:
        raise InputError(
            f"“{pool.table}”: the columns {quoted(pool.rating_like)} do not split into coders and items. "
            "Name them like ana_tone and luis_tone, or choose another layout."
        )
    roles = _judged(pool, grid | _finals(pool, grid))
    if not pool.option("columns"):
        roles.ratings = {name: rating(name, coder=name) for name in pool.with_role("rating")} | roles.ratings
    return roles


def _finals(pool: SheetPool, grid: dict[str, CoderAndItem]) -> dict[str, CoderAndItem]:
    """Beside an item's coders, a column with its labels and its name, or a part of its name, and no coder's."""
    found: dict[str, CoderAndItem] = {}
    for item, columns in columns_by_item(grid).items():
        free = [name for name in pool.rating_like if name not in grid and name not in found]
        same_scale = [name for name in free if share_a_scale(pool.profile(name), pool.profile(columns[0]))]
        for name in same_scale:
            if extends(name, item) and beyond(name, item) in vocabulary.ONLY_SETTLED:
                found[name] = CoderAndItem(beyond(name, item), item)
        bare = [name for name in same_scale if name_key(name) == name_key(item)]
        shorter = [
            name for name in same_scale if extends(item, name) and Comparison(pool, name, columns).repeats_the_others
        ]
        found |= dict.fromkeys((bare or shorter)[:1], CoderAndItem(UNNAMED, item))
    return found


def _pairs(pool: SheetPool) -> ColumnRoles:
    names = pool.rating_like
    if len(names) % 2:
        raise InputError(
            f"“{pool.table}” has {len(names)} columns of ratings, which do not form pairs. "
            "Name the id column, or choose the columns to read.",
            see=["id_col", "columns"],
        )
    pairs = list(zip(names[::2], names[1::2], strict=True))
    stems = [re.sub(r"[^\W_]*$", "", os.path.commonprefix(pair)) for pair in pairs]
    endings = {tuple(name[len(stem) :] for name in pair) for pair, stem in zip(pairs, stems, strict=True)}
    items = [stem.strip(" _.-/:") for stem in stems]
    if not all(items) or len(set(items)) < len(items) or not all(map(pool.written, names)):
        items = [f"item {number + 1}" for number in range(len(pairs))]
        endings = set()
    coders = endings.pop() if len(endings) == 1 else ("coder 1", "coder 2")
    return ColumnRoles({name: rating(name, coder=coders[at % 2], item=items[at // 2]) for at, name in enumerate(names)})


def _counts(pool: SheetPool) -> ColumnRoles:
    return ColumnRoles({name: rating(name) for name in count_columns(pool)}, expansion="counts")


def _row_per_rating(pool: SheetPool, shape: Shape) -> ColumnRoles:
    """The coder is named in a column, or is the sheet's owner, or is nameless. The other columns are items."""
    roles = ColumnRoles({}, coders=pool.with_role("coder") or list(shape.columns))
    if shape.layout == "long" and not roles.coders:
        raise InputError(f"“{pool.table}” has no column that names the coder. Choose it.", see=["coder_col"])
    names = [name for name in pool.rating_like if name not in roles.coders]
    if shape.layout == "nameless":
        roles.ids = pool.with_role("id") or next(repeated_units(pool), [])
        roles.items = pool.with_role("item")
        roles.position = "nameless coder"
    elif shape.layout == "applied":
        roles.expansion = "applied"
        names = applied_codes(pool, names)
        roles.ids = KeySearch(pool, roles.coders or [OWNER], names).key
    else:
        search = KeySearch(pool, roles.coders or [OWNER])
        rest = [name for name in names if name not in search.key]
        roles.ids, roles.items = settle_units(search, has_one_item=len(likely_labels(pool, rest)) <= 1)
        roles.position = None if roles.ids else "unit"
    keys = {*roles.ids, *roles.items}
    if not keys.isdisjoint(pool.written_once):
        keys.update(pool.written_once)
    names = [name for name in names if name not in keys]
    if roles.items:
        names = item_labels(pool, names)
    elif not roles.expansion:
        names += _unticked(pool, names)
    is_named_by_rows = bool(roles.items) and len(names) == 1
    roles.ratings = {name: rating(name, item=None if is_named_by_rows else name) for name in names}
    for name in pool.with_role(REFERENCE):
        roles.ratings[name] = rating(name, coder=name, item=_item_of_reference(pool, name, roles), is_reference=True)
    return roles


def _item_of_reference(pool: SheetPool, name: str, roles: ColumnRoles) -> str | None:
    items = [each for each in roles.ratings.values() if each.name not in pool.with_role(REFERENCE)]
    same_scale = [each for each in items if share_a_scale(pool.profile(name), pool.profile(each.name))]
    named = [each for each in same_scale if extends(name, each.name)]
    return next((each.item for each in named or same_scale or items), None)


def _row_per_coder(pool: SheetPool, layout: str) -> ColumnRoles:
    first = next(iter(pool.headers))
    profile = pool.own_profiles(first)[0]
    is_rated = first in pool.stated or (first in pool.largest_scale and profile.is_numeric)
    named = [name for name in pool.headers if name in vocabulary.CODER_COLUMN and name not in pool.stated]
    if profile.is_unique and not profile.is_date and not is_rated:
        named.append(first)
    maybe = [name for name in pool.headers if name in vocabulary.MAYBE_CODER_COLUMN and name not in pool.stated]
    named += [name for name in maybe if pool.profile(name).is_unique]
    coders = pool.with_role("coder") or named[:1]
    if layout == "blocks":
        ratings = [rating(name, unit=unit, item=item) for name, (unit, item) in blocks_of(pool).items()]
    else:
        ratings = [rating(name, unit=name) for name in _unit_columns(pool)]
    roles = ColumnRoles({each.name: each for each in ratings if each.name not in coders}, coders=coders)
    roles.position = None if coders else "coder"
    return roles


def _unit_columns(pool: SheetPool) -> list[str]:
    """With few coders, a unit may well have labels of its own. Its header or its place then shows that it is one."""
    names = pool.open_columns
    known = {*pool.largest_scale, *pool.with_role("rating")}
    commonest, n_in_series = max(Counter(map(_without_digits, names)).items(), key=itemgetter(1), default=("", 0))
    if n_in_series >= max(FEW_ROWS, MOST * len(names)):
        return [name for name in names if _without_digits(name) == commonest or name in pool.stated]
    patterns = set(map(_without_digits, known))
    if pool.n_rows < FEW_ROWS:
        first = next((place for place, name in enumerate(names) if name in known), 0)
        known.update(names[first:])
    return [name for name in names if name in known or _without_digits(name) in patterns]


def _without_digits(name: str) -> str:
    return re.sub(r"\d+", "", name)
