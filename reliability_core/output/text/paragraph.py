"""The methods text on agreement. It says what was done, and names what is weak."""

from collections.abc import Iterator

import numpy as np

from reliability_core.about import __version__
from reliability_core.data.arrays import count_distinct
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import counted, decimal, listing, percent, quoted, sentence_case, spelled_out
from reliability_core.measures.advice import find_paradox
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.engine.intervals import FORMULAS, Resampling
from reliability_core.measures.result import Agreement
from reliability_core.measures.rows import MetricRow, speaks_of_other_coders, uneven_items
from reliability_core.meeting.code_tree import code_tree
from reliability_core.output.text.citations import Citations
from reliability_core.output.text.rater_paragraphs import MOST_ITEMS_IN_WORDS, rater_sentences
from reliability_core.output.views.code_sets import sets_sentence, tree_sentence
from reliability_core.output.views.common import within_words
from reliability_core.output.views.headline import below_minimum, figure, how_many_reach, weak_rows
from reliability_core.output.views.raters import near_miss_sentence
from reliability_core.project.analysis import Analysis
from reliability_core.spans.reading.assemble import left_out_sentence

MOST_NAMED = 30
WEIGHTS_IN_PAPERS = {"linear": "linear", "squared": "quadratic", "custom": "custom"}
BOOTSTRAPS = {
    "percentile": ("a percentile bootstrap", "efron1993"),
    "bca": ("a bias-corrected and accelerated bootstrap", "efron1987"),
}


def reliability_text(analysis: Analysis, cite: Citations) -> str:
    result, metric = analysis.agreement(), analysis.metric
    findings = _several_items if len(result.panels) > 1 else _one_item
    sentences = [
        *_design(analysis, result),
        *_handling(analysis),
        _coefficient(result, metric, cite),
        *_interval(result, metric, cite),
        *findings(result, metric, cite),
        *_heavy_tails(result, metric),
        *_sets_and_trees(analysis, result, cite),
        *rater_sentences(analysis, cite),
        software(cite),
    ]
    return " ".join(sentences)


def lone_coder_text(analysis: Analysis, cite: Citations) -> str:
    """In the place of ``reliability_text``, where models are scored against one coding."""
    result = analysis.validation()
    judges = result.ratings.select(result.humans or [result.reference], result.items)
    n_units = judges.count_subjects([item.unit for item in judges.items.values()])
    on_items = f" on {spelled_out(len(result.items), 'item')}" if len(result.items) > 1 else ""
    who = "One human coded" if result.humans else "A reference coding covered"
    sentences = [
        f"{who} {counted(n_units, 'unit')}{on_items}, so agreement among humans was not assessed.",
        *_handling(analysis),
        *general_interval(result.resampling, _drawn(result.resampling, analysis.group), "gwet2008", cite),
        software(cite),
    ]
    return " ".join(sentences)


def software(cite: Citations) -> str:
    return f"The figures were computed with Intercoder {__version__} ({cite('intercoder')})."


def _design(analysis: Analysis, result: Agreement) -> Iterator[str]:
    ratings = result.ratings
    n_items = len(ratings.items)
    rated = [item.unit for item in ratings.items.values()]
    n_units = ratings.count_subjects(rated)
    n_possible = count_distinct(rated) * result.n_coders * n_items
    is_complete = len(ratings) == n_possible
    on_items = f" on {spelled_out(n_items, 'item')}" if n_items > 1 else ""
    yield f"{_who(analysis, result.n_coders, is_complete)} coded {counted(n_units, 'unit')}{on_items}{_when(ratings)}."
    if n_units < count_distinct(rated):
        yield "Coders were compared within each occasion, and these comparisons were pooled."
        if ratings.occasions and (n_undated := len(ratings.occasions.undated_coders)):
            yield f"The single ratings of {spelled_out(n_undated, 'coder')} were used on every occasion."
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


def _when(ratings: Ratings) -> str:
    occasions = ratings.occasions
    if occasions is None:
        return ""
    rated = np.unique(np.concatenate([item.unit for item in ratings.items.values()]))
    n_occasions = count_distinct([occasions.of_unit[rated]])
    is_each = len(rated) == ratings.count_subjects([rated]) * n_occasions and not occasions.undated_coders
    return f", {'each on' if is_each else 'over'} {spelled_out(n_occasions, 'occasion')}" if n_occasions > 1 else ""


