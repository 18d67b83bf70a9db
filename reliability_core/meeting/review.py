"""Which decisions hold for today's ratings, and whether those have changed since."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.labels import find_label, label_key, name_key
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import listing
from reliability_core.meeting.decisions import (
    CHANGED,
    CURRENT,
    GONE,
    Decision,
    labels_of_units,
    text_checksums,
    unit_codes,
)


class Finding(NamedTuple):
    """A decision in today's terms. ``unit`` is a position, or -1."""

    item: str
    unit: int
    label: str | None
    status: str


class Reviewed(NamedTuple):
    decision: Decision
    today: Finding


# By item and unit: its position, or its id if it is not in the data.
Standing = dict[tuple[str, int | str], Reviewed]


class Reviewer:
    """Checks each decision against the ratings once, so that a long meeting stays quick."""

    def __init__(self, ratings: Ratings) -> None:
        self._ratings = ratings
        self._findings: dict[Hashable, Finding] = {}
        self._latest: tuple[tuple[Decision, ...], Standing] = (), {}

    def standing(self, decisions: tuple[Decision, ...]) -> Standing:
        known, standing = self._latest
        if decisions[: len(known)] != known:
            known, standing = (), {}
        standing = standing | {_place(each): each for each in self.reviewed(decisions[len(known) :])}
        self._latest = decisions, standing
        return standing

    def reviewed(self, decisions: Sequence[Decision]) -> list[Reviewed]:
        keys = [(each.id, each.item, each.label, each.text, *each.ratings.items()) for each in decisions]
        unchecked = {key: each for key, each in zip(keys, decisions, strict=True) if key not in self._findings}
        if unchecked:
            self._findings.update(zip(unchecked, _check(self._ratings, list(unchecked.values())), strict=True))
        return [Reviewed(decision, self._findings[key]) for key, decision in zip(keys, decisions, strict=True)]


def _place(reviewed: Reviewed) -> tuple[str, int | str]:
    decision, today = reviewed
    return today.item, decision.id if today.unit < 0 else today.unit


def _check(ratings: Ratings, decisions: Sequence[Decision]) -> list[Finding]:
    names = {name_key(name): name for name in ratings.items}
    units, has_other_text = _find_units(ratings, decisions)
    items = np.array([names.get(name_key(decision.item), decision.item) for decision in decisions], object)
    given = {
        name: labels_of_units(ratings, ratings.items[name], units[items == name])
        for name in ratings.items.keys() & set(items)
    }
    merges = {name: {label_key(old): new for old, new in ratings.reading.rules(name).merge} for name in set(items)}
    findings = []
    for decision, item, unit, is_other in zip(decisions, items, units.tolist(), has_other_text, strict=True):
        label = None if decision.label is None else _merged(decision.label, merges[item])
        then = {coder: _merged(said, merges[item]) for coder, said in decision.ratings.items()}
        if now := given.get(item, {}).get(unit):
            has_changed = is_other or _differ(then, now, ratings.team)
            findings.append(Finding(item, unit, label, CHANGED if has_changed else CURRENT))
        else:
            findings.append(Finding(item, -1, label, GONE))
    return findings


def _find_units(ratings: Ratings, decisions: Sequence[Decision]) -> tuple[Array, Array]:
    """Each one's position, and whether it has another text now. Without ids, a decision follows its text."""
    units = unit_codes(ratings, [decision.id for decision in decisions])
    then = np.array([decision.text for decision in decisions])
    now = np.array(text_checksums(ratings, np.maximum(units, 0)))
    has_other_text = (then != "") & (((now != "") & (then != now)) | (units < 0))
    if not has_other_text.any() or not ratings.reading.numbers_rows:
        return units, has_other_text
    texts = pd.Series(text_checksums(ratings, np.arange(len(ratings.units)))).drop_duplicates(keep=False)
    place_of = dict(zip(texts, texts.index, strict=True))
    units[has_other_text] = [place_of.get(text, -1) for text in then[has_other_text]]
    return units, np.zeros(len(units), bool)


def _merged(label: str, merges: Mapping[str, str]) -> str:
    return merges.get(label_key(label), label) if merges else label


def _differ(then: Mapping[str, str], now: Mapping[str, str], team: Sequence[str]) -> bool:
    """Renaming a coder or respelling a label changes nothing."""
    now = {coder: label for coder, label in now.items() if coder in team or coder in then}
    if now == then:
        return False
    labels = list({label_key(label): label for label in [*now.values(), *then.values()]}.values())
    before, after = ({coder: _first_match(labels, label) for coder, label in own.items()} for own in (then, now))
    if sorted(before.values()) != sorted(after.values()):
        return True
    return any(before[coder] != after[coder] for coder in before.keys() & after.keys())


def _first_match(labels: list[str], label: str) -> int:
    return next(index for index, other in enumerate(labels) if find_label([other], label) is not None)


def review_table(standing: Iterable[Reviewed]) -> pd.DataFrame:
    rows = [
        (decision.id, today.item, today.label, decision.note, today.status, today.unit)
        for decision, today in standing
        if today.label is not None
    ]
    return pd.DataFrame(rows, columns=["id", "item", "label", "note", "status", "unit"])


def review_notes(review: pd.DataFrame) -> list[str]:
    """What a corrected sheet did to the decisions."""
    consequences = {
        CHANGED: "The ratings or the text of {} have changed since the decision. It holds; confirm it in the meeting.",
        GONE: "What was decided on {} is kept but not used, because the unit or its item is not in the data.",
    }
    return [
        consequence.format(listing(ids))
        for status, consequence in consequences.items()
        if len(ids := review["id"][review.status == status].unique())
    ]
