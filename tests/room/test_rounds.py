"""Votes become ratings like any others, and are kept."""

import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.output.views.room import agreement_so_far, votes_table
from reliability_core.planning.draw import read_codebook
from reliability_core.project.analysis import Analysis
from reliability_core.project.rooms.ballots import ask_about_unit, drawn_ballot, sample_ballot
from reliability_core.project.rooms.rounds import as_project, room_analysis
from reliability_core.project.shelf import Shelf
from reliability_core.project.state import ProjectState
from reliability_core.room.events import Opened
from reliability_core.room.record import Status, Way
from reliability_core.teaching import classroom
from reliability_core.teaching.exercises import add_classmates, exercises, start_round
from tests.room.rooms import code_all
from tests.studies import AWKWARD, cells, long, measurements, wide

NAMES = {"Gemma": "ana", "gold": "luis", "=Final": "bea"}


def study(frame, folder=None, **options):
    sheet = rc.SourceFile("codes.csv", frame.to_csv(index=False).encode())
    return Shelf(folder).add(ProjectState(rc.Study((sheet,), options)))


def recode(opened, labels):
    room = opened.start_room(Opened(Way.OWN_PACE))
    room.ask(sample_ballot(opened.analysis, 20, seed=1))
    for name, coder in NAMES.items():
        code_all(room, name, lambda unit, prompt, coder=coder: labels[unit.id, prompt.item, coder])
    return room


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (long(), {}),
        (long(), {"labels": ["low", "mid", "high"]}),
        (wide(labels=AWKWARD), {}),
        (wide(labels=["None", "some", "99", "a, b"]), {"level": "nominal", "split": [], "missing": []}),
        (wide(labels=["1", "2", "3"]), {"level": "ordinal"}),
        (measurements(), {"level": "interval"}),
    ],
    ids=["items", "ordered", "awkward", "doubtful", "numbers", "measurements"],
)
def test_the_same_ratings_give_the_same_figures_in_a_room_and_in_a_sheet(frame, options):
    opened = study(frame, **options)
    original = opened.analysis.ratings.to_frame()
    room = recode(opened, original.set_index(["id", "item", "coder"]).label)
    new = Analysis(as_project(opened.project, opened.close_room(room)))
    sample = frame[frame.id.isin([unit.id for unit in room.ballots[0].units])]
    expected = study(sample, **options).analysis.agreement()
    assert set(new.coders) == set(NAMES)
    assert cells(new.ratings.to_frame().replace({"coder": NAMES})) == cells(expected.ratings)
    pd.testing.assert_series_equal(new.agreement().metrics.estimate, expected.metrics.estimate)
    assert cells(new.earlier_agreement().ratings) == cells(opened.analysis.ratings) == cells(original)


def test_together_only_revealed_first_votes_of_present_people_count():
    opened = study(wide())
    room = opened.start_room(Opened(Way.TOGETHER))
    for unit, labels in enumerate([("low", "low", "mid"), ("mid", "high", "low"), ("high", "high", "low")]):
        ask_about_unit(room, opened.analysis, "(unnamed)", unit)
        for name, label in zip("ABC", labels, strict=True):
            code_all(room, name, lambda *_, label=label: label)
        if unit < 2:
            room.reveal(room.current)
            ask_about_unit(room, opened.analysis, "(unnamed)", unit, attempt=2)
            code_all(room, "A", lambda *_: "high")
            room.reveal(room.current)
    room.mark(2, Status.REMOVED)
    counted = room_analysis(opened.analysis, room).ratings.to_frame()
    assert counted.sort_values(["id", "coder"]).label.tolist() == ["low", "low", "mid", "high"]
    assert "2 people on 2 units" in agreement_so_far(opened.analysis, room)[1]
    ask_about_unit(room, opened.analysis, "(unnamed)", 0)
    assert room.current == 1


def test_votes_survive_a_restart_and_reach_the_project_file(tmp_path):
    opened = study(wide(), tmp_path)
    room = recode(opened, opened.analysis.ratings.to_frame().set_index(["id", "item", "coder"]).label)
    room.journal.close()
    (again,) = Shelf(tmp_path).with_rooms()
    assert again.room.record() == room.record()
    again.close_room(again.room)
    assert not list(tmp_path.rglob("*.sqlite*"))
    project = Shelf(tmp_path).open(opened.id).project
    rc.save_project(project, path := tmp_path / "study.intercoder")
    assert rc.open_project(path).rooms == (room.record(),)
    votes = votes_table(project).frame
    assert (len(votes), set(votes.coder), votes.voted_at.str.contains("T").all()) == (60, set(NAMES), True)
    assert set(votes_table(project.with_settings(hide_names=True)).frame.coder) == {"Voter A", "Voter B", "Voter C"}
    assert "Gemma" in rc.report(path).to_bytes("csv", "votes").decode()


def test_a_label_that_means_not_coded_is_refused():
    draw = rc.draw_sample(wide(), 5, ["ana"])
    with pytest.raises(rc.InputError, match="“NA” means not coded"):
        drawn_ballot(draw, read_codebook({"topic": ["yes", "no", "NA"]}))


def test_too_large_a_handout_is_refused():
    with pytest.raises(rc.InputError, match="limit of 2,000"):
        sample_ballot(study(long(n=1001)).analysis, 1001, seed=0)


@pytest.mark.parametrize("lesson", exercises())
def test_a_class_sees_its_change_and_each_student_only_their_own(lesson):
    exercise = exercises()[lesson]
    room = Shelf(None).add(ProjectState()).start_room(Opened(Way.CLASS, True, lesson))
    add_classmates(room)
    for round in (1, 2):
        assert len({text.text for text in exercise.texts(round)}) == 15
        assert {label for text in exercise.texts(round) for label in text[1:]} <= {*exercise.labels, ""}
        start_round(room, round)
        code_all(room, "Ana", lambda _, prompt: prompt.labels[0])
        classroom.end_round(room, room.current)
    first, second = classroom.revealed_results(room, room.turn)
    lead, detail = classroom.headline([first, second], is_simulated=True)
    assert f"from {first.point('krippendorff'):.3f} to {second.point('krippendorff'):.3f}" in lead
    assert "simulated" in detail
    told = " ".join(room.told[1][room.person_of("Ana")])
    assert "You chose" in told
    assert "Simulated" not in told
