"""When two spellings are one label, and which labels are numbers, yes, no or missing."""

import os
import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reliability_core.data.arrays import Array

Texts = Any  # an Arrow string array

SPREADSHEET_ERRORS = ("#N/A", "#NULL!", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!")
MISSING = frozenset({"", "NA", "NaN", "nan", "NAN", ".", "#", "<NA>", *SPREADSHEET_ERRORS})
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
NUMBER = re.compile(r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?$")
WHOLE_NUMBER = re.compile(r"\+?(-?[0-9]+)(?:\.0+|,00?)?")
# A header that says only "label" names no item. The two names match, as two spellings do.
NO_ITEM_NAME, UNNAMED_ITEM = "label", "(unnamed)"
TEXT_DTYPE = pd.StringDtype("pyarrow", np.nan)
FEW_TEXTS = 500  # up to here Python is quicker than Arrow, which compiles its patterns on every call


def as_texts(values: Any) -> Texts:
    if isinstance(values, pd.Index) and values.dtype == "str":
        texts = pa.array(values.array)
        return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    return values if isinstance(values, pa.Array) else pa.array([str(value) for value in values], pa.large_string())


def for_pandas(texts: Texts) -> Any:
    return pd.arrays.ArrowStringArray(texts, dtype=TEXT_DTYPE)


def to_numpy(values: Any) -> Array:
    return values.to_numpy(zero_copy_only=False)


@lru_cache(maxsize=1 << 14)
def label_key(text: str) -> str:
    """The spelling with case, spacing, Unicode form and a trailing ``.0`` or ``,0`` levelled."""
    key = " ".join(unicodedata.normalize("NFKD", text).casefold().split())
    key = key.replace("−", "-").replace("’", "'")
    whole = WHOLE_NUMBER.fullmatch(key)
    return whole[1] if whole else key


def label_keys(values: Any) -> Texts:
    texts = as_texts(values).cast(pa.large_string())
    if len(texts) <= FEW_TEXTS:
        return as_texts(map(label_key, texts.to_pylist()))
    # Measurements come by the hundred thousand, and are their own keys.
    needs_levelling = pc.invert(pc.match_substring_regex(texts, r"^-?[0-9]+(\.[0-9]*[1-9][0-9]*)?$"))
    levelled = as_texts(map(label_key, texts.filter(needs_levelling).to_pylist()))
    return pc.replace_with_mask(texts, needs_levelling, levelled)


def number(text: str) -> float:
    """The text as a number, with a decimal point or comma; NaN if it is none."""
    plain = text.replace(",", ".").replace("−", "-")
    return float(plain) if NUMBER.match(plain) else np.nan


def numbers(values: Any) -> Array:
    if len(values) <= FEW_TEXTS:
        texts = values.to_pylist() if isinstance(values, pa.Array) else values
        return np.array([number(text) for text in texts], float)
    plain = pc.replace_substring(pc.replace_substring(as_texts(values), ",", "."), "−", "-")
    is_number = pc.match_substring_regex(plain, NUMBER.pattern)
    return to_numpy(pc.cast(pc.if_else(is_number, plain, None), pa.float64()))


def natural_key(text: str) -> tuple[Any, ...]:
    """Sorts ``coder2`` before ``coder10``."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return (*(int(part) if index % 2 else part for index, part in enumerate(parts)), -1, text)


@lru_cache(maxsize=1 << 14)
def name_key(name: str) -> str:
    """Headers and coders match whatever their case, spacing and underscores."""
    if name == UNNAMED_ITEM:
        return NO_ITEM_NAME
    return label_key(name).replace(" ", "").replace("_", "")


def is_unnamed(item: str) -> bool:
    return name_key(item) == NO_ITEM_NAME


def item_phrase(item: str) -> str:
    """An item as it stands in a sentence."""
    return "the item" if is_unnamed(item) else f"“{item}”"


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
    keys = list(map(label_key, labels)) if len(labels) <= FEW_TEXTS else label_keys(labels).to_pylist()
    if label_key(text) in keys:
        return keys.index(label_key(text))
    answers = yes_or_no([*labels, text])
    return answers.index(answers[-1]) if answers and answers[-1] in answers[:-1] else None


def near_misses(labels: Sequence[str], counts: Sequence[int]) -> list[tuple[str, str]]:
    """(rare spelling, commoner label) pairs that look like typing slips."""
    words = [(count, label) for label, count in zip(labels, counts, strict=True) if count and len(label) > 2]
    words.sort(reverse=True)
    found = []
    for count, label in words[1:]:
        commoner = (other for other_count, other in words[:50] if other_count >= 3 * count)
        meant = next((other for other in commoner if _is_slip(label_key(label), label_key(other))), None)
        if meant:
            found.append((label, meant))
    return found


def _is_slip(typed: str, meant: str) -> bool:
    """One letter added, dropped, changed or swapped with the next. More than that makes opposites, as "dis" does."""
    start = len(os.path.commonprefix([typed, meant]))
    typed_rest, meant_rest = typed[start:], meant[start:]
    end = len(os.path.commonprefix([typed_rest[::-1], meant_rest[::-1]]))
    wrong, right = typed_rest[: len(typed_rest) - end], meant_rest[: len(meant_rest) - end]
    is_swap = len(wrong) == 2 and wrong == right[::-1]
    if not is_swap and (max(len(wrong), len(right)) != 1 or start == 0):  # cost and lost; typical and atypical
        return False
    word = meant[:start].rpartition(" ")[2] + meant_rest.partition(" ")[0]
    return len(word) > 3 and not any(letter.isdigit() or letter in "+-" for letter in wrong + right)
