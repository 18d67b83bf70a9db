"""Studies on the shelf: saved, repaired, resumed and deleted. The last test sets two tabs against a simple model."""

import random
import stat
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest

import reliability_core as rc
from reliability_core.project.corrections.files import with_files
from reliability_core.project.corrections.options import corrected
from reliability_core.project.history import Redone, Undone
from reliability_core.project.open_study import Conflict, Seen
from reliability_core.project.saving import zipped
from reliability_core.project.shelf import Shelf
from reliability_core.project.state import ProjectState
from tests.studies import wide

FIXTURES = Path(__file__).parents[1] / "fixtures"
ITEM, LABELS, IDS = "(unnamed)", ("low", "mid", "high"), ("u000", "u001", "u002")


def sheet(seed):
    return rc.SourceFile("codes.csv", wide(20, seed=seed).to_csv(index=False).encode())


def up_to_date(opened):
    return Seen("tab", opened.history.revision)


def upload(opened, seen, seed):
    opened.change(seen, lambda project: project.with_study(with_files(project.study, [sheet(seed)])))


@pytest.fixture
def opened(tmp_path):
    study = Shelf(tmp_path / "shelf").add(ProjectState())
    upload(study, up_to_date(study), 0)
    return study


def decide(opened, id, label="low"):
    opened.decide(up_to_date(opened), id, ITEM, label)


def after_a_restart(opened):
    return Shelf(opened.save.path.parent).open(opened.id)


def test_the_first_upload_is_saved_for_this_user_only(opened):
    assert after_a_restart(opened).project.study.files == (sheet(0),)
    folder = opened.save.path.parent
    assert {stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.rglob("*")]} == {0o600, 0o700}


@pytest.mark.parametrize("part", ["project.json", "events.jsonl", "sheets/*"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"{rubbish\n")])
def test_a_damaged_save_is_repaired_from_memory(opened, part, damage):
    decide(opened, "u000")
    damage(next(opened.save.path.glob(part)))
    opened.keep()
    assert after_a_restart(opened).project.decisions == opened.project.decisions


def test_a_crash_in_mid_line_loses_nothing_that_was_shown(opened):
    decide(opened, "u000")
    with (opened.save.path / "events.jsonl").open("ab") as file:
        file.write(b'{"event": "deci')
    resumed = after_a_restart(opened)
    decide(resumed, "u001")
    assert (resumed.damage, len(after_a_restart(opened).project.review)) == ("", 2)


def test_unreadable_changes_are_counted_and_kept(opened):
    for id in IDS:
        decide(opened, id)
    events = opened.save.path / "events.jsonl"
    events.write_bytes(events.read_bytes().replace(b'"u001"', b'"u001'))
    assert "last 2 changes" in after_a_restart(opened).damage
    assert b"u002" in next(opened.save.path.glob("damaged-*")).read_bytes()


def test_a_full_disk_is_reported_and_made_up_for(opened, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full_disk)
        decide(opened, "u000")
        decide(opened, "u001")
    assert (opened.save_failure, len(opened.project.review)) == ("No space left on device", 2)
    opened.keep()
    assert (opened.save_failure, len(after_a_restart(opened).project.review)) == ("", 2)


def test_a_deleted_study_stays_deleted(opened):
    opened.close()
    with pytest.raises(Conflict, match="deleted"):
        opened.change(up_to_date(opened), lambda project: project.with_settings(seed=1))
    assert not opened.save.path.exists()


def test_a_second_server_overwrites_nothing(opened):
    seen = up_to_date(opened)
    decide(after_a_restart(opened), "u000")
    with pytest.raises(Conflict):
        opened.decide(seen, "u001", ITEM, "mid")
    decide(opened, "u001")
    assert len(after_a_restart(opened).project.review) == 2


def test_a_zipped_save_is_a_project_file(opened, write):
    decide(opened, "u000")
    folder = opened.save.path
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert rc.open_project(write("a.intercoder", zipped(files))).decisions == opened.project.decisions


