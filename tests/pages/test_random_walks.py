"""Seeded sequences of uploads, removals, choices and page switches. INTERCODER_WALKS adds more of them."""

import os
import random
from pathlib import Path

import pytest
import streamlit as st

import reliability_core as rc
from pages.ui.frame import PAGES
from reliability_core.output.views.headline import verdict
from tests.studies import SAMPLES, long, wide

CASES = Path(__file__).parents[1] / "sheets" / "cases"
FOLDERS = [*sorted(path for path in CASES.iterdir() if path.is_dir()), SAMPLES / "rubric"]


OPTIONS = {}


@pytest.fixture(autouse=True)
def raw_options(monkeypatch):
    """AppTest lists a widget's options as they are shown, but takes them as they were given."""
    for name in ("selectbox", "multiselect", "radio", "segmented_control"):

        def noting(*arguments, widget=getattr(st, name), **keywords):  # noqa: B008
            OPTIONS[keywords.get("key")] = keywords.get("options")
            return widget(*arguments, **keywords)

        monkeypatch.setattr(st, name, noting)


def upload(dashboard, rng):
    files = {path.name: path.read_bytes() for path in sorted(rng.choice(FOLDERS).iterdir())}
    if rng.random() < 0.5:
        make = rng.choice([wide, long])
        labels = rng.choice([("1", "2", "3"), ("no", "yes"), ("a", "b", "c", "d")])
        files = {
            "codes": make(
                n=40,
                coders=rng.sample(["ana", "luis", "bea", "gpt"], 3),
                labels=labels,
                missing=0.2,
                seed=rng.randrange(99),
            )
        }
    dashboard.go("data").upload(**files)
    if answers := [each for each in dashboard.app.button if str(each.key).startswith("arrival")]:
        rng.choice(answers).click()
        dashboard.run()


def operate(dashboard, rng):
    app = dashboard.app
    widgets = [
        each
        for kind in ("selectbox", "multiselect", "toggle", "checkbox", "button", "radio", "button_group")
        for each in app.get(kind)
    ]
    if widgets := [each for each in widgets if not each.disabled]:
        widget = rng.choice(widgets)
        options = list(OPTIONS.get(widget.key) or getattr(widget, "options", ()))
        if widget.type == "button":
            widget.click()
        elif widget.type in ("toggle", "checkbox"):
            widget.set_value(not widget.value)
        elif widget.type == "multiselect":
            widget.set_value(rng.sample(options, rng.randint(0, min(3, len(options)))))
        elif options:
            widget.set_value(rng.choice(options))
        dashboard.run()


def move(dashboard, rng):
    dashboard.go(page := rng.choice(list(PAGES)[:6]))
    if dashboard.app.tabs:
        dashboard.go(page, rng.choice(dashboard.app.tabs).label)


def expected_answer(project):
    """From the bytes and the choices alone, with nothing kept from earlier."""
    files = tuple(rc.SourceFile(file.name, file.data) for file in project.study.files)
    fresh = rc.Project(rc.Study(files, project.study.options), project.settings)
    try:
        fresh.analysis.require_levels()
        if not fresh.analysis.has_team and fresh.settings.coders is None:
            return "It takes two humans"
        return verdict(fresh.agreement(), fresh.metric)[0]
    except rc.InputError:
        return None


@pytest.mark.parametrize("seed", range(int(os.environ.get("INTERCODER_WALKS", 8))))
def test_no_exception_and_no_figure_left_over(dashboard, seed):
    rng = random.Random(seed)
    upload(dashboard, rng)
    for _ in range(5):
        for step in rng.choices([upload, move, operate], [1, 4, 9], k=10):
            step(dashboard, rng)
        answer = expected_answer(dashboard.work.project)
        dashboard.go("agreement")
        assert " ".join(answer.split()) in dashboard.text if answer else not dashboard.app.get("plotly_chart")
