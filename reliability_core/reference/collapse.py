"""A team's reference: its sheet, its blanks, and what other methods would give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError, require_choice
from reliability_core.data.labels import label_key
from reliability_core.data.ratings import Item, Probabilities, Ratings
from reliability_core.data.scale import Scale
from reliability_core.data.wording import counted, listing
from reliability_core.measures.checks import require_shared_labels
from reliability_core.reference.votes import METHODS, Collapsed, collapse_item, soften, suits, usual_method

MOST_POSTERIOR_COLUMNS = 60


def collapse(ratings: Ratings, method: str | None = None, target: object = None) -> Reference:
    """The reference of all these coders. Without a ``method``, each item gets the usual one for its level."""
    if method is not None:
        require_choice("collapse method", method, METHODS)
    if method == "dawid_skene" and ratings.anonymous:
        raise InputError("Dawid-Skene needs to know who gave each rating, which this sheet does not say.")
    items = [item.rescaled() for item in ratings.items.values() if len(item.label)]
    collapsed = {}
    for item, own in zip(items, methods_for(items, method), strict=True):
        require_shared_labels(item, ratings)
        if own == "soft":
            collapsed[item.name] = soften(item, _two_labels(item, items), target)
        else:
            collapsed[item.name] = collapse_item(item, ratings.coders, own)
    return Reference(ratings, collapsed)


def methods_for(items: Sequence[Item], method: str | None) -> list[str]:
    """On mixed levels, the chosen method holds for the items that it suits."""
    if method is None:
        return list(map(usual_method, items))
    if len({item.scale.level for item in items}) == 1 or not any(suits(method, item) for item in items):
        return [method] * len(items)
    return [method if suits(method, item) else usual_method(item) for item in items]


def _two_labels(item: Item, items: Sequence[Item]) -> tuple[str, ...]:
    """A theme that nobody found has one label, but shares two with the rest of the sheet."""
    if len(item.scale) > 1:
        return item.scale.labels
    nominal = [other for other in items if other.scale.level == "nominal"]
    everywhere = {label_key(label): label for other in nominal for label in other.scale.labels[:3]}
    return tuple(everywhere.values()) if len(everywhere) == 2 else item.scale.labels


@dataclass(frozen=True, eq=False)
class Reference:
    ratings: Ratings  # of the coders who formed it
    items: Mapping[str, Collapsed]

    @property
    def methods(self) -> dict[str, list[str]]:
        """Each method that was used, with its items."""
        found: dict[str, list[str]] = {}
        for name, item in self.items.items():
            found.setdefault(item.method, []).append(name)
        return found

    @property
    def n_rows(self) -> int:
        return sum(len(item.units) for item in self.items.values())

    @property
    def n_blank(self) -> int:
        return sum(int(item.is_blank.sum()) for item in self.items.values())

    @property
    def n_single(self) -> int:
        """Rows that only one coder rated, which are trivially unanimous."""
        return sum(int((item.n_coders == 1).sum()) for item in self.items.values())

    @property
    def n_decided(self) -> int:
        return sum(int(item.decided.sum()) for item in self.items.values() if item.decided is not None)

    def blanks(self) -> pd.DataFrame:
        """The id and item of each row that is left blank."""
        parts = [
            pd.DataFrame(
                {"id": self.ratings.units[item.units[item.is_blank]], "item": name, "unit": item.units[item.is_blank]}
            )
            for name, item in self.items.items()
        ]
        return pd.concat(parts).sort_values("unit", kind="stable", ignore_index=True)

    def units_in_cell(self, item: str, coder: str, label: str, given: str) -> Array:
        """The units that have ``label`` here, and ``given`` from the coder."""
        own, votes = self.items[item], self.ratings.item(item)
        said = votes.labels_by(self.ratings.coder_codes(coder)[0], len(self.ratings.units))[own.units]
        return own.units[(own.label == own.labels.index(label)) & (said == votes.scale.code_of(given))]

    def notes(self, most_named: int = 20) -> list[str]:
        notes = self._blank_notes(most_named)
        if self.ratings.models:
            notes.append(f"A model votes here ({listing(self.ratings.models)}), so do not score it against this sheet.")
        return notes

    def _blank_notes(self, most_named: int) -> list[str]:
        share = f"{self.n_blank:,} of {counted(self.n_rows, 'row')}"
        if "unanimous" in self.methods:
            return [
                f"Requiring unanimity leaves {share} blank. Those are the hard ones, so what survives is easier than "
                "the sample that was coded."
            ]
        if not self.n_blank:
            return []
        blanks = self.blanks()
        names = blanks["id"] if len(self.items) == 1 else blanks["id"] + " (" + blanks["item"] + ")"
        note = f"A tie leaves {share} blank: {listing(names, most_named)}."
        if list(self.methods) == ["majority"] and all(
            item.scale.level != "nominal" for item in self.ratings.items.values()
        ):
            note += " The median may tie less."
        return [note]

    def to_frame(self) -> pd.DataFrame:
        """The reference sheet, unit by unit."""
        frames = [self._item_frame(name, item) for name, item in self.items.items()]
        order = np.argsort(np.concatenate([item.units for item in self.items.values()]), kind="stable")
        return pd.concat(frames, ignore_index=True).iloc[order].reset_index(drop=True)

    def _item_frame(self, name: str, item: Collapsed) -> pd.DataFrame:
        columns: dict[str, Any] = {"id": self.ratings.units[item.units], "item": name}
        if item.share is None:
            labels = pd.array(item.labels, dtype="str").take(item.label, allow_fill=True)
            columns |= {"human_label": labels, "n_coders": item.n_coders, "n_agree": item.n_agree}
        else:
            columns |= {"human_prop": item.share, "human_target": item.target}
            columns |= {"n_coders": item.n_coders, "n_target": item.n_agree}
        if item.model is not None:
            posterior, rows = item.model.posterior, item.model.pattern_of_unit
            columns["posterior"] = posterior.max(1)[rows]
            if posterior.shape[1] <= MOST_POSTERIOR_COLUMNS:
                columns |= {
                    f"posterior_{label}": own[rows] for label, own in zip(item.model.labels, posterior.T, strict=True)
                }
        if item.decided is not None:
            columns["source"] = np.where(item.decided, "decision", np.where(item.is_blank, "unresolved", "vote"))
            columns["note"] = item.notes
        return pd.DataFrame(columns)

    def as_ratings(self, name: str) -> Ratings:
        """The reference as the one coder of the same units."""
        items = {}
        for title, item in self.items.items():
            kept = item.label >= 0 if item.share is None else np.zeros(len(item.units), bool)
            soft = (
                {} if item.share is None else {0: Probabilities(item.units, (str(item.target),), item.share[:, None])}
            )
            scale = Scale(item.labels, np.full(len(item.labels), np.nan))
            items[title] = Item(title, scale, item.units[kept], np.zeros(kept.sum(), np.int32), item.label[kept], soft)
        return replace(self.ratings, coders=(name,), items=items, models=(), references=(name,))


def compare_methods(ratings: Ratings, target: object = None) -> pd.DataFrame:
    """What each method keeps, and on how many rows its label differs from the usual method's."""
    usual = collapse(ratings)
    rows: list[dict[str, Any]] = []
    for method in METHODS:
        try:
            if method == "median" and not any(suits(method, item) for item in ratings.items.values()):
                raise InputError("It needs an ordered level.")
            reference = collapse(ratings, method, target)
        except InputError as error:
            rows.append({"method": method, "note": str(error)})
            continue
        differs = None if method == "soft" else _n_differing(reference, usual)
        kept = reference.n_rows - reference.n_blank
        rows.append({"method": method, "kept": kept, "blank": reference.n_blank, "differs": differs, "note": ""})
    table = pd.DataFrame(rows, columns=["method", "kept", "blank", "differs", "note"])
    return table.astype({"kept": "Int64", "blank": "Int64", "differs": "Int64"})


def _n_differing(first: Reference, second: Reference) -> int:
    n_differing = 0
    for one, other in zip(first.items.values(), second.items.values(), strict=True):
        filled = ~one.is_blank & ~other.is_blank
        n_differing += np.sum(np.array(one.labels)[one.label[filled]] != np.array(other.labels)[other.label[filled]])
    return int(n_differing)