@pytest.mark.parametrize("version", [1, 2])
def test_saves_of_earlier_versions_are_offered_and_open_whole(tmp_path, version):
    path = FIXTURES / f"version{version}.intercoder"
    zipfile.ZipFile(path).extractall(tmp_path / "old")
    (entry,) = Shelf(tmp_path).entries()
    assert (entry.n_decided, entry.files) == (2, ("round_2.csv", "codebook.csv"))
    resumed = Shelf(tmp_path).open("old")
    resumed.rename("Essays")
    project, expected = rc.Project(**vars(replace(after_a_restart(resumed).project))), rc.open_project(path)
    assert (project.name, project.settings, project.decisions) == ("Essays", expected.settings, expected.decisions)
    assert project.agreement().metrics.equals(expected.agreement().metrics)
    assert project.earlier_agreement().metrics.equals(expected.earlier_agreement().metrics)


@dataclass
class Model:
    """A study as two lists of states, each with those that were undone."""

    setups: list = field(default_factory=lambda: [None])  # (the sheet's seed, the missing label)
    units: list = field(default_factory=lambda: [{}])  # id -> (label, note)
    undone: dict = field(default_factory=lambda: {"setups": [], "units": []})

    def do(self, track, state):
        getattr(self, track).append(state)
        self.undone[track].clear()

    def walk(self, track, step):
        done, undone = getattr(self, track), self.undone[track]
        if step is Undone and len(done) > 1:
            undone.append(done.pop())
        elif step is Redone and undone:
            done.append(undone.pop())


def act(rng, opened, seen, model):
    setup, units = model.setups[-1], model.units[-1]
    id, step = rng.choice(IDS), rng.choice([Undone, Undone, Redone])
    label, note = units.get(id, (None, ""))
    action = rng.choice(["upload", "correct", "decide", "decide", "note", "units", "setups"]) if setup else "upload"
    if action == "upload":
        upload(opened, seen, seed := rng.randrange(10**6))
        model.do("setups", (seed, setup[1] if setup else None))
    elif action == "correct":
        missing = f"skip {rng.random()}"
        opened.change(seen, lambda project: project.with_study(corrected(project.study, {"missing": [missing]})))
        model.do("setups", (setup[0], missing))
    elif action == "decide":
        label = rng.choice([*opened.project.study.ratings.item().scale.labels, None])
        opened.decide(seen, id, ITEM, label)
        model.do("units", units | {id: (label, note)})
    elif action == "note":
        opened.note(seen, id, ITEM, note := str(rng.random()))
        model.do("units", units | {id: (label, note)})
    else:
        (opened.walk_decisions if action == "units" else opened.walk_setup)(seen, step)
        model.walk(action, step)


def assert_same(project, model):
    if model.setups[-1] is None:
        assert not project.study.files
        return
    seed, missing = model.setups[-1]
    assert project.study.files == (sheet(seed),)
    assert project.study.ratings.reading.missing == ((missing,) if missing else ())
    assert {each.id: (today.label, each.note) for each, today in project.standing.values()} == model.units[-1]


@pytest.mark.parametrize("seed", range(6))
def test_two_tabs_lose_and_misplace_nothing(tmp_path, seed):
    rng, shelf, models, tabs = random.Random(seed), Shelf(tmp_path), {}, {}
    n_refused = 0
    for _ in range(120):
        tab = rng.choice("ab")
        if rng.random() < 0.06:  # killed and restarted
            shelf, tabs = Shelf(tmp_path), {}
            assert {entry.id for entry in shelf.entries()} == models.keys()
        if tab not in tabs or rng.random() < 0.08:
            is_new = len(models) < 2
            opened = shelf.add(ProjectState()) if is_new else shelf.open(rng.choice(list(models)))
            tabs[tab] = opened, Seen(tab, opened.history.revision)
        opened, seen = tabs[tab]
        try:
            act(rng, opened, seen, models.setdefault(opened.id, Model()))
        except Conflict:
            assert seen.revision < opened.history.revision
            n_refused += 1
        tabs[tab] = opened, Seen(tab, opened.history.revision)
        for id, model in models.items():
            assert_same(shelf.open(id).project, model)
    assert n_refused


def test_a_second_server_does_not_bring_back_a_deleted_study(opened):
    Shelf(opened.save.path.parent).delete(opened.id)
    opened.keep()
    assert not opened.save.path.exists()


def test_a_save_without_its_events_is_called_damaged(opened):
    (opened.save.path / "events.jsonl").unlink()
    with pytest.raises(rc.InputError, match="damaged"):
        after_a_restart(opened)
