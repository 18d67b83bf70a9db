"""One metric on one item, or on a pool of items, as a row of results."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, count_distinct
from reliability_core.data.labels import as_texts, for_pandas
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import counted
from reliability_core.measures.advice import find_paradox
from reliability_core.measures.coefficients.bands import KRIPPENDORFF, Bands
from reliability_core.measures.coefficients.registry import METRICS, Panel, obstacle
from reliability_core.measures.coefficients.reml import NoFit
from reliability_core.measures.coefficients.variances import VarianceFit
from reliability_core.measures.engine.intervals import Inference, Resampling, infer
from reliability_core.measures.engine.statistic import pooled
from reliability_core.measures.estimates import UNDEFINED
from reliability_core.measures.sets import SET_METRICS, CodeSets

FEW_CODERS = 4
PIVOT = "pivot"  # the interval of a fitted ICC, whichever method is chosen
COLUMNS = [
    *["item", "metric", "estimate", "ci_lower", "ci_upper", "interpretation"],
    *["n_units", "n_coders", "interval", "note"],
]
NUMBERS = {"estimate", "ci_lower", "ci_upper", "n_units", "n_coders"}


@dataclass(frozen=True)
class MetricRow:
    item: str
    metric: str
    estimate: float
    ci_lower: float
    ci_upper: float
    n_units: int
    n_coders: int
    interval: str
    why_undefined: str = ""
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()  # those of the notes that bear on how far it can be trusted
    has_verdict: bool = True  # false while the level of its numbers is open

    @property
    def bands(self) -> Bands:
        return KRIPPENDORFF if self.metric in SET_METRICS else METRICS[self.metric].bands

    @property
    def is_defined(self) -> bool:
        return not math.isnan(self.estimate)

    @property
    def reaches_minimum(self) -> bool:
        return self.bands.is_usable(self.estimate)

    @property
    def interpretation(self) -> str:
        return self.bands.interpret(self.estimate) if self.has_verdict else "no verdict until the level is set"

    @property
    def note(self) -> str:
        return " ".join(self.notes)


def rows_frame(rows: Iterable[MetricRow]) -> pd.DataFrame:
    rows = list(rows)
    values = {name: [getattr(row, name) for row in rows] for name in COLUMNS}
    columns = {name: np.array(own) if name in NUMBERS else for_pandas(as_texts(own)) for name, own in values.items()}
    return pd.DataFrame(columns, copy=False)


def metric_row(
    name: str,
    metric: str,
    panels: Sequence[Panel],
    result: Inference,
    how: Resampling,
    has_verdict: bool,
    subjects: Array | None = None,
) -> MetricRow:
    """``subjects`` gives each unit's, where one on several occasions counts once."""

    def count(units: list[Array]) -> int:
        return count_distinct(units if subjects is None else [subjects[own] for own in units])

    spec = METRICS[metric]
    value, lower, upper = result[0]
    n_units = panels[0].n_units
    if len(panels) > 1 or subjects is not None:
        n_units = count([panel.pairable.unit for panel in panels])
    is_fitted = panels[0].is_fitted(metric)

    notes = []
    reason = obstacle(metric, panels[0]) or ""
    if reason:
        notes.append(f"Does not apply: {reason}.")
    elif is_fitted:
        fit = panels[0].variance_fit(metric)
        reason = str(fit) if isinstance(fit, NoFit) else ""
        notes.append(f"Undefined: {reason}." if isinstance(fit, NoFit) else _about_the_fit(fit, metric))
    elif spec.complete_units and n_units:
        n_complete = count([panels[0].complete_patterns.units])
        if n_complete < n_units:
            notes.append(f"Uses the {counted(n_complete, 'unit')} that every coder rated, of {n_units:,}.")
        n_units = n_complete
    if math.isnan(value) and not reason:
        reason = _why_undefined(panels, n_units, spec.complete_units)
        notes.append(f"Undefined: {reason}.")
    if result.undefined_draws:
        notes.append(f"{result.undefined_draws:,} of {len(result.draws):,} draws were undefined and left out.")
    if has_verdict and (span := spec.bands.span(lower, upper)):
        notes.append(f"The interval spans {span}.")
    cautions = () if math.isnan(value) else tuple(_cautions(metric, panels, value, how))

    n_coders = count_distinct([panel.item.coders for panel in panels]) or panels[0].n_coders
    interval = (PIVOT if is_fitted else how.interval) if how.bootstrap else "none"
    return MetricRow(
        name,
        metric,
        value,
        lower,
        upper,
        n_units,
        n_coders,
        interval,
        reason,
        (*notes, *cautions),
        cautions,
        has_verdict,
    )


