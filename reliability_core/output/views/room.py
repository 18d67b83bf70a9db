"""A room's votes and progress, in words and tables."""

import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.data.labels import natural_key
from reliability_core.data.wording import counted, listing, sentence_case
from reliability_core.output.document import Table
from reliability_core.output.views.common import pool_phrase, without_unnamed_item
from reliability_core.output.views.headline import figure
from reliability_core.project.aliases import aliases_in_a_room
from reliability_core.project.analysis import Analysis
from reliability_core.project.rooms.rounds import room_analysis, under_old_labels
from reliability_core.project.rooms.votes import votes_frame
from reliability_core.project.state import ProjectState
from reliability_core.room.record import RoomRecord, Status, Way
from reliability_core.room.state import Room

WAYS = {Way.TOGETHER: "Together", Way.OWN_PACE: "At their own pace", Way.CLASS: "A class"}
FEWEST_UNITS = 2
IDS_ONLY = "Devices get each unit's id, the items and the labels, so people need the texts from elsewhere."


def votes_table(project: ProjectState) -> Table:
    """Every vote of every room, with who and when."""
    rows = pd.concat([_votes_of(record) for record in project.rooms], ignore_index=True)
    if project.settings.hide_names:
        rows["coder"] = rows.coder.map(aliases_in_a_room(rows.coder.unique()))
    return Table.of("votes", "Votes in rooms", without_unnamed_item(rows), is_data=True)


def _votes_of(record: RoomRecord) -> pd.DataFrame:
    votes = sorted(record.votes, key=lambda vote: (vote.ballot, vote.unit, vote.prompt, vote.at))
    people = [record.people[vote.person] for vote in votes]
    rows = votes_frame(record, votes)
    rows["round"] = [record.ballots[vote.ballot].attempt for vote in votes]
    rows["voted_at"] = [vote.at.isoformat() for vote in votes]
    rows["room"] = f"{record.way} {record.opened_at.isoformat()}"
    rows["status"] = [
        "removed" if person.status is Status.REMOVED else "simulated" if person.is_simulated else "present"
        for person in people
    ]
    if record.way is not Way.OWN_PACE:
        revealed = set(record.revealed)
        rows["revealed"] = ["yes" if vote.ballot in revealed else "no" for vote in votes]
    return rows


def record_description(record: RoomRecord) -> str:
    n_people = len({vote.person for vote in record.votes})
    size = f"{counted(len(record.votes), 'vote')} by {counted(n_people, 'person', 'people')}"
    simulated = ", most of them simulated" if record.is_simulated else ""
    return f"{WAYS[record.way]}, on {record.opened_at:%d %B %Y at %H:%M}: {size}{simulated}.{_left_out(record)}"


def _left_out(record: RoomRecord) -> str:
    n_units = len(under_old_labels(record)) if record.way is Way.TOGETHER else 0
    return (
        f" The votes on {counted(n_units, 'unit')} do not count, as the labels have changed since." if n_units else ""
    )


def answers_given(room: Room, ballot: int) -> dict[str, int]:
    """How many answers each person has given, by name. That tells nothing of what they answered."""
    present = sorted(room.present.items(), key=lambda entry: natural_key(entry[1].name))
    return {person.name: len(room.votes_of(number, ballot)) for number, person in present}


def n_finished(room: Room, ballot: int) -> int:
    return sum(count == room.ballots[ballot].n_questions for count in answers_given(room, ballot).values())


def progress_sentence(room: Room, ballot: int) -> str:
    n_done, n_people = n_finished(room, ballot), len(room.present)
    verb = "voted" if room.opening.way is Way.TOGETHER else "finished"
    return f"{n_done:,} of {n_people:,} {'has' if n_done == 1 else 'have'} {verb}."


def spread_in_words(room: Room, ballots: list[int]) -> dict[str, str]:
    """For each label, its votes in the last of these attempts, and in the one before."""
    latest = room.spread(ballots[-1])
    before = room.spread(ballots[-2]) if len(ballots) > 1 else None
    words = {}
    for label in {**latest, **(before or {})}:
        words[label] = f"{latest[label]} of {latest.total()}" + ("" if before is None else f", was {before[label]}")
    return words


def agreement_so_far(analysis: Analysis, room: Room) -> tuple[str, str]:
    """Where people vote together: the figure, and what it rests on."""
    left_out = _left_out(room.record())
    too_few = "", f"Agreement in the room shows here once {FEWEST_UNITS} units are revealed.{left_out}"
    try:
        own = room_analysis(analysis, room)
        result, metric = own.agreement(), own.metric
    except InputError:
        return too_few
    if result.n_units < FEWEST_UNITS:
        return too_few
    rows = result.pooled_rows(metric) or result.item_rows(metric)
    figures = [
        figure(result, row) + (f" {pool_phrase(result.pools[row.item])}" if len(result.panels) > 1 else "")
        for row in rows
    ]
    size = f"{counted(result.n_coders, 'person', 'people')} on {counted(result.n_units, 'unit')}"
    return (
        f"{sentence_case(result.title(metric))} in the room is {listing(figures, 3)}.",
        f"The first votes of {size}. Units that were picked for discussion are harder than most, so do not report "
        f"this as the study's reliability.{left_out}",
    )
