"""Letters in the place of the humans' names."""

import zlib
from collections.abc import Iterable
from dataclasses import replace
from string import ascii_uppercase

from reliability_core.data.ratings import Ratings
from reliability_core.data.reading import Reading

Aliases = dict[str, str]
NAMES_IN_THE_SALT = 30


def aliases_for(humans: Iterable[str], others: Iterable[str] = ()) -> Aliases:
    """In an order that follows neither the names nor the columns. ``others`` are those of an earlier round."""
    salt = "\n".join(sorted(humans)[:NAMES_IN_THE_SALT])
    order = sorted({*humans, *others}, key=lambda name: (zlib.crc32(f"{name}\n{salt}".encode()), name))
    return {name: f"Coder {_letters(number)}" for number, name in enumerate(order)}


def aliases_in_a_room(people: Iterable[str]) -> Aliases:
    """People type their own names, so nothing says which coder each is."""
    return {name: alias.replace("Coder", "Voter") for name, alias in aliases_for(list(people)).items()}


def _letters(number: int) -> str:
    """A to Z, then AA."""
    first, last = divmod(number, len(ascii_uppercase))
    return (_letters(first - 1) if first else "") + ascii_uppercase[last]


def under_aliases(ratings: Ratings, aliases: Aliases) -> Ratings:
    """Without the log, the files and the reading either, as they hold the names."""
    if not aliases:
        return ratings
    ledger = replace(ratings.ledger, lines=(), hides_names=True)
    return replace(ratings.rename_coders(aliases), log=(), sources=(), reading=Reading(), ledger=ledger)
