"""The methods text for a paper. It says what was done, and names what is weak."""

import numpy as np

from reliability_core.about import __version__
from reliability_core.data.arrays import count_distinct
from reliability_core.data.wording import counted, decimal, listing, percent, sentence_case, with_interval
from reliability_core.measures.advice import explain_paradox
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.engine.intervals import FORMULAS
from reliability_core.measures.result import Agreement
from reliability_core.output.text.citations import METRIC_WORKS, Citations
from reliability_core.output.views.agreement import weak_items
from reliability_core.project.state import Project
from reliability_core.reference.collapse import Reference

MOST_NAMED = 30
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def _count(count: int, noun: str) -> str:
    """APA spells out numbers under ten."""
    text = counted(count, noun)
    return text if count >= len(NUMBER_WORDS) else NUMBER_WORDS[int(count)] + text[1:]


def reliability_text(project: Project, cite: Citations) -> str:
    result, metric = project.agreement(), project.metric
    parts = [*_design(project, result), _coefficient(result, metric, cite), _interval(result, metric, cite)]
    parts += _findings(result, metric, cite)
    return " ".join(filter(None, [*parts, f"The figures were computed with Intercoder {__version__}."]))


def _design(project: Project, result: Agreement) -> list[str]:
    ratings = result.ratings
    items = list(ratings.items.values())
    n_units = count_distinct([item.unit for item in items])
    n_models = len({*project.models, *project.study.ratings.models} & set(project.coders))
    who = _count(result.n_coders, "coder") + (f" (among them {_count(n_models, 'model')})" if n_models else "")
    is_even = len(ratings) == (possible := n_units * result.n_coders * len(items))
    who = f"{'Up to ' * (not is_even)}{_count(result.n_coders, 'coder')} per unit" if ratings.anonymous else who
    who = f"A team of {who}" if who[0].isdigit() else sentence_case(who)
    sentences = [
        f"{who} coded {counted(n_units, 'unit')}" + (f" on {_count(len(items), 'item')}." if len(items) > 1 else ".")
    ]
    if is_even:
        sentences.append("Every coder rated every unit, and no ratings were missing." * (not ratings.anonymous))
    else:
        per_unit = sum(len(panel.pairable.label) for panel in result.panels.values()) / sum(
            p.n_units for p in result.panels.values()
        )
        which = f"Of these units, {result.n_units:,} ({percent(result.n_units / n_units)})"
        sentences.append(
            f"{'All units' if result.n_units == n_units else which} were rated by at least two coders "
            f"({per_unit:.1f} on average); {percent(1 - len(ratings) / possible)} of all possible ratings were "
            "missing or not assigned, and none were imputed."
        )
    everything = project.study.ratings
    left_out = [
        _count(count, f"further {noun}")
        for count, noun in (
            (len(set(everything.humans) - {*project.coders, *project.models}), "coder"),
            (len(everything.items) - len(items), "item"),
        )
        if count
    ]
    if left_out:
        sentences.append(f"The analysis leaves out {' and '.join(left_out)} in the data.")
    if everything.reading.ticks:
        sentences.append("Where a coder only marked a theme's presence, an empty cell was taken to mean its absence.")
    if any(item.merge for item in everything.reading.items):
        sentences.append("Some labels were merged or renamed after coding.")
    if ratings.selected_for_errors:
        sentences.append(
            "The units were those on which a model was least certain, "
            "so the figures do not estimate agreement in the corpus."
        )
    return sentences


def _coefficient(result: Agreement, metric: str, cite: Citations) -> str:
    key = METRIC_WORKS.get("icc" if METRICS[metric].icc_form else metric)
    key = "cohen1968" if metric == "cohen_kappa" and weight_name(result.weight) != "unweighted" else key
    title, levels = result.title(metric), list(dict.fromkeys(panel.scale.level for panel in result.panels.values()))
    how = f"at the {listing(levels, last='or')} level" + (", according to the item" if len(levels) > 1 else "")
    if metric == "krippendorff":
        title = METRICS[metric].title
    elif METRICS[metric].complete_units:
        sizes = result.rows(metric).n_units
        how = f"on the {' to '.join(f'{n:,}' for n in sorted({sizes.min(), sizes.max()}))} units that every coder rated"
    elif not METRICS[metric].weighted or weight_name(result.weight) == "unweighted":
        how = "treating the labels as nominal"
    else:
        title, how = (
            title.split(" (")[0],
            f"with {weight_name(result.weight).replace('squared', 'quadratic')} weights on the ordered labels",
        )
    text = (
        "Reliability was measured by "
        f"{title}{f' ({cite(key)})' if key else ', which does not correct for chance,'} {how}"
    )
    is_pooled = len(result.pools) > len(result.panels) and METRICS[metric].pools
    return text + (f", for each item and pooled across items ({cite('devries2008')})." if is_pooled else ".")


