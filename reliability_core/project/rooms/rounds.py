"""What a room's votes become: a round of a study, or the room's own agreement."""

from dataclasses import replace

from reliability_core.data.errors import InputError
from reliability_core.project.analysis import Analysis
from reliability_core.project.rooms.votes import study_of
from reliability_core.project.state import ProjectState
from reliability_core.project.study import Study
from reliability_core.room.record import RoomRecord, Way
from reliability_core.room.state import Room
from reliability_core.sheets.options import combined

EVERYONE = {"coders": None, "items": None, "models": None, "reference": None}


def first_votes(record: RoomRecord) -> list[int]:
    """The first ballot on each unit that had votes. A later one follows a talk, so it is not independent."""
    with_votes = {vote.ballot for vote in record.counted_votes(set(record.revealed))}
    first: dict[tuple[str, str], int] = {}
    for number in sorted(with_votes):
        ballot = record.ballots[number]
        first.setdefault((ballot.units[0].id, ballot.prompts[0].item), number)
    return list(first.values())


def room_analysis(analysis: Analysis, room: Room) -> Analysis:
    """Of the revealed votes, with the study's choices of coefficient and interval."""
    return analysis.cached(_room_analysis, analysis.project, room, room.turn)


def _room_analysis(project: ProjectState, room: Room, _turn: int) -> Analysis:
    """Revealed votes change only with the host's turn."""
    return Analysis(as_project(project, room.record().as_revealed()))


def as_project(project: ProjectState, record: RoomRecord) -> ProjectState:
    """A room's votes as the latest round. The round before is the project's sheets, or a class's first."""
    if record.way is Way.TOGETHER:
        study, earlier = study_of(record, first_votes(record)), None
    elif record.way is Way.CLASS:
        study, earlier = _class_rounds(record)
    else:
        study, earlier = study_of(record, [0]), _as_chosen(project) if project.study.files else None
    afresh = ProjectState(settings=project.settings.changed(**EVERYONE), earlier=earlier, name=project.name)
    return replace(afresh.with_study(study), rooms=(record,))


def _class_rounds(record: RoomRecord) -> tuple[Study, Study | None]:
    first = study_of(record, [0])
    try:
        return study_of(record, [1]), first
    except InputError:  # the class has not got that far
        return first, None


def _as_chosen(project: ProjectState) -> Study:
    """The choice of coders and models goes with the sheets, since the settings now speak of the new round."""
    study, settings = project.study, project.settings
    if study.refusal or not (settings.coders or settings.models):
        return study
    analysis = Analysis(project)
    models = tuple(dict.fromkeys([*study.ratings.models, *analysis.models]))
    reading = study.ratings.reading.but(models=models, only_coders=settings.coders and analysis.coders)
    options = combined(study.options, {"kinds": dict.fromkeys(models, "model"), "coders": reading.only_coders})
    return Study(study.source, options, reading)


def fits_in_place(project: ProjectState, record: RoomRecord) -> bool:
    """Whether the votes can become this project's latest round and push out nothing: no round, and no decision."""
    if not project.study.files:
        return project.earlier is None
    return record.way is Way.OWN_PACE and project.earlier is None and not project.has_decisions


def with_round(project: ProjectState, record: RoomRecord) -> ProjectState:
    """The same project, with the votes as its latest round."""
    return replace(as_project(project, record), rooms=project.rooms, decisions=project.decisions)