def _who(analysis: Analysis, n_coders: int, is_complete: bool) -> str:
    who = spelled_out(n_coders, "coder")
    if analysis.ratings.anonymous:
        who = f"{who} per unit" if is_complete else f"up to {who} per unit"
    else:
        ratings, chosen = analysis.study.ratings, set(analysis.coders)
        others = {"model": {*analysis.models, *ratings.models}, "final or gold coding": set(ratings.references)}
        if chosen <= others["model"]:
            who = spelled_out(n_coders, "model")
        elif among := [spelled_out(len(own & chosen), kind) for kind, own in others.items() if own & chosen]:
            who += f" (among them {listing(among)})"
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
    if spans := analysis.study.spans:
        yield (
            f"The coders marked passages freely, and the documents were then cut into {analysis.study.options['cut']} "
            "as the units. A unit had a code if a passage covered half of it, or lay in it by half."
        )
        yield from filter(None, [left_out_sentence(spans.left_out)])
    yield from _nesting(analysis)
    if everything.code_sets:
        yield "Coders could give a unit several codes; each code was analysed as a yes/no item."
    if everything.reading.ticks:
        yield "Where a coder only marked a theme's presence, an empty cell was taken to mean its absence."
    if any(item.merge for item in everything.reading.items):
        yield "Some labels were merged or renamed after coding."
    if everything.selected_for_errors:
        yield (
            "The units were those on which a model was least certain, "
            "so the figures do not estimate agreement in the corpus."
        )


def _nesting(analysis: Analysis) -> Iterator[str]:
    ratings, group = analysis.study.ratings, analysis.group
    column = group or ratings.nesting_column
    if column is None:
        return
    nested = f"The units were nested in {counted(len(ratings.context_codes(column)[1]), 'group')} (“{column}”)"
    yield f"{nested}." if group else f"{nested}, which the intervals do not allow for."


def _coefficient(result: Agreement, metric: str, cite: Citations) -> str:
    spec, weights = METRICS[metric], weight_name(result.weight)
    title, work = spec.title, spec.work
    if metric == "krippendorff":
        levels = list(dict.fromkeys(pool.level for pool in result.pools.values()))
        how = f"at the {listing(levels, last='or')} level"
        how += ", according to the item" if len(levels) > 1 else ""
    elif any(panel.is_fitted(metric) for panel in result.panels.values()):
        how = f"for {spec.form_in_words}, from variances estimated on all ratings by restricted maximum likelihood"
    elif spec.complete_units:
        sizes = [row.n_units for row in result.item_rows(metric)]
        span = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
        how = f"on the {span} units that every coder rated"
        if spec.form_in_words:
            how = f"for {spec.form_in_words}, {how}"
    elif spec.weighted and weights != "unweighted":
        title, work = spec.weighted_title or title, spec.weighted_work or work
        how = f"with {WEIGHTS_IN_PAPERS[weights]} weights on the ordered labels"
    elif metric == "adjacent_agreement" or (spec.tolerant and result.tolerance):
        how = f"counting scores {within_words(result.panels.values())} of each other as agreeing"
    else:
        how = "treating the labels as nominal"
    if any(panel.scale.is_logarithmic for panel in result.panels.values()):
        how += ", with measurements as their logarithms"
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
    are_fitted = [panel.is_fitted(metric) for panel in result.panels.values()]
    if any(are_fitted):
        which = "The ICC's confidence intervals (CI)" if all(are_fitted) else "Where ratings were missing, intervals"
        yield f"{which} come from generalized pivots of the variances (after {cite('tian2004')})."
    if all(are_fitted):
        return
    is_f_interval = bool(METRICS[metric].icc_form) and how.groups is None
    formula = "fleiss1969" if metric == "cohen_kappa" else "gwet2008"
    if is_f_interval and how.interval in FORMULAS:
        yield f"Confidence intervals (CI) come from the F distribution ({cite('mcgraw1996')})."
        return
    yield from general_interval(how, _drawn(how, result.group), formula, cite)
    if speaks_of_other_coders(metric, how):
        yield f"They also allow for the sampling of coders, by a generalized pivot ({cite('tian2004')})."
    if how.interval == "bayes" and not any(are_fitted):
        published = (
            f"F interval ({cite('mcgraw1996')})" if is_f_interval else f"large-sample interval ({cite(formula)})"
        )
        yield f"The table of results gives the {published} beside each."


def _drawn(how: Resampling, group: str | None) -> str:
    return "whole groups" if group else "units" if how.groups is None else "units with all their occasions"


def general_interval(
    how: Resampling, drawn: str, formula: str, cite: Citations, prior: str = "two units"
) -> Iterator[str]:
    draws = f"{how.bootstrap:,} draws, seed {how.seed}"
    start = "Confidence intervals (CI)"
    if not how.bootstrap:
        return
    if how.interval == "bayes":
        yield (
            f"{start} come from Intercoder's own method ({draws}), which adds a weak prior worth {prior} and a "
            f"widening for small or heavy-tailed samples to a Bayesian bootstrap of {drawn} ({cite('rubin1981')})."
        )
    elif how.interval in BOOTSTRAPS:
        name, work = BOOTSTRAPS[how.interval]
        yield f"{start} come from {name} of {drawn} ({draws}; {cite(work)})."
    elif how.interval == "wald":
        yield f"{start} use the simple large-sample standard error over {drawn} ({cite('cohen1960')})."
    else:
        yield f"{start} use the large-sample standard error over {drawn} ({cite(formula)})."


