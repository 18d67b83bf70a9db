"""Whether a model can stand in for the humans, and the rule behind the answer."""

import math
from dataclasses import dataclass

from reliability_core.data.wording import decimal
from reliability_core.measures.coefficients.bands import KRIPPENDORFF
from reliability_core.validation.gap import FEWEST_SHARED_UNITS, Figure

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
    without: dict[str, Figure]  # the gap without each human in turn

    @property
    def humans_are_unreliable(self) -> bool:
        return not math.isnan(self.human_alpha) and not KRIPPENDORFF.is_usable(self.human_alpha)


@dataclass(frozen=True)
class Verdict:
    outcome: str
    grounds: str
    gap: Gap
    rests_on: str | None = None  # the human without whom the outcome would be another

    @property
    def reason(self) -> str:
        if not self.gap.humans_are_unreliable:
            return self.grounds
        alpha, minimum = decimal(self.gap.human_alpha), KRIPPENDORFF.usable_from
        return f"The humans' own alpha is only {alpha}, below the usual minimum of {minimum:g}. {self.grounds}"


def rule(margin: float) -> str:
    return (
        "The gap is the model's mean alpha with each human, minus the humans' mean alpha with each other, on the same "
        f"units. The model matches the humans if the whole interval lies above −{margin:g}, on at least {FEWEST_UNITS} "
        f"units. It falls short if the gap is −{margin:g} or worse and the interval lies below zero. Either must still "
        "hold with any one human left out. Anything else is too little data to tell."
    )


def judge(gap: Gap, margin: float, was_asked: bool) -> Verdict:
    """``was_asked`` says that the model answered most of the humans' units."""
    if obstacle := _obstacle(gap):
        return Verdict(UNKNOWN, obstacle, gap)
    outcome = _outcome((gap.gap, gap.ci_lower, gap.ci_upper), margin)
    if outcome != FALLS_SHORT and gap.n_units < FEWEST_UNITS:
        return Verdict(
            UNKNOWN, f"Only {gap.n_units} units have the model and two humans; a match takes {FEWEST_UNITS}.", gap
        )
    if outcome == UNKNOWN:
        remedy = "Double-code more units." if was_asked else "Run the model on more of the units that humans coded."
        return Verdict(UNKNOWN, f"It may be as much as {decimal(-gap.ci_lower)} below the humans. {remedy}", gap)
    dissent = {human: own for human, own in gap.without.items() if _outcome(own, margin) != outcome}
    if dissent:
        human = max(dissent, key=lambda human: abs(dissent[human][0] - gap.gap))
        return Verdict(UNKNOWN, _depends_on(human, dissent[human], outcome, margin), gap, rests_on=human)
    if outcome == FALLS_SHORT:
        return Verdict(
            outcome, f"It agrees with the humans {decimal(-gap.gap)} less than they do with each other.", gap
        )
    if gap.ci_lower < 0:
        return Verdict(outcome, f"It is at most {decimal(-gap.ci_lower)} below the humans.", gap)
    return Verdict(outcome, "It is at least as good as the humans.", gap)


def _obstacle(gap: Gap) -> str:
    if not gap.n_units:
        return f"No two humans share {FEWEST_SHARED_UNITS} units that the model answered. Double-code some."
    if math.isnan(gap.gap):
        return "The humans gave one label throughout, so their own agreement is undefined."
    if math.isnan(gap.ci_lower):
        return "A verdict needs an interval. Ask for at least one draw."
    return ""


def _outcome(figure: Figure, margin: float) -> str:
    gap, lower, upper = figure
    if gap <= -margin and upper < 0:
        return FALLS_SHORT
    return MATCHES if lower > -margin else UNKNOWN


def _depends_on(human: str, figure: Figure, outcome: str, margin: float) -> str:
    gap, lower, upper = map(decimal, figure)
    with_all = "With all the humans it would match" if outcome == MATCHES else "With all the humans it would fall short"
    without = {MATCHES: "it matches", FALLS_SHORT: "it falls short", UNKNOWN: "that is not shown"}[
        _outcome(figure, margin)
    ]
    return (
        f"{with_all}, but without “{human}” {without} (a gap of {gap}, from {lower} to {upper}). "
        "Check that coder's work, or double-code more units."
    )
