"""A final or gold coding that came with the sheets, set against the collapsed coders."""

from dataclasses import dataclass

import pandas as pd

from reliability_core.data.ratings import Ratings
from reliability_core.reference.collapse import Reference, collapse


@dataclass(frozen=True, eq=False)
class OwnReference:
    sheet: pd.DataFrame  # in the form of any reference sheet
    n_compared: int
    differing: pd.DataFrame  # id, item, and the labels "own" and "coders"


def against_reference(votes: Reference, ratings: Ratings, coder: str) -> OwnReference:
    sheet = collapse(ratings.select([coder])).to_frame()
    keys = ["id", "item"]
    own = sheet[keys].assign(own=sheet.human_label)
    collapsed = votes.to_frame()
    # A soft reference has shares in the place of labels, and so nothing to compare.
    both = own.merge(collapsed[keys].assign(coders=collapsed.get("human_label")), on=keys).dropna()
    return OwnReference(sheet, len(both), both[both.own != both.coders])
