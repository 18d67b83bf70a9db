"""The methods text on agreement. It says what was done, and names what is weak."""

from collections.abc import Iterator

from reliability_core.about import __version__
from reliability_core.data.arrays import count_distinct
from reliability_core.data.wording import counted, decimal, listing, percent, quoted, sentence_case, spelled_out
from reliability_core.measures.advice import find_paradox
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.engine.intervals import FORMULAS
from reliability_core.measures.result import Agreement
from reliability_core.measures.rows import MetricRow
from reliability_core.output.text.citations import Citations
from reliability_core.output.views.agreement import below_minimum, figure, weak_rows
from reliability_core.project.analysis import Analysis

MOST_NAMED = 30
WEIGHTS_IN_PAPERS = {"linear": "linear", "squared": "quadratic", "custom": "custom"}
BOOTSTRAPS = {
    "bayes": ("a Bayesian bootstrap", "rubin1981"),
    "percentile": ("a percentile bootstrap", "efron1993"),
    "bca": ("a bias-corrected and accelerated bootstrap", "efron1987"),
}


def reliability_text(analysis: Analysis, cite: Citations) -> str:
    result, metric = analysis.agreement(), analysis.metric
    sentences = [
        *_design(analysis, result),
        *_handling(analysis),
        _coefficient(result, metric, cite),
        *_interval(result, metric, cite),
        *(_several_items if len(result.panels) > 1 else _one_item)(result, metric, cite),
        f"The figures were computed with Intercoder {__version__}.",
    ]
    return " ".join(sentences)


def _design(analysis: Analysis, result: Agreement) -> Iterator[str]:
    ratings = result.ratings
    n_items = len(ratings.items)
    n_units = count_distinct([item.unit for item in ratings.items.values()])
    n_possible = n_units * result.n_coders * n_items
    is_complete = len(ratings) == n_possible
    on_items = f" on {spelled_out(n_items, 'item')}" if n_items > 1 else ""
    yield f"{_who(analysis, result.n_coders, is_complete)} coded {counted(n_units, 'unit')}{on_items}."
    if is_complete:
        if not ratings.anonymous:
            yield "Every coder rated every unit, and no ratings were missing."
        return
    panels = result.panels.values()
    per_unit = sum(len(panel.pairable.label) for panel in panels) / sum(panel.n_units for panel in panels)
    which = "All units"
    if result.n_units < n_units:
        which = f"Of these units, {result.n_units:,} ({percent(result.n_units / n_units)})"
    yield (
        f"{which} were rated by at least two coders ({per_unit:.1f} on average); "
        f"{percent(1 - len(ratings) / n_possible)} of all possible ratings were missing or not assigned, "
        "and none were imputed."
    )


def _who(analysis: Analysis, n_coders: int, is_complete: bool) -> str:
    who = spelled_out(n_coders, "coder")
    if analysis.ratings.anonymous:
        who = f"{who} per unit" if is_complete else f"up to {who} per unit"
    elif n_models := len({*analysis.models, *analysis.study.ratings.models} & set(analysis.coders)):
        who += f" (among them {spelled_out(n_models, 'model')})"
    return f"A team of {who}" if who[0].isdigit() else sentence_case(who)


def _handling(analysis: Analysis) -> Iterator[str]:
    """What was done to the data before any figure."""
    everything = analysis.study.ratings
    left_out = []
    if n_coders := len(set(everything.humans) - {*analysis.coders, *analysis.models}):
        left_out.append(spelled_out(n_coders, "further coder"))
    if n_items := len(everything.items) - len(analysis.ratings.items):
        left_out.append(spelled_out(n_items, "further item"))
    if left_out:
        yield f"The analysis leaves out {listing(left_out)} in the data."
    if everything.reading.ticks:
        yield "Where a coder only marked a theme's presence, an empty cell was taken to mean its absence."
    if any(item.merge for item in everything.reading.items):
        yield "Some labels were merged or renamed after coding."
    if everything.selected_for_errors:
        yield (
            "The units were those on which a model was least certain, "
            "so the figures do not estimate agreement in the corpus."
        )


