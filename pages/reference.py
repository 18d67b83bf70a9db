"""Collapse the coders into one reference."""

from collections.abc import Callable

import streamlit as st

from pages.ui import frame, show
from pages.ui.collapsing import choose_method
from pages.ui.confusion import heatmap, units
from pages.ui.controls import pick, sections
from pages.ui.server import workspace
from pages.ui.text import literal
from reliability_core.data.csv_file import csv_bytes
from reliability_core.meeting.review import review_notes
from reliability_core.meeting.units import describe_units
from reliability_core.output.views import reference as views
from reliability_core.output.views.meeting import units_table
from reliability_core.output.writers.excel import frame_workbook
from reliability_core.reference.collapse import compare_methods
from reliability_core.reference.own import against_reference

analysis = workspace().analysis
show.answer(*views.voters_ceiling(analysis))
choose_method()
reference = analysis.reference()


def blanks() -> None:
    rows = reference.blanks()
    frame.link("meeting", "Decide them in a meeting")
    show.table(units_table(describe_units(reference.ratings, rows.head(show.MOST_ROWS))), len(rows))


def other_methods() -> None:
    target = analysis.settings.target
    rows = analysis.cached(compare_methods, reference.ratings, target)
    show.table(views.methods_table(rows))


def own_reference() -> None:
    name = pick("Final or gold coding", analysis.study.ratings.references, "own reference")
    own = analysis.cached(against_reference, reference, analysis.everything, name)
    show.sentence(views.own_reference_sentence(name, own))
    show.download(
        f"“{literal(name)}” as a reference sheet (CSV)", lambda: csv_bytes(own.sheet), "reference.csv", key="own sheet"
    )
    if len(own.differing):
        show.table(views.differing_table(name, own))


def error_rates() -> None:
    with st.container(horizontal=True):
        item = pick("Item", reference.methods["dawid_skene"], "item")
        model = reference.items[item].model
        assert model is not None
        coder = pick("Coder", analysis.in_shown_order(model.coders), "estimated coder")
    show.sentence(f"For each true label, the estimated chance that {coder} gives each label.")
    if labels := heatmap("estimated cell", f"Estimated confusions of {coder}", model.confusion(coder), shares=True):
        where = f"“{labels[0]}” in the reference and “{labels[1]}” from {coder}"
        units(reference.ratings, item, reference.units_in_cell(item, coder, *labels), where)


show.sentence(" ".join([views.outcome(reference), *reference.notes(most_named=5)]))
show.warning(*review_notes(analysis.project.review))
with st.container(horizontal=True):
    show.download("Reference sheet (CSV)", lambda: csv_bytes(reference.to_frame()), "reference.csv", type="primary")
    show.download("As Excel", lambda: frame_workbook("Reference", reference.to_frame()), "reference.xlsx")

parts: dict[str, Callable[[], None]] = {"Left blank": blanks} if reference.n_blank else {}
if "dawid_skene" in reference.methods:
    parts["Each coder's errors"] = error_rates
if analysis.study.ratings.references:
    parts = {"In your sheets": own_reference} | parts
parts["Other methods"] = other_methods
parts["The sheet"] = lambda: show.table(views.sheet_table(reference, show.MOST_ROWS), reference.n_rows)
sections("reference", parts)
