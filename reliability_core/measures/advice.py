"""Which coefficient suits the data, and when a low one is the work of a dominant label."""

from collections.abc import Sequence
from typing import NamedTuple

from reliability_core.data.wording import decimal, percent
from reliability_core.measures.coefficients.registry import Panel, obstacle
from reliability_core.measures.coefficients.reml import NoFit
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.estimates import point_estimate

HIGH_AGREEMENT, LOW_KAPPA, DOMINANT_SHARE = 0.8, 0.6, 0.75


class Recommendation(NamedTuple):
    metric: str
    reason: str


def recommend(n_coders: int, level: str, has_gaps: bool = False, weighted: bool = False) -> Recommendation:
    if n_coders == 2 and weighted:
        return Recommendation("cohen_kappa", "two coders, with weights that give partial credit for near misses")
    if level in ("interval", "ratio"):
        reason = "the scores are measurements, and alpha needs less overlap between the coders than an ICC does"
    elif level == "ordinal":
        reason = "the labels are ordered, and ordinal alpha counts a near miss as less than a far one"
    elif n_coders == 2:
        return Recommendation("cohen_kappa", "two coders chose among unordered labels, the case that it was made for")
    elif has_gaps:
        reason = "not every coder rated every unit, and alpha uses all the ratings that overlap"
    else:
        reason = "there are more than two coders, and alpha allows for chance with any number of them"
    return Recommendation("krippendorff", reason)


def _suits_icc(panel: Panel) -> bool:
    if not (panel.scale.is_measured and panel.scale.is_ordered and panel.n_units > 1):
        return False
    return not (panel.is_fitted("icc_2_1") and isinstance(panel.variance_fit("icc_2_1"), NoFit))


def recommend_for(panels: Sequence[Panel]) -> Recommendation:
    if panels[0].anonymous:
        reason = "the sheet does not say who gave which rating, and alpha does not need to know"
        return Recommendation("krippendorff", reason)
    levels = {panel.scale.level for panel in panels}
    if len(levels) > 1:
        return Recommendation("krippendorff", "the items have different levels, and alpha has a form for each")
    if weight_name(panels[0].weight) == "unweighted" and all(map(_suits_icc, panels)):
        return Recommendation(
            "icc_2_1", "the scores are measurements, and it counts a coder who scores higher throughout as disagreeing"
        )
    n_coders = max(panel.n_coders for panel in panels)
    has_gaps = any(len(panel.item.label) < panel.n_coders * panel.n_units for panel in panels)
    return recommend(n_coders, levels.pop(), has_gaps, weight_name(panels[0].weight) != "unweighted")


class Paradox(NamedTuple):
    """High agreement with a low coefficient, because one label dominates."""

    label: str
    prevalence: float
    agreement: float
    ac1: float

    @property
    def note(self) -> str:
        return (
            f"Agreement is high ({percent(self.agreement)}) but the coefficient is low, because “{self.label}” has a "
            f"prevalence of {percent(self.prevalence)}: chance alone gives high agreement, and the few other units "
            f"decide the figure. Gwet's AC1, which prevalence does not lower, is {decimal(self.ac1)}."
        )


def find_paradox(panel: Panel, coefficient: float) -> Paradox | None:
    if not coefficient < LOW_KAPPA or panel.scale.is_continuous:
        return None
    counts = panel.pairable.label_counts
    if counts.max() < DOMINANT_SHARE * counts.sum() or obstacle("gwet_ac", panel):
        return None
    if weight_name(panel.weight) != "unweighted":
        panel = Panel(panel.item, panel.coder_names)
        counts = panel.pairable.label_counts
    agreement = point_estimate("exact_agreement", [panel])
    if agreement < HIGH_AGREEMENT:
        return None
    label = panel.scale.labels[counts.argmax()]
    return Paradox(label, counts.max() / counts.sum(), agreement, point_estimate("gwet_ac", [panel]))
