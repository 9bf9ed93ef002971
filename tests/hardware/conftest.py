import sys
import time

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from tests.hardware import fake_picamera2


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory()
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory
    factory.reset()


@pytest.fixture
def until():
    """Waits for another thread. The limit only keeps a failure from hanging the tests."""

    def waiting(condition):
        limit = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < limit, "it never happened"
            time.sleep(0.01)

    return waiting


@pytest.fixture
def room(monkeypatch):
    """Puts the fake picamera2 in place, and gives the room that it looks at."""
    monkeypatch.setitem(sys.modules, "picamera2", fake_picamera2)
    monkeypatch.setattr(fake_picamera2, "room", fake_picamera2.Room())
    return fake_picamera2.room
