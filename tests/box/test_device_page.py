"""The Device page's routes. `tests/pages/test_device.py` uses it in a browser."""

import io
import logging
import threading
from pathlib import Path

import pytest
from werkzeug.test import Client

from device.box import hardware
from device.box.hardware import Hardware
from device.station import Station
from tests.box.owner import unlock

OLD_BACKUP = Path(__file__).parents[1] / "games/stored/backup-1.zip"
PASSWORD = "wq7dh2xs9bne"


def restore(client, data, name="backup.zip"):
    return client.post("/device/restore", data={"backup": (io.BytesIO(data), name)}, follow_redirects=True)


def games(client):
    return client.get("/api/games").json["games"]


def powered_off(machine):
    for timer in threading.enumerate():
        if isinstance(timer, threading.Timer) and not timer.interval:
            timer.join()
    return any("PowerOff" in command for command in machine.commands)


@pytest.fixture
def used(monkeypatch):
    """What the station was told to use. It opens no camera and no pin."""
    calls = []
    monkeypatch.setattr(Station, "use", lambda _, camera, *pins: calls.append((type(camera).__name__, *pins)))
    return calls


def test_off_a_pi_only_what_applies_is_offered(start, machine, home):
    client = unlock(Client(start()), home)
    page = client.get("/device").text
    assert "http://192.168.1.20:8000/" in page and "http://table-2.local:8000/" in page and "MB is free" in page
    assert not [word for word in ("Switch off", "GPIO", "Hotspot", "voltage") if word in page]
    assert client.post("/device/off").status_code == 404 and not powered_off(machine)
    assert "Join the Wi-Fi" not in client.get("/device/card").text


def test_switching_off_says_when_it_is_not_allowed(start, machine):
    client, machine.may_power_off = Client(start(installed=True)), "challenge"
    assert "not allowed to switch" in client.post("/device/off").text and not powered_off(machine)
    machine.may_power_off = "yes"
    assert "safe to unplug" in client.post("/device/off").text and powered_off(machine)


def test_a_backup_goes_out_and_comes_back(start, home, monkeypatch, tmp_path):
    first = unlock(Client(start()), home)
    assert not games(first)
    assert "The backup is restored" in restore(first, OLD_BACKUP.read_bytes()).text
    with first.get("/device/backup") as download:
        backup = download.data
    assert games(first) and not list(home.glob(".tablescore*"))
    monkeypatch.setenv("TABLESCORE_HOME", str(tmp_path / "another"))
    second = unlock(Client(start()), tmp_path / "another")
    restore(second, backup)
    assert games(second) == games(first)
    assert "holiday.zip is not a whole tablescore backup" in restore(second, backup[:-99], "holiday.zip").text
    assert "Choose a backup file first" in second.post("/device/restore").text
    assert games(second) == games(first)


def test_the_later_choice_of_camera_and_pins_counts(start, used):
    Client(start(button=17)).post("/device/hardware", data={"camera": "usb", "button": "", "led": "27"})
    start(button=17)
    start(button=22)
    assert used == [("NoneType", 17, None), ("Webcam", None, 27), ("Webcam", None, 27), ("NoneType", 22, None)]


@pytest.mark.parametrize(
    "form, words",
    [
        ({"camera": "/etc"}, "from the list"),
        ({"camera": "usb; reboot"}, "from the list"),
        ({"camera": "pi", "button": "17", "led": "17"}, "a pin each"),
        ({"camera": "pi", "led": "40"}, "from 2 to 27"),
    ],
)
def test_a_bad_choice_changes_nothing(start, used, form, words):
    site = start()
    answer = Client(site).post("/device/hardware", data=form)
    assert answer.status_code == 400 and words in answer.text
    assert site.box.hardware == Hardware("none") and len(used) == 1


@pytest.mark.parametrize("stored", ["", "[]", '{"format": 2}', '{"format": 1, "options": {}, "choice": {"led": "x"}}'])
def test_an_unreadable_choice_falls_back_on_the_options(tmp_path, stored):
    (tmp_path / hardware.FILE_NAME).write_text(stored)
    assert hardware.in_use(tmp_path, Hardware()) == Hardware()


def test_the_report_has_the_checks_and_the_log_but_no_password(start):
    site = start(installed=True)
    site.box.log.handle(logging.makeLogRecord({"msg": "The camera is busy"}))
    report = Client(site).get("/device/report").text
    assert "ok    reading:" in report and "ok    versions:" in report and "The camera is busy" in report
    assert PASSWORD not in report
