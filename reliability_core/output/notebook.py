"""How results show themselves in a notebook or a terminal."""

from dataclasses import dataclass
from html import escape
from typing import Any

from reliability_core.measures.result import Agreement
from reliability_core.output import sections
from reliability_core.output.document import Figure, Table
from reliability_core.output.views import agreement as agreement_views
from reliability_core.output.views import model as model_views
from reliability_core.output.views.reading import not_counted
from reliability_core.output.writers.html_table import html_table
from reliability_core.validation.result import Validation


@dataclass(frozen=True)
class Summary:
    result: Agreement | Validation
    sentences: list[str]
    tables: list[Table]

    def text(self) -> str:
        return "\n\n".join(["\n".join(self.sentences), *(table.text() for table in self.tables)])

    def html(self) -> str:
        parts = [*(f"<p>{escape(sentence)}</p>" for sentence in self.sentences), *map(html_table, self.tables)]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def plotly_figures(self) -> dict[str, Any]:
        from reliability_core.output.charts.interactive import to_plotly

        result = self.result
        blocks = (
            sections.agreement_blocks(result, _main_metric(result))
            if isinstance(result, Agreement)
            else sections.model_blocks(result, 0.2, False)
        )
        return {block.name: to_plotly(block.chart) for block in blocks if isinstance(block, Figure)}


def _main_metric(result: Agreement) -> str:
    metric = result.recommendation[0]
    return metric if metric in set(result.metrics.metric) else result.metrics.metric[0]


def document_of(result: Agreement | Validation) -> Summary:
    if isinstance(result, Agreement):
        table = agreement_views.coefficients_table(result, result.metrics, with_notes=False)
        sentences = [*agreement_views.verdict(result, _main_metric(result)), *not_counted(result.ratings)]
        return Summary(result, sentences, [table])
    sentences = [" ".join(model_views.model_verdict(result, model)) for model in result.models]
    tables = [model_views.main_scores_table(result, result.models), model_views.verdicts_table(result, result.models)]
    return Summary(result, [*sentences, *result.notes, *not_counted(result.ratings)], tables)
