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


def _first_ballots(record: RoomRecord) -> list[int]:
    """A second vote follows a reveal and a talk, so it is not independent."""
    return [number for number in record.revealed if record.ballots[number].attempt == 1]


def under_old_labels(record: RoomRecord) -> list[int]:
    """The first ballots that offered a label which their item has since lost. Nothing says what it became."""
    today = {ballot.prompts[0].item: set(ballot.prompts[0].labels) for ballot in record.ballots}
    prompts = {number: record.ballots[number].prompts[0] for number in _first_ballots(record)}
    return [number for number, prompt in prompts.items() if not today[prompt.item].issuperset(prompt.labels)]


def room_analysis(analysis: Analysis, room: Room) -> Analysis:
    """Of the revealed votes, with the study's choices of coefficient and interval."""
    return analysis.cached(_room_analysis, analysis.project, room, room.turn)


def _room_analysis(project: ProjectState, room: Room, _turn: int) -> Analysis:
    """Revealed votes change only with the host's turn."""
    return Analysis(as_project(project, room.record().as_revealed()))


def as_project(project: ProjectState, record: RoomRecord) -> ProjectState:
    """A room's votes as the latest round. The round before is the project's sheets, or a class's first."""
    if record.way is Way.TOGETHER:
        study, earlier = study_of(record, set(_first_ballots(record)) - set(under_old_labels(record))), None
    elif record.way is Way.CLASS:
        study, earlier = _class_rounds(record)
    else:
        study, earlier = study_of(record, [0]), _as_chosen(project) if _follows_the_sheets(record, project) else None
    afresh = ProjectState(settings=project.settings.changed(**EVERYONE), earlier=earlier, name=project.name)
    return replace(afresh.with_study(study), rooms=(record,))


def _follows_the_sheets(record: RoomRecord, project: ProjectState) -> bool:
    """The sheets may be a later room's votes."""
    handouts = [each for each in project.rooms if each.way is Way.OWN_PACE]
    return bool(project.study.files) and record not in handouts[:-1]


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


def is_loaded(project: ProjectState, record: RoomRecord) -> bool:
    """Whether these votes are the project's sheets already."""
    votes = as_project(ProjectState(), record).study.files[0]
    return any(file.checksum == votes.checksum for file in project.study.files)


def fits_in_place(project: ProjectState, record: RoomRecord) -> bool:
    """Whether the votes can become this project's latest round and push out nothing: no round, and no decision."""
    if not project.study.files:
        return project.earlier is None
    has_room = project.earlier is None and not project.has_decisions
    return has_room and record.way is Way.OWN_PACE and _follows_the_sheets(record, project)


def with_round(project: ProjectState, record: RoomRecord) -> ProjectState:
    """The same project, with the votes as its latest round."""
    return replace(as_project(project, record), rooms=project.rooms, decisions=project.decisions)
