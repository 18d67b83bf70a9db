"""What a row of results is about: one item, or several of one level together."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from reliability_core.data.ratings import Item
from reliability_core.data.scale import LEVELS

# The names of pooled rows in the column ``item``: of all items, and of those on one of several levels.
OVERALL = "(overall)"
OVERALL_BY_LEVEL = {level: f"(overall, {level})" for level in LEVELS}


@dataclass(frozen=True)
class ItemPool:
    name: str
    items: tuple[str, ...]
    level: str
    is_overall: bool = False  # it pools all items

    @property
    def is_pooled(self) -> bool:
        return len(self.items) > 1


def pools_of(items: Iterable[Item]) -> dict[str, ItemPool]:
    """Each item by itself, then the items of each level together."""
    pools = {}
    by_level = defaultdict(list)
    for item in items:
        pools[item.name] = ItemPool(item.name, (item.name,), item.scale.level)
        by_level[item.scale.level].append(item.name)
    is_overall = len(by_level) == 1
    for level, names in by_level.items():
        if len(names) > 1:
            name = OVERALL if is_overall else OVERALL_BY_LEVEL[level]
            pools[name] = ItemPool(name, tuple(names), level, is_overall)
    return pools


def covering(pools: dict[str, ItemPool]) -> list[str]:
    """The fewest rows that cover every item: the pooled ones, then the items outside them."""
    pooled = [pool for pool in pools.values() if pool.is_pooled]
    inside = {item for pool in pooled for item in pool.items}
    alone = [name for name, pool in pools.items() if not pool.is_pooled and name not in inside]
    return [*(pool.name for pool in pooled), *alone]
