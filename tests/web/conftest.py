import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.driving import Bench, Server

# Generous, since no test here is about speed.
PATIENCE = 60_000


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(folder=tmp_path_factory.mktemp("served")) as running:
        yield running
    assert running.complaints == ""


# For a module at a time: Playwright runs an event loop, which would be in the way of other tests.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("chromium is not installed")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as it:
        yield it


@pytest.fixture
def visit(browser):
    """Opens an address as a new user. A script's error or a request elsewhere fails the test."""
    contexts, faults = [], []

    def opened(address, width=1280):
        context = browser.new_context(
            viewport={"width": width, "height": 800},
            permissions=["clipboard-read", "clipboard-write"],
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        own = address.partition("#")[0]
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", lambda note: "Policy" in note.text and faults.append(note.text))
        context.on("request", lambda sent: own in sent.url or faults.append(sent.url))
        return Bench(context.new_page(), address)

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def bench(visit, server):
    return visit(server.address)
