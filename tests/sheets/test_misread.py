"""Sheets that are easily misread give no wrong figure unasked, and the right one within three answers."""

import json
import re
import shlex
from pathlib import Path

import pytest

import reliability_core as rc
from tests.studies import by_first_choices

FOLDER = Path(__file__).with_name("misread")


def cases_in(folder):
    cases = json.loads((folder / "expected.json").read_text("utf-8"))
    return [case | {"files": [folder / case["folder"] / name for name in case["files"]]} for case in cases]


def is_right(ratings, case):
    try:
        rows = rc.agreement(
            ratings, coders=ratings.independent, metrics="krippendorff", level="nominal", bootstrap=0
        ).metrics
    except rc.InputError:
        return case["alpha"] is None
    rows = rows[rows["item"].isin(ratings.items) & (rows.n_units == case["n_units"])]
    has_figure = any(estimate == pytest.approx(case["alpha"], abs=6e-5) for estimate in rows.estimate)
    return has_figure and len(ratings.items) <= (case["n_items"] or len(ratings.items))


def answers_needed(case, options, most=3):
    """The fewest answers that lead to the right reading, or None."""
    try:
        return 0 if is_right(rc.read_ratings(case["files"], **options), case) else None
    except rc.Question as question:
        found = (answers_needed(case, choice.options, most - 1) for choice in question.choices if most)
        return next((count + 1 for count in found if count is not None), None)
    except rc.InputError:
        return 0 if case["alpha"] is None else None


CASES = cases_in(FOLDER)
each_case = pytest.mark.parametrize("case", CASES, ids=[case["folder"] for case in CASES])


@each_case
def test_it_is_right_within_three_answers(case):
    assert answers_needed(case, case.get("options", {})) is not None, case["right"]


@each_case
def test_the_printed_flags_select_the_same_choices_and_the_saved_reading_replays(case, command, tmp_path):
    options = {**case.get("options", {}), "level": "nominal"}
    arguments = ["agreement", *case["files"], "--format", "json", "--reading", json.dumps(options)]
    saved = tmp_path / "reading.json"
    for _ in range(4):
        outcome = command(*arguments, "--save-reading", saved)
        if flags := re.search(r"^  1\. .*\n +(--.*)", outcome.err, re.M):
            assert (outcome.status, outcome.out) == (2, "")
            arguments += shlex.split(flags[1])
        else:
            break
    if case["alpha"] is None:
        assert outcome.status == 2
        return
    assert rc.Reading.of(saved) == by_first_choices(case["files"], **options).reading
    assert command("agreement", *case["files"], "--format", "json", "--reading", saved).json == outcome.json


def test_published_sheets(study_data):
    cases, n_unasked, n_by_first = cases_in(study_data / "wild"), 0, 0
    for case in cases:
        refusal = rc.Study(case["files"]).refusal
        assert refusal or is_right(rc.read_ratings(case["files"]), case), case["folder"]
        n_unasked += refusal is None
        n_by_first += is_right(by_first_choices(case["files"], most=5), case)
    assert n_unasked >= 0.3 * len(cases)
    assert n_by_first >= 0.9 * len(cases)
