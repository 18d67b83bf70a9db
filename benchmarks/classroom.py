"""Thirty browsers at once, each with its own sheet. Run: python -m benchmarks.classroom"""

import asyncio
import statistics
import time

import psutil
from playwright.async_api import Page, async_playwright, expect

import reliability_core as rc
from benchmarks import studies
from benchmarks.timing import duration
from reliability_core.output.views.headline import verdict
from tests.browser.driving import CHROMIUM, QUIET, Server

N_BROWSERS, PATIENCE = 30, 600_000


async def work(page: Page, sheet: bytes, answer: str) -> tuple[float, float]:
    """The seconds until the upload is read, and from there to this browser's own figure."""
    start = time.perf_counter()
    await page.locator("input[type=file]").set_input_files(
        {"name": "codes.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    onward = page.get_by_role("button", name="See the agreement")
    await onward.wait_for()
    read = time.perf_counter()
    await onward.click()
    await expect(page.locator(".answer").first).to_have_text(answer, timeout=PATIENCE)
    await expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    return read - start, time.perf_counter() - read


async def run(server: Server) -> None:
    sheets = [
        studies.with_ids(studies.wide(200 + seed, 3, seed)).to_csv(index=False).encode() for seed in range(N_BROWSERS)
    ]
    answers = [verdict(rc.agreement(rc.SourceFile("codes.csv", sheet)), "krippendorff")[0] for sheet in sheets]
    assert len(set(answers)) == N_BROWSERS, "a mix-up would not show"
    process = psutil.Process(server.process.pid)
    async with async_playwright() as playwright:
        browser, pages = await playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET), []
        for _ in sheets:
            pages.append(page := await browser.new_page())
            page.set_default_timeout(PATIENCE)
            await page.goto(server.url)
            await page.locator("input[type=file]").wait_for(state="attached")
        memory, cpu = process.memory_info().rss, sum(process.cpu_times()[:2])
        times = await asyncio.gather(*map(work, pages, sheets, answers, strict=True))
    print(f"All {N_BROWSERS} browsers showed their own figure and no error.")
    for name, own in zip(("Upload to reading", "Click to figure"), zip(*times, strict=True), strict=True):
        print(f"{name}: median {duration(statistics.median(own))}, worst {duration(max(own))}.")
    print(f"Server time per browser: {duration((sum(process.cpu_times()[:2]) - cpu) / N_BROWSERS)}.")
    print(f"Server memory: {memory / 1024**2:.0f} MB before, {process.memory_info().rss / 1024**2:.0f} MB after.")


if __name__ == "__main__":
    with Server(STREAMLIT_SERVER_ALLOWED_HOSTS="127.0.0.1 class.example") as hosted:
        asyncio.run(run(hosted))
