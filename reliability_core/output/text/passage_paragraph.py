"""The methods text on marked passages."""

import math
from collections.abc import Iterator

from reliability_core.data.wording import counted, decimal, listing, percent, sentence_case, spelled_out
from reliability_core.output.text.citations import Citations
from reliability_core.output.text.paragraph import general_interval, software
from reliability_core.output.views import passages as views
from reliability_core.project.analysis import Analysis
from reliability_core.project.passages import passage_agreement, passage_metric, spans_of
from reliability_core.spans.reading.assemble import left_out_sentence
from reliability_core.spans.result import SPAN_METRICS, SpanAgreement


def passages_text(analysis: Analysis, cite: Citations) -> str:
    result, metric = passage_agreement(analysis), passage_metric(analysis)
    sentences = [
        *_design(analysis, result),
        f"Agreement was measured by {_measure(result, metric, cite)}.",
        *_interval(result, cite),
        *_findings(result, metric, cite),
        *views.tree_sentences(result, metric, past=True),
        views.kinds_sentence(result, "were"),
        software(cite),
    ]
    return " ".join(filter(None, sentences))


def _design(analysis: Analysis, result: SpanAgreement) -> Iterator[str]:
    spans, everything = result.spans, spans_of(analysis)
    who = spelled_out(result.n_coders, "coder")
    who = f"A team of {who}" if who[0].isdigit() else sentence_case(who)
    codes = spelled_out(len(spans.codes), "code")
    yield f"{who} {views.size_in_words(result)}, with {codes} and boundaries of their own."
    if not result.line.worked.all():
        yield "Each pair of coders was compared on the documents that both had worked on."
    further = [
        (len(everything.coders) - len(spans.coders), "further coder", None),
        (len(everything.codes) - len(spans.codes), "further code", None),
        (int((spans.worked.sum(1) == 1).sum()), "document with one coder", "documents with one coder"),
    ]
    if parts := [counted(*each) for each in further if each[0]]:
        yield f"The analysis leaves out {listing(parts)}."
    yield left_out_sentence(spans.left_out)


def _measure(result: SpanAgreement, metric: str, cite: Citations) -> str:
    pairs = ", averaged over the pairs of coders" if result.n_coders > 2 else ""
    if metric == "character_kappa":
        whose = (
            f"Cohen's kappa ({cite('cohen1960')})" if result.n_coders == 2 else f"Conger's kappa ({cite('conger1980')})"
        )
        return f"{whose} on whether each character was marked with each code, with disagreements summed over codes"
    if metric == "unitizing_alpha":
        return f"alpha for unitizing in its 2004 form ({cite('krippendorff2004')}), with the documents laid end to end"
    match = "the same code and the same boundaries"
    if metric == "overlap_f1":
        match = f"the same code and shared {percent(result.overlap)} or more of their union"
    return f"F1{pairs}, in which two passages matched if they had {match}; it does not correct for chance"


def _interval(result: SpanAgreement, cite: Citations) -> Iterator[str]:
    if result.rows("span_f1").ci_lower.notna().any():
        yield from general_interval(result.resampling, "whole documents", "gwet2008", cite, "one passage per code")
        yield "With so few documents, they are rough." if result.interval_caution else ""
    elif result.interval_caution:
        yield "There were too few documents for confidence intervals."


def _findings(result: SpanAgreement, metric: str, cite: Citations) -> Iterator[str]:
    bands, estimate = SPAN_METRICS[metric].bands, result.point(metric)
    called = ""
    if bands and not math.isnan(estimate):
        called = f", which is conventionally called {bands.name_of(estimate)} ({cite(bands.work)})"
    yield f"Overall, {SPAN_METRICS[metric].title} was {views.overall(result, metric)}{called}."
    if len(rows := views.weakest_codes(result, metric)) > 1:
        lowest, highest = (f"{decimal(row.estimate)} for “{row['item']}”" for row in (rows.iloc[0], rows.iloc[-1]))
        yield f"It ran from {lowest} to {highest}."
    others = [each for each in result.available_metrics if each != metric]
    titles = {
        each: views.title(result, each) + (" (2004 form)" if each == "unitizing_alpha" else "") for each in others
    }
    yield sentence_case(listing([f"{title} was {views.overall(result, each)}" for each, title in titles.items()])) + "."