def set_row(name: str, metric: str, sets: CodeSets, ratings: Ratings, how: Resampling) -> MetricRow:
    reason = sets.obstacle
    figure = UNDEFINED[0] if reason else infer([sets.statistic(metric)], pooled, how)[0]
    sizes = ratings.count_subjects([sets.units]), sets.n_coders
    notes = (f"Undefined: {reason}.",) if reason else ()
    return MetricRow(name, metric, *figure, *sizes, how.interval if how.bootstrap else "none", reason, notes)


def _about_the_fit(fit: VarianceFit, metric: str) -> str:
    note = f"Not every coder rated every unit, so it comes from all {len(fit.design.scores):,} ratings, by REML."
    _, is_averaged = METRICS[metric].icc_form or (0, False)
    return f"{note} The mean is of {fit.ratings_per_unit:.3g} coders." if is_averaged else note


def uneven_items(panels: Sequence[Panel]) -> tuple[Panel, Panel] | None:
    """The items with the fewest and the most units, if the first has under half as many."""
    by_size = sorted((panel for panel in panels if panel.n_units), key=lambda panel: panel.n_units)
    return (by_size[0], by_size[-1]) if by_size and 2 * by_size[0].n_units < by_size[-1].n_units else None


def speaks_of_other_coders(metric: str, how: Resampling) -> bool:
    form = METRICS[metric].icc_form
    return form is not None and form[0] == 2 and how.interval == "bayes" and how.bootstrap > 0


def _cautions(metric: str, panels: Sequence[Panel], value: float, how: Resampling) -> Iterator[str]:
    if uneven := uneven_items(panels):
        fewest, most = uneven
        yield (
            f"Pooling takes no account of how many units an item has: “{fewest.item.name}” has {fewest.n_units:,} "
            f"and “{most.item.name}” has {most.n_units:,}."
        )
    if len(panels) > 1:
        return
    (panel,) = panels
    if METRICS[metric].falls_with_prevalence and (paradox := find_paradox(panel, value)):
        yield paradox.note
    if speaks_of_other_coders(metric, how) and panel.are_coders_sampled and panel.n_coders <= FEW_CODERS:
        yield (
            f"ICC(2) speaks of other coders too, and {panel.n_coders} say little about how much coders differ, which "
            "widens the interval. More coders would narrow it. For these coders alone, see alpha or ICC(3)."
        )
    if panel.squares(metric) and panel.tails.are_heavy:
        yield (
            "The scores have heavy tails: a few extreme units decide this figure, and its interval may be too narrow. "
            "Compare logarithms, or ranks (the ordinal level)."
        )


def _why_undefined(panels: Sequence[Panel], n_units: int, needs_complete_units: bool) -> str:
    if needs_complete_units and n_units < 2:
        return "fewer than two units were rated by every coder"
    if not n_units:
        return "no unit was rated by two coders"
    used = {panel.scale.labels[code] for panel in panels for code in np.flatnonzero(panel.pairable.label_counts)[:2]}
    if len(used) == 1:
        return f"every rating is “{used.pop()}”, so chance alone predicts full agreement"
    return "the ratings vary too little between units to tell them apart"
