"""Which camera and pins to use: the command line's options, or what was chosen on the Device page."""

import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from calibration.json_file import JsonFile
from scoring.errors import BadInput, StorageError

FILE_NAME = "device.json"  # not in backups, since it describes one machine's wiring
FORMAT = 1
PINS = range(2, 28)  # the header's BCM numbers; 0 and 1 are reserved for add-on boards
_CAMERAS = re.compile("auto|pi|phone|none|usb(:[0-9]{1,2})?")  # never a path, which only the command line may name


@dataclass(frozen=True)
class Hardware:
    """`camera` is as `--camera` takes it. The pins are BCM numbers."""

    camera: str = "auto"
    button: int | None = None
    led: int | None = None


def _check(choice: Hardware, options: Hardware) -> None:
    if choice.camera != options.camera and not _CAMERAS.fullmatch(choice.camera):
        raise BadInput("Choose a camera from the list.")
    if any(pin not in (None, *PINS) for pin in (choice.button, choice.led)):
        raise BadInput("A pin is a GPIO number from {least} to {most}.", least=PINS[0], most=PINS[-1])
    if choice.button is not None and choice.button == choice.led:
        raise BadInput("The button and the LED need a pin each.")


def _parse(stored: dict[str, Any]) -> tuple[Hardware, Hardware]:
    options = Hardware(**stored["options"])
    choice = Hardware(**stored["choice"])
    _check(choice, options)
    return options, choice


def choice_file(home: Path) -> JsonFile[tuple[Hardware, Hardware]]:
    """It holds the options that were replaced, and the choice that replaced them."""
    return JsonFile(home / FILE_NAME, FORMAT, _parse)


def in_use(home: Path, options: Hardware) -> Hardware:
    """The later word counts: the page's choice stands until the options differ from those that it replaced."""
    with suppress(StorageError):  # the check of the data directory reports it
        replaced, choice = choice_file(home).read() or (options, options)
        if replaced == options:
            return choice
    return options


def save(home: Path, options: Hardware, choice: Hardware) -> None:
    """Raises BadInput or StorageError."""
    _check(choice, options)
    choice_file(home).write(options=asdict(options), choice=asdict(choice))
