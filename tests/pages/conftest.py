import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest
from werkzeug.serving import make_server

from tests.pages.quick_thumb import QuickThumb
from tests.pages.scripted import Script
from tests.pages.thumb import HEIGHT, HOST, WIDTH, Thumb
from tests.phrases import ROOT
from web.app import create_app
from web.services import Services

PATIENCE_MS = 120_000  # reading a whole table on a busy or emulated machine
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
ONLY_OUR_SERVER = ["--no-proxy-server", f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"]


@pytest.fixture
def services(home):
    return Services.at(home)


@pytest.fixture(scope="session")
def compiled_app(tmp_path_factory):
    """Compiling the routes and templates is most of what a test would cost, so it is done once."""
    return create_app(Services.at(tmp_path_factory.mktemp("unused")), [HOST])


@pytest.fixture
def app(compiled_app, services):
    """An application keeps all that changes in its `extensions`, so with new ones it is as good as new."""
    compiled_app.extensions = {"tablescore": services}
    return compiled_app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def quick_thumb(client):
    """On the front page of a new phone, with no browser."""
    return QuickThumb(client)


@pytest.fixture
def thumb(quick_thumb):
    return quick_thumb


@pytest.fixture
def script(services):
    """From now on, the test says what each photo shows."""
    return Script(services.reader)


@pytest.fixture(scope="session")
def launch():
    """Starts a Chromium, with any further flags."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        pytest.skip("Chromium is not installed, so the pages are not tested in a browser")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=found, args=[*QUIET, *ONLY_OUR_SERVER, *flags])


@pytest.fixture(scope="session")
def browser(launch):
    return launch()


@pytest.fixture
def site(app):
    """The address of the pages, served from this process with the `services` fixture. Quicker than `serve`."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://{HOST}:{server.port}"
    server.shutdown()
    server.server_close()


@pytest.fixture
def serve(home):
    """Starts the real server, and returns its address."""
    with ExitStack() as stack:

        def serving(*options):
            command = [sys.executable, "-m", "tablescore", "serve", "--host", "127.0.0.1", "--port", "0"]
            command += ["--allow-host", HOST, *options]
            server = stack.enter_context(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE))
            stack.callback(server.terminate)
            return server.stdout.readline().split()[-1].decode().replace("127.0.0.1", HOST)

        yield serving


@pytest.fixture
def phone(browser):
    """Opens an address on a new phone, and returns its Thumb. A script error fails the test."""
    faults = []
    with ExitStack() as stack:

        def opening(url, browser=browser, **options):
            context = browser.new_context(viewport={"width": WIDTH, "height": HEIGHT}, has_touch=True, **options)
            page = stack.enter_context(context).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", lambda error: faults.append(error))
            page.goto(url)
            return Thumb(page)

        yield opening
    assert not faults
