import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import CHROMIUM, QUIET, Server, Visitor


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        reason = "no Chromium on PATH; install it, or name it in INTERCODER_CHROMIUM"
        (pytest.fail if os.environ.get("INTERCODER_REQUIRE_BROWSER") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with Server(INTERCODER_DATA_DIR=str(tmp_path_factory.mktemp("saved"))) as running:
        yield running


@pytest.fixture
def own_server(browser):
    """Starts servers that a test may kill or configure."""
    started = []
    yield lambda **options: started.append(Server(**options)) or started[-1]
    for each in started:
        each.kill()


@pytest.fixture
def visit(browser):
    yield lambda url: Visitor(browser, url)
    for context in browser.contexts:
        context.close()


@pytest.fixture
def visitor(visit, server):
    return visit(server.url)
