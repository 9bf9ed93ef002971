"""`doctor`: each check says what it found, or raises how to fix it.

The libraries are imported only inside the checks, so that a broken one is a finding and not a crash.
"""

from argparse import Namespace
from functools import partial
from pathlib import Path

from device.box import hardware, health, machine, network
from scoring.errors import Phrase, TablescoreError
from tablescore import __version__
from tablescore.home import data_directory

_SERVICE = "If the service is running, it holds this: sudo systemctl stop tablescore"


def try_reading() -> Phrase:
    """Reads pictures that the simulator draws. Raises TablescoreError if that fails."""
    from simulator import trial

    return trial.try_reading()


def _damage(home: Path) -> str:
    from device.box import upkeep
    from table.album import FOLDER_NAME, Album
    from table.record.store import Games

    inspector = upkeep.Upkeep(home, Games(home), Album(home / FOLDER_NAME))
    inspector.inspect()
    return health.damage(inspector.problems() + upkeep.mended(home))


def _port(host: str, port: int) -> str:
    network.listen(host, port).close()
    return f"{port} is free"


def _camera(name: str) -> str:
    from device.camera import CameraError
    from device.cameras import choose

    if name == "phone":
        return "a phone. The Device page says whether its pictures arrive"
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
        "damage": partial(_damage, home),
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
