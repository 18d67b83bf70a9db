"""What the team decided. Decisions overlay the reference, and never touch the ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.ids import units_across_sheets
from reliability_core.data.labels import as_texts, find_label, label_key, name_key
from reliability_core.data.ratings import Item, Ratings
from reliability_core.data.wording import listing
from reliability_core.reference.collapse import Reference
from reliability_core.reference.votes import Collapsed

CURRENT, CHANGED, GONE = "current", "ratings changed", "unit or item not in the data"


class Decision(msgspec.Struct, frozen=True):
    id: str
    item: str
    label: str
    note: str
    ratings: dict[str, str]  # what each coder had said, so that a later correction shows


def _labels_given(ratings: Ratings, item: Item, units: Array) -> dict[int, dict[str, str]]:
    given: dict[int, dict[str, str]] = {int(unit): {} for unit in units}
    for at in np.flatnonzero(np.isin(item.unit, units)):
        given[item.unit[at]][ratings.coders[item.coder[at]]] = item.scale.labels[item.label[at]]
    return given


def labels_given(ratings: Ratings, item: str, unit: int) -> dict[str, str]:
    """Each coder's label for the unit at this position."""
    return _labels_given(ratings, ratings.item(item), np.array([unit]))[unit]


def decide(ratings: Ratings, id: object, item: str | None, label: object, note: str = "") -> Decision:
    """Record the team's label for one unit. In a list of decisions, the last one on a unit and item holds."""
    own, unit = ratings.item(item), int(_unit_codes(ratings, [str(id)])[0])
    if unit < 0:
        raise InputError(f"There is no unit “{id}” in {ratings.origin}. Check the id.")
    chosen = own.scale.labels[own.scale.code_of(label)]
    said = {coder: text for coder, text in labels_given(ratings, own.name, unit).items() if coder in ratings.team}
    return Decision(ratings.units[unit], own.name, chosen, note, said)


def with_merges(decision: Decision, merges: Mapping[str, str]) -> Decision:
    """The decision in the labels that the data has after merging or renaming."""
    if not merges:
        return decision
    new = {label_key(old): label for old, label in merges.items()}
    said = {coder: new.get(label_key(label), label) for coder, label in decision.ratings.items()}
    return msgspec.structs.replace(decision, label=new.get(label_key(decision.label), decision.label), ratings=said)


def _unit_codes(ratings: Ratings, ids: list[str]) -> Array:
    codes = ratings.units.get_indexer(pd.Index(ids, dtype="str"))
    if (codes < 0).any():  # a corrected sheet may write 007 as 7
        row, distinct = pd.factorize(pd.Index(ids)[codes < 0])
        loose = units_across_sheets([as_texts(ratings.units), as_texts(distinct)])[len(ratings.units) :]
        codes[codes < 0] = np.where(loose < len(ratings.units), loose, -1)[row]
    return codes


def review_decisions(ratings: Ratings, decisions: Sequence[Decision]) -> pd.DataFrame:
    """The decisions that hold, each with its ``status``: current, ratings changed, or no longer in the data."""
    names = {name_key(name): name for name in ratings.items}
    units = _unit_codes(ratings, [decision.id for decision in decisions])
    latest = {}
    for decision, unit in zip(decisions, units, strict=True):
        latest[decision.id if unit < 0 else unit, name_key(decision.item)] = (
            decision,
            int(unit),
            names.get(name_key(decision.item)),
        )
    given = {
        name: _labels_given(ratings, ratings.items[name], np.array([u for _, u, own in latest.values() if own == name]))
        for name in {name for _, _, name in latest.values() if name}
    }
    rows = []
    for decision, unit, name in latest.values():
        now = given[name][unit] if name else {}
        status = GONE if not now else CHANGED if _differ(decision.ratings, now, ratings.team) else CURRENT
        rows.append((decision.id, name or decision.item, decision.label, decision.note, status, unit if now else -1))
    return pd.DataFrame(rows, columns=["id", "item", "label", "note", "status", "unit"])


def review_notes(review: pd.DataFrame) -> list[str]:
    """What a corrected sheet did to the decisions."""
    consequences = {
        CHANGED: "The ratings of {} have changed since the decision. It holds; confirm it in the meeting.",
        GONE: "What was decided on {} is kept but not used, because the unit or its item is not in the data.",
    }
    return [
        consequence.format(listing(ids))
        for status, consequence in consequences.items()
        if len(ids := review["id"][review.status == status].unique())
    ]


def _differ(then: Mapping[str, str], now: Mapping[str, str], team: Sequence[str]) -> bool:
    """Renaming a coder or respelling a label changes nothing."""
    now = {coder: label for coder, label in now.items() if coder in team or coder in then}
    labels = list({label_key(label): label for label in [*now.values(), *then.values()]}.values())
    before, after = ({coder: _first_match(labels, label) for coder, label in own.items()} for own in (then, now))
    return sorted(before.values()) != sorted(after.values()) or any(
        before[c] != after[c] for c in before.keys() & after.keys()
    )


def _first_match(labels: list[str], label: str) -> int:
    return next(index for index, other in enumerate(labels) if find_label([other], label) is not None)


def apply_decisions(reference: Reference, review: pd.DataFrame) -> Reference:
    """The reference with decided labels in place of votes. Its sheet gains the columns ``source`` and ``note``."""
    flagged = ("[ratings changed since] " + review.note).str.strip()
    review = review.assign(note=review.note.where(review.status != CHANGED, flagged))
    items = {
        name: _overlaid(item, reference.ratings.items[name], review[review["item"] == name])
        for name, item in reference.items.items()
    }
    return replace(reference, items=items)


def _overlaid(item: Collapsed, votes: Item, decided: pd.DataFrame) -> Collapsed:
    decided = decided[np.isin(decided.unit, item.units)]
    rows, labels = np.searchsorted(item.units, decided.unit), list(item.labels)
    labels += [label for label in decided.label.unique() if find_label(labels, label) is None]
    label, notes = item.label.copy(), np.full(len(item.units), "", object)
    label[rows] = decided.label.map({text: find_label(labels, text) for text in decided.label.unique()}).to_numpy(int)
    notes[rows] = decided.note
    is_decided = np.isin(item.units, decided.unit)
    share, agree = item.share, item.n_agree.copy()
    if share is not None:
        share = np.where(is_decided, label == labels.index(str(item.target)), share)
    else:
        votes = votes.rescaled()
        row = np.searchsorted(item.units, votes.unit)
        agree[rows] = np.bincount(row, votes.label == label[row])[rows]
    return replace(item, labels=tuple(labels), label=label, n_agree=agree, share=share, decided=is_decided, notes=notes)
