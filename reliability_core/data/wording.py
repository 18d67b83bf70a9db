"""Numbers and lists as they appear in sentences."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any

NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def listing(values: Collection[Any], most: int = 6, last: str = "and") -> str:
    shown = [str(value) for value in islice(values, most)]
    if len(values) > most:
        return f"{', '.join(shown)} {last} {len(values) - most:,} more"
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(values: Collection[Any], most: int = 6, last: str = "and") -> str:
    return listing([f"“{shorten(str(value), 70)}”" for value in values], most, last)


def names_in(text: str) -> list[str]:
    """From a,b,c, with quotation marks around a name that holds a comma."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip()]


def names_as_text(names: Iterable[str]) -> str:
    """The reverse of ``names_in``."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def counted(count: float, noun: str, plural: str | None = None) -> str:
    return f"{count:,.0f} {noun if count == 1 else plural or noun + 's'}"


def spelled_out(count: int, noun: str) -> str:
    """As ``counted``, in APA style, which spells out numbers under ten."""
    if count >= len(NUMBER_WORDS):
        return counted(count, noun)
    return f"{NUMBER_WORDS[count]} {noun if count == 1 else noun + 's'}"


def rows_phrase(rows: Collection[Any]) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {listing(rows)}"


def decimal(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{round(value, 3) + 0.0:.3f}"


def significant(value: float) -> str:
    """Three digits, for figures in a measurement's own units."""
    if math.isnan(value) or not value:
        return "undefined" if value else "0"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}" if abs(value) > 1e-9 else f"{value:.2e}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else decimal(value)


def percent(share: float) -> str:
    return "undefined" if math.isnan(share) else f"{share:.1%}".replace(".0%", "%")


def with_interval(estimate: float, lower: float, upper: float, conf_level: float) -> str:
    if math.isnan(lower):
        return decimal(estimate)
    return f"{decimal(estimate)} ({percent(conf_level)} CI {decimal(lower)} to {decimal(upper)})"


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """Without control characters, which XML forbids and terminals obey."""
    return _UNPRINTABLE.sub(" ", text)
