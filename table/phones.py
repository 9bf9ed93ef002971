"""What each phone has entered outside any game, kept so that a reload or a restart loses none of it."""

import ast
from contextlib import suppress
from pathlib import Path
from typing import Any

from calibration.database import Database
from scoring.errors import StorageError

FORMAT = 1
FILE_NAME = "phones.sqlite"
MOST_ENTRIES = 2000  # about a hundred phones' worth; past this, the entries written longest ago make way
_SCHEMA = ("CREATE TABLE entries (phone TEXT, topic TEXT, body TEXT NOT NULL, UNIQUE (phone, topic))",)


class Phones:
    """An entry is a dict of plain values. It is stored as a Python literal, which keeps tuples and sets."""

    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / FILE_NAME, FORMAT, _SCHEMA)

    def recall(self, phone: str, topic: str) -> dict[str, Any]:
        """Empty if there is no entry. A damaged file is reported by the next write, so pages can still be read."""
        with suppress(StorageError, SyntaxError, ValueError), self.database.reading() as db:
            found = db.execute("SELECT body FROM entries WHERE phone = ? AND topic = ?", (phone, topic)).fetchone()
            if found:
                return dict(ast.literal_eval(found[0]))
        return {}

    def keep(self, phone: str, topic: str, entry: dict[str, Any]) -> None:
        """Replaces the entry. Raises StorageError."""
        with self.database.writing() as db:
            db.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", (phone, topic, repr(entry)))
            first_dropped = "SELECT rowid FROM entries ORDER BY rowid DESC LIMIT 1 OFFSET ?"
            db.execute(f"DELETE FROM entries WHERE rowid <= ({first_dropped})", (MOST_ENTRIES,))
