"""The alternative annotator test of Calderon, Reichart and Dror (2025)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, ratio
from reliability_core.data.errors import require_choice, require_number
from reliability_core.data.wording import counted, listing
from reliability_core.validation.alignment import Answers

FEWEST_ROWS, FALSE_DISCOVERY_RATE, PASS_MARK = 30, 0.05, 0.5
EPSILONS = {0.2: "experts", 0.15: "skilled coders", 0.1: "crowd workers"}
EPSILON_IN_WORDS = (
    "Epsilon is the head start that the model gets for being cheaper: a human may be the closer one on that share of "
    "units more than the model is, and the model still wins. Use 0.2 against experts, 0.15 against skilled coders "
    "and 0.1 against crowd workers."
)


@dataclass(frozen=True, eq=False)
class AltTest:
    """``humans`` has a row per human: ``n_rows``, ``model_wins``, ``human_wins``, ``p_value`` and ``beaten``."""

    winning_rate: float
    advantage_probability: float
    epsilon: float
    humans: pd.DataFrame
    note: str
    baseline_winning_rate: float = np.nan  # of a model that always gives the commonest label

    @property
    def passed(self) -> bool:
        return self.winning_rate >= PASS_MARK

    @property
    def shows_nothing(self) -> bool:
        """A pass is no evidence where a model that reads nothing passes too."""
        return self.passed and self.baseline_winning_rate >= PASS_MARK

    def to_frame(self) -> pd.DataFrame:
        return self.humans.assign(
            winning_rate=self.winning_rate,
            advantage_probability=self.advantage_probability,
            baseline_winning_rate=self.baseline_winning_rate,
        )

    def __str__(self) -> str:
        if np.isnan(self.winning_rate):
            return self.note
        tested = self.humans.p_value.notna().sum()
        baseline = (
            f"A model that always gives the commonest label has a winning rate of {self.baseline_winning_rate:.2f}"
        )
        baseline += ", and passes too, so the test shows nothing here." if self.shows_nothing else "."
        return (
            f"The model {'passes' if self.passed else 'does not pass'} the alternative annotator test (epsilon "
            f"{self.epsilon:g}): it beats {self.humans.beaten.sum()} of {counted(tested, 'human')}, a winning rate of "
            f"{self.winning_rate:.2f} where {PASS_MARK:.2f} passes. Its advantage probability is "
            f"{self.advantage_probability:.2f}. {baseline} {self.note}"
        ).strip()

    __repr__ = __str__


def run_alt_test(items: Sequence[Answers], coders: Sequence[str], epsilon: float, scoring: str) -> AltTest:
    require_choice("scoring", scoring, ("accuracy", "neg_rmse"))
    require_number("Epsilon", epsilon, 0, 1)
    table = _test_each_human(items, coders, epsilon, scoring)
    tested = table[table.p_value.notna()]
    if not len(table):
        note = (
            "The alternative annotator test needs two or more humans on units that the model answered; there are none."
        )
        return AltTest(np.nan, np.nan, epsilon, table, note)
    if not len(tested):
        most = table.n_rows.max()
        note = f"Too few units for the alternative annotator test: a human needs {FEWEST_ROWS}, and the most is {most}."
        return AltTest(np.nan, np.nan, epsilon, table, note)
    notes = []
    if len(skipped := table.human[table.p_value.isna()]):
        notes.append(f"Left out for having fewer than {FEWEST_ROWS} units: {listing(skipped)}.")
    if len(table) < 3:
        notes.append("The test is meant for three or more humans; with two, each is judged by the other alone.")
    unread = [answers.always_the_commonest() for answers in items]
    baseline = _test_each_human(unread, coders, epsilon, scoring).dropna(subset="p_value")
    return AltTest(
        winning_rate=float(tested.beaten.mean()),
        advantage_probability=float(tested.model_wins.mean()),
        epsilon=epsilon,
        humans=table,
        note=" ".join(notes),
        baseline_winning_rate=float(baseline.beaten.mean()),
    )


def _test_each_human(items: Sequence[Answers], coders: Sequence[str], epsilon: float, scoring: str) -> pd.DataFrame:
    from scipy.special import stdtr

    leads = [_leads(answers, scoring) for answers in items]
    coder = np.concatenate([own for own, _ in leads])
    lead = np.concatenate([own for _, own in leads])
    n = np.bincount(coder, minlength=len(coders))
    model_wins = ratio(np.bincount(coder, lead >= 0, len(n)), n)
    human_wins = ratio(np.bincount(coder, lead <= 0, len(n)), n)
    mean = human_wins - model_wins
    variance = ratio(np.bincount(coder, lead != 0, len(n)) - n * mean**2, n - 1)
    t = (mean - epsilon) / np.sqrt(np.maximum(ratio(variance, n), 1e-300))
    tested = n >= FEWEST_ROWS
    p_values = np.where(tested, stdtr(np.maximum(n - 1, 1), t), np.nan)
    beaten = p_values <= _benjamini_yekutieli(p_values[tested])
    columns = {"n_rows": n, "model_wins": model_wins, "human_wins": human_wins, "p_value": p_values, "beaten": beaten}
    return pd.DataFrame({"human": coders, **columns})[n > 0].sort_values("human", ignore_index=True)


def _leads(answers: Answers, scoring: str) -> tuple[Array, Array]:
    """For each human rating: its coder, and 1, 0 or -1 as the model is closer to the other humans, or not."""
    item = answers.item.where(answers.model[answers.item.unit] >= 0).pairable()
    if scoring == "accuracy":
        model = answers.model[item.unit]
        with_model = np.bincount(item.unit, item.label == model)[item.unit] - (item.label == model)
        return item.coder, np.sign(with_model - item.others_matching())
    item.scale.require_order(item.name)
    model = answers.as_one_of_the_coders[item.unit]
    own, others = item.scale.scores[item.label], item.ratings_per_unit[item.unit] - 1
    total = np.bincount(item.unit, own)[item.unit] - own
    # The lower RMSE belongs to whoever is nearer the others' mean.
    lead = np.abs(others * own - total) - np.abs(others * item.scale.scores[model] - total)
    return item.coder, np.sign(lead.round(9))


def _benjamini_yekutieli(p_values: Array) -> float:
    """The largest p-value that is rejected, or -1."""
    ranks = np.arange(1, len(p_values) + 1)
    limits = ranks / max(len(ranks), 1) * FALSE_DISCOVERY_RATE / ((1 / ranks).sum() or 1)
    ordered = np.sort(p_values)
    return float(ordered[ordered <= limits].max(initial=-1))
