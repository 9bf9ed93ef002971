"""`doctor`: each check says what it found, or raises how to fix it."""

import importlib
import importlib.metadata
import os
import platform
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Callable

from device.panel import Panel
from scoring.errors import TablescoreError
from table.games import Games
from tablescore import __version__
from tablescore.home import data_directory, open_profile

LEAST_FREE_MB = 200
_LIBRARIES = {"numpy": "1.24", "cv2": "4.6", "PIL": "9.4", "flask": "2.2", "waitress": "2.1", "segno": "1.4"}
_SERVICE = "If the service is running, it holds this: sudo systemctl stop tablescore"


def _versions(_: Namespace) -> str:
    found = [f"tablescore {__version__}", f"Python {platform.python_version()}"]
    for name, least in _LIBRARIES.items():
        try:
            module = importlib.import_module(name)
        except (ImportError, ValueError) as error:
            raise TablescoreError(f"{name} cannot be loaded ({error}). Install tablescore again.") from error
        version = vars(module).get("__version__") or importlib.metadata.version(name)
        if [int(part) for part in version.split(".")[:2]] < [int(part) for part in least.split(".")]:
            raise TablescoreError(f"{name} {version} is older than {least}. Upgrade it, or install tablescore again.")
        found.append(f"{name} {version}")
    return ", ".join(found)


def _data(_: Namespace) -> str:
    home = data_directory()
    try:
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        fix = "Give this user write access, or set TABLESCORE_HOME to another folder."
        raise TablescoreError(f"Cannot write in {home}: {error.strerror}. {fix}") from error
    for database in (Games(home).database, open_profile().database):
        database.check()
    if (free := shutil.disk_usage(home).free // 10**6) < LEAST_FREE_MB:
        raise TablescoreError(f"Only {free} MB is free at {home}. Make room for {LEAST_FREE_MB} MB.")
    return f"{home}, {free} MB free, {len(open_profile().lessons.all())} lessons"


def _port(args: Namespace) -> str:
    from tablescore.commands.serve import listen

    listen(args.host, args.port).close()
    return f"{args.port} is free"


def _camera(args: Namespace) -> str:
    from device.camera import CameraError, choose

    camera = choose(args.camera)
    if not camera:
        return "none, so phones take the photos. For a webcam, add --camera usb"
    try:
        camera.open()
        height, width = camera.capture().shape[:2]
    except CameraError as error:
        raise TablescoreError(f"{error} {_SERVICE}") from error
    finally:
        camera.close()
    return f"{width}×{height}, " + ("calibrated" if open_profile().plan() else "not calibrated yet: open /camera")


def _pins(args: Namespace) -> str:
    if args.button is None and args.led is None:
        return "none asked for. Name them with --button and --led"
    try:
        Panel(args.button, args.led, lambda: None, lambda: None).close()
    except TablescoreError as error:
        group = f"Check the BCM numbers, and that {os.environ.get('USER', 'this user')} is in the gpio group."
        raise TablescoreError(f"{error} {group} {_SERVICE}") from error
    return f"button {args.button}, LED {args.led}"


def run(args: Namespace) -> int:
    checks: dict[str, Callable[[Namespace], str]] = {
        "versions": _versions,
        "data": _data,
        "port": _port,
        "camera": _camera,
        "pins": _pins,
    }
    failed = False
    for name, check in checks.items():
        try:
            print(f"ok    {name}: {check(args)}", flush=True)
        except (TablescoreError, ImportError) as error:
            print(f"FAIL  {name}: {error}", flush=True)
            failed = True
    return int(failed)
