"""The dashboard in Chromium, against a bare Streamlit page. Run: python -m benchmarks.browser"""

import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks import studies
from benchmarks.timing import duration, header, row
from tests.browser.driving import CHROMIUM, QUIET, Server, Visitor

TEAM = ("ana", "luis", "bea", "gpt")
STUDIES = {
    "Class (50 units)": lambda: studies.with_ids(studies.wide(50, list(TEAM), seed=11)),
    "Usual (2,000 x 20 x 4)": lambda: studies.themes(2_000, coders=TEAM, seed=12),
    "Ten times that": lambda: studies.themes(20_000, coders=TEAM, seed=13),
    "Crowd (20,000 units, 2,000 coders)": lambda: studies.crowd(20_000, 2_000, seed=14),
}
BARE = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    "benchmarks/bare_page.py",
    "--server.address=127.0.0.1",
    "--server.port",
)
VISITS = 3
Steps = Iterator[tuple[str, Callable[[], object]]]


def bare_steps(visitor: Visitor) -> Steps:
    yield "first visit", partial(visitor.go, "Chart")
    for _ in range(5):
        yield "changed control", partial(visitor.flip, "Shift")


def steps(visitor: Visitor, path: Path) -> Steps:
    """Each is timed from the input event to the finished page."""
    yield "Upload and read", partial(visitor.upload, path)
    yield "First visit: Agreement", partial(visitor.go, "Agreement")
    for _ in range(2):
        yield "Control: row shares", partial(visitor.flip, "Row shares")
    yield "", partial(visitor.act, visitor.page.get_by_test_id("stSidebar").get_by_text("Intervals").click)
    for level in ("90%", "99%"):
        yield (
            "Control: confidence level, which redraws every interval",
            partial(visitor.choose, "Confidence level", level),
        )
    if "bea" in visitor.page.get_by_test_id("stSidebar").inner_text():
        chip = visitor.page.get_by_test_id("stSidebar").get_by_role("button", name="Remove bea")
        yield "Control: one coder fewer, which recomputes everything", partial(visitor.act, chip.click)
    yield "First visit: Reference", partial(visitor.go, "Reference")
    yield "Control: collapse method", partial(visitor.flip, "Unanimous")
    yield "Control: collapse method", partial(visitor.flip, "Majority")
    for page in ("Model", "Report", "Plan", "Learn", "Meeting"):
        yield f"First visit: {page}", partial(visitor.go, page)
    yield "", partial(visitor.click, "Start deciding")
    for key in "1212":
        yield "A recorded decision", partial(visitor.press, key)


def medians(browser: Browser, server: Server, make_steps: Callable[[Visitor], Steps]) -> dict[str, float]:
    times = defaultdict(list)
    for _ in range(VISITS):
        visitor = Visitor(browser, server.url)
        for name, step in make_steps(visitor):
            time.sleep(0.3)
            step()
            times[name].append(visitor.seconds)
        visitor.context.close()
    return {name: statistics.median(own) for name, own in times.items() if name}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with Server(BARE) as server:
            bare = medians(browser, server, bare_steps)
        columns = {}
        with Server(INTERCODER_DATA_DIR=folder) as server:
            for name, make in STUDIES.items():
                if all(word in name for word in sys.argv[1:]):
                    make().to_csv(path := Path(folder) / "study.csv", index=False)
                    columns[name] = medians(browser, server, partial(steps, path=path))
    print(f"The bare page: {', '.join(f'{name} {duration(value)}' for name, value in bare.items())}.")
    header("Step", *columns)
    for step in sorted(next(iter(columns.values()))):
        floor = bare["changed control" if step.startswith(("Control", "A recorded")) else "first visit"]
        row(step, *(f"{times[step] / floor:.1f}x" if step in times else "" for times in columns.values()))


if __name__ == "__main__":
    main()
