"""Which coefficient suits the data, and what a result means, in words."""

import math
from collections.abc import Sequence
from typing import Any

from reliability_core.data.wording import decimal, percent
from reliability_core.measures.coefficients.registry import METRICS, Panel, obstacle
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.estimates import estimate

HIGH_AGREEMENT, LOW_KAPPA, DOMINANT_SHARE = 0.8, 0.6, 0.75


def recommend(n_coders: int, level: str, has_gaps: bool = False, weighted: bool = False) -> tuple[str, str]:
    """A metric, and the reason for it."""
    if n_coders == 2 and weighted:
        return "cohen_kappa", "two coders, with weights that give partial credit for near misses"
    if level in ("interval", "ratio"):
        return "krippendorff", "the scores are measurements, and alpha weighs each difference by its size"
    if level == "ordinal":
        return "krippendorff", "the labels are ordered, and ordinal alpha counts a near miss as less than a far one"
    if n_coders == 2:
        return "cohen_kappa", "two coders chose among unordered labels, the case that it was made for"
    if has_gaps:
        return "krippendorff", "not every coder rated every unit, and alpha uses all the ratings that overlap"
    return "krippendorff", "there are more than two coders, and alpha allows for chance with any number of them"


def recommend_for(panels: Sequence[Panel]) -> tuple[str, str]:
    if panels[0].anonymous:
        return "krippendorff", "the sheet does not say who gave which rating, and alpha does not need to know"
    levels = {panel.scale.level for panel in panels}
    if len(levels) > 1:
        return "krippendorff", "the items have different levels, and alpha has a form for each"
    n_coders = max(panel.n_coders for panel in panels)
    has_gaps = any(len(panel.item.label) < panel.n_coders * panel.n_units for panel in panels)
    return recommend(n_coders, levels.pop(), has_gaps, weight_name(panels[0].weight) != "unweighted")


def explain_paradox(panel: Panel, value: float, past: bool = False) -> str:
    """Why a low chance-corrected ``value`` comes with high agreement, where one label dominates."""
    if not value < LOW_KAPPA or panel.scale.is_continuous:
        return ""
    counts = panel.pairable.label_counts
    if counts.max() < DOMINANT_SHARE * counts.sum() or obstacle("gwet_ac", panel):
        return ""
    plain = panel if weight_name(panel.weight) == "unweighted" else Panel(panel.item, panel.coder_names)
    agreement, ac1 = (
        estimate(name, [plain], Resampling(bootstrap=0))[0][0] for name in ("percent_agreement", "gwet_ac")
    )
    if agreement < HIGH_AGREEMENT:
        return ""
    label, prevalence = panel.scale.labels[counts.argmax()], percent(counts.max() / counts.sum())
    if past:
        return f"One label, “{label}”, had a prevalence of {prevalence}, so chance agreement was high."
    return (
        f"Agreement is high ({percent(agreement)}) but the coefficient is low, because “{label}” has a prevalence of "
        f"{prevalence}: chance alone gives high agreement, and the few other units decide the figure. Gwet's AC1, "
        f"which prevalence does not lower, is {decimal(ac1)}."
    )


def next_step(row: Any) -> str:
    """What to do about one row of ``Agreement.metrics``."""
    usable = METRICS[row.metric].bands.usable_from
    if math.isnan(row.estimate):
        return "Code units on which the labels differ, then measure again."
    if row.ci_lower >= usable or (math.isnan(row.ci_lower) and row.estimate >= usable):
        return f"It clears the usual minimum of {usable:g}, so it can be reported."
    if row.estimate >= usable:
        return f"The interval reaches below the usual minimum of {usable:g}. Double-code more units to be sure."
    return (
        f"It is {'just ' * (usable - row.estimate < 0.01)}below the usual minimum of {usable:g}. "
        "Discuss the disagreements, refine the codebook and code again."
    )
