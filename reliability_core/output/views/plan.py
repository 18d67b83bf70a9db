"""A study's plan as sentences and charts."""

from reliability_core.data.wording import counted, decimal, listing, percent
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.output.charts.specs import Plot, Series
from reliability_core.planning.draw import Draw
from reliability_core.planning.sample_size import SIZES, STUDIES, Plan

Answer = tuple[str, str, Plot, int | None]  # the answer, its basis, its curve and the number of units
TOO_MANY = f"more than {SIZES[-1]:,} units"


def _answer(plan: Plan, n_units: int | None, lead: str, axis: str, curve: Series, goal: float) -> Answer:
    basis = (
        f"From {STUDIES} simulated studies of each size, with {METRICS[plan.metric].title} at "
        f"{decimal(plan.expected)} and the same Bayesian bootstrap interval as the analysis."
    )
    marks = [(n_units, counted(n_units, "unit"))] if n_units else []
    chart = Plot(axis, "Units coded by every coder", axis, [curve], lead, marks, [(goal, "goal")], log_x=True)
    return lead, f"{plan.warning(n_units or int(SIZES[-1]))} {basis}".strip(), chart, n_units


def width_answer(plan: Plan, width: float) -> Answer:
    n_units = plan.n_for_width(width)
    lead = f"Double-code {counted(n_units, 'unit') if n_units else TOO_MANY} for an interval {width:g} wide."
    return _answer(
        plan, n_units, lead, "Mean width of the interval", Series("Width", SIZES, plan.widths, "both"), width
    )


def threshold_answer(plan: Plan, threshold: float, chance: float) -> Answer:
    n_units = plan.n_for_threshold(threshold, chance)
    lead = (
        f"Double-code {counted(n_units, 'unit') if n_units else TOO_MANY}, and the interval clears {threshold:g} in "
        f"{percent(chance)} of studies."
    )
    if threshold >= plan.expected:
        lead = f"No number of units will do: the expected agreement is not above {threshold:g}. Improve the codebook."
    curve = Series("Chance", SIZES, plan.chances(threshold), "both")
    return _answer(plan, n_units, lead, f"Chance that the lower bound clears {threshold:g}", curve, chance)


def draw_summary(draw: Draw) -> tuple[str, str]:
    loads = listing([f"{coder} ({len(rows):,})" for coder, rows in draw.assigned.items()], 12)
    detail = f"Units per coder: {loads}."
    if draw.is_targeted:
        detail += " They are picked to find errors, and are marked so: do not report their agreement as the corpus's."
    return f"Drew {counted(len(draw.units), 'unit')}, of which {draw.n_shared:,} go to every coder.", detail