def _coefficient(result: Agreement, metric: str, cite: Citations) -> str:
    spec, weights = METRICS[metric], weight_name(result.weight)
    title, work = spec.title, spec.work
    if metric == "krippendorff":
        levels = list(dict.fromkeys(pool.level for pool in result.pools.values()))
        how = f"at the {listing(levels, last='or')} level"
        how += ", according to the item" if len(levels) > 1 else ""
    elif spec.complete_units:
        sizes = [row.n_units for row in result.item_rows(metric)]
        span = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
        title, how = result.title(metric), f"on the {span} units that every coder rated"
    elif spec.weighted and weights != "unweighted":
        title, work = spec.weighted_title or title, spec.weighted_work or work
        how = f"with {WEIGHTS_IN_PAPERS[weights]} weights on the ordered labels"
    else:
        how = "treating the labels as nominal"
    if work:
        title += f" ({cite(work)})"
    elif not spec.corrects_chance:
        title += ", which does not correct for chance,"
    if result.pooled_rows(metric):
        how += f", for each item and pooled across items ({cite('devries2008')})"
    return f"Reliability was measured by {title} {how}."


def _interval(result: Agreement, metric: str, cite: Citations) -> Iterator[str]:
    how = result.resampling
    if not how.bootstrap:
        return
    drawn = "units" if result.group is None else f"whole groups of units (“{result.group}”)"
    if how.interval not in FORMULAS:
        name, work = BOOTSTRAPS[how.interval]
        prior = ", with a weak prior worth two units and a small-sample widening" if how.interval == "bayes" else ""
        yield f"Confidence intervals (CI) come from {name} of {drawn} ({how.bootstrap:,} draws; {cite(work)}){prior}."
    elif METRICS[metric].icc_form and result.group is None:
        yield f"Confidence intervals (CI) come from the F distribution ({cite('mcgraw1996')})."
    elif how.interval == "wald":
        yield (
            f"Confidence intervals (CI) use the simple large-sample standard error over {drawn} ({cite('cohen1960')})."
        )
    else:
        work = "fleiss1969" if metric == "cohen_kappa" else "gwet2008"
        yield f"Confidence intervals (CI) use the large-sample standard error over {drawn} ({cite(work)})."


def _finding(result: Agreement, subject: str, row: MetricRow, cite: Citations) -> str:
    if not row.is_defined:
        return f"{subject} was undefined ({row.why_undefined})."
    called = f"conventionally called {row.bands.name_of(row.estimate)} ({cite(row.bands.work)})"
    if span := row.bands.span(row.ci_lower, row.ci_upper):
        called += f"; the interval runs from {span}"
    return f"{subject} was {figure(result, row)}, which is {called}."


def _raw_agreement(result: Agreement, row: MetricRow) -> Iterator[str]:
    is_continuous = any(panel.scale.is_continuous for panel in result.panels_of(row.item))
    if row.is_defined and METRICS[row.metric].corrects_chance and not is_continuous:
        yield f"Raw agreement was {percent(result.point('percent_agreement', row.item))}."


def _one_item(result: Agreement, metric: str, cite: Citations) -> Iterator[str]:
    (row,) = result.item_rows(metric)
    yield _finding(result, f"The {METRICS[metric].short}", row, cite)
    if row.is_defined and not row.reaches_minimum:
        yield f"That is {below_minimum(row)} the conventional minimum of {row.bands.usable_from:g}."
    yield from _raw_agreement(result, row)
    if METRICS[metric].falls_with_prevalence and (paradox := find_paradox(result.panels[row.item], row.estimate)):
        prevalence = percent(paradox.prevalence)
        yield f"One label, “{paradox.label}”, had a prevalence of {prevalence}, so chance agreement was high."


def _several_items(result: Agreement, metric: str, cite: Citations) -> Iterator[str]:
    spec, rows = METRICS[metric], result.item_rows(metric)
    for row in result.pooled_rows(metric):
        pool = result.pools[row.item]
        of_items = "" if pool.is_overall else f" of the {pool.level} items"
        yield _finding(result, f"The pooled {spec.short}{of_items}", row, cite)
        yield from _raw_agreement(result, row)
    if estimates := [row.estimate for row in rows if row.is_defined]:
        yield f"Across items it ranged from {decimal(min(estimates))} to {decimal(max(estimates))}."

    low = [f"“{row.item}” ({decimal(row.estimate)})" for row in weak_rows(result, metric)]
    unsure = [row.item for row in rows if row.reaches_minimum and row.ci_lower < spec.bands.usable_from]
    minimum = f"the conventional minimum of {spec.bands.usable_from:g}"
    if (low or unsure) and not result.pooled_rows(metric):
        minimum += f" ({cite(spec.bands.work)})"
    if low:
        yield f"It was below {minimum} for {listing(low, MOST_NAMED)}."
        minimum = "that minimum"
    if unsure:
        yield f"For {quoted(unsure, MOST_NAMED)}, the estimate reached {minimum} but the interval extended below it."
    if undefined := [row.item for row in rows if not row.is_defined]:
        yield f"It was undefined for {quoted(undefined, MOST_NAMED)}."
