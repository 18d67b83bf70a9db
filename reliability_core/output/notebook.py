"""Results that show themselves in a notebook or a terminal, and offer their figures."""

from html import escape
from typing import Any

from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.result import Agreement
from reliability_core.output import sections
from reliability_core.output.document import Block, Figure, Table
from reliability_core.output.views import agreement as agreement_views
from reliability_core.output.views import model as model_views
from reliability_core.output.views import passages as passage_views
from reliability_core.output.views.headline import verdict
from reliability_core.output.views.reading import not_counted
from reliability_core.output.writers.html_table import html_table
from reliability_core.project.settings import DEFAULTS
from reliability_core.spans.result import SpanAgreement
from reliability_core.validation.result import Validation


class Presentation:
    def _summary(self) -> tuple[list[str], list[Table]]:
        raise NotImplementedError

    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def figures(self) -> dict[str, Any]:
        """Plotly figures by name."""
        from reliability_core.output.charts.interactive import to_plotly

        return {block.name: to_plotly(block.chart) for block in self._blocks() if isinstance(block, Figure)}

    def __repr__(self) -> str:
        sentences, tables = self._summary()
        return "\n\n".join(["\n".join(sentences), *(table.text() for table in tables)])

    def _repr_html_(self) -> str:
        sentences, tables = self._summary()
        parts = [*(f"<p>{escape(sentence)}</p>" for sentence in sentences), *map(html_table, tables)]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class AgreementResult(Presentation, Agreement):
    """What ``agreement`` returns. ``metrics`` is its main table."""

    @property
    def _main_metric(self) -> str:
        computed = [metric for metric in self.metrics.metric if metric in METRICS] or ["krippendorff"]
        return self.recommendation.metric if self.recommendation.metric in computed else computed[0]

    def _summary(self) -> tuple[list[str], list[Table]]:
        sentences = [*verdict(self, self._main_metric), *not_counted(self.ratings)]
        return sentences, [agreement_views.coefficients_table(self, self.metrics, with_notes=False)]

    def _blocks(self) -> list[Block]:
        return sections.agreement_blocks(self, self._main_metric)


class ValidationResult(Presentation, Validation):
    """What ``validate_sample`` returns. ``verdicts`` and ``scores`` are its main tables."""

    def _summary(self) -> tuple[list[str], list[Table]]:
        verdicts = [" ".join(model_views.model_verdict(self, model)) for model in self.models]
        tables = [model_views.main_scores_table(self, self.models), model_views.verdicts_table(self, self.models)]
        return [*verdicts, *self.notes, *not_counted(self.ratings)], tables

    def _blocks(self) -> list[Block]:
        return sections.model_blocks(self, DEFAULTS.epsilon, random_sample=False)


class SpanResult(Presentation, SpanAgreement):
    """What ``span_agreement`` returns. ``metrics`` is its main table."""

    def _summary(self) -> tuple[list[str], list[Table]]:
        sentences = [*passage_views.verdict(self, self.recommendation.metric), *passage_views.not_counted(self.spans)]
        return sentences, [passage_views.results_table(self)]

    def _blocks(self) -> list[Block]:
        return passage_views.result_blocks(self, self.recommendation.metric)


def presented_agreement(result: Agreement) -> AgreementResult:
    presented = object.__new__(AgreementResult)
    vars(presented).update(vars(result))  # with all that is computed already
    return presented


def presented_validation(result: Validation) -> ValidationResult:
    presented = object.__new__(ValidationResult)
    vars(presented).update(vars(result))
    return presented
