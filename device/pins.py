"""Gets the button and the LED from a Pi's pins."""

import warnings
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from device.panel import Panel
from scoring.errors import TablescoreError

DEVICES = Path("/dev")
_PI_5_LABEL = "pinctrl-rp1"


class PinError(TablescoreError):
    """The pins cannot be used."""


def pi_5_chip() -> int | None:
    """The number of the Pi 5's pin chip, which differs between kernels. None on any other machine."""
    try:
        import lgpio
    except ImportError:
        return None
    for path in sorted(DEVICES.glob("gpiochip*")):
        number = int(path.name.removeprefix("gpiochip"))
        with suppress(lgpio.error):  # a chip that we may not open is not ours
            handle = lgpio.gpiochip_open(number)
            try:
                *_, label = lgpio.gpio_get_chip_info(handle)
            finally:
                lgpio.gpiochip_close(handle)
            if label == _PI_5_LABEL:
                return number
    return None


def _pi_5_factory(chip: int) -> Any:
    """Some releases of gpiozero ignore the chip that they are given and open 0 or 4, so we open it ourselves."""
    import lgpio
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
    from gpiozero.pins.local import LocalPiFactory

    factory = LGPIOFactory.__new__(LGPIOFactory)
    LocalPiFactory.__init__(factory)
    factory._handle, factory._chip, factory.pin_class = lgpio.gpiochip_open(chip), chip, LGPIOPin
    return factory


def claim(button: int | None, led: int | None) -> Panel:
    """A panel on these BCM pins. Raises PinError, and then holds neither."""
    if button is None and led is None:
        return Panel()
    try:
        import gpiozero
    except ImportError as error:
        raise PinError("The button and LED need gpiozero. Run the install script again.") from error
    try:
        with warnings.catch_warnings(), ExitStack() as claimed:
            warnings.simplefilter("ignore")  # gpiozero warns about each driver that it tries
            if gpiozero.Device.pin_factory is None and (chip := pi_5_chip()) is not None:
                gpiozero.Device.pin_factory = _pi_5_factory(chip)
            light = None if led is None else claimed.enter_context(gpiozero.LED(led))
            switch = None if button is None else claimed.enter_context(gpiozero.Button(button))
            claimed.pop_all()
    except Exception as error:  # each pin driver has errors of its own
        raise PinError("The pins cannot be used: {cause}", cause=str(error)) from error
    return Panel(switch, light)
