import logging

import pytest

from device import panel, station
from device.pi_camera import PiCamera
from device.station import Station
from device.stillness import Stillness
from device.watcher import Status


class Onlooker:
    """Takes a watcher's place, and notes what it is asked."""

    def __init__(self):
        self.status, self.stillness, self.asked = Status(), Stillness(), []

    def see(self, frame, now):
        self.stillness.see(frame, now)

    def read_again(self):
        self.asked.append("read again")

    def undo(self):
        self.asked.append("undo")


@pytest.fixture
def running(room, pins, monkeypatch):
    monkeypatch.setattr(station, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(station, "LONGEST_RETRY_SECONDS", 0.02)
    watcher = Onlooker()
    with Station(watcher, lambda: watcher.asked.append("switch off")) as made:
        made.use(PiCamera(), 17, 27)
        yield made


def test_a_lost_camera_is_explained_once_and_retried(running, room, until, caplog):
    until(lambda: running.frame is not None)
    for room.fault, message in (("hung", "stopped sending"), ("busy", "busy")):
        until(lambda message=message: message in (running.problem or ""))
    for _ in range(3):
        running.refocus(wait=True)
    assert running.frame is None and running.alive
    assert sum("busy" in line.message for line in caplog.records if line.levelno == logging.WARNING) == 1
    room.fault = None
    until(lambda: running.frame is not None and not running.problem)


def test_a_press_or_the_page_meters_and_focuses_again(running, room, pins, until):
    until(lambda: running.frame is not None)
    room.dioptres, room.light = 2.5, 40_000
    running.refocus(wait=True)
    assert room.opened[-1].state["LensPosition"] == 2.5
    room.dioptres = 1.1
    pins.pin(17).drive_low()
    pins.pin(17).drive_high()
    until(lambda: room.opened[-1].state["LensPosition"] == 1.1)
    assert "read again" in running.watcher.asked


@pytest.mark.parametrize("very_long, expected", [(60, "undo"), (0.02, "switch off")])
def test_holding_the_button_undoes_or_switches_off(running, pins, until, monkeypatch, very_long, expected):
    monkeypatch.setattr(panel, "LONG_SECONDS", 0.01)
    monkeypatch.setattr(panel, "VERY_LONG_SECONDS", very_long)
    until(lambda: running.frame is not None)
    pins.pin(17).drive_low()
    until(lambda: running.watcher.asked if expected == "switch off" else running._panel._press is panel.Press.LONG)
    pins.pin(17).drive_high()
    running._panel._release.join()
    assert running.watcher.asked == [expected]


def test_the_camera_and_the_pins_can_be_changed_while_it_runs(running, room, until):
    until(lambda: running.frame is not None)
    running.use(None, 99, 27)
    until(lambda: "99" in (running.problem or ""))
    assert (running.has_camera, running.frame, room.opened[0].is_open) == (False, None, False)
    running.use(PiCamera(), 27, 17)
    until(lambda: running.frame is not None and not running.problem)
