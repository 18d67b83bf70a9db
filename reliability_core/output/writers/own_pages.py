"""The scorecard that each coder is handed."""

from reliability_core.output.views.scorecard import own_page
from reliability_core.project.saving import file_names
from reliability_core.raters.scorecard import Scorecard


def own_document(card: Scorecard, coder: str) -> bytes:
    from reliability_core.output.writers.word import word_document  # slow to import

    return word_document(f"Scorecard of {coder}", own_page(card, coder))


def own_pages(card: Scorecard) -> dict[str, bytes]:
    return {name: own_document(card, coder) for coder, name in file_names(card.coders, ".docx").items()}
