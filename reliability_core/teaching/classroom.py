"""What a class sees of its own coding, and what each student is told in private."""

from collections import Counter

import numpy as np
import pandas as pd

from reliability_core.data.wording import counted, decimal, listing, percent
from reliability_core.measures.coefficients.bands import KRIPPENDORFF
from reliability_core.measures.result import Agreement
from reliability_core.meeting.coders import coder_summary
from reliability_core.meeting.rounds import compare_rounds
from reliability_core.output.charts.specs import Heatmap, Intervals, Plot, Series
from reliability_core.output.document import Table
from reliability_core.output.views.headline import figure
from reliability_core.output.views.meeting import rounds_sentence
from reliability_core.output.views.pairs import confusion_chart
from reliability_core.project.analysis import Analysis
from reliability_core.project.rooms.votes import study_of
from reliability_core.project.state import ProjectState
from reliability_core.room.record import RoomRecord
from reliability_core.room.state import Room
from reliability_core.teaching.lesson import interval_row

METRIC = "krippendorff"
KAPPA_EDGES = np.linspace(-1.05, 1.05, 22)  # bars of a tenth, centred on the tenths
ROUNDS = ("With the vague instruction", "With the definition")
MOST_TEXTS_TOLD, MOST_TEXTS_LISTED = 3, 5


def round_result(record: RoomRecord, ballot: int) -> Agreement:
    return Analysis(ProjectState(study_of(record, [ballot]))).agreement()


def revealed_results(room: Room, _turn: int) -> list[Agreement]:
    """They change only with the host's turn, by which they can be cached."""
    record = room.record()
    return [round_result(record, ballot) for ballot in record.revealed]


def end_round(room: Room, ballot: int) -> None:
    """A round without a result stays open."""
    round_result(room.record(), ballot)
    room.reveal(ballot)
    room.tell(ballot, comparisons(room.record(), ballot))


def comparisons(record: RoomRecord, ballot: int) -> dict[int, tuple[str, ...]]:
    """For each person who voted."""
    rows = coder_summary(round_result(record, ballot)).set_index("coder")
    rows = rows[rows.n_ratings > 0]
    middle = f"The class's median is {percent(rows.agreement.median())}."
    minority = _minority_votes(record, ballot)
    sentences = {}
    for number, person in enumerate(record.people):
        if person.name in rows.index:
            own = rows.loc[person.name]
            sentences[number] = (
                f"On average, {percent(own.agreement)} of your classmates chose the label that you chose. {middle}",
                f"Your mean kappa with them is {decimal(own.with_others)}, where 0 is chance and 1 is perfect.",
                *minority.get(number, ["You were never in the minority."])[:MOST_TEXTS_TOLD],
                "To differ is not to be wrong: it shows where the instruction leaves room.",
            )
    return sentences


def _spreads(record: RoomRecord, ballot: int) -> list[Counter[str]]:
    spreads: list[Counter[str]] = [Counter() for _ in record.ballots[ballot].units]
    for vote in record.counted_votes({ballot}):
        spreads[vote.unit][vote.label] += 1
    return spreads


def _minority_votes(record: RoomRecord, ballot: int) -> dict[int, list[str]]:
    """Each person's loneliest first."""
    spreads, units = _spreads(record, ballot), record.ballots[ballot].units
    found: dict[int, list[str]] = {}
    for vote in sorted(record.counted_votes({ballot}), key=lambda vote: spreads[vote.unit][vote.label]):
        spread = spreads[vote.unit]
        commonest, count = spread.most_common(1)[0]
        if spread[vote.label] < count:
            found.setdefault(vote.person, []).append(
                f"“{units[vote.unit].text}” You chose {vote.label}; {count} of {spread.total()} chose {commonest}."
            )
    return found


def headline(results: list[Agreement], is_simulated: bool) -> tuple[str, str]:
    latest = results[-1]
    size = f"{counted(latest.n_coders, 'student')} coded {counted(latest.n_units, 'text')}."
    if is_simulated:
        size += " The simulated classmates are made to follow the definition, so their figures show nothing of people."
    if len(results) == 1:
        (row,) = latest.item_rows(METRIC)
        minimum = f"Research usually asks for {row.bands.usable_from:g} or more."
        return f"The class's alpha is {figure(latest, row)}.", f"{size} {minimum if row.is_defined else row.note}"
    change = rounds_sentence(latest, METRIC, compare_rounds(results[0], latest, METRIC))
    return change, f"{size} The texts were new, and so few texts give a wide interval, however large the class."


def change_chart(results: list[Agreement]) -> Intervals:
    rows = [interval_row(name, result, METRIC) for name, result in zip(ROUNDS, results, strict=False)]
    return Intervals("The class's agreement", "Alpha with 95% interval", pd.DataFrame(rows), KRIPPENDORFF)


def heatmap(result: Agreement) -> Heatmap:
    return confusion_chart("What any two students said of one text", result.confusion_among_all())


def kappa_spread(results: list[Agreement]) -> Plot:
    """No pair is named."""
    centres = ((KAPPA_EDGES[1:] + KAPPA_EDGES[:-1]) / 2).round(1)
    series, ranges = [], []
    for name, result in zip(ROUNDS, results, strict=False):
        kappas = result.pair_estimates(metric="cohen_kappa").estimate.dropna()
        series.append(Series(name, centres, np.histogram(kappas, KAPPA_EDGES)[0], "bars"))
        if len(kappas) == 1:
            ranges.append(f"{name}, the one pair has a kappa of {decimal(kappas.min())}.")
        elif len(kappas):
            ranges.append(
                f"{name}, the kappas of {counted(len(kappas), 'pair')} run from {decimal(kappas.min())} to "
                f"{decimal(kappas.max())}."
            )
    return Plot("Kappa of each pair of students", "Cohen's kappa", "Pairs of students", series, " ".join(ranges))


def most_split_texts(record: RoomRecord, ballot: int) -> Table:
    spreads = zip(record.ballots[ballot].units, _spreads(record, ballot), strict=True)
    split = [(unit.text, spread) for unit, spread in spreads if len(spread) > 1]
    split = sorted(split, key=lambda entry: max(entry[1].values()) / entry[1].total())[:MOST_TEXTS_LISTED]
    votes = [listing([f"{count} {label}" for label, count in spread.most_common()]) for _, spread in split]
    return Table.of(
        "split-texts", "The texts that split the class", {"Text": [text for text, _ in split], "Votes": votes}
    )
