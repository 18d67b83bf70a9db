"""Refusals for ratings that cannot be compared."""

import numpy as np

from reliability_core.data.arrays import dense, tabulate
from reliability_core.data.errors import InputError
from reliability_core.data.labels import item_phrase, numbers
from reliability_core.data.ratings import Item, Ratings
from reliability_core.data.wording import quoted, sentence_case

RATINGS_TO_JUDGE_LABELS, RATINGS_SAMPLED = 10, 5000


def has_overlap(ratings: Ratings) -> bool:
    return any(item.ratings_per_unit.max(initial=0) > 1 for item in ratings.items.values())


def require_overlap(ratings: Ratings) -> None:
    items = ratings.items.values()
    if has_overlap(ratings):
        return
    if ratings.repeated_subjects is not None:
        raise InputError(
            f"{ratings.origin}: no two coders rated a unit on the same occasion, so there is only each coder's "
            "agreement with themselves. The Agreement page, within_coders() and the table within-coders give that."
        )
    examples: dict[str, tuple[str, str]] = {}
    for item in items:
        for coder in item.coders[:3]:
            examples.setdefault(ratings.coders[coder], (item.name, ratings.units[item.unit[item.coder == coder][0]]))
    if len(examples) < 2:
        raise InputError(
            f"{ratings.origin}: there is only one coder to go by ({quoted(examples) or 'none chosen'}), and agreement "
            "needs two. Add another coder's sheet or column, or choose more coders."
        )
    (first, (first_item, first_id)), (second, (second_item, second_id)) = list(examples.items())[:2]
    if all(len(item.coders) < 2 for item in items):
        raise InputError(
            f"{ratings.origin}: the coders share no item. “{first}” has “{first_item}” and “{second}” has "
            f"“{second_item}”. Give the columns of an item the same name in every sheet."
        )
    raise InputError(
        f"{ratings.origin}: the coders share no ids. “{first}” has ids like “{first_id}”, and “{second}” like "
        f"“{second_id}”. Write the ids the same way, choose another id column, or choose other coders.",
        see=["id_col", "coders"],
    )


def require_shared_labels(item: Item, ratings: Ratings) -> None:
    """A coder with labels all their own has used other names for them, which is not disagreement."""
    n_labels = len(item.scale)
    if not 4 <= n_labels <= 200 or len(item.coders) > 100 or np.isfinite(numbers(item.scale.labels)).all():
        return
    shape = (int(item.coders.max()) + 1, n_labels)
    for some in (slice(None, None, 1 + len(item.label) // RATINGS_SAMPLED), slice(None)):
        counts = dense(tabulate(item.coder[some], item.label[some], None, shape))
        users = np.count_nonzero(counts, axis=0)
        if counts[item.coders][:, users > 1].any(1).all():
            return
    for coder in item.coders[::-1]:
        own = counts[coder] > 0
        is_apart = own.sum() > 1 and users[own].max() == 1 and np.count_nonzero(users[~own]) > 1
        if is_apart and counts[coder].sum() >= max(RATINGS_TO_JUDGE_LABELS, 2 * own.sum()):
            labels = np.array(item.scale.labels, object)
            raise InputError(
                f"{ratings.origin}: on {item_phrase(item.name)}, “{ratings.coders[coder]}” uses "
                f"{quoted(labels[own], 4)} and the "
                f"others use {quoted(labels[~own], 4)}, with no label in common. Merge the labels that mean the "
                "same, or leave that coder out.",
                see=["merge", "coders"],
            )


def require_listed_labels(item: Item) -> None:
    scale = item.scale
    if 0 < scale.n_declared < len(scale):
        raise InputError(
            f"{sentence_case(item_phrase(item.name))} holds {quoted(scale.labels[scale.n_declared :])}, which the "
            "list of labels "
            f"({quoted(scale.declared)}) lacks. Add to the list, merge them, or declare them missing.",
            see=["labels", "merge", "missing"],
        )
