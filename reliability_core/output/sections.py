"""The sections of a report, as blocks."""

import pandas as pd

from reliability_core.data.errors import MAX_LABELS, InputError
from reliability_core.measures.result import Agreement
from reliability_core.meeting.agenda import split_units
from reliability_core.meeting.rounds import compare_rounds
from reliability_core.meeting.units import describe_units
from reliability_core.output.document import Block, Figure, Heading, Paragraph, Table
from reliability_core.output.views import agreement as views
from reliability_core.output.views import meeting as meeting_views
from reliability_core.output.views import model as model_views
from reliability_core.output.views.reading import log_table
from reliability_core.project.state import Project
from reliability_core.validation.result import Validation

MOST_PRINTED_MATRICES = 6
Blocks = list[Block]


def agreement_blocks(result: Agreement, metric: str) -> Blocks:
    """The results, and the confusions of the weakest items."""
    blocks: Blocks = [views.results_table(result, metric), Figure("intervals", views.results_chart(result, metric))]
    is_pair = result.n_coders == 2 and not result.ratings.anonymous
    if not is_pair and not result.ratings.anonymous:
        item = None if "(overall)" in result.pools else next(iter(result.panels))
        blocks.append(Figure("pairs", views.pairs_chart(result, item)))
    for rank, item in enumerate(views.weakest_first(result, metric)):
        panel, name = result.panels[item], f"confusion-{list(result.panels).index(item) + 1}"
        coders = [result.ratings.coders[code] for code in panel.item.coders]
        of = f" on “{item}”" if len(result.panels) > 1 else ""
        if panel.scale.is_continuous:
            if is_pair and rank < MOST_PRINTED_MATRICES:
                _, _, one, other = result.paired_ratings(coders[0], coders[1], item)
                charts = views.score_charts(coders[0], coders[1], panel.scores[one], panel.scores[other])
                blocks += [
                    Figure(f"{name}-{kind}", chart)
                    for kind, chart in zip(("scatter", "bland-altman"), charts, strict=True)
                ]
        elif panel.n_labels <= MAX_LABELS:
            counts = result.confusion(coders[0], coders[1], item) if is_pair else result.confusion_among_all(item)
            title = (
                f"Labels of the two coders{of}"
                if is_pair
                else f"Labels given to one unit by each two coders{of}, counted both ways"
            )
            blocks += _matrix(name, title, counts, rank < MOST_PRINTED_MATRICES)
    return blocks


def _matrix(name: str, title: str, counts: pd.DataFrame, is_printed: bool) -> Blocks:
    """A shaded table where it fits a page, and a figure where it does not."""
    table = views.matrix_table(name, title, counts, not is_printed)
    return (
        [table, Figure(name, views.confusion_chart(title, counts), is_extra=not table.is_data)]
        if is_printed
        else [table]
    )


def model_blocks(result: Validation, epsilon: float, random_sample: bool) -> Blocks:
    blocks: Blocks = [model_views.main_scores_table(result, result.models)]
    if len(result.humans) > 1:
        blocks.append(model_views.verdicts_table(result, result.models))
    if len(result.models) > 1:
        blocks += model_views.ranking_tables(result)
    for number, model in enumerate(result.models, 1):
        if len(result.humans) > 1:
            blocks.append(Figure(f"ceiling-{number}", model_views.ceiling_chart(result, model, result.headline_item)))
            blocks.append(Figure(f"gap-{number}", model_views.gap_chart(result, model), is_extra=True))
            blocks.append(
                _about(model_views.alt_test_table(result.alt_test(model, epsilon=epsilon)), model, number, True)
            )
        blocks.append(Figure(f"kappa-{number}", model_views.kappa_chart(result, model), is_extra=True))
        for index, item in enumerate(result.items, 1):
            answers = result.answers(model, item)
            if len(answers.scored) and not answers.item.scale.is_continuous:
                title = f"{model} against the reference" + (f" on “{item}”" if len(result.items) > 1 else "")
                blocks += _matrix(
                    f"model-{number}-confusion-{index}", title, result.confusion(model, item), len(result.items) == 1
                )
            if index <= MOST_PRINTED_MATRICES and len(bins := result.calibration(model, item)):
                blocks.append(
                    Figure(f"model-{number}-calibration-{index}", model_views.calibration_chart(bins), is_extra=True)
                )
        if (
            random_sample
            and not result.ratings.selected_for_errors
            and len(rows := result.prevalence(model, random_sample=True))
        ):
            blocks.append(_about(model_views.prevalence_table(result, rows), model, number, False))
    return [
        *blocks,
        model_views.scores_table(result, result.scores, is_data=True),
        model_views.failures_table(result.failures),
    ]


def _about(table: Table, model: str, number: int, is_data: bool) -> Table:
    return Table(
        f"{table.name}-{number}", f"{table.title}: {model}", table.frame, table.note, table.percents, is_data=is_data
    )


def rounds_blocks(project: Project) -> Blocks:
    if project.earlier is None:
        return []
    try:
        rows = compare_rounds(project.earlier_agreement(), project.agreement(), project.metric)
    except InputError as error:
        return [Heading("Change between rounds"), Paragraph(str(error))]
    return [Heading("Change between rounds"), meeting_views.rounds_table(project.agreement(), rows)]


def data_tables(project: Project) -> list[Table]:
    """What only the workbook and the archive hold."""
    result = project.agreement()
    tables = [
        views.coefficients_table(result, result.metrics, is_data=True),
        views.labels_table(result, result.categories, is_data=True),
    ]
    tables += [] if result.ratings.anonymous else [views.pairs_table(result)]
    tables.append(Table("reference", "Reference", project.reference().to_frame(), is_data=True))
    tables.append(
        meeting_views.units_table(
            describe_units(result.ratings, split_units(result)), "Disagreements, most split first", True
        )
    )
    return [*tables, log_table(project.study.ratings, project.settings.hide_names)]
