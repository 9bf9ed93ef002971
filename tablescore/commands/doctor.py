"""`doctor`: each check says what it found, or raises how to fix it.

The libraries are imported only inside the checks, so that a broken one is a finding and not a crash.
"""

from argparse import Namespace
from functools import partial
from random import Random

from device.box import hardware, health, machine, network
from scoring.errors import Phrase, TablescoreError
from tablescore import __version__
from tablescore.home import data_directory

_SERVICE = "If the service is running, it holds this: sudo systemctl stop tablescore"


def try_reading() -> Phrase:
    """Draws a photo of each thing that can be read, and raises TablescoreError unless it is read rightly."""
    from scoring.questions import SUBJECTS
    from simulator import samples
    from vision.reader import Reader

    reader = Reader()  # with no lessons, which are about the owner's pieces and not these
    for subject in SUBJECTS:
        try:
            example = samples.example(subject, Random(1))
            rows = list(reader.read(example.photo.picture, subject).rows)
        except Exception as error:  # OpenCV has errors of its own, and any of them is the finding
            raise TablescoreError(
                "A test picture could not be read ({cause}). Install tablescore again.", cause=str(error).strip()
            ) from error
        if rows != example.rows:
            raise TablescoreError("A test picture was misread. Install tablescore again.")
    return Phrase("Every test picture was read correctly.")


def _port(host: str, port: int) -> str:
    network.listen(host, port).close()
    return f"{port} is free"


def _camera(name: str) -> str:
    from device.camera import CameraError
    from device.cameras import choose

    camera = choose(name)
    if not camera:
        return "none, so phones take the photos. For a webcam, add --camera usb"
    try:
        camera.open()
        height, width = camera.capture().shape[:2]
    except CameraError as error:
        raise TablescoreError(f"{error} {_SERVICE}") from error
    finally:
        camera.close()
    return f"{width}×{height}"


def _pins(button: int | None, led: int | None) -> str:
    from device import pins

    if button is None and led is None:
        return "none asked for. Choose them on the Device page, or with --button and --led"
    try:
        pins.claim(button, led).close()
    except pins.PinError as error:
        group = "Check the BCM numbers, and that this user is in the gpio group."
        raise TablescoreError(f"{error} {group} {_SERVICE}") from error
    return f"button {button}, LED {led}"


def run(args: Namespace) -> int:
    """Prints a line for each check, and returns 1 if any failed."""
    home = data_directory()
    chosen = hardware.in_use(home, hardware.Hardware(args.camera, args.button, args.led))
    checks: dict[str, health.Check] = {
        "versions": partial(health.versions, __version__),
        "reading": try_reading,
        "data": partial(health.data, home),
        "port": partial(_port, args.host, args.port),
        "camera": partial(_camera, chosen.camera),
        "pins": partial(_pins, chosen.button, chosen.led),
        "power": health.power,
        "heat": health.heat,
        "hotspot": partial(health.hotspot, machine.installed_hotspot()),
    }
    failed = False
    for finding in health.findings(checks):
        print(finding, flush=True)
        failed |= not finding.ok
    return int(failed)
