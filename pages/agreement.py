"""Do the coders agree?"""

from functools import partial

import streamlit as st

from pages.parts.agreement import coefficients, pairs
from pages.ui import frame, show
from pages.ui.confusion import beside_or_below
from pages.ui.controls import current, sections
from pages.ui.server import workspace
from reliability_core.output.views import agreement as views
from reliability_core.output.views import headline
from reliability_core.output.views.reading import not_counted

analysis = workspace().analysis
with st.container(horizontal=True):
    lead = st.container()
    coefficients.choose_coefficient()
result, metric = analysis.agreement(), analysis.metric
with lead:
    show.answer(*headline.verdict(result, metric))
    coefficients.offer_for_heavy_tails(result, metric)
    if result.ratings.models:
        frame.link("model", "Score the model against the humans")


@frame.redrawn_alone
def pictures() -> None:
    items = headline.weakest_first(result, metric)
    left, right = beside_or_below(result.panels[current("item", items)].scale)
    with left:
        show.chart(views.results_chart(result, metric), "intervals")
        show.note(headline.why_this_metric(result, metric))
        with st.container(horizontal=True):
            frame.link("report", "Get the paragraph for a paper")
            frame.link("meeting", "Discuss the disagreements")
    below = st.container()
    with right, show.refusals():
        pairs.confusion(result, items, below)


@frame.redrawn_alone
def details() -> None:
    parts = (
        {"Each pair": partial(pairs.all_pairs, result)} if result.n_coders > 2 and not result.ratings.anonymous else {}
    )
    parts["Each label"] = partial(coefficients.labels, result)
    parts["All coefficients"] = partial(coefficients.everything, result, metric)
    if result.ratings.grouping_columns:
        parts["By group"] = partial(coefficients.by_group, result, metric)
    sections("agreement", parts | {"Compare": partial(coefficients.compare, result, metric)})


pictures()
show.table(views.results_table(result, metric))
show.note(" ".join(not_counted(result.ratings)))
details()
