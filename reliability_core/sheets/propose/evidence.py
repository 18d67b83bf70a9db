"""Whether a column follows from some others, judged on a sample of the rows."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.labels import numbers
from reliability_core.sheets.propose.agreement import ColumnAgreement, mean_agreement
from reliability_core.sheets.propose.pool import SheetPool

MOST_COMPARED = 12
FEWEST_SPLITS = 5  # where all agree, any coder equals the mean and the mode of the others
CHANGES_OF_MIND = 0.02  # the share of agreed units on which a final coding may still differ
TOO_LUCKY = 0.01  # a chance below this is not put down to luck
ROUNDING = 0.51  # of the last digit: half, and a little for floating point


class Comparison:
    def __init__(self, pool: SheetPool, column: str, others: Sequence[str], most: int = MOST_COMPARED) -> None:
        self.others = others[:most]
        self._own = pool.sample(column)
        self._theirs: Array = np.array([pool.sample(other) for other in self.others]).reshape(-1, len(self._own))

    @cached_property
    def agreement(self) -> ColumnAgreement:
        return mean_agreement((self._own, other) for other in self._theirs)

    @cached_property
    def is_at_chance(self) -> bool:
        among = mean_agreement(pairwise(self._theirs))
        is_far_below = self.agreement.strength < among.strength / 2
        return among.is_beyond_chance and not self.agreement.is_beyond_chance and is_far_below

    @cached_property
    def repeats_the_others(self) -> bool:
        """It has their label wherever they agree."""
        given = np.vstack([self._theirs, np.full(len(self._own), "", object)]).max(0)
        is_agreed = ((self._theirs == given) | (self._theirs == "")).all(0) & (given != "") & (self._own != "")
        is_double = is_agreed & ((self._theirs != "").sum(0) > 1)
        rows = is_double if is_double.any() else is_agreed
        return len(self.others) > 0 and (self._own != given)[rows].sum() <= CHANGES_OF_MIND * rows.sum()

    @cached_property
    def _lone_dissents(self) -> Array:
        """For this column and then each other, how often it stands alone against all the rest."""
        labels = np.vstack([self._own, self._theirs])
        labels = labels[:, (labels != "").all(0)]
        n_alike = np.array([(labels == row).sum(0) for row in labels])
        return ((n_alike == 1) & (n_alike.max(0) == len(labels) - 1)).sum(1)

    @property
    def never_dissents(self) -> bool:
        """Though the others do so often that luck is no explanation."""
        own, *theirs = self._lone_dissents
        ever_all_agree = (self._theirs == self._own).all(0).any()
        chance_of_never = (1 - 1 / (len(theirs) + 1)) ** sum(theirs)
        return bool(ever_all_agree and len(theirs) > 1 and not own and chance_of_never < TOO_LUCKY)

    @property
    def dissents_like_the_others(self) -> bool:
        own, *theirs = self._lone_dissents
        return own >= min(theirs, default=0) / 2

    @cached_property
    def is_calculated(self) -> bool:
        """It is their mean, sum, spread or difference, or says whether they agree."""
        is_complete = (self._own != "") & (self._theirs != "").all(0)
        own, theirs = self._own[is_complete], self._theirs[:, is_complete]
        is_split = (theirs != theirs[:1]).any(0)
        if is_split.sum() < FEWEST_SPLITS or len(set(own)) < 2:
            return False
        if len(set(own[is_split])) == len(set(own[~is_split])) == 1 and len(set(theirs[0, ~is_split])) > 1:
            return True
        values, scores = numbers(own), np.array([numbers(row) for row in theirs])
        spread = np.ptp(scores, axis=0)
        # A rounded figure may be off by half its last digit; whole numbers may be ratings, so they must match exactly.
        decimals = max(len(text.replace(",", ".").partition(".")[2]) for text in own)
        step = 10.0**-decimals
        slack = ROUNDING * step if decimals and spread.mean() > 4 * step else 1e-6
        results = (scores.mean(0), scores.sum(0), scores.std(0, ddof=1), spread, scores[0] - scores[1])
        return any(np.abs(result - values).max() <= slack for result in results)
