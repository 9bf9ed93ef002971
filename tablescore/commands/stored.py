"""`lessons`, `forget`, `backup`, `restore`, `pin` and `clear-pin`."""

import json
import sys
from argparse import Namespace
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from pathlib import Path

from calibration import owner
from calibration.database import Damaged
from scoring.errors import StorageError
from table import album
from table import backup as backups
from tablescore.commands.output import status
from tablescore.home import data_directory, open_profile

_LONGEST_PIN_FILE = 10_000  # bytes


def lessons(args: Namespace) -> int:
    """Lists the profile's lessons, oldest first."""
    found = open_profile(args.profile).lessons.all()
    for lesson in found:
        line = (
            f"{lesson.id:>4}  {lesson.subject:5}  {lesson.taught[:10]}  {lesson.source:10}  {' / '.join(lesson.rows)}"
        )
        fields = {"id": lesson.id, "kind": lesson.subject, "taught": lesson.taught, "source": lesson.source}
        print(json.dumps(fields | {"rows": lesson.rows}) if args.json else line)
    if not found and not args.json:
        print("No lessons yet.")
    return 0


def forget(args: Namespace) -> int:
    """Removes one lesson."""
    open_profile(args.profile).lessons.forget(args.lesson)
    print(f"Forgot lesson {args.lesson}.")
    return 0


def backup(args: Namespace) -> int:
    """Saves the data directory's games and profile in one file."""
    status("Copying…")
    _photos = album.Album(data_directory() / album.FOLDER_NAME)  # while it is open, it makes way on a full disk
    backups.backup(data_directory(), args.file)
    status("")
    print(f"Saved games, profile and settings in {args.file}.")
    return 0


def restore(args: Namespace) -> int:
    """Brings a backup in, and says where the data that it replaced went."""
    status("Checking…")
    _photos = album.Album(data_directory() / album.FOLDER_NAME)  # as in `backup`
    aside = backups.restore(data_directory(), args.file)
    status("")
    print(f"Restored {args.file}." + (f" What was here before is in {aside}." if aside else ""))
    return 0


def pin_line(home: Path) -> str:
    """What the owner is told of the PIN. Whoever can run a command owns the files anyway."""
    pin = owner.setup_pin(home)
    with suppress(StorageError):
        if open_profile().pin_hash():
            return "The owner's PIN is the one that was chosen on the page. If it is forgotten: tablescore clear-pin"
    return f"The owner's PIN is {pin}. Backups need it; scoring and playing do not."


def _piped_pin() -> str:
    """From a text file as any editor saves it, which may have lines of comment."""
    data = sys.stdin.buffer.read(_LONGEST_PIN_FILE)
    text = data.decode("utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig", "replace")
    return owner.parse_pin(" ".join(line for line in text.splitlines() if not line.lstrip().startswith("#")))


def show_pin(args: Namespace) -> int:
    """With `--set`, other digits than the stored ones also replace a PIN that was chosen on the page."""
    home = data_directory()
    if args.set:
        given = _piped_pin()
        stored = None
        with suppress(Damaged):
            stored = owner.pin_file(home).read()
        if stored not in (None, given):
            with suppress(Damaged):  # in which case the chosen PIN is lost already
                open_profile().save_pin_hash(None)
        if stored != given:
            owner.pin_file(home).write(pin=given)
    print(pin_line(home))
    return 0


def clear_pin(args: Namespace) -> int:
    """Goes back to the set-up PIN, and opens the settings to every phone."""
    open_profile().save_pin_hash(None)
    owner.lock_settings(open_profile(), False)
    print(pin_line(data_directory()))
    return 0
