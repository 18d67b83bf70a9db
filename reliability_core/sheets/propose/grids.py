"""Names that hold a coder and an item, such as ana_tone and luis_tone."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from reliability_core.data.labels import name_key
from reliability_core.sheets.propose import vocabulary

PUNCTUATION = " _.-:|/()[]"
# Also where names run together: R1|Q1, cost|Ana and clarity|1.
BOUNDARY = re.compile(r"[\s_.:|/()\[\]-]+|(?<=\d)(?=[^\W\d_])|(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)")
MOST_NAMES, MOST_CUTS = 5000, 8


class CoderAndItem(NamedTuple):
    coder: str
    item: str


def find_grid(names: Mapping[str, str], coder_first: bool, known: Collection[str] = ()) -> dict[str, CoderAndItem]:
    """The columns whose names (the values of ``names``) fall into at least two coders and two items."""
    if not 4 <= len(names) <= MOST_NAMES:
        return {}
    cuts = {column: list(_cuts(name, coder_first)) for column, name in names.items()}
    n_of_item = Counter(name_key(cut.item) for own in cuts.values() for cut in own)
    bare = {name_key(name): column for column, name in names.items()}
    n_of_item.update(bare.keys())  # a column that is headed by the item alone counts too
    cuts = {column: [cut for cut in own if n_of_item[name_key(cut.item)] > 1] for column, own in cuts.items()}
    if len({name_key(cut.item) for own in cuts.values() for cut in own}) < 2:
        return {}
    n_of_coder = Counter(name_key(cut.coder) for own in cuts.values() for cut in own)

    def merit(cut: CoderAndItem) -> tuple[int, int, int]:
        return vocabulary.coder_sign(cut.coder, known), n_of_coder[name_key(cut.coder)], -len(cut.coder)

    by_item: dict[str, dict[str, CoderAndItem]] = defaultdict(dict)
    for column, own in cuts.items():
        best = max(own, key=merit, default=None)
        if best and merit(best)[:2] > (vocabulary.Sign.NONE, 1):
            by_item[name_key(best.item)][column] = best
    for item in by_item.keys() & bare.keys():
        if first := _bare_coder(by_item[item], names):
            by_item[item][bare[item]] = CoderAndItem(first, names[bare[item]])
    grid = {column: cut for own in by_item.values() if len(own) > 1 for column, cut in own.items()}
    return connected({column: grid[column] for column in names if column in grid})


def _bare_coder(others: dict[str, CoderAndItem], names: Mapping[str, str]) -> str | None:
    """Beside cost_2, cost.1 or cost_gpt alone, plain cost is the first coder's. Beside two others, it may be final."""
    column, (coder, _) = next(iter(others.items()))
    if len(others) > 1 and not names[column].endswith((".1", "2")):
        return None
    if coder.isdigit():
        return "0" if coder == "1" else "1"
    return "first"


def connected(grid: dict[str, CoderAndItem]) -> dict[str, CoderAndItem]:
    """Only the items that share a coder with another item."""
    n_items_of = Counter(name_key(cut.coder) for cut in set(grid.values()))
    linked = {name_key(cut.item) for cut in grid.values() if n_items_of[name_key(cut.coder)] > 1}
    return {column: cut for column, cut in grid.items() if name_key(cut.item) in linked} if len(linked) > 1 else {}


def _cuts(name: str, coder_first: bool) -> Iterator[CoderAndItem]:
    marks = list(BOUNDARY.finditer(name))
    for mark in marks[:MOST_CUTS] if coder_first else marks[-MOST_CUTS:]:
        left, right = name[: mark.start()].strip(PUNCTUATION), name[mark.end() :].strip(PUNCTUATION)
        ends_in_coder = vocabulary.words(left).rpartition(" ")[2] in vocabulary.ANY_CODER
        if coder_first and ends_in_coder and (right.isdigit() or len(right) == 1):
            continue  # the number of tone_coder1 is the coder's
        if left and right:
            yield CoderAndItem(left, right) if coder_first else CoderAndItem(right, left)


def coders_and_items(grid: Mapping[str, CoderAndItem]) -> tuple[list[str], list[str]]:
    """The coders and the items."""
    coders = {name_key(cut.coder): cut.coder for cut in grid.values()}
    items = {name_key(cut.item): cut.item for cut in grid.values()}
    return list(coders.values()), list(items.values())


def columns_by_item(grid: Mapping[str, CoderAndItem]) -> dict[str, list[str]]:
    by_item = defaultdict(list)
    for column, cut in grid.items():
        by_item[name_key(cut.item)].append(column)
    return {grid[columns[0]].item: columns for columns in by_item.values()}
