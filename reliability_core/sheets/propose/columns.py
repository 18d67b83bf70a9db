"""The ways in which columns belong together, going by their names and their labels."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reliability_core.data.labels import name_key
from reliability_core.sheets.profile import FEW_ROWS, scale_groups
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.grids import CoderAndItem, coders_and_items, columns_by_item, connected, find_grid
from reliability_core.sheets.propose.pool import SheetPool
from reliability_core.sheets.propose.vocabulary import Sign, coder_sign, describes_work

MOSTLY_REPEATS = 0.6  # distinct values as a share of the rows


def sign_of_group(pool: SheetPool, names: Sequence[str]) -> Sign:
    """Two names of coders speak for a group, whatever stands beside them."""
    if len(names) > 1 and pool.option("columns"):
        return max(Sign.WEAK, vocabulary.sign_of_most(names, pool.known))
    names = [name for name in names if name not in vocabulary.CODER_COLUMN or name in vocabulary.ANY_CODER]
    signs = list(map(pool.sign, names))
    is_pair = len(names) == 2 and not any(name in vocabulary.FACT or describes_work(name) for name in names)
    has_gold = any(name in vocabulary.GOLD for name in names)
    n_strong_needed = 1 if is_pair or has_gold else 2
    if signs.count(Sign.STRONG) >= n_strong_needed:
        return Sign.STRONG
    is_mostly_named = sum(map(bool, signs)) >= max(2, len(names) / 2)
    return Sign.WEAK if is_mostly_named or (is_pair and has_gold) else Sign.NONE


def coder_groups(pool: SheetPool) -> list[list[str]]:
    """The sets of columns that could be the coders of one item, the likeliest first."""

    def merit(group: list[str]) -> tuple[Sign, bool, bool, int]:
        are_words = not any(pool.profile(name).is_numeric or pool.profile(name).is_yes_no for name in group)
        return sign_of_group(pool, group), len(group) > 1, are_words, len(group)

    if pool.n_rows < FEW_ROWS or pool.option("columns"):
        groups = [pool.rating_like]
    else:
        groups = sorted((group for group in pool.scales if not _says_who_rated(pool, group)), key=merit, reverse=True)
    # A coder is no less a coder for using other labels.
    least = Sign.STRONG if any(len(group) > 1 for group in groups) else Sign.WEAK
    named = {name for group in groups for name in group if _is_named_as_coder(pool, name, group, least)}
    stated = set(filter(pool.is_named_by_user, pool.rating_like))
    theirs = [group for group in groups if not named.isdisjoint(group)] or groups[:1]
    if together := named.union(stated, *theirs[:1]):
        if pool.option("merge") and theirs:
            together |= {name for name in pool.rating_like if pool.is_merged_onto(name, theirs[0][0])}
        others = [group for group in groups if together.isdisjoint(group)]
        groups = [[name for name in pool.rating_like if name in together], *others]
    return [group for group in groups if len(group) > 1]


def _says_who_rated(pool: SheetPool, names: Sequence[str]) -> bool:
    """Columns such as "Reviewer 1" may hold people's names."""
    texts = pool.profile(names[0]).texts
    return names[0] in vocabulary.WHO and len(pool.scales) > 1 and all(map(vocabulary.is_person, texts))


def _is_named_as_coder(pool: SheetPool, name: str, group: list[str], least: Sign) -> bool:
    if name_key(name) in pool.known:
        return True
    kinds = (vocabulary.CODER_COLUMN, vocabulary.MAYBE_CODER_COLUMN, vocabulary.FACT, vocabulary.SUMMARY)
    if coder_sign(name) < least or describes_work(name) or any(name in kind for kind in kinds):
        return False
    if vocabulary.words(name).endswith((" model", " llm")):  # the one that was rated
        return False
    return len(group) > 1 or not any(vocabulary.extends(name, other) for other in pool.rating_like)