def _sets_and_trees(analysis: Analysis, result: Agreement, cite: Citations) -> Iterator[str]:
    if result.has_code_sets:
        yield sets_sentence(result, "was", f" ({cite('passonneau2006')})")
    if result.trees:
        yield "The codes formed a tree, in which a parent counted as present wherever a code below it was."
        if finding := tree_sentence(analysis.cached(code_tree, result), past=True):
            yield finding


def _heavy_tails(result: Agreement, metric: str) -> Iterator[str]:
    heavy = result.heavy_tailed_items(metric)
    if heavy:
        of_items = f" of {quoted(heavy, MOST_NAMED)}" if len(result.panels) > 1 else ""
        yield f"The scores{of_items} were heavy-tailed, so that a few extreme units weigh heavily in the estimate."


def _finding(result: Agreement, subject: str, row: MetricRow, cite: Citations) -> str:
    if not row.is_defined:
        return f"{subject} was undefined ({row.why_undefined})."
    called = f"conventionally called {row.bands.name_of(row.estimate)} ({cite(row.bands.work)})"
    if span := row.bands.span(row.ci_lower, row.ci_upper):
        called += f"; the interval runs from {span}"
    return f"{subject} was {figure(result, row)}, which is {called}."


def _raw_agreement(result: Agreement, row: MetricRow) -> Iterator[str]:
    panels = result.panels_of(row.item)
    if not row.is_defined or not METRICS[row.metric].corrects_chance:
        return
    scope = " on those items" if len(result.pools[row.item].items) < len(result.panels) else ""
    if all(panel.near_miss for panel in panels):
        yield near_miss_sentence(result, row.item, scope, "was")
    elif all(panel.counts_matches for panel in panels):
        yield f"Raw agreement{scope} was {percent(result.point('exact_agreement', row.item))}."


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
    reached = how_many_reach(rows, ("reached", "reached"))
    reached = f"In all, {reached}" if reached[0].isdigit() else reached
    yield f"{reached} the conventional minimum of {spec.bands.usable_from:g} ({cite(spec.bands.work)})."
    if weak := weak_rows(result, metric):
        yield f"Below it {'was' if len(weak) == 1 else 'were'} {_with_figures(result, weak)}."

    pooled_rows = result.pooled_rows(metric)
    in_a_pool = {item for row in pooled_rows for item in result.pools[row.item].items}
    if alone := [row for row in rows if row.reaches_minimum and row.item not in in_a_pool]:
        lead = (
            "Those that reached it included" if in_a_pool else f"At or above it {'was' if len(alone) == 1 else 'were'}"
        )
        yield f"{lead} {_with_figures(result, alone)}."
    for row in [row for row in rows if row.item not in in_a_pool][:MOST_ITEMS_IN_WORDS]:
        if result.panels[row.item].near_miss and row.is_defined:
            yield near_miss_sentence(result, row.item, f" on “{row.item}”", "was")
    if unsure := [row.item for row in rows if row.reaches_minimum and row.ci_lower < spec.bands.usable_from]:
        yield f"For {quoted(unsure, MOST_NAMED)}, the estimate reached it but the interval extended below it."
    if undefined := [row.item for row in rows if not row.is_defined]:
        yield f"The {spec.short} was undefined for {quoted(undefined, MOST_NAMED)}."

    estimates = [row.estimate for row in rows if row.is_defined]
    if pooled_rows and len(set(map(decimal, estimates))) > 1:
        yield f"Across items the {spec.short} ranged from {decimal(min(estimates))} to {decimal(max(estimates))}."
    for row in pooled_rows:
        yield from _pooled(result, row)


def _with_figures(result: Agreement, rows: list[MetricRow]) -> str:
    return listing([f"“{row.item}” at {figure(result, row)}" for row in rows], MOST_NAMED)


def _pooled(result: Agreement, row: MetricRow) -> Iterator[str]:
    """With no band, which would let easy items speak for failing ones."""
    if not row.is_defined:
        return
    pool = result.pools[row.item]
    of_items = "" if pool.is_overall else f" of the {pool.level} items"
    yield f"The pooled {METRICS[row.metric].short}{of_items} was {figure(result, row)}."
    if uneven := uneven_items(result.panels_of(row.item)):
        fewest, most = uneven
        yield (
            f"It does not weight items by their number of units, which ran from {fewest.n_units:,} to {most.n_units:,}."
        )
    yield from _raw_agreement(result, row)
