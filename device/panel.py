"""The button and the LED. Both are optional."""

import threading
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

BOUNCE_SECONDS = 0.1
LONG_SECONDS = 1.5
VERY_LONG_SECONDS = 6.0


class Press(Enum):
    """A short or long press counts when the button is let go, so that a very long one is neither of them."""

    SHORT = auto()
    LONG = auto()
    VERY_LONG = auto()


class Light(Enum):
    """The LED's seconds on, and off."""

    READY = (1, 0)
    READING = (0.04, 0.04)
    DONE = (0, 1)
    CHECK_PHONE = (0.5, 0.5)
    SWITCHING_OFF = (0.1, 0.1)


class Panel:
    """`button` and `led` are gpiozero's Button and LED, or None. `when_pressed` is called on another thread."""

    def __init__(self, button: Any = None, led: Any = None) -> None:
        self.when_pressed: Callable[[Press], None] = lambda press: None
        self._button, self._led = button, led
        self._lock = threading.RLock()
        self._press: Press | None = None  # what the press under way amounts to so far
        self._hold: threading.Timer | None = None
        self._release: threading.Timer | None = None
        self._wanted, self._lit = Light.DONE, Light.DONE
        if button is not None:
            button.when_pressed, button.when_released = self._down, self._up

    def _down(self) -> None:
        with self._lock:
            _cancel(self._release)
            if self._press is None:
                self._press, self._hold = Press.SHORT, _after(LONG_SECONDS, self._held)

    def _held(self) -> None:
        with self._lock:
            if self._press is Press.SHORT:
                self._press, self._hold = Press.LONG, _after(VERY_LONG_SECONDS - LONG_SECONDS, self._held)
            elif self._press is Press.LONG:
                self._press = Press.VERY_LONG
            self._light_up()
            very_long = self._press is Press.VERY_LONG
        if very_long:
            self.when_pressed(Press.VERY_LONG)

    def _up(self) -> None:
        """A release counts once the contact has stayed open. gpiozero's own debouncing differs by driver."""
        with self._lock:
            _cancel(self._release)
            self._release = _after(BOUNCE_SECONDS, self._released)

    def _released(self) -> None:
        with self._lock:
            _cancel(self._hold)
            press, self._press = self._press, None
            self._light_up()
        if press in (Press.SHORT, Press.LONG):
            self.when_pressed(press)

    def show(self, light: Light) -> None:
        """While the button is held, the LED shows what the press will do instead."""
        with self._lock:
            self._wanted = light
            self._light_up()

    def _light_up(self) -> None:
        held: dict[Press | None, Light] = {Press.LONG: Light.DONE, Press.VERY_LONG: Light.SWITCHING_OFF}
        light = held.get(self._press, self._wanted)
        if self._led is None or light is self._lit:
            return
        self._lit = light
        on, off = light.value
        if on and off:
            self._led.blink(on, off)
        elif on:
            self._led.on()
        else:
            self._led.off()

    def close(self) -> None:
        """Lets the pins go."""
        with self._lock:
            _cancel(self._hold)
            _cancel(self._release)
            parts, self._button, self._led = (self._button, self._led), None, None
        for part in parts:
            if part is not None:
                part.close()


def _after(seconds: float, call: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, call)
    timer.daemon = True
    timer.start()
    return timer


def _cancel(timer: threading.Timer | None) -> None:
    if timer:
        timer.cancel()
