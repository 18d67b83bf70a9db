"""A project's marked passages, under its choices."""

from reliability_core.data.errors import InputError
from reliability_core.data.spans import Spans
from reliability_core.project.aliases import Aliases
from reliability_core.project.analysis import Analysis, Names
from reliability_core.spans.result import SpanAgreement


def spans_of(analysis: Analysis) -> Spans:
    study = analysis.study
    if study.spans is None:
        raise study.refusal or InputError("These are ratings of fixed units, not marked passages. Use agreement().")
    return study.spans


def passage_agreement(analysis: Analysis) -> SpanAgreement:
    spans, settings = spans_of(analysis), analysis.settings
    coders = analysis.in_shown_order(spans.team if settings.coders is None else settings.coders)
    chosen = analysis.cached(_selected, spans, coders, settings.items, analysis.aliases)
    result = analysis.cached(SpanAgreement, chosen, settings.overlap, analysis.resampling)
    _ = result.line  # so that a refusal comes now
    return result


def _selected(spans: Spans, coders: list[str], codes: Names | None, aliases: Aliases) -> Spans:
    return spans.select(coders, codes).rename_coders(aliases)


def passage_metric(analysis: Analysis) -> str:
    result, chosen = passage_agreement(analysis), analysis.settings.metric
    return chosen if chosen and chosen in result.available_metrics else result.recommendation.metric
