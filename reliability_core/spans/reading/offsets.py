"""Programs count characters in different ways. Offsets are brought to code points in a text whose lines end in \\n."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from reliability_core.data.arrays import Array

WIDE = re.compile("\r\n|[\n\r\U00010000-\U0010ffff]")
SOMETIMES_WIDE = re.compile("[\r\U00010000-\U0010ffff]")
FEWEST_EDGES_GAINED = 5


class Counting(NamedTuple):
    utf16: bool = False  # an emoji is two
    line_end: int | None = None  # one or two, however the file writes it
    first: int = 0  # the offset of the first character
    includes_end: bool = False

    def __str__(self) -> str:
        parts = {
            "an emoji or a rare character as two": self.utf16,
            f"each line end as {'one' if self.line_end == 1 else 'two'}": self.line_end,
            "from 1": self.first,
            "up to and with the last character": self.includes_end,
        }
        return ", ".join(words for words, applies in parts.items() if applies) or "each character as written"


def countings(utf16_first: bool, has_quotes: bool) -> list[Counting]:
    """The likeliest first. Only a quote can show that offsets are off by one."""
    shifts = [(0, False), (1, True), (1, False), (0, True)] if has_quotes else [(0, False)]
    ways = product(shifts, (None, 1, 2), (utf16_first, not utf16_first))
    return [Counting(utf16, line_end, *shift) for shift, line_end, utf16 in ways]


class Text:
    def __init__(self, written: str) -> None:
        self.written = written.removeprefix("\ufeff")
        self.plain = self.written.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def may_be_counted_otherwise(self) -> bool:
        return not (self.written.isascii() and "\r" not in self.written) and bool(SOMETIMES_WIDE.search(self.written))

    @cached_property
    def _wide(self) -> tuple[Array, Array, Array]:
        """Where in the plain text something may count two, whether it is a line end, and whether it is so written."""
        found = [(each.start(), each[0]) for each in WIDE.finditer(self.written)]
        is_pair = np.array([text == "\r\n" for _, text in found], bool)
        places = np.array([start for start, _ in found], int) - (np.cumsum(is_pair) - is_pair)
        return places, np.array([text < " " for _, text in found], bool), is_pair

    def located(self, starts: Array, ends: Array, counting: Counting) -> tuple[Array, Array]:
        starts, ends = starts - counting.first, ends - counting.first + counting.includes_end
        if not self.may_be_counted_otherwise and counting.line_end != 2:
            return starts, ends
        places, is_line_end, is_pair = self._wide
        counts_two = np.where(
            is_line_end, is_pair if counting.line_end is None else counting.line_end == 2, counting.utf16
        )
        as_counted = places[counts_two] + np.arange(counts_two.sum())
        return starts - np.searchsorted(as_counted, starts), ends - np.searchsorted(as_counted, ends - 1)

    def first_misquoted(self, starts: Array, ends: Array, quotes: Array) -> int | None:
        """Spreadsheets and exports do not keep a quote's spacing."""
        for at, (start, end, quote) in enumerate(zip(starts.tolist(), ends.tolist(), quotes, strict=True)):
            if (
                quote
                and (own := self.plain[max(start, 0) : end]) != quote
                and "".join(own.split()) != "".join(quote.split())
            ):
                return at
        return None

    def n_misfits(self, starts: Array, ends: Array) -> int:
        """Edges that lie inside a word or past the text, where coders seldom put them."""
        text = self.plain
        edges = np.append(starts, ends).tolist()
        return sum(at > len(text) or (0 < at < len(text) and text[at - 1 : at + 1].isalnum()) for at in edges)


def best_fitting(passages: Sequence[tuple[Text, Array, Array]], utf16_first: bool) -> Counting:
    """Without quotes, the usual way holds unless another clearly puts more edges between words."""
    usual, *others = countings(utf16_first, has_quotes=False)
    doubtful = [each for each in passages if each[0].may_be_counted_otherwise]

    def n_misfits(counting: Counting) -> int:
        return sum(text.n_misfits(*text.located(starts, ends, counting)) for text, starts, ends in doubtful)

    best = min(others, key=n_misfits)
    n_usual, n_best = n_misfits(usual), n_misfits(best)
    is_past_the_end = any(
        text.located(starts, ends, usual)[1].max() > len(text.plain) for text, starts, ends in doubtful
    )
    is_clear = n_usual >= max(2 * n_best, n_best + FEWEST_EDGES_GAINED) or (is_past_the_end and not n_best)
    return best if is_clear else usual
