"""The lessons in a profile: labelled crops of the owner's pieces."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from calibration.database import Database
from scoring.errors import BadInput

MOST_CORRECTIONS = 400  # of each subject; past this the oldest makes way
# Only some lessons are consulted, so that reading never slows down: the first, the latest given on purpose, the latest.
FIRST_CONSULTED, DELIBERATE_CONSULTED, LATEST_CONSULTED = 6, 6, 12


@dataclass(frozen=True)
class Examples:
    """One photo's labelled patches, for one network."""

    labels: dict[str, Any]  # "heads": each patch's true classes; "rings"; and "photo", which tells it from other photos
    patches: bytes  # one above the other, as a PNG
    network: str  # the fingerprint of the weights that `outputs` came from
    outputs: bytes  # the network's outputs for the patches, kept to save running it again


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
        with self.database.reading() as db:
            found = db.execute("SELECT id, kind, taught, source, rows FROM lessons ORDER BY id").fetchall()
        return [Lesson(n, subject, taught, source, self._loads(rows)) for n, subject, taught, source, rows in found]

    def add(self, subject: str, rows: list[str], source: str, examples: Mapping[str, Examples]) -> int:
        """Stores a lesson in place of any from the same photo, and returns its id.

        `source` is "lesson" or "correction".
        """
        taught = datetime.now(UTC).isoformat(timespec="seconds")
        with self.database.writing() as db:
            for photo in {e.labels["photo"] for e in examples.values()}:
                earlier = "SELECT DISTINCT lesson FROM examples WHERE json_extract(labels, '$.photo') = ?"
                for (old,) in db.execute(earlier, (photo,)).fetchall():
                    _delete(db, old)
            values = subject, taught, source, json.dumps(rows)
            lesson = db.execute(
                "INSERT INTO lessons (kind, taught, source, rows) VALUES (?, ?, ?, ?)", values
            ).lastrowid
            for model, e in examples.items():
                row = lesson, model, json.dumps(e.labels), e.patches, e.network, e.outputs
                db.execute("INSERT INTO examples VALUES (?, ?, ?, ?, ?, ?)", row)
            surplus = (
                "SELECT id FROM lessons WHERE kind = ? AND source = 'correction' ORDER BY id DESC LIMIT -1 OFFSET ?"
            )
            for (old,) in db.execute(surplus, (subject, MOST_CORRECTIONS)).fetchall():
                _delete(db, old)
        assert lesson
        return lesson

    def forget(self, lesson: int) -> None:
        with self.database.writing() as db:
            if not (0 < lesson < 2**63 and _delete(db, lesson)):
                raise BadInput("There is no lesson {lesson}.", lesson=lesson)

    def revision(self) -> str:
        """Changes whenever the lessons do, even if a backup from another table replaces them all."""
        with self.database.reading() as db:
            return str(db.execute("SELECT count(*), total(id), max(taught) FROM lessons").fetchone()[:])

    def examples(self, model: str) -> dict[int, Examples]:
        """A network's examples in the lessons that are consulted, by lesson, oldest first."""
        own = "SELECT lesson FROM examples JOIN lessons ON id = lesson WHERE model = :model"
        query = f"""
            SELECT lesson, labels, patches, network, digest FROM examples WHERE model = :model AND lesson IN (
                SELECT * FROM ({own} ORDER BY lesson LIMIT {FIRST_CONSULTED})
                UNION SELECT * FROM ({own} AND source = 'lesson' ORDER BY lesson DESC LIMIT {DELIBERATE_CONSULTED})
                UNION SELECT * FROM ({own} ORDER BY lesson DESC LIMIT {LATEST_CONSULTED})
            ) ORDER BY lesson"""
        with self.database.reading() as db:
            found = db.execute(query, {"model": model}).fetchall()
        return {lesson: Examples(self._loads(labels), *rest) for lesson, labels, *rest in found}


def _delete(db: sqlite3.Connection, lesson: int) -> bool:
    db.execute("DELETE FROM examples WHERE lesson = ?", (lesson,))
    return bool(db.execute("DELETE FROM lessons WHERE id = ?", (lesson,)).rowcount)
