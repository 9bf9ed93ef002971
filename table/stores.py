"""The databases of a data directory, how to tell that one is damaged, and the folder where damaged files go."""

import ast
import io
import itertools
import json
import re
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PIL import Image

from calibration import changes, checks, durable, room
from calibration.database import Damaged, Database
from calibration.lessons import Strip
from calibration.plan import Plan
from calibration.profile import FOLDER_NAME, Profile
from calibration.salvage import salvage
from scoring.questions import GAMES
from table.phones import Phones
from table.record.store import Games
from vision import crops
from vision.subjects import subjects

DAMAGED_FOLDER = "damaged"
_SEEN_FOLDER = "seen"  # within it: the files that the owner has been told of
_OLD_EVENTS = {("events", column) for column in ("game", "version", "at", "key", "body")}
_OLD_GAMES = {("games", column) for column in ("id", "key", "started", "summary")}
_OLDER_GAMES_COLUMNS = {
    1: _OLD_EVENTS | _OLD_GAMES | {("games", "setup")},
    2: _OLD_EVENTS | _OLD_GAMES | {("games", "opening"), ("games", "export"), ("events", "result")},
}


def _plain(text: str) -> str:
    """Raises ValueError for a text with bytes in it that nothing of ours writes."""
    if re.search("[\0-\x1f\ufffd]", text):
        raise ValueError(text)
    return text


def _check_document(_: sqlite3.Connection, row: sqlite3.Row) -> None:
    name = _plain(row["name"])
    body = json.loads(_plain(row["body"]))
    if body is None:
        return
    if name == "settings":
        for game in GAMES.values():
            game.settings_type.parse(body)
    elif name == "plan":
        Plan.parse(body)
    elif name == checks.DOCUMENT:
        for check in body.values():
            checks.Check(**check)
    elif name.startswith("change "):
        changes.Change(**body)
    elif name == "pin" and not re.fullmatch(r"pbkdf2:sha256:[0-9]+\$\w+\$\w+", body):
        raise ValueError(name)


def _check_examples(_: sqlite3.Connection, row: sqlite3.Row) -> None:
    json.loads(_plain(row["labels"]))
    Image.open(io.BytesIO(row["patches"])).verify()  # a PNG has checksums of its own


def _check_lesson(db: sqlite3.Connection, row: sqlite3.Row) -> None:
    _plain(row["taught"] + row["source"])
    json.loads(_plain(row["rows"]))
    found = db.execute("SELECT model, labels, patches FROM examples WHERE lesson = ?", (row["id"],))
    crops.unpacked(subjects()[row["kind"]], {model: Strip(json.loads(notes), png) for model, notes, png in found})


def _check_entry(_: sqlite3.Connection, row: sqlite3.Row) -> None:
    ast.literal_eval(_plain(row["body"]))


def backed_up(home: Path) -> tuple[Database, Database]:
    """The games and the profile. One unreadable value in them is no reason to refuse a backup or a restore."""
    return replace(Games(home).database, older_columns=_OLDER_GAMES_COLUMNS), Profile(home / FOLDER_NAME).database


def databases(home: Path) -> list[Database]:
    """All of them, with checks of their values. The games have checksums instead, which `Games.check` reads."""
    games, profile = backed_up(home)
    # Examples come before lessons, as a lesson that has lost its examples must go too.
    profile_checks = {"documents": _check_document, "examples": _check_examples, "lessons": _check_lesson}
    return [
        replace(games, references=(("events", "game", "games"), ("seats", "game", "games"))),
        replace(profile, row_checks=profile_checks, references=(("examples", "lesson", "lessons"),)),
        replace(Phones(home).database, row_checks={"entries": _check_entry}),
    ]


def _place_for(home: Path, name: str) -> Path:
    """An unused name for a damaged file."""
    folder = home / DAMAGED_FOLDER
    durable.make_folder(folder)
    names = (f"{name}.{number}" for number in itertools.count(1))
    return folder / next(
        name for name in names if not ((folder / name).exists() or (folder / _SEEN_FOLDER / name).exists())
    )


def put_aside(home: Path, path: Path) -> None:
    """For a file that is made afresh when it is missing. Raises OSError."""
    path.replace(_place_for(home, path.name))


def mend(home: Path, database: Database) -> bool:
    """Says whether it is damaged. If so, keeps a copy, and replaces it with what can be read. Raises StorageError."""
    with database.turn:
        with suppress(Damaged):
            database.check()
            return False
        room.make(home, 2 * database.size)
        with database.errors(), durable.scratch(home) as scratch:
            shutil.copyfile(database.path, scratch / "damaged")
            salvage(database, scratch / "mended")
            durable.move(scratch / "damaged", _place_for(home, database.path.name))
            Path(f"{database.path}-journal").unlink(missing_ok=True)  # SQLite would apply it to the new file
            durable.move(scratch / "mended", database.path)
    return True


def newly_put_aside(home: Path) -> list[Path]:
    """The damaged files that the owner has not yet been told of. A file's `stem` is the name that it had."""
    return sorted((home / DAMAGED_FOLDER).glob("*.*"))


def mark_as_seen(home: Path) -> None:
    """They are kept, but no longer reported. Raises OSError."""
    for path in newly_put_aside(home):
        durable.make_folder(path.parent / _SEEN_FOLDER)
        path.replace(path.parent / _SEEN_FOLDER / path.name)
