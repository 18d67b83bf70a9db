"""The sections that a rater study adds to a report."""

from dataclasses import replace

from reliability_core.meeting.units import describe_units
from reliability_core.output.document import Block, Figure, Heading, Table
from reliability_core.output.views import raters as views
from reliability_core.output.views.meeting import units_table
from reliability_core.output.views.scorecard import pictured, scorecard_chart, scorecard_table
from reliability_core.project.analysis import Analysis
from reliability_core.raters.measurement import limits_of_agreement, measured_panels, measurement_error
from reliability_core.raters.occasions import by_occasion, within_coders
from reliability_core.raters.scorecard import Scorecard
from reliability_core.raters.screening import conflicts, screening_items

MOST_PRINTED_ROWS, MOST_PICTURED_ITEMS = 40, 3


def rater_blocks(analysis: Analysis) -> list[Block]:
    result, blocks = analysis.agreement(), []
    if result.ratings.occasions:
        blocks += _occasion_blocks(analysis)
    if measured_panels(result):
        errors, limits = (
            analysis.cached(measurement_error, result, analysis.icc),
            analysis.cached(limits_of_agreement, result),
        )
        blocks += [Heading("Measurement error"), views.variances_table(errors), views.error_table(result, errors)]
        blocks.append(_printed_if_short(views.limits_table(result, limits)))
    if screening_items(result):
        blocks.append(conflicts_table(analysis))
    return blocks


def conflicts_table(analysis: Analysis) -> Table:
    result = analysis.agreement()
    return replace(
        units_table(describe_units(result.ratings, conflicts(result)), "Conflicts", is_data=True), name="conflicts"
    )


def _occasion_blocks(analysis: Analysis) -> list[Block]:
    result = analysis.agreement()
    tables = [views.occasions_table(result, analysis.cached(by_occasion, result, analysis.metric))]
    if not result.ratings.anonymous and len(within := analysis.cached(within_coders, result)):
        tables.append(views.within_coders_table(result, within))
    return [Heading("Occasions"), *map(_printed_if_short, tables)]


def scorecard_blocks(card: Scorecard) -> list[Block]:
    blocks: list[Block] = [
        Heading("Scorecard"),
        _printed_if_short(scorecard_table(card, card.table(by_occasion=False))),
    ]
    if card.ratings.occasions:
        blocks.append(scorecard_table(card, card.table(), "scorecard-by-occasion", is_data=True))
    for number, item in enumerate(list(card.comparisons)[:MOST_PICTURED_ITEMS], 1):
        blocks.append(Figure(f"scorecard-{number}", scorecard_chart(card, item, pictured(card, item)[0])))
    return blocks


def _printed_if_short(table: Table) -> Table:
    return replace(table, is_data=len(table) > MOST_PRINTED_ROWS)
