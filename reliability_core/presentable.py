"""Results print as a readable summary and offer their figures, which the output layer makes when first asked."""

from importlib import import_module
from typing import Any


class Presentable:
    def _document(self) -> Any:
        return import_module("reliability_core.output.notebook").document_of(self)

    def figures(self) -> dict[str, Any]:
        """Plotly figures by name."""
        return self._document().plotly_figures()

    def __repr__(self) -> str:
        return self._document().text()

    def _repr_html_(self) -> str:
        return self._document().html()
