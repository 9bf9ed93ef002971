"""Which camera and pins to use: the command line's options, or what was chosen on the Device page."""

import json
import logging
import re
import threading
from dataclasses import asdict, dataclass
from pathlib import Path

from calibration import durable
from scoring.errors import BadInput, StorageError

FILE_NAME = "device.json"  # not in backups, since it describes one machine's wiring
FORMAT = 1
PINS = range(2, 28)  # the header's BCM numbers; 0 and 1 are reserved for add-on boards
_CAMERAS = re.compile("auto|pi|none|usb(:[0-9]{1,2})?")  # never a path, which only the command line may name
_saving = threading.Lock()
_log = logging.getLogger(__name__)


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


def in_use(home: Path, options: Hardware) -> Hardware:
    """The later word counts: the page's choice stands until the options differ from those that it replaced."""
    try:
        stored = json.loads((home / FILE_NAME).read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError("it comes from a newer tablescore")
        choice = Hardware(**stored["choice"])
        _check(choice, Hardware(**stored["options"]))
        return choice if stored["options"] == asdict(options) else options
    except FileNotFoundError:
        return options
    except (OSError, ValueError, LookupError, TypeError) as error:
        _log.warning("Ignoring %s: %s. Choose the camera and pins again on the Device page.", home / FILE_NAME, error)
        return options


def save(home: Path, options: Hardware, choice: Hardware) -> None:
    """Whole or not at all, even in a power cut. Raises BadInput or StorageError."""
    _check(choice, options)
    stored = {"format": FORMAT, "options": asdict(options), "choice": asdict(choice)}
    try:
        durable.make_folder(home)
        with _saving:
            durable.write(home / FILE_NAME, json.dumps(stored).encode())
    except OSError as error:
        raise StorageError("Cannot write {path}: {cause}.", path=str(home / FILE_NAME), cause=error.strerror) from error
