"""Three hundred scripted people vote within one second. Run: python -m benchmarks.room"""

import asyncio
import io
import json
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright

from benchmarks import studies
from benchmarks.timing import header, ratio
from tests.browser.driving import CHROMIUM, QUIET, Server, Visitor

N_PEOPLE, N_VOTES = 300, 5


class Device:
    """A client library would cost more than the server does, and hide it."""

    def __init__(self, link: str) -> None:
        self.address, self.cookie = urlsplit(link), ""

    async def send(self, path: str, body: dict | None = None) -> str:
        reader, writer = await asyncio.open_connection(self.address.hostname, self.address.port)
        content = "" if body is None else json.dumps(body)
        lines = [
            f"{'POST' if content else 'GET'} {self.address.path}{path} HTTP/1.1",
            "host: room",
            "connection: close",
        ]
        lines += [f"cookie: {self.cookie}", f"content-length: {len(content)}", "", content]
        writer.write("\r\n".join(lines).encode())
        head, _, answer = (await reader.read()).decode().partition("\r\n\r\n")
        writer.close()
        assert head.split()[1] == "200", answer
        if cookie := re.search("set-cookie: ([^;]+)", head):
            self.cookie = cookie[1]
        return answer


async def join(devices: list[Device]) -> None:
    for number, device in enumerate(devices):
        await device.send("")
        await device.send("/join", {"name": f"Person {number}"})


async def vote_within(seconds: float, devices: list[Device], is_room: bool) -> list[float]:
    """Each one's wait. In a room, they also keep a request open to hear from the host, as the page does."""
    screen = json.loads(await devices[0].send("/screen", {})) if is_room else None
    label = screen["queries"][0]["options"][0]["label"] if screen else "yes"
    vote = {"ballot": screen["ballot"] if screen else 0, "place": 0, "prompt": 0, "label": label}
    waiting = [asyncio.create_task(each.send("/wait", {"turn": screen["turn"]})) for each in devices if screen]
    await asyncio.sleep(1)

    async def wait_of(device: Device, delay: float) -> float:
        await asyncio.sleep(delay)
        start = time.perf_counter()
        await device.send("/vote", vote)
        return time.perf_counter() - start

    waits = await asyncio.gather(
        *map(wait_of, devices, np.random.default_rng(0).uniform(0, seconds, len(devices)), strict=True)
    )
    for task in waiting:
        task.cancel()
    return waits


def run(job):
    """Playwright holds this thread's event loop."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, job).result()


def open_room(host: Visitor) -> str:
    sheet = studies.with_ids(studies.wide(200, 3, 0)).to_csv(index=False).encode()
    host.upload({"name": "codes.csv", "mimeType": "text/csv", "buffer": sheet})
    host.go("Meeting")
    host.tab("Room")
    host.button("Open a room").click()
    return host.page.locator(".st-key-room-link code").inner_text()


def compare(host: Visitor, dashboard: Server, bare: Server) -> None:
    process = psutil.Process(dashboard.process.pid)
    before = process.memory_info().rss
    devices = [Device(link) for link in [open_room(host)] * N_PEOPLE]
    run(join(devices))
    host.button("Start voting").click()
    header("Votes", "95th percentile of the wait", "Compared with", "Time as a multiple", "Target")
    for name, seconds in (("within one second", 1.0), ("at the same instant", 0.0)):
        own, floor = [], []
        for _ in range(N_VOTES):
            host.page.get_by_text(f"0 of {N_PEOPLE} have voted.", exact=True).wait_for()
            own += run(vote_within(seconds, devices, is_room=True))
            floor += run(vote_within(seconds, [Device(bare.url)] * N_PEOPLE, is_room=False))
            host.button("Reveal").click()
            host.button("Vote again").wait_for()
            host.button("Next").click()
        ratio(f"{N_PEOPLE} {name}", np.quantile(own, 0.95), "a bare route", np.quantile(floor, 0.95), 3)
    grown = (process.memory_info().rss - before) / 1024**2
    for name in ("is open", "Close the room", "Yes, close it"):
        host.button(name).click()
    n_kept = len(pd.read_csv(io.BytesIO(host.download("Votes (CSV)"))))
    print(f"\n{n_kept:,} of {2 * N_VOTES * N_PEOPLE:,} votes were kept. The server grew by {grown:.0f} MB.")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(INTERCODER_DATA_DIR=folder, INTERCODER_ROOM_ADDRESS="127.0.0.1") as dashboard,
        Server((sys.executable, "-m", "benchmarks.bare_room", f"{folder}/bare.sqlite")) as bare,
        sync_playwright() as playwright,
    ):
        compare(
            Visitor(playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET), dashboard.url), dashboard, bare
        )
