"""What the methods text adds for a rater study. Each part is there only where the data call for it."""

from collections.abc import Iterator

import pandas as pd

from reliability_core.data.wording import (
    counted,
    decimal,
    listing,
    percent,
    quoted,
    significant,
    with_interval,
)
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.result import Agreement
from reliability_core.output.text.citations import Citations
from reliability_core.output.views.headline import figure
from reliability_core.output.views.raters import in_units, on_item, screening_sentence, variance_shares
from reliability_core.output.views.scorecard import PASS_FIGURES, STANDARDS, findings, mark_in_words, usual_figure
from reliability_core.project.analysis import Analysis
from reliability_core.raters.measurement import limits_of_agreement, measured_panels, measurement_error
from reliability_core.raters.occasions import ALL_CODERS, within_coders
from reliability_core.raters.scorecard import Scorecard
from reliability_core.raters.screening import screening, screening_items

MOST_ITEMS_IN_WORDS = 6


def rater_sentences(analysis: Analysis, cite: Citations) -> Iterator[str]:
    result = analysis.agreement()
    if result.ratings.repeated_subjects is not None and not result.ratings.anonymous:
        yield from within_sentences(result, analysis.cached(within_coders, result))
    if measured_panels(result):
        yield from _measurement(analysis, result, cite)
    if screening_items(result):
        for row in screening(result).itertuples():
            yield f"{screening_sentence(result, row, past=True).removesuffix('.')} ({cite('cicchetti1990')})."


def within_sentences(result: Agreement, rows: pd.DataFrame) -> Iterator[str]:
    for row in rows[rows.coder == ALL_CODERS].head(MOST_ITEMS_IN_WORDS).itertuples():
        own = rows.estimate[(rows["item"] == row.item) & (rows.coder != ALL_CODERS)].dropna()
        span = f", and for single coders from {decimal(own.min())} to {decimal(own.max())}" if len(own) > 1 else ""
        value = with_interval(row.estimate, row.ci_lower, row.ci_upper, result.resampling.conf_level)
        title = METRICS[row.metric].title if METRICS[row.metric].icc_form else result.title(row.metric, row.item)
        yield f"Within coders, across occasions, {title}{on_item(result, row.item)} was {value}{span}."


def _measurement(analysis: Analysis, result: Agreement, cite: Citations) -> Iterator[str]:
    rows = analysis.cached(measurement_error, result, analysis.icc)
    rows = rows[rows.note == ""].head(MOST_ITEMS_IN_WORDS)
    limits = analysis.cached(limits_of_agreement, result).dropna(subset="bias")
    for row, shares in zip(rows.itertuples(), variance_shares(rows).to_numpy(), strict=True):
        scope = on_item(result, row.item)
        if result.panels[row.item].scale.is_logarithmic:
            scope += ", in logarithms,"
        if not METRICS[analysis.metric].icc_form and (icc := result.row(analysis.icc, row.item)).is_defined:
            yield f"The {result.title(icc.metric, row.item)}{on_item(result, row.item)} was {figure(result, icc)}."
        sources = zip(shares, ("units", "coders", "error"), strict=True)
        parts = listing([f"{percent(share)} to {source}" for share, source in sources if pd.notna(share)])
        yield f"Of the variance{scope.removesuffix(',')}, {parts.replace(' to ', ' was due to ', 1)}."
        yield (
            f"The standard error of measurement{scope} was {in_units(result, row, 'sem')}, and the smallest detectable "
            f"change {in_units(result, row, 'sdc')} ({cite('devet2006')})."
        )
        if len(own := limits[limits["item"] == row.item]):
            yield f"{_limits(result, own)} ({cite('bland1999')})."


def _limits(result: Agreement, rows: pd.DataFrame) -> str:
    if result.n_coders > 2:
        span = f"{significant(rows.low.min())} to {significant(rows.high.max())}"
        pairs = f"the {counted(len(rows), 'pair')} of coders who shared three or more units"
        return f"The 95% limits of agreement of {pairs} lay within {span}"
    (row,) = rows.itertuples()
    return (
        f"The mean difference between the coders was {in_units(result, row, 'bias')}, with 95% limits of agreement of "
        f"{in_units(result, row, 'low')} and {in_units(result, row, 'high')}"
    )


def scorecard_text(card: Scorecard) -> str:
    mark = f", with a pass mark at {mark_in_words(card.pass_mark)}" if card.pass_mark else ""
    items = list(card.comparisons)[:MOST_ITEMS_IN_WORDS]
    sentences = [sentence for item in items for sentence in _scorecard_of_item(card, item)]
    return " ".join([f"Each coder was compared with {STANDARDS[card.against]}{mark}.", *sentences])


def _scorecard_of_item(card: Scorecard, item: str) -> Iterator[str]:
    rows = card.overall(item)
    names = {name: PASS_FIGURES[name] for name in (usual_figure(card, item), "within_tolerance", "kappa")}
    names["within_tolerance"] = f"agreement within {card.tolerance_on(item) or 0:g}"
    names["kappa"] = "quadratically weighted kappa" if card.is_ordered(item) else "kappa"
    spans = []
    for name, title in names.items():
        if len(values := rows[name].dropna()):
            ends = dict.fromkeys(map(decimal if name == "kappa" else percent, (values.min(), values.max())))
            spans.append(f"{title} was {' to '.join(ends)}")
    scope = f"On {quoted([item])}" if len(card.comparisons) > 1 else "Across coders"
    yield f"{scope}, {listing(spans)}." if spans else f"{scope}, the scores did not vary."
    if len(judged := rows.passed.dropna()):
        yield f"The pass mark was reached by {judged.sum():,} of {len(judged):,} coders."
    elif card.pass_mark:
        yield "The pass mark did not apply to it."
    flagged = [f"{coder} ({words})" for coder, words in zip(rows.coder, findings(rows), strict=True) if words]
    if flagged:
        yield f"Beyond chance at the 1% level, {listing(flagged, 8)} stood out."
