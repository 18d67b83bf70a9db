"""What the team decided. Decisions overlay the reference, and never touch the ratings."""

import hashlib
from dataclasses import replace
from datetime import datetime

import msgspec
import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.ids import units_across_sheets
from reliability_core.data.labels import as_texts, find_label
from reliability_core.data.ratings import Item, Ratings
from reliability_core.reference.collapse import Reference
from reliability_core.reference.votes import Collapsed

CURRENT, CHANGED, GONE = "current", "ratings changed", "unit or item not in the data"


class Decision(msgspec.Struct, frozen=True):
    """In a list of decisions, the last one on a unit and item holds."""

    id: str
    item: str
    label: str | None  # None leaves the unit undecided, with its note
    note: str
    ratings: dict[str, str]  # what each coder had said, so that a later correction shows
    made_at: datetime | None = None
    text: str = ""  # a checksum of the unit's text, if it has one


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


def text_checksums(ratings: Ratings, units: Array) -> list[str]:
    texts = ("".join(str(text).split()).encode(errors="replace") for text in ratings.texts(units))
    return [hashlib.sha256(text).hexdigest()[:16] if text else "" for text in texts]


def labels_of_units(ratings: Ratings, item: Item, units: Array) -> dict[int, dict[str, str]]:
    given: dict[int, dict[str, str]] = {int(unit): {} for unit in units}
    for at in np.flatnonzero(np.isin(item.unit, units)):
        given[item.unit[at]][ratings.coders[item.coder[at]]] = item.scale.labels[item.label[at]]
    return given


def labels_given(ratings: Ratings, item: str, unit: int) -> dict[str, str]:
    """Each coder's label for the unit at this position."""
    return labels_of_units(ratings, ratings.item(item), np.array([unit]))[unit]


def decide(ratings: Ratings, id: object, item: str | None, label: object, note: str = "") -> Decision:
    own, unit = ratings.item(item), int(unit_codes(ratings, [str(id)])[0])
    if unit < 0:
        raise InputError(f"There is no unit “{id}” in {ratings.origin}. Check the id.")
    chosen = None if label is None else own.scale.labels[own.scale.code_of(label)]
    said = {coder: text for coder, text in labels_given(ratings, own.name, unit).items() if coder in ratings.team}
    return Decision(
        ratings.units[unit], own.name, chosen, note, said, now(), text_checksums(ratings, np.array([unit]))[0]
    )


def unit_codes(ratings: Ratings, ids: list[str]) -> Array:
    """The position of each id, or -1."""
    codes = ratings.units.get_indexer(pd.Index(ids, dtype="str"))
    if (codes < 0).any():  # a corrected sheet may write 007 as 7
        row, distinct = pd.factorize(pd.Index(ids)[codes < 0])
        loose = units_across_sheets([as_texts(ratings.units), as_texts(distinct)])[len(ratings.units) :]
        codes[codes < 0] = np.where(loose < len(ratings.units), loose, -1)[row]
    if (codes < 0).any() and ratings.occasions:  # from before a second occasion was added
        subject = ratings.occasions.subjects.get_indexer(pd.Index(ids)[codes < 0])
        codes[codes < 0] = np.where(subject < 0, -1, np.searchsorted(ratings.occasions.subject_of_unit, subject))
    return codes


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
