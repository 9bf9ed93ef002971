import sys
from types import SimpleNamespace

import pytest

from device import panel
from device import pins as pin_access
from device.panel import Light, Press
from device.pins import PinError, claim


@pytest.fixture
def wired(pins):
    made, presses = claim(17, 27), []
    made.when_pressed = presses.append
    made.show(Light.READY)
    yield made, presses
    made.close()


def test_a_bouncing_contact_counts_once(pins, wired, monkeypatch, until):
    monkeypatch.setattr(panel, "BOUNCE_SECONDS", 0.5)
    monkeypatch.setattr(panel, "LONG_SECONDS", 60)
    for _ in range(5):
        pins.pin(17).drive_low()
        pins.pin(17).drive_high()
    wired[0]._release.join()
    assert wired[1] == [Press.SHORT]


def test_a_long_press_darkens_the_led_and_counts_when_it_is_let_go(pins, wired, monkeypatch, until):
    monkeypatch.setattr(panel, "LONG_SECONDS", 0.01)
    monkeypatch.setattr(panel, "VERY_LONG_SECONDS", 60)
    pins.pin(17).drive_low()
    until(lambda: not pins.pin(27).state)
    assert wired[1] == []
    pins.pin(17).drive_high()
    wired[0]._release.join()
    assert (wired[1], pins.pin(27).state) == ([Press.LONG], True)


def test_a_very_long_press_blinks_and_is_not_also_a_long_one(pins, wired, monkeypatch, until):
    monkeypatch.setattr(panel, "LONG_SECONDS", 0.01)
    monkeypatch.setattr(panel, "VERY_LONG_SECONDS", 0.02)
    pins.pin(17).drive_low()
    until(lambda: wired[1] and len(pins.pin(27).states) > 5)
    pins.pin(17).drive_high()
    wired[0]._release.join()
    assert wired[1] == [Press.VERY_LONG]


def test_the_led_is_steady_dark_or_blinking(pins, wired, until):
    led = pins.pin(27)
    for light, lit in ((Light.READY, True), (Light.DONE, False)):
        wired[0].show(light)
        assert led.state == lit
    led.clear_states()
    wired[0].show(Light.READING)
    until(lambda: len(led.states) > 3)


def test_a_pin_that_cannot_be_had_is_named_and_the_other_is_let_go(pins):
    with pytest.raises(PinError, match="99"):
        claim(99, 27)
    claim(None, 27).close()


def test_the_pi_5s_chip_is_found_by_its_label(monkeypatch, tmp_path):
    labels, handles = {11: "gpio-brcmstb@107d508500", 12: None, 15: "pinctrl-rp1"}, []

    def open_chip(number):
        if not labels[number]:
            raise PermissionError
        handles.append(number)
        return number

    lgpio = SimpleNamespace(
        error=PermissionError,
        gpiochip_open=open_chip,
        gpiochip_close=handles.remove,
        gpio_get_chip_info=lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]],
    )
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.setattr(pin_access, "DEVICES", tmp_path)
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    assert (pin_access.pi_5_chip(), handles) == (15, [])
    labels[15] = "pinctrl-bcm2711"
    assert pin_access.pi_5_chip() is None
