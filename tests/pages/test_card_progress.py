"""The page that a Pi shows while it installs from the card."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from card import files, progress
from tests.pages.thumb import HOST

ROOT = Path(__file__).parents[2]


def test_the_page_follows_the_install_and_gives_way_to_the_table(phone, tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "SITE", site := tmp_path / "site")
    monkeypatch.setattr("os.sync", lambda: None)
    install = progress.Progress(tmp_path)
    install.report("Waiting for the network")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = phone(f"http://{HOST}:{server.server_port}/").page
        expect(page.get_by_role("progressbar")).to_be_visible()

        install.report("tablescore could not be installed", "E: <b>apt</b> $failed", "failed")
        expect(page.locator("#detail")).to_have_text("E: <b>apt</b> $failed")
        expect(page.get_by_role("progressbar")).to_be_hidden()
        assert "E: <b>apt</b> $failed" in files.read_text(tmp_path / "tablescore-status.txt")

        (site / "index.html").write_text("<h1>The table</h1>")
        expect(page.locator("h1")).to_have_text("The table")
        server.shutdown()


def test_every_heading_is_in_both_languages():
    sources = (ROOT / "systemd/install.sh").read_text() + (ROOT / "card/each_boot.py").read_text()
    headings = set(re.findall(r'(?:step |report\(\s*)"([^"]+)"', sources))
    assert len(headings) > 5 and headings <= set(progress.CHINESE)
