"""A final or gold coding that came with the sheets, set against the collapsed coders."""

from dataclasses import dataclass

import pandas as pd

from reliability_core.data.ratings import Ratings
from reliability_core.reference.collapse import Reference, collapse


@dataclass(frozen=True, eq=False)
class OwnReference:
    sheet: pd.DataFrame  # in the form of any reference sheet
    n_compared: int
    differing: pd.DataFrame  # id, item, its label and that of the coders


def against_reference(votes: Reference, ratings: Ratings, coder: str) -> OwnReference:
    sheet = collapse(ratings.select([coder])).to_frame()
    keys, label = ["id", "item"], "human_label"
    # A soft reference has shares in the place of labels, and so nothing to compare.
    collapsed = votes.to_frame().reindex(columns=[*keys, label])
    both = sheet[[*keys, label]].merge(collapsed, on=keys).dropna()
    return OwnReference(sheet, len(both), both[both[f"{label}_x"] != both[f"{label}_y"]])
