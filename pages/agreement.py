"""Do the coders agree?"""

from functools import partial

import streamlit as st

from pages.parts.agreement import coefficients, pairs, passages, raters
from pages.ui import frame, show
from pages.ui.confusion import beside_or_below
from pages.ui.controls import button, current, sections
from pages.ui.server import workspace
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.result import Agreement
from reliability_core.meeting.code_tree import code_tree
from reliability_core.output.views import agreement as views
from reliability_core.output.views import headline
from reliability_core.output.views.code_sets import sets_sentence, tree_sentence, tree_table
from reliability_core.output.views.reading import not_counted

work = workspace()
analysis = work.analysis


def one_human() -> None:
    show.answer(
        "It takes two humans to measure agreement among coders.",
        "A model is scored against the human on the Model page, where its unusable answers count as wrong.",
    )
    frame.link("model", "Score the model")
    button("Count models as coders all the same", partial(work.choose, coders=analysis.coders), type="tertiary")


def pictures(result: Agreement, metric: str) -> None:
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


def details(result: Agreement, metric: str) -> None:
    parts = raters.rater_tabs(result, metric)
    if result.n_coders > 2 and not result.ratings.anonymous:
        parts["Each pair"] = partial(pairs.all_pairs, result)
    parts["Each label"] = partial(coefficients.labels, result)
    parts["All coefficients"] = partial(coefficients.everything, result, metric)
    if result.ratings.grouping_columns:
        parts["By group"] = partial(coefficients.by_group, result, metric)
    sections("agreement", parts | {"Compare": partial(coefficients.compare, result, metric)})


def among_coders() -> None:
    with st.container(horizontal=True):
        lead = st.container(key="verdict")
        coefficients.choose_coefficient()
    result, metric = analysis.agreement(), analysis.metric
    with lead:
        show.answer(*headline.verdict(result, metric))
        coefficients.offer_for_heavy_tails(result, metric)
        if result.ratings.models and analysis.can_validate:
            frame.link("model", "Score the model against the humans")
    if METRICS[metric].icc_form:
        raters.choose_icc()
    raters.conflicts(result)
    if result.has_code_sets:
        show.sentence(sets_sentence(result))
    if result.trees:
        show.sentence(tree_sentence(analysis.cached(code_tree, result)))
    frame.redrawn_alone(pictures)(result, metric)
    show.table(views.results_table(result, metric))
    if result.trees:
        show.heading((table := tree_table(result, analysis.cached(code_tree, result))).title)
        show.table(table)
    show.note(" ".join(not_counted(result.ratings)))
    frame.redrawn_alone(details)(result, metric)


if analysis.study.is_marked:
    passages.among_coders()
elif analysis.is_retest:
    raters.retest()
elif analysis.has_team or analysis.settings.coders is not None:
    among_coders()
else:
    one_human()
