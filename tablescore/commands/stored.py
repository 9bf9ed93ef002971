"""`lessons`, `forget`, `backup`, `restore` and `clear-pin`."""

import json
from argparse import Namespace

from table import backup as backups
from tablescore.commands.output import status
from tablescore.home import data_directory, open_profile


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
    backups.backup(data_directory(), args.file)
    status("")
    print(f"Saved games, profile and settings in {args.file}.")
    return 0


def restore(args: Namespace) -> int:
    """Brings a backup in, and says where the data that it replaced went."""
    status("Checking…")
    aside = backups.restore(data_directory(), args.file)
    status("")
    print(f"Restored {args.file}." + (f" What was here before is in {aside}." if aside else ""))
    return 0


def clear_pin(args: Namespace) -> int:
    """Needs no PIN: whoever can run this owns the files anyway."""
    open_profile().save_pin_hash(None)
    print("The PIN is gone. Set a new one on the Settings page.")
    return 0
