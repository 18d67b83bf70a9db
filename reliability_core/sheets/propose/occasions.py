"""Headers that name an occasion beside the coder, such as R1_read1 and R1_read2."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from reliability_core.data.labels import name_key
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.grids import BOUNDARY, PUNCTUATION, CoderAndItem, coders_and_items, find_grid
from reliability_core.sheets.propose.pool import SheetPool

ALL_OCCASIONS = "Occasions: the same units were rated again. Read them all"
MOST_PARTS, MOST_HEADERS = 8, 2000


class Dated(NamedTuple):
    rest: str
    occasion: str


def _dated(header: str) -> Dated | None:
    marks = list(BOUNDARY.finditer(header))
    starts, ends = [0, *(mark.end() for mark in marks)], [*(mark.start() for mark in marks), len(header)]
    for first, after in combinations(range(min(len(starts), MOST_PARTS) + 1), 2):
        occasion = header[starts[first] : ends[after - 1]]
        if occasion in vocabulary.ONE_OCCASION:
            around = (header[: starts[first]], header[ends[after - 1] :])
            rest = "_".join(filter(None, (part.strip(PUNCTUATION) for part in around)))
            return Dated(rest, occasion) if rest else None
    return None


def dated_columns(pool: SheetPool) -> dict[str, Dated]:
    """Those of the possible ratings that name an occasion, if a coder, or two of anything, come back on another."""
    names = pool.rating_like if len(pool.rating_like) <= MOST_HEADERS else []
    dated = {name: found for name in names if vocabulary.mentions_an_occasion(name) and (found := _dated(name))}
    retested = {each.rest for each in dated.values() if name_key(each.occasion) == "retest"}
    dated = {name: Dated(name, "test") for name in names if name in retested} | dated
    n_occasions = Counter(name_key(each.rest) for each in set(dated.values()))
    recurring = [rest for rest, count in n_occasions.items() if count > 1 and rest not in vocabulary.MODEL]
    return dated if len(recurring) > 1 or any(map(vocabulary.mentions_a_coder, recurring)) else {}


def coders_beside_occasions(pool: SheetPool, dated: dict[str, Dated]) -> dict[str, CoderAndItem]:
    """What the rest of each header names: a coder, or a coder and an item. A gold column may stand among them."""
    rests = {name: dated[name].rest if name in dated else name for name in pool.rating_like}
    distinct = {rest: rest for rest in rests.values()}
    grids = [find_grid(distinct, coder_first, pool.known) for coder_first in (True, False)]
    grid = max(grids, key=lambda grid: vocabulary.sign_of_most(coders_and_items(grid)[0], pool.known) if grid else -1)
    if all(each.rest in grid for each in dated.values()):
        return {name: grid[rest] for name, rest in rests.items() if rest in grid}
    return {name: CoderAndItem(each.rest, "") for name, each in dated.items()}
