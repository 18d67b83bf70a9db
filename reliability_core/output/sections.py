"""The sections of a report, as blocks."""

from dataclasses import replace

import pandas as pd

from reliability_core.data.errors import MAX_LABELS, InputError
from reliability_core.measures.pools import covering
from reliability_core.measures.result import Agreement
from reliability_core.meeting.agenda import split_units
from reliability_core.meeting.code_tree import code_tree
from reliability_core.meeting.rounds import compare_rounds
from reliability_core.meeting.units import describe_units
from reliability_core.output.document import Block, Figure, Heading, Paragraph, Table
from reliability_core.output.views import agreement as agreement_views
from reliability_core.output.views import meeting as meeting_views
from reliability_core.output.views import model as model_views
from reliability_core.output.views import model_charts
from reliability_core.output.views import pairs as pair_views
from reliability_core.output.views.code_sets import tree_table
from reliability_core.output.views.headline import weakest_first
from reliability_core.output.views.reading import log_table
from reliability_core.output.views.room import votes_table
from reliability_core.project.analysis import Analysis
from reliability_core.validation.result import Validation

MOST_PRINTED_MATRICES = 6
Blocks = list[Block]


def agreement_blocks(result: Agreement, metric: str) -> Blocks:
    """The results, and the confusions of the weakest items."""
    blocks: Blocks = [
        agreement_views.results_table(result, metric),
        Figure("intervals", agreement_views.results_chart(result, metric)),
    ]
    if result.trees:
        blocks.append(tree_table(result, code_tree(result)))
    if result.n_coders > 2 and not result.ratings.anonymous:
        for number, pool in enumerate(covering(result.pools), 1):
            name = "pairs" if number == 1 else f"pairs-{number}"
            blocks.append(Figure(name, pair_views.pairs_chart(result, pool)))
    for rank, item in enumerate(weakest_first(result, metric)):
        blocks += _confusion_blocks(result, item, is_printed=rank < MOST_PRINTED_MATRICES)
    return blocks


def _confusion_blocks(result: Agreement, item: str, is_printed: bool) -> Blocks:
    panel = result.panels[item]
    name = f"confusion-{list(result.panels).index(item) + 1}"
    on_item = f" on “{item}”" if len(result.panels) > 1 else ""
    is_pair = result.n_coders == 2 and not result.ratings.anonymous
    blocks: Blocks = []
    if (panel.scale.is_continuous or panel.scale.is_measured) and is_printed and not result.ratings.anonymous:
        first = pair_views.partners(result, item)[0]
        second = pair_views.partners(result, item, first)[0]
        kinds = zip(("scatter", "bland-altman"), pair_views.scores_of_pair(result, first, second, item), strict=True)
        blocks += [Figure(f"{name}-{kind}", replace(chart, title=chart.title + on_item)) for kind, chart in kinds]
    if panel.scale.is_continuous or panel.n_labels > MAX_LABELS:
        return blocks
    if is_pair:
        first, second = (result.ratings.coders[code] for code in panel.item.coders)
        title, counts = f"Labels of the two coders{on_item}", result.confusion(first, second, item)
    else:
        title = f"Labels given to one unit by each two coders{on_item}, counted both ways"
        counts = result.confusion_among_all(item)
    return blocks + _matrix(name, title, counts, is_printed and not blocks)


def _matrix(name: str, title: str, counts: pd.DataFrame, is_printed: bool) -> Blocks:
    """A shaded table where it fits a page, and a figure where it does not."""
    table = pair_views.matrix_table(name, title, counts, is_data=not is_printed)
    if not is_printed:
        return [table]
    return [table, Figure(name, pair_views.confusion_chart(title, counts), is_extra=not table.is_data)]


def model_blocks(result: Validation, epsilon: float, random_sample: bool) -> Blocks:
    blocks: Blocks = [model_views.main_scores_table(result, result.models)]
    if len(result.humans) > 1:
        blocks.append(model_views.verdicts_table(result, result.models))
    if len(result.models) > 1:
        blocks += model_views.ranking_tables(result)
    for number, model in enumerate(result.models, 1):
        if len(result.humans) > 1:
            blocks += _ceiling_blocks(result, model, number, epsilon)
        blocks.append(Figure(f"kappa-{number}", model_charts.kappa_chart(result, model), is_extra=True))
        blocks += _error_blocks(result, model, number)
        if random_sample and not result.ratings.selected_for_errors:
            rows = result.prevalence(model, random_sample=True)
            if len(rows):
                blocks.append(_of_model(model_views.prevalence_table(result, rows), model, number))
    blocks.append(model_views.scores_table(result, result.scores, is_data=True))
    blocks.append(model_views.failures_table(result.failures))
    return blocks


def _ceiling_blocks(result: Validation, model: str, number: int, epsilon: float) -> Blocks:
    test = model_views.alt_test_table(result.alt_test(model, epsilon=epsilon))
    ceilings = [
        Figure(
            f"ceiling-{number}" + (f"-{place}" if place > 1 else ""), model_charts.ceiling_chart(result, model, item)
        )
        for place, item in enumerate(result.summary_items, 1)
    ]
    return [
        *ceilings,
        Figure(f"gap-{number}", model_charts.gap_chart(result, model), is_extra=True),
        replace(_of_model(test, model, number), is_data=True),
    ]


def _error_blocks(result: Validation, model: str, number: int) -> Blocks:
    blocks: Blocks = []
    is_only_item = len(result.items) == 1
    for index, item in enumerate(result.items, 1):
        answers = result.answers(model, item)
        if len(answers.scored) and answers.counts_matches:
            title = f"{model} against the reference" + ("" if is_only_item else f" on “{item}”")
            blocks += _matrix(f"model-{number}-confusion-{index}", title, result.confusion(model, item), is_only_item)
        if index <= MOST_PRINTED_MATRICES and len(bins := result.calibration(model, item)):
            name = f"model-{number}-calibration-{index}"
            blocks.append(Figure(name, model_charts.calibration_chart(bins), is_extra=True))
    return blocks


def _of_model(table: Table, model: str, number: int) -> Table:
    return replace(table, name=f"{table.name}-{number}", title=f"{table.title}: {model}")


def rounds_blocks(analysis: Analysis) -> Blocks:
    if analysis.project.earlier is None:
        return []
    try:
        rows = compare_rounds(analysis.earlier_agreement(), analysis.agreement(), analysis.metric)
    except InputError as error:
        return [Heading("Change between rounds"), Paragraph(str(error))]
    return [Heading("Change between rounds"), meeting_views.rounds_table(analysis.agreement(), rows)]


def data_tables(analysis: Analysis) -> list[Table]:
    """What only the workbook and the archive hold."""
    reference = Table.of("reference", "Reference", analysis.reference().to_frame(), is_data=True)
    log = log_table(analysis.study.ratings.log, analysis.settings.hide_names)
    votes = [votes_table(analysis.project)] if analysis.project.rooms else []
    if not analysis.has_team:
        return [reference, *votes, log]
    result = analysis.agreement()
    tables = [
        agreement_views.coefficients_table(result, result.metrics, is_data=True),
        agreement_views.labels_table(result, result.categories, is_data=True),
    ]
    if not result.ratings.anonymous:
        tables.append(pair_views.pairs_table(result))
    split = describe_units(result.ratings, split_units(result))
    disagreements = meeting_views.units_table(split, "Disagreements, most split first", is_data=True)
    return [*tables, reference, disagreements, *votes, log]
