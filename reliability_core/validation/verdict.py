"""Whether a model can stand in for the humans, and the rule behind the answer."""

import math
from dataclasses import dataclass

from reliability_core.data.wording import decimal
from reliability_core.measures.coefficients.bands import KRIPPENDORFF
from reliability_core.validation.gap import FEWEST_SHARED_UNITS

MATCHES, FALLS_SHORT, UNKNOWN = "matches the humans", "falls short", "too little data to tell"
FEWEST_UNITS = 30


@dataclass(frozen=True)
class Gap:
    model: str
    item: str
    gap: float
    ci_lower: float
    ci_upper: float
    model_alpha: float
    human_alpha: float
    n_units: int
    n_pairs: int
    note: str


@dataclass(frozen=True)
class Verdict:
    outcome: str
    reason: str
    gap: Gap


def rule(margin: float) -> str:
    return (
        "The gap is the model's mean alpha with each human, minus the humans' mean alpha with each other, on the same "
        f"units. The model matches the humans if the whole interval lies above −{margin:g}, on at least {FEWEST_UNITS} "
        f"units. It falls short if the gap is −{margin:g} or worse and the interval lies below zero. Anything else, "
        "such as a wide interval that includes zero, is too little data to tell."
    )


def judge(gap: Gap, margin: float, was_asked: bool) -> tuple[str, str]:
    """The outcome and its reason. ``was_asked`` says that the model answered most of the humans' units."""
    if not gap.n_units:
        return UNKNOWN, f"No two humans share {FEWEST_SHARED_UNITS} units that the model answered. Double-code some."
    if math.isnan(gap.gap):
        return UNKNOWN, "The humans gave one label throughout, so their own agreement is undefined."
    if math.isnan(gap.ci_lower):
        return UNKNOWN, "A verdict needs an interval. Ask for at least one draw."
    if gap.gap <= -margin and gap.ci_upper < 0:
        return FALLS_SHORT, f"It agrees with the humans {decimal(-gap.gap)} less than they do with each other."
    if gap.n_units < FEWEST_UNITS:
        return UNKNOWN, f"Only {gap.n_units} units have the model and two humans; a match takes {FEWEST_UNITS}."
    if gap.ci_lower <= -margin:
        remedy = "Double-code more units." if was_asked else "Run the model on more of the units that humans coded."
        return UNKNOWN, f"It may be as much as {decimal(-gap.ci_lower)} below the humans. {remedy}"
    reason = "It is at least as good as the humans."
    if gap.ci_lower < 0:
        reason = f"It is at most {decimal(-gap.ci_lower)} below the humans."
    if not KRIPPENDORFF.is_usable(gap.human_alpha):
        reason += f" But their own alpha is only {decimal(gap.human_alpha)}, so neither is reliable yet."
    return MATCHES, reason
