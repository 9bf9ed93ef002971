"""The Device page and the card, on a pretended Pi, in a browser."""

import threading

import pytest
from werkzeug.serving import make_server

from tests.box.conftest import machine, start  # noqa: F401 - fixtures
from tests.box.owner import enter_pin
from tests.pages.thumb import HOST
from tests.phrases import ROOT


@pytest.fixture
def pi(machine, start):  # noqa: F811
    machine.be_a_pi()
    machine.throttled = "0x50005"
    server = make_server("127.0.0.1", 0, start(installed=True, allow_host=[HOST]), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://{HOST}:{server.port}"
    server.shutdown()
    server.server_close()


def test_an_owner_restores_backs_up_prints_the_card_and_switches_off(pi, phone, run, home):
    thumb = phone(f"{pi}/settings")
    thumb.tap("Device", "Restore a backup")
    assert "The voltage is too low" in thumb.text("#page") and not thumb.faults()

    thumb.find("#backup-file").set_input_files(ROOT / "tests/games/stored/backup-1.zip")
    thumb.tap("Restore it")
    thumb.find("#pin").fill("0000")
    thumb.tap("#unlock")
    assert thumb.text("#sheet-problem") == "That is not the PIN." and not thumb.faults()
    enter_pin(thumb, home)
    assert "The backup is restored" in thumb.text("#page")

    thumb.tap("Restore a backup")
    thumb.find("#backup-file").set_input_files(ROOT / "tests/games/stored/drop.jpg")
    thumb.tap("Restore it")
    assert "not a whole" in thumb.text("#problem") and "The backup is restored" not in thumb.text("#page")

    run("clear-pin")  # which came with the backup. This phone's unlock goes with it
    thumb.tap("#backup")
    with thumb.page.expect_download() as download:
        enter_pin(thumb, home)
    assert download.value.suggested_filename.endswith(".zip") and download.value.path().read_bytes().startswith(b"PK")

    thumb.tap("#card")
    assert thumb.find("#lid-card").locator("svg").count() == 2 and not thumb.faults()
    assert "wq7dh2xs9bne" in thumb.text("#lid-card") and "http://10.42.0.1/" in thumb.text("#lid-card")
    thumb.page.evaluate("() => { window.print = () => (document.title = 'printed'); }")
    thumb.tap("#print")
    assert thumb.page.title() == "printed"

    thumb.tap("#back", "Switch off", "Switch off now")
    assert "safe to unplug" in thumb.text("#switching-off")