def grid_of(pool: SheetPool, layout: str) -> dict[str, CoderAndItem]:
    """The columns that are named for a coder and an item, where each item's coders share its labels."""
    if layout not in pool.grids:
        pool.grids[layout] = _find_grid(pool, layout)
    return pool.grids[layout]


def _find_grid(pool: SheetPool, layout: str) -> dict[str, CoderAndItem]:
    rating_like = set(pool.rating_like)
    names = [name for name in pool.open_columns if name in rating_like or not pool.profile(name).n_filled]
    grid = find_grid(_numbered_headers(pool, names), layout == "coder_item", pool.known)
    is_clear = pool.n_rows < FEW_ROWS or vocabulary.sign_of_most(coders_and_items(grid)[0], pool.known) is Sign.STRONG
    for columns in columns_by_item(grid).values():
        filled = {name: pool.profile(name) for name in columns if name in rating_like}
        share_nothing = len(filled) > 1 and len(scale_groups(filled)) == len(filled)
        if not filled or (share_nothing and not is_clear):
            grid = {name: parts for name, parts in grid.items() if name not in columns}
    # One item with each coder's notes or confidence beside it is a column per coder.
    n_items = sum(not describes_work(item) for item in coders_and_items(grid)[1])
    are_themes = all(pool.profile(name).is_yes_no for name in grid)
    return connected(grid) if n_items > 1 or are_themes or pool.option("layout") else {}


def _numbered_headers(pool: SheetPool, names: Sequence[str]) -> dict[str, str]:
    """Headers that repeat are numbered, so that tone, frame, tone, frame is a grid too."""
    totals, seen = Counter(map(pool.written, names)), Counter[str]()
    numbered = {}
    for name in filter(pool.written, names):
        header = pool.written(name)
        seen[header] += 1
        numbered[name] = f"{header} {seen[header]}" if totals[header] > 1 else name
    return numbered


def blocks_of(pool: SheetPool) -> dict[str, CoderAndItem]:
    """With a row per coder: the item of each column, and its unit in the place of a coder."""

    def merit(grid: dict[str, CoderAndItem]) -> tuple[int, bool]:
        """A block is one unit's columns, side by side."""
        return len(grid), len({parts.coder for parts in list(grid.values())[:2]}) == 1

    grid = max((grid_of(pool, layout) for layout in ("coder_item", "item_coder")), key=merit)
    if len(grid) > len(pool.rating_like) / 2 + 1:
        return grid
    # Where the headers do not help, each scale with a column for every unit is an item.
    items = [group for group in pool.scales if len(group) == len(pool.largest_scale) > 1]
    blocks: dict[str, CoderAndItem] = {}
    for number, columns in enumerate(items if len(items) > 1 else (), 1):
        header = pool.written(columns[0])
        item = header if header == pool.written(columns[1]) else f"item {number}"
        blocks |= {name: CoderAndItem(unit, item) for name, unit in zip(columns, items[0], strict=True)}
    return blocks


def repeated_units(pool: SheetPool) -> Iterator[list[str]]:
    """Ids and texts that come back on several rows, as they do where nameless coders rated the same unit."""

    def may_name_units(name: str) -> bool:
        is_leading = name == next(iter(pool.headers)) and name not in pool.largest_scale[:-1]
        is_named = name in vocabulary.ID or name in vocabulary.UNIT or pool.stated.get(name) == "id"
        return (is_leading or is_named or pool.profile(name).is_prose) and pool.profile(name).n_filled == pool.n_rows

    def repeats(*names: str) -> bool:
        return 1 < pool.n_distinct(*names) <= MOSTLY_REPEATS * pool.n_rows

    names = [name for name in pool.headers if may_name_units(name) and repeats(name)][:3]
    if len(names) > 1 and repeats(*names) and pool.n_distinct(*names) > pool.n_distinct(names[0]):
        yield names
    if names and set(pool.rating_like) - {names[0]}:
        yield names[:1]
