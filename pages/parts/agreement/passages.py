"""Agreement on passages that each coder marked."""

from functools import partial

import streamlit as st

from pages.ui import frame, show
from pages.ui.controls import control, pick, remembered, sections, setting
from pages.ui.cutting import cut_buttons
from pages.ui.server import workspace
from reliability_core.data.wording import counted, percent, sentence_case, shorten
from reliability_core.output.views import passages as views
from reliability_core.output.views.pairs import confusion_chart
from reliability_core.output.views.side_by_side import disagreements_by_document, places_in, side_by_side
from reliability_core.project.passages import passage_agreement, passage_metric
from reliability_core.spans.result import SPAN_METRICS, SpanAgreement

MOST_DOCUMENTS_LISTED, PLACES_A_PAGE, CODERS_IN_SIGHT = 500, 25, 4


def among_coders() -> None:
    analysis = workspace().analysis
    result, metric = passage_agreement(analysis), passage_metric(analysis)
    with st.container(horizontal=True):
        with st.container(key="verdict"):
            show.answer(*views.verdict(result, metric))
        _choose_coefficient(result, metric)
    parts = {"Figures": partial(_figures, result, metric), "Side by side": partial(_viewer, result)}
    frame.redrawn_alone(sections)("passages", parts | {"All coefficients": partial(_everything, result)})


def _choose_coefficient(result: SpanAgreement, metric: str) -> None:
    work = workspace()
    if not (menu := st.popover("Coefficient", key="coefficient menu", on_change="rerun")).open:
        return
    with menu:
        control(
            st.selectbox,
            "Coefficient to report",
            metric,
            lambda new: work.choose(metric=None if new == result.recommendation.metric else new),
            "metric",
            options=result.available_metrics,
            format_func=lambda name: sentence_case(SPAN_METRICS[name].title),
            width=420,
        )
        label = "For overlap F1, two passages match when they share"
        setting(st.selectbox, label, "overlap", options=[0.1, 0.25, 0.5, 0.75, 0.9], format_func=percent)


def _figures(result: SpanAgreement, metric: str) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(views.results_chart(result, metric), "intervals")
        show.note(views.why_this_metric(result))
        frame.link("report", "Get the paragraph for a paper")
    with right:
        show.chart(confusion_chart(views.CONFUSION_TITLE, result.confusion()), "confusion")
        show.note(views.kinds_sentence(result))
    show.table(views.results_table(result, [metric]))
    show.table(views.kinds_table(result))
    show.note(" ".join(views.not_counted(result.spans)))
    cut_buttons()


def _everything(result: SpanAgreement) -> None:
    show.table(views.results_table(result))


def _viewer(result: SpanAgreement) -> None:
    spans = result.spans
    counts = workspace().analysis.cached(disagreements_by_document, result)[:MOST_DOCUMENTS_LISTED]
    numbers = {str(spans.documents[number]): int(number) for number in counts.index}

    def title(name: str) -> str:
        return f"{shorten(name, 50)} ({counted(counts[numbers[name]], 'disagreement')})"

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = pick("Document", list(numbers), "document", format_func=title, width=400)
        document = numbers[name]
        present = names = [coder for coder, did in zip(spans.coders, spans.worked[document], strict=True) if did]
        if len(present) > 2:
            names = remembered(st.multiselect, "Shown", "beside", present[:CODERS_IN_SIGHT], options=present) or present
        coders = list(map(spans.coders.index, names))
        places = places_in(result, document, coders)
        starts = list(range(0, len(places), PLACES_A_PAGE)) or [0]

        def stretch(start: int) -> str:
            return f"{start + 1} to {min(start + PLACES_A_PAGE, len(places))} of {len(places)}"

        start = pick("Places", starts, f"places in {name}", format_func=stretch, width=160)
    shown = side_by_side(result, document, coders, places[start : start + PLACES_A_PAGE])
    st.html(f'<div class="passages" tabindex="0">{shown}</div>')
    if document not in spans.texts:
        show.note("To read the passages, add this document's text on the Data page, as a .txt file of its name.")
