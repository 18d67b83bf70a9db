"""The labels of one item, their order and their level of measurement."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import pyarrow.compute as pc

from reliability_core.data.arrays import Array, one_index_of_each
from reliability_core.data.errors import MAX_LABELS, Choice, InputError, Question, require_choice
from reliability_core.data.labels import (
    as_texts,
    find_label,
    item_phrase,
    label_keys,
    natural_key,
    numbers,
    to_numpy,
    yes_or_no,
)
from reliability_core.data.wording import quoted, sentence_case

LEVELS = ("nominal", "ordinal", "interval", "ratio")
CONTINUOUS_FROM = 30  # more distinct scores than this are plotted as points, not tabulated
MOST_POINTS = 12  # more whole numbers than this are hardly codes or a rating scale


class Numbers(Enum):
    """Labels that are numbers, on an item whose level nobody has stated."""

    FEW = "3 to 12 whole numbers"
    MANY = "decimals, or more than 12 values"


@dataclass(frozen=True, eq=False)
class Scale:
    """Labels in order. ``scores`` is NaN for a label that has no place in the order."""

    labels: tuple[str, ...]
    scores: Array
    level: str = "nominal"
    n_declared: int = 0  # the leading labels that a codebook or the user listed
    definitions: dict[str, str] = field(default_factory=dict)
    is_level_stated: bool = True  # otherwise it is nominal for want of a better word
    is_logarithmic: bool = False  # the scores are the logarithms of the labels

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def declared(self) -> tuple[str, ...]:
        return self.labels[: self.n_declared]

    @property
    def is_ordered(self) -> bool:
        return not np.isnan(self.scores).any()

    @property
    def is_measured(self) -> bool:
        return self.level in ("interval", "ratio")

    @property
    def is_continuous(self) -> bool:
        return self.level != "nominal" and len(self) > CONTINUOUS_FROM

    @property
    def yes(self) -> int | None:
        """The code of "yes" on a yes/no item."""
        answers = yes_or_no(self.labels)
        return answers.index(True) if answers and any(answers) else None

    def code_of(self, label: object) -> int:
        code = find_label(self.labels, label)
        if code is None:
            raise InputError(f"There is no label “{label}”. Choose from {quoted(self.labels, 12, 'or')}.")
        return code

    def require_order(self, item: str) -> None:
        unplaced = [self.labels[code] for code in np.flatnonzero(np.isnan(self.scores))]
        if unplaced:
            raise InputError(
                f"{sentence_case(item_phrase(item))} has no order for {quoted(unplaced, 8)}, which weights and "
                "ordered levels need. List all "
                "labels from lowest to highest, or declare these as missing.",
                see=["labels", "missing"],
            )


def level_for_order(labels: Sequence[object]) -> str:
    """Listing labels from lowest to highest makes an item ordinal. With two, the order changes no figure."""
    return "ordinal" if len(labels) > 2 else "nominal"


def build_scale(
    item: str, observed: Sequence[str], level: str = "nominal", declared: Sequence[object] = ()
) -> tuple[Scale, Array]:
    """The scale for the ``observed`` labels, and the code of each of them on it."""
    require_choice("level", level, LEVELS)
    if len(declared):
        scale, codes = _declared_scale(item, observed, level, [str(label).strip() for label in declared])
    else:
        scale, codes = _observed_scale(item, observed, level)
    if level == "nominal" and len(scale) > MAX_LABELS:
        text = (
            f"{sentence_case(item_phrase(item))} has {len(scale):,} different labels, past the limit of "
            f"{MAX_LABELS:,} for a nominal item."
        )
        if np.isfinite(scale.scores).mean() > 0.9:
            choice = Choice("Yes, they are measurements", {"levels": {item: "interval"}})
            raise Question(f"{text} Are they measurements?", [choice])
        raise InputError(f"{text} If they are text, leave the column out.")
    return scale, codes


def _observed_scale(item: str, observed: Sequence[str], level: str) -> tuple[Scale, Array]:
    texts = as_texts(observed)
    answers = yes_or_no(observed)
    scores = np.array(answers, float) if answers else numbers(observed)
    words = sorted(np.flatnonzero(np.isnan(scores)).tolist(), key=lambda code: natural_key(observed[code]))
    numeric = np.flatnonzero(~np.isnan(scores))
    if level == "nominal":
        by_spelling = numeric[to_numpy(pc.sort_indices(texts.take(numeric)))]
        kept = by_spelling[np.argsort(scores[by_spelling], kind="stable")]
        position = np.empty(len(observed), np.int64)
        position[kept] = np.arange(len(kept))
        position = position[numeric]
    else:  # 1.1 and 1.10 are now one score
        distinct, position = np.unique(scores[numeric], return_inverse=True)
        kept = numeric[one_index_of_each(position, len(distinct))]
    codes = np.empty(len(observed), np.int32)
    codes[numeric] = position
    codes[words] = len(kept) + np.arange(len(words))
    order = np.concatenate([kept, np.array(words, np.int64)])
    return Scale(tuple(texts.take(order).to_pylist()), scores[order], level), codes


def _declared_scale(item: str, observed: Sequence[str], level: str, declared: list[str]) -> tuple[Scale, Array]:
    keys = label_keys(declared).to_pylist()
    position = {key: code for code, key in enumerate(keys)}
    if len(position) < len(keys):
        twice = next(label for code, label in enumerate(declared) if position[keys[code]] != code)
        raise InputError(f"The labels of {item_phrase(item)} list “{twice}” twice. List each label once.")
    scores = numbers(declared)
    by_value = {score: code for code, score in enumerate(scores)} if level != "nominal" else {}
    steps = np.diff(scores)
    if np.isnan(scores).any() or not ((steps >= 0).all() or (steps <= 0).all() or level in ("interval", "ratio")):
        scores = np.arange(1.0, len(declared) + 1)
    labels, codes = list(declared), []
    is_yes_no = yes_or_no(declared) is not None
    for label, key, value in zip(observed, label_keys(observed).to_pylist(), numbers(observed), strict=True):
        code = position.get(key, by_value.get(value))
        if code is None and is_yes_no:
            code = find_label(declared, label)
        if code is None:
            code = len(labels)
            labels.append(label)
        codes.append(code)
    unlisted = np.full(len(labels) - len(declared), np.nan)
    if level in ("interval", "ratio") and np.array_equal(scores, numbers(declared)):
        # A measurement between two listed ones, such as the coders' mean, has its place.
        values = numbers(labels[len(declared) :])
        unlisted = np.where((scores.min() <= values) & (values <= scores.max()), values, np.nan)
    scores = np.append(scores, unlisted)
    return Scale(tuple(labels), scores, level, len(declared)), np.array(codes, np.int32)
