"""Agreement on marked passages as sentences, tables and charts."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.spans import Spans
from reliability_core.data.wording import counted, decimal, listing, percent, quoted, sentence_case, with_interval
from reliability_core.measures.coefficients.bands import KRIPPENDORFF
from reliability_core.output.charts.specs import Intervals
from reliability_core.output.document import Block, Figure, Table
from reliability_core.output.views.code_sets import only_below_sentences
from reliability_core.output.views.common import interval_chart, interval_column, interval_note, item_title
from reliability_core.output.views.pairs import confusion_chart, matrix_table
from reliability_core.spans.disagreements import Kind
from reliability_core.spans.reading.assemble import left_out_sentence
from reliability_core.spans.result import NEEDS_LENGTHS, SPAN_METRICS, SpanAgreement

MOST_WEAK_NAMED = 3
CONFUSION_TITLE = "Passages by each coder's code"


def summary(spans: Spans) -> tuple[str, str]:
    roles = {"Coders": spans.humans, "Models": spans.models, "References": spans.references, "Codes": spans.codes}
    return f"Read {spans.size_in_words}.", " ".join(
        f"{role}: {listing(own, 10)}." for role, own in roles.items() if own
    )


def not_counted(spans: Spans) -> list[str]:
    sentences = [left_out_sentence(spans.left_out)]
    if len(spans.coders) > 1 and len(alone := spans.documents[~spans.is_shared]):
        sentences.append(f"Not compared, as only one coder worked on them: {quoted(alone, 3)}.")
    return list(filter(None, sentences))


def points_to_check(spans: Spans) -> list[str]:
    slips = [f"The code “{slip}” may be a slip for “{code}”. If so, merge them." for slip, code in spans.likely_slips]
    return [*slips, *(str(entry) for entry in spans.log if entry.check), *not_counted(spans)]


def coverage_table(spans: Spans) -> Table:
    n_passages = np.bincount(spans.rows.coder, minlength=len(spans.coders))
    columns = {"Coder": spans.coders, "Passages": n_passages, "Documents": spans.worked.sum(0)}
    columns["Shared"] = spans.worked[spans.is_shared].sum(0)
    return Table.of("coverage", "Who marked what", columns, "Shared = documents that someone else worked on too.")


def codes_table(spans: Spans) -> Table:
    counts = dict(zip(spans.codes, np.bincount(spans.rows.code, minlength=len(spans.codes)), strict=True))
    codes = spans.tree.in_order(spans.codes)
    columns = {"Code": list(map(spans.tree.indented, codes)), "Passages": [counts.get(code, 0) for code in codes]}
    return Table.of("codes", "Codes", columns)


def title(result: SpanAgreement, metric: str) -> str:
    from_overlap = f" (from {percent(result.overlap)})" if metric == "overlap_f1" else ""
    return SPAN_METRICS[metric].title + from_overlap


def overall(result: SpanAgreement, metric: str) -> str:
    row = result.rows(metric).iloc[-1]
    return with_interval(row.estimate, row.ci_lower, row.ci_upper, result.resampling.conf_level)


def size_in_words(result: SpanAgreement) -> str:
    passages, documents = counted(len(result.line.rows), "passage"), counted(result.n_documents, "document")
    return f"marked {passages} in {documents}"


def weakest_codes(result: SpanAgreement, metric: str) -> pd.DataFrame:
    rows = result.rows(metric)[:-1]
    return rows[~rows["item"].isin(list(result.line.families))].dropna(subset="estimate").sort_values("estimate")


def verdict(result: SpanAgreement, metric: str) -> tuple[str, str]:
    bands, estimate = SPAN_METRICS[metric].bands, result.point(metric)
    band = f": {bands.name_of(estimate)}" if bands and not np.isnan(estimate) else ""
    scope = " over all codes" if len(result.spans.codes) > 1 else ""
    details = [f"{counted(result.n_coders, 'coder')} {size_in_words(result)}.", result.interval_caution]
    codes = weakest_codes(result, metric)
    weakest = codes[codes.estimate < estimate - 1e-9][:MOST_WEAK_NAMED]
    if len(codes) > 1 and len(weakest):
        names = [f"{row.item} ({decimal(row.estimate)})" for row in weakest.itertuples()]
        details.append(f"Weakest: {listing(names)}.")
    details += [*tree_sentences(result, metric), result.rows(metric).note.iloc[-1] if np.isnan(estimate) else ""]
    lead = f"{sentence_case(title(result, metric))}{scope} is {overall(result, metric)}{band}."
    return lead, " ".join(filter(None, details))


def tree_sentences(result: SpanAgreement, metric: str, past: bool = False) -> list[str]:
    rows = result.rows(metric)[:-1]
    rows = rows.assign(code=rows["item"], parent=rows["item"].map(result.spans.tree.parents))
    return only_below_sentences(rows, (SPAN_METRICS[metric].bands or KRIPPENDORFF).usable_from, past)


def why_this_metric(result: SpanAgreement) -> str:
    metric, reason = result.recommendation
    advice = f"{sentence_case(SPAN_METRICS[metric].title)} is recommended here: {reason}."
    return advice if result.line.are_lengths_known else f"{advice} Kappa, like alpha, is not given: {NEEDS_LENGTHS}."


def kinds_sentence(result: SpanAgreement, verb: str = "are") -> str:
    kinds = result.kinds
    total = sum(kinds.values()) - kinds[Kind.SAME]
    if not total:
        return f"There {verb} no disagreements."
    among = " between pairs of coders" if result.n_coders > 2 else ""
    shares = {kind: percent(count / total) for kind, count in kinds.items()}
    return (
        f"Of {counted(total, 'disagreement')}{among}, {shares[Kind.ANOTHER_CODE]} {verb} another code, "
        f"{shares[Kind.ANOTHER_BOUNDARY]} another boundary, and {shares[Kind.MISSED]} a passage that one coder missed."
    )


def results_table(result: SpanAgreement, metrics: list[str] | None = None, name: str = "results") -> Table:
    metrics = metrics or [each for each in result.requested if each in result.available_metrics] or ["span_f1"]
    first = result.rows(metrics[0])
    codes = [*map(result.spans.tree.indented, first["item"][:-1]), item_title(first["item"].iloc[-1])]
    columns = {"Code": codes, "Passages": first.n_passages}
    for metric in metrics:
        rows, own = result.rows(metric), sentence_case(SPAN_METRICS[metric].title)
        columns[own] = rows.estimate
        if rows.ci_lower.notna().any():
            columns |= interval_column(
                rows, result.resampling, title=own.removesuffix(" on characters") * (len(metrics) > 1)
            )
    parents = "A parent is present wherever a code below it is, and is not counted again overall." * bool(
        result.line.families
    )
    drawn = f"{interval_note(result.resampling)} Whole documents are drawn." * bool(first.ci_lower.notna().any())
    return Table.of(
        name, "Agreement by code", columns, " ".join(filter(None, [drawn, result.interval_caution, parents]))
    )


def results_chart(result: SpanAgreement, metric: str) -> Intervals:
    rows, own = result.rows(metric), sentence_case(title(result, metric))
    return interval_chart(f"{own} by code", own, rows["item"], rows, bands=SPAN_METRICS[metric].bands)


def kinds_table(result: SpanAgreement) -> Table:
    """A case of two codes counts for each."""
    cases, n_codes = result.cases, len(result.spans.codes)
    columns: dict[str, Any] = {"Code": result.spans.codes}
    for kind in Kind:
        own = cases[cases.kind == kind]
        codes = np.append(own.code_a, own.code_b[own.code_a != own.code_b])
        columns[sentence_case(str(kind))] = np.bincount(codes[codes >= 0], minlength=n_codes)
    note = "Summed over the pairs of coders. Where two codes meet, the case counts for each."
    return Table.of("kinds", "Kinds of disagreement", columns, note)


def result_blocks(result: SpanAgreement, metric: str) -> list[Block]:
    others = [each for each in result.available_metrics if each != metric]
    counts = result.confusion()
    matrix = matrix_table("confusion", CONFUSION_TITLE, counts)
    return [
        results_table(result, [metric]),
        Figure("intervals", results_chart(result, metric)),
        replace(results_table(result, others, "other-measures"), title="The other measures by code"),
        kinds_table(result),
        matrix,
        Figure("confusion", confusion_chart(CONFUSION_TITLE, counts), is_extra=not matrix.is_data),
    ]