def _interval(result: Agreement, metric: str, cite: Citations) -> str:
    how = result.resampling
    if not how.bootstrap:
        return ""
    drawn = "units" if result.group is None else f"whole groups of units (“{result.group}”)"
    if how.interval in FORMULAS:
        if METRICS[metric].icc_form and result.group is None:
            return f"Confidence intervals (CI) come from the F distribution ({cite('mcgraw1996')})."
        works = "cohen1960" if how.interval == "wald" else "fleiss1969" if metric == "cohen_kappa" else "gwet2008"
        kind = "simple large-sample" if how.interval == "wald" else "large-sample"
        return f"Confidence intervals (CI) use the {kind} standard error over {drawn} ({cite(works)})."
    name, work = {
        "bayes": ("a Bayesian bootstrap", "rubin1981"),
        "percentile": ("a percentile bootstrap", "efron1993"),
        "bca": ("a bias-corrected and accelerated bootstrap", "efron1987"),
    }[how.interval]
    prior = ", with a weak prior worth two units and a small-sample widening" if how.interval == "bayes" else ""
    return f"Confidence intervals (CI) come from {name} of {drawn} ({how.bootstrap:,} draws; {cite(work)}){prior}."


def _findings(result: Agreement, metric: str, cite: Citations) -> list[str]:
    rows, bands, level = result.rows(metric), METRICS[metric].bands, result.resampling.conf_level
    name = {"krippendorff": "alpha", "gwet_ac": "coefficient", "kendall_w": "W"}.get(metric, "kappa")
    name = "ICC" if METRICS[metric].icc_form else "agreement" if metric.startswith("percent") else name
    own, sentences = rows[rows["item"].isin(list(result.panels))], []
    for row in (rows if len(rows) == 1 else rows.drop(own.index)).itertuples():
        subject = (
            f"The {name}"
            if len(rows) == 1
            else f"The pooled {name}{row.item[9:-1] and f' of the{row.item[9:-1]} items'}"
        )
        if np.isnan(row.estimate):
            sentences.append(f"{subject} was undefined ({row.note.removeprefix('Undefined: ').rstrip('.')}).")
            continue
        span = bands.span(row.ci_lower, row.ci_upper)
        sentences.append(
            f"{subject} was {with_interval(row.estimate, row.ci_lower, row.ci_upper, level)}, which is conventionally "
            f"called {bands.name_of(row.estimate)} ({cite.of_bands(bands.source)})"
            + (f"; the interval runs from {span}." if span else ".")
        )
        if name != "agreement" and not any(panel.scale.is_continuous for panel in result.pools[row.item]):
            sentences.append(f"Raw agreement was {percent(result.point('percent_agreement', row.item))}.")
    weak = weak_items(result, metric)
    minimum = f"the conventional minimum of {bands.usable_from:g}"
    if len(rows) == 1:
        if weak.estimate.notna().any():
            sentences.insert(1, f"That is {'just ' * int(bands.usable_from - rows.estimate[0] < 0.01)}below {minimum}.")
        return [
            *sentences,
            explain_paradox(result.pools[rows["item"][0]][0], rows.estimate[0], past=True)
            if name in ("alpha", "kappa")
            else "",
        ]
    if own.estimate.notna().any():
        sentences.append(f"Across items it ranged from {decimal(own.estimate.min())} to {decimal(own.estimate.max())}.")
    low = [f"“{row.item}” ({decimal(row.estimate)})" for row in weak.dropna(subset="estimate").itertuples()]
    unsure = [f"“{item}”" for item in own["item"][(own.ci_lower < bands.usable_from) & ~own["item"].isin(weak["item"])]]
    undefined = [f"“{item}”" for item in weak["item"][weak.estimate.isna()]]
    if low or unsure:
        minimum += f" ({cite.of_bands(bands.source)})" if len(rows) == len(own) else ""
    if low:
        sentences.append(f"It was below {minimum} for {listing(low, MOST_NAMED)}.")
    if unsure:
        sentences.append(
            f"For {listing(unsure, MOST_NAMED)}, the estimate reached {'that minimum' if low else minimum} but "
            "the interval extended below it."
        )
    return [*sentences, f"It was undefined for {listing(undefined, MOST_NAMED)}." if undefined else ""]


def reference_text(reference: Reference, cite: Citations) -> str:
    rule = {
        "majority": "the label that most coders chose",
        "unanimous": "the label on which all coders of a unit agreed",
        "median": "the coders' median label",
        "soft": "the smoothed share of coders, (k + 1) / (n + 2), who chose "
        + listing(
            [f"“{target}”" for target in dict.fromkeys(item.target for item in reference.items.values())], last="or"
        ),
    }.get(reference.method) or f"the most probable label under a model of each coder's errors ({cite('dawid1979')})"
    rows = "unit" if len(reference.items) == 1 else "unit-item pair"
    sentences = [f"The reference coding took {rule}."]
    if reference.n_decided:
        sentences.append(
            f"For {counted(reference.n_decided, rows)} the team decided the label in discussion; reliability was "
            "computed on the original ratings."
        )
    if reference.n_blank:
        why = (
            "lacked unanimity and got no label, so the remaining ones are easier"
            if reference.method == "unanimous"
            else "got no label because of a tie"
        )
        sentences.append(
            f"Of {counted(reference.n_rows, rows)}, "
            f"{reference.n_blank:,} ({percent(reference.n_blank / reference.n_rows)}) {why}."
        )
    elif reference.method != "soft":
        sentences.append(f"No {rows} was left without a label.")
    if reference.n_single:
        sentences.append(f"For {counted(reference.n_single, rows)} it rests on one coder.")
    return " ".join(sentences)
