"""The redraw after a decision, early and late in a long meeting. Run: python -m benchmarks.decisions"""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

import reliability_core as rc
from benchmarks import studies
from benchmarks.browser import BARE, TEAM, Steps, bare_steps, medians
from benchmarks.timing import duration, header, row
from reliability_core.meeting.decisions import decide
from tests.browser.driving import CHROMIUM, QUIET, Server, Visitor


def with_decisions(project: rc.Project, count: int) -> rc.Project:
    ratings = project.study.ratings
    places = [(unit, item) for unit in ratings.units for item in ratings.items][:count]
    made = [decide(ratings, unit, item, ratings.items[item].scale.labels[0]) for unit, item in places]
    return replace(project, decisions=tuple(made))


def steps(visitor: Visitor, path: Path) -> Steps:
    yield "", partial(visitor.upload, path)
    yield "", partial(visitor.go, "Meeting")
    yield "", partial(visitor.click, "Start deciding")
    for key in "121212":
        yield "decision", partial(visitor.press, key)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with Server(BARE) as server:
            bare = medians(browser, server, bare_steps)["changed control"]
        studies.themes(2_000, coders=TEAM, seed=15).to_csv(sheet := Path(folder) / "study.csv", index=False)
        project = rc.Project(rc.Study([rc.SourceFile.open(sheet)]))
        header("Earlier decisions", "Redraw", "Against the bare page")
        with Server(INTERCODER_DATA_DIR=folder) as server:
            for count in (0, 5_000):
                rc.save_project(with_decisions(project, count), path := Path(folder) / "study.intercoder")
                seconds = medians(browser, server, partial(steps, path=path))["decision"]
                row(f"{count:,}", duration(seconds), f"{seconds / bare:.2f}x")


if __name__ == "__main__":
    main()
