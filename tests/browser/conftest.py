"""The built page, served from a sub-folder with no special headers, in headless Chromium on its software GPU."""

import functools
import http.server
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from window import FLAGS, Window

BUILT = Path(__file__).resolve().parents[2] / "target" / "web"


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    shutil.copytree(BUILT, root / "physics" / "holmberg")
    return root


@pytest.fixture(scope="session")
def address(root):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}/physics/holmberg/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or pytest.fail("Chromium is not installed")
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def visit(browser, address):
    """Opens the page with a query. The test fails if the console has an error, or another site is asked for anything."""
    windows = []

    def visit(query="", **options):
        windows.append(Window(browser, address, **options))
        windows[-1].page.goto(address + query)
        return windows[-1]

    yield visit
    for window in windows:
        window.page.context.close()
    assert [window.complaints for window in windows if window.complaints] == []
