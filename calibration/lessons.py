"""The lessons in a profile: labelled crops of the owner's pieces.

A forgotten lesson is kept, so that it can be brought back. Its `source` then starts with "forgotten ".
The functions take an open transaction, so that a caller can make several changes as one.
"""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from calibration.database import Database
from scoring.errors import BadInput

SOURCES = ("lesson", "correction")
MOST_CORRECTIONS = 400  # of each subject; past this the oldest makes way
MOST_FORGOTTEN = 100  # corrections; a lesson that was given on purpose can always be brought back
# Only some lessons are consulted, so that learning never slows down.
FIRST_CONSULTED = 6
DELIBERATE_CONSULTED = 6  # the latest that were given on purpose
LATEST_CONSULTED = 40
_FORGOTTEN = "forgotten "
_IN_FORCE = f"source NOT LIKE '{_FORGOTTEN}%'"


@dataclass(frozen=True)
class Strip:
    """One photo's patches for one network."""

    # "heads": under each heading, a label for each patch; "rings"; and "photo", which tells it from other photos.
    notes: dict[str, Any]
    png: bytes  # the patches, one above the other


@dataclass(frozen=True)
class NewLesson:
    subject: str
    rows: list[str]
    source: str  # one of SOURCES
    strips: Mapping[str, Strip]  # by the network's name


@dataclass(frozen=True)
class Lesson:
    id: int
    subject: str
    taught: str
    source: str
    rows: list[str]


class Lessons:
    """Every method raises StorageError if the profile cannot be used."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def _loads(self, text: str) -> Any:
        try:
            return json.loads(text)
        except (TypeError, ValueError) as error:
            raise self.database.damaged(error) from error

    def all(self) -> list[Lesson]:
        """Oldest first."""
        query = f"SELECT id, kind, taught, source, rows FROM lessons WHERE {_IN_FORCE} ORDER BY id"
        with self.database.reading() as db:
            found = db.execute(query).fetchall()
        return [Lesson(n, subject, taught, source, self._loads(rows)) for n, subject, taught, source, rows in found]

    def add(self, lesson: NewLesson) -> int:
        with self.database.writing() as db:
            return add(db, lesson)

    def forget(self, lesson: int) -> None:
        with self.database.writing() as db:
            forget(db, lesson)

    def bring_back(self, lesson: int) -> None:
        with self.database.writing() as db:
            bring_back(db, lesson)

    def revision(self) -> str:
        """Changes whenever the lessons do, even if a backup from another table replaces them all."""
        with self.database.reading() as db:
            return str(db.execute(f"SELECT group_concat(id || taught) FROM lessons WHERE {_IN_FORCE}").fetchone()[0])

    def consulted(self, subject: str) -> list[int]:
        """The ids of the lessons that the reader learns from, oldest first."""
        own = f"SELECT id FROM lessons WHERE kind = :subject AND {_IN_FORCE}"
        query = f"""
            SELECT * FROM ({own} ORDER BY id LIMIT {FIRST_CONSULTED})
            UNION SELECT * FROM ({own} AND source = 'lesson' ORDER BY id DESC LIMIT {DELIBERATE_CONSULTED})
            UNION SELECT * FROM ({own} ORDER BY id DESC LIMIT {LATEST_CONSULTED})
            ORDER BY id"""
        with self.database.reading() as db:
            return [lesson for (lesson,) in db.execute(query, {"subject": subject})]

    def strips(self, lesson: int) -> dict[str, Strip]:
        """A lesson's patches, by the network's name."""
        with self.database.reading() as db:
            found = db.execute("SELECT model, labels, patches FROM examples WHERE lesson = ?", (lesson,)).fetchall()
        return {model: Strip(self._loads(notes), png) for model, notes, png in found}

    def cached(self, source: str) -> bytes:
        """What was fitted from the weights and lessons that `source` names; empty unless that was kept."""
        with self.database.reading() as db:
            found = db.execute("SELECT CAST(digest AS BLOB) FROM examples WHERE network = ?", (source,)).fetchone()
        return bytes(found[0]) if found else b""

    def cache(self, lesson: int, model: str, source: str, digest: bytes) -> None:
        """Keeps `digest` beside one of the lesson's strips, in place of any other for that kind of lesson."""
        with self.database.writing() as db:
            db.execute("UPDATE examples SET network = '', digest = x'' WHERE model = ? AND network != ''", (model,))
            change = "UPDATE examples SET network = ?, digest = ? WHERE lesson = ? AND model = ?"
            db.execute(change, (source, digest, lesson, model))


def add(db: sqlite3.Connection, lesson: NewLesson) -> int:
    """Stores a lesson, forgets any other from the same photo, and returns its id."""
    taught = datetime.now(UTC).isoformat(timespec="seconds")
    values = lesson.subject, taught, lesson.source, json.dumps(lesson.rows)
    added = db.execute("INSERT INTO lessons (kind, taught, source, rows) VALUES (?, ?, ?, ?)", values).lastrowid
    assert added
    for model, strip in lesson.strips.items():
        row = added, model, json.dumps(strip.notes), strip.png
        db.execute("INSERT INTO examples VALUES (?, ?, ?, ?, '', x'')", row)  # the last two columns are for `cache`
    _keep_latest(db, MOST_CORRECTIONS, "kind = ? AND source = 'correction'", lesson.subject)
    _keep_latest(db, MOST_FORGOTTEN, "source = ?", f"{_FORGOTTEN}correction")
    _forget_others_of_its_photo(db, added)
    return added


def forget(db: sqlite3.Connection, lesson: int) -> None:
    """Raises BadInput if there is no such lesson."""
    _change_source(db, lesson, f"'{_FORGOTTEN}' || source", _IN_FORCE)


def bring_back(db: sqlite3.Connection, lesson: int) -> None:
    """Undoes `forget`. A lesson that is in force stays so. Raises BadInput if it is gone for good."""
    _change_source(db, lesson, f"replace(source, '{_FORGOTTEN}', '')", "TRUE")
    _forget_others_of_its_photo(db, lesson)


def _change_source(db: sqlite3.Connection, lesson: int, source: str, condition: str) -> None:
    change = f"UPDATE lessons SET source = {source} WHERE id = ? AND {condition}"
    if not (0 < lesson < 2**63 and db.execute(change, (lesson,)).rowcount):
        raise BadInput("There is no lesson {lesson}.", lesson=lesson)


def _forget_others_of_its_photo(db: sqlite3.Connection, lesson: int) -> None:
    photo = "json_extract(labels, '$.photo')"
    query = f"""
        SELECT DISTINCT id FROM lessons JOIN examples ON id = lesson WHERE id != :lesson AND {_IN_FORCE}
        AND {photo} IN (SELECT {photo} FROM examples WHERE lesson = :lesson)"""
    for (other,) in db.execute(query, {"lesson": lesson}).fetchall():
        forget(db, other)


def _keep_latest(db: sqlite3.Connection, count: int, condition: str, *values: str) -> None:
    query = f"SELECT id FROM lessons WHERE {condition} ORDER BY id DESC LIMIT -1 OFFSET {count}"
    for old in db.execute(query, values).fetchall():
        db.execute("DELETE FROM examples WHERE lesson = ?", old)
        db.execute("DELETE FROM lessons WHERE id = ?", old)
