"""When two spellings are one label, and which labels are numbers, yes, no or missing."""

import difflib
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reliability_core.arrays import Array

Texts = Any  # an Arrow string array

MISSING = ("", "NA", "NaN", "nan", "NAN", "#N/A", ".", "#", "<NA>", "#NULL!", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?")
LOOKS_MISSING = frozenset({"none", "null", "n/a", "na", "-", "--", "?", "missing", "-99", "-999", "99", "999"})
YES_NO_PAIRS = (
    *[("yes", "no"), ("1", "0"), ("true", "false"), ("y", "n"), ("t", "f"), ("sim", "não"), ("sim", "nao")],
    *[("s", "n"), ("sí", "no"), ("si", "no"), ("oui", "non"), ("ja", "nein"), ("ja", "nee"), ("present", "absent")],
    *[("verdadeiro", "falso"), ("verdadero", "falso"), ("vrai", "faux"), ("wahr", "falsch"), ("waar", "onwaar")],
    *[("☑", "☐"), ("☒", "☐")],
)
TICKS = frozenset({"x", "✓", "✔", "✔️", "✅", "√", "×"})
# A cell that a spreadsheet would run as a formula is written behind an apostrophe.
FORMULA_START = r"[=+\-@\t\r]"


def as_texts(values: Any) -> Texts:
    if isinstance(values, pd.Index) and values.dtype == "str":
        texts = pa.array(values.array)
        return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    return values if isinstance(values, pa.Array) else pa.array([str(value) for value in values], pa.large_string())


def to_numpy(values: Any) -> Array:
    return values.to_numpy(zero_copy_only=False)


def label_keys(values: Any) -> Texts:
    """Spellings with case, spacing, Unicode form and a trailing ``.0`` or ``,0`` levelled."""
    texts = as_texts(values)
    if len(texts) < 16:  # Arrow compiles its patterns on every call
        return as_texts([label_key(text) for text in texts.to_pylist()])
    return _level_spelling(texts)


@lru_cache(maxsize=1 << 14)
def label_key(text: str) -> str:
    return _level_spelling(as_texts([text]))[0].as_py()


def _level_spelling(texts: Texts) -> Texts:
    keys = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFKD")))
    keys = pc.replace_substring(pc.replace_substring(keys, "−", "-"), "’", "'")
    keys = pc.replace_substring_regex(keys, r"\s+", " ")
    return pc.replace_substring_regex(keys, r"^\+?(-?\d+)(?:\.0+|,00?)?$", r"\1")


def numbers(values: Any) -> Array:
    """Each text as a number, with a decimal point or comma; NaN where it is none."""
    if isinstance(values, list | tuple) and not any(text[-1:] in "0123456789.," for text in values):
        return np.full(len(values), np.nan)  # spares words the compiling of a pattern
    texts = pc.replace_substring(pc.replace_substring(as_texts(values), ",", "."), "−", "-")
    is_number = pc.match_substring_regex(texts, r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?$")
    return to_numpy(pc.cast(pc.if_else(is_number, texts, None), pa.float64()))


def natural_key(text: str) -> tuple[Any, ...]:
    """Sorts ``coder2`` before ``coder10``."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return (*(int(part) if index % 2 else part for index, part in enumerate(parts)), -1, text)


def name_key(name: str) -> str:
    """Headers and coders match whatever their case, spacing and underscores."""
    return re.sub(r"[\s_]+", "", label_key(name))


@lru_cache(maxsize=1)
def _answers() -> dict[str, bool]:
    answers = {label_key(word): word == pair[0] for pair in YES_NO_PAIRS for word in pair}
    return answers | {label_key(tick): True for tick in TICKS}


def yes_or_no(labels: Collection[str]) -> list[bool] | None:
    """Whether each label means yes, or None unless all of them mean yes or no."""
    if len(labels) > 30:
        return None
    keys = [label_key(label) for label in labels]
    # Two different letters on one side, as in x and y, are names of categories.
    letters = [_answers().get(key) for key in set(keys) if len(key) == 1 and key.isalpha()]
    if not all(key in _answers() for key in keys) or (letters.count(True) > 1 and False not in letters):
        return None
    return [_answers()[key] for key in keys]


def find_label(labels: Sequence[str], wanted: object) -> int | None:
    """The position of ``wanted`` among ``labels``, however either is spelled."""
    text = str(wanted)
    if text in labels:
        return labels.index(text)
    found = np.flatnonzero(to_numpy(pc.equal(label_keys(labels), label_key(text))))
    if len(found):
        return int(found[0])
    answers = yes_or_no([*labels, text])
    return answers.index(answers[-1]) if answers and answers[-1] in answers[:-1] else None


def near_misses(labels: Sequence[str], counts: Sequence[int]) -> list[tuple[str, str]]:
    """(rare spelling, commoner label) pairs that look like typing slips."""
    words = [(count, label) for label, count in zip(labels, counts, strict=True) if re.search(r"[^\W\d]{3}", label)]
    words = [(count, label) for count, label in words if count]
    words.sort(reverse=True)
    found = []
    for count, label in words[1:]:
        digits = re.findall(r"\d+", label)
        commoner = {
            label_key(other): other
            for other_count, other in words[:50]
            if other_count >= 3 * count and re.findall(r"\d+", other) == digits
        }
        if close := difflib.get_close_matches(label_key(label), commoner, n=1, cutoff=0.82):
            found.append((label, commoner[close[0]]))
    return found
