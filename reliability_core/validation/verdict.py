"""Whether a model can stand in for the humans, and the rule behind the answer."""

import math

from reliability_core.data.wording import decimal
from reliability_core.measures.coefficients.bands import KRIPPENDORFF
from reliability_core.validation.gap import FEWEST_SHARED_UNITS

MATCHES, FALLS_SHORT, UNKNOWN = "matches the humans", "falls short", "too little data to tell"
FEWEST_UNITS = 30
MORE_CODING = "Double-code more units."


def rule(margin: float) -> str:
    return (
        "The gap is the model's mean alpha with each human, minus the humans' mean alpha with each other, on the same "
        f"units. The model matches the humans if the whole interval lies above −{margin:g}, on at least {FEWEST_UNITS} "
        f"units. It falls short if the gap is −{margin:g} or worse and the interval lies below zero. Anything else, "
        "such as a wide interval that includes zero, is too little data to tell."
    )


def judge(gap: float, lower: float, upper: float, human_alpha: float, n_units: int, margin: float) -> tuple[str, str]:
    """The verdict and its reason."""
    if not n_units:
        return UNKNOWN, f"No two humans share {FEWEST_SHARED_UNITS} units that the model answered. Double-code some."
    if math.isnan(gap):
        return UNKNOWN, "The humans gave one label throughout, so their own agreement is undefined."
    if math.isnan(lower):
        return UNKNOWN, "A verdict needs an interval. Ask for at least one draw."
    if gap <= -margin and upper < 0:
        return FALLS_SHORT, f"It agrees with the humans {decimal(-gap)} less than they do with each other."
    if n_units < FEWEST_UNITS:
        return UNKNOWN, f"Only {n_units} units have the model and two humans; a match takes {FEWEST_UNITS}."
    if lower <= -margin:
        return UNKNOWN, f"It may be as much as {decimal(-lower)} below the humans. {MORE_CODING}"
    reason = (
        f"It is at most {decimal(-lower)} below the humans." if lower < 0 else "It is at least as good as the humans."
    )
    if human_alpha < KRIPPENDORFF.usable_from:
        reason += f" But their own alpha is only {decimal(human_alpha)}, so neither is reliable yet."
    return MATCHES, reason
