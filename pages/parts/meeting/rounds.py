"""An earlier round beside the one that is loaded."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, pick, uploader
from pages.ui.question import ask
from pages.ui.server import workspace
from reliability_core.data.errors import Question
from reliability_core.measures.result import Agreement
from reliability_core.meeting.rounds import compare_rounds, intra_coder
from reliability_core.output.views import meeting as views
from reliability_core.output.views.agreement import coefficients_table
from reliability_core.project.corrections.files import as_earlier_round, with_files
from reliability_core.project.study import Study
from reliability_core.sheets.files import SourceFile


def _set_earlier(study: Study | None) -> None:
    workspace().change(partial(replace, earlier=study))


def _receive(files: list[SourceFile]) -> None:
    project = workspace().project
    _set_earlier(with_files(project.earlier, files) if project.earlier else as_earlier_round(project.study, files))


def rounds() -> None:
    analysis = workspace().analysis
    earlier, occasions = analysis.project.earlier, analysis.ratings.occasions
    if earlier is None and occasions and len(occasions.names) > 1:
        _between_occasions(occasions.names)
        return
    if earlier is None:
        show.answer(
            "Did agreement improve?", "The loaded sheets are the later round. Add an earlier one to see the change."
        )
        uploader("Sheets of the earlier round", "earlier", _receive)
        return
    lead = st.container()
    uploader("More sheets of the earlier round. One with the same name replaces the old.", "earlier", _receive)
    button("Remove the earlier round", _set_earlier, None, icon=":material/delete:", help="Undo is on the Data page.")
    with lead, show.refusals():
        if earlier.refusal and analysis.settings.hide_names:
            show.answer("The earlier round's sheets need your attention.", "Show the coders' names to see why.")
            return
        if isinstance(earlier.refusal, Question):
            ask(earlier.refusal, earlier, _set_earlier)
            return
        _change(analysis.earlier_agreement(), analysis.agreement())


def _between_occasions(names: tuple[str, ...]) -> None:
    analysis, lead = workspace().analysis, st.container()
    with st.container(horizontal=True, width=480):
        first = pick("From", names[:-1], "first occasion")
        later = names[names.index(first) + 1 :]
        last = pick("To", later, "last occasion", later[-1])
    before, now = (analysis.cached(Agreement.at_occasion, analysis.agreement(), name) for name in (first, last))
    _change(before, now, lead, f"From “{first}” to “{last}”.")


def _change(before: Agreement, now: Agreement, lead: Any = None, detail: str = "") -> None:
    analysis = workspace().analysis
    rows = analysis.cached(compare_rounds, before, now, analysis.metric)
    with lead or st.container():
        show.answer(views.rounds_sentence(now, analysis.metric, rows), detail)
    show.chart(views.rounds_chart(now, rows), "rounds chart")
    show.table(views.rounds_table(now, rows))
    if len(own := analysis.cached(intra_coder, before, now)):
        show.heading("Each coder against themselves")
        show.table(coefficients_table(now, own, with_notes=False))
