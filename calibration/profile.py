"""The profile: lessons about the owner's pieces, their settings, and where the camera looks."""

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from calibration.database import Database
from calibration.lessons import Lessons
from calibration.plan import Plan
from scoring.protocol import S

FORMAT = 1
FOLDER_NAME = "profile"  # within the data directory
FILE_NAME = "profile.sqlite"
_SCHEMA = (
    "CREATE TABLE lessons (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, taught TEXT NOT NULL,"
    " source TEXT NOT NULL, rows TEXT NOT NULL)",
    "CREATE TABLE examples (lesson INTEGER NOT NULL, model TEXT NOT NULL, labels TEXT NOT NULL,"
    " patches BLOB NOT NULL, network TEXT NOT NULL, digest BLOB NOT NULL, PRIMARY KEY (lesson, model))",
    "CREATE TABLE documents (name TEXT PRIMARY KEY, body TEXT NOT NULL)",
)
T = TypeVar("T")


class Profile:
    """A folder that is created by the first write. Safe to share between threads and processes."""

    def __init__(self, folder: Path) -> None:
        self.database = Database(Path(folder) / FILE_NAME, FORMAT, _SCHEMA)
        self.lessons = Lessons(self.database)

    def document(self, name: str, parse: Callable[[Any], T]) -> T | None:
        """A stored JSON document, parsed; None if there is none. Raises StorageError."""
        with self.database.reading() as db:
            return self.read(db, name, parse)

    def save_document(self, name: str, body: Any) -> None:
        """Replaces a document with `body`, which is JSON data."""
        with self.database.writing() as db:
            self.write(db, name, body)

    def settings(self, settings_type: type[S]) -> S:
        """One game's settings, by their class. The method is a `scoring.protocol.SettingsSource`."""
        return self.document("settings", settings_type.parse) or settings_type()

    def change_settings(self, settings_type: type[S], change: Callable[[S], S]) -> S:
        """Stores and returns `change(settings)`. It is one transaction, so two changes at once both hold."""
        with self.database.writing() as db:
            changed = change(self.read(db, "settings", settings_type.parse) or settings_type())
            self.write(db, "settings", (self.read(db, "settings", dict) or {}) | changed.to_json())
        return changed

    def plan(self) -> Plan | None:
        """Where the camera looks; None until it is calibrated."""
        return self.document("plan", Plan.parse)

    def save_plan(self, plan: Plan | None) -> None:
        """With None, the camera goes back to finding everything by itself."""
        self.save_document("plan", plan and plan.to_json())

    def starts_games(self) -> bool:
        """Whether the camera starts a game when it sees one laid out. It does unless it was told not to."""
        return self.document("starts_games", bool) is not False

    def save_starts_games(self, on: bool) -> None:
        self.save_document("starts_games", on)

    def pin_hash(self) -> str | None:
        """None if no PIN is set."""
        return self.document("pin", str)

    def save_pin_hash(self, pin_hash: str | None) -> None:
        self.save_document("pin", pin_hash)

    def read(self, db: sqlite3.Connection, name: str, parse: Callable[[Any], T]) -> T | None:
        """As `document`, within a transaction of `database`."""
        found = db.execute("SELECT body FROM documents WHERE name = ?", (name,)).fetchone()
        try:
            body = json.loads(found[0]) if found else None
            return None if body is None else parse(body)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise self.database.damaged(f"{name}: {error}") from error

    def write(self, db: sqlite3.Connection, name: str, body: Any) -> None:
        """As `save_document`, within a transaction of `database`."""
        db.execute("INSERT OR REPLACE INTO documents VALUES (?, ?)", (name, json.dumps(body)))
