"""The lessons in a profile: labelled crops of the owner's pieces."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from calibration.database import Database
from scoring.errors import BadInput

MOST_CORRECTIONS = 400  # of each kind; past this the oldest makes way


@dataclass(frozen=True)
class Examples:
    """Labelled patches, as a PNG strip. `digest` is what the `network` of that day made of them."""

    labels: dict[str, Any]
    patches: bytes
    network: str
    digest: bytes


@dataclass(frozen=True)
class Lesson:
    id: int
    kind: str
    taught: str
    source: str
    rows: list[str]


class Lessons:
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
        return [Lesson(n, kind, taught, source, self._loads(rows)) for n, kind, taught, source, rows in found]

    def add(self, kind: str, rows: list[str], source: str, examples: Mapping[str, Examples]) -> int:
        """`source` is "lesson" or "correction". Returns the new lesson's id."""
        taught = datetime.now(UTC).isoformat(timespec="seconds")
        with self.database.writing() as db:
            values = kind, taught, source, json.dumps(rows)
            lesson = db.execute(
                "INSERT INTO lessons (kind, taught, source, rows) VALUES (?, ?, ?, ?)", values
            ).lastrowid
            for model, e in examples.items():
                row = lesson, model, json.dumps(e.labels), e.patches, e.network, e.digest
                db.execute("INSERT INTO examples VALUES (?, ?, ?, ?, ?, ?)", row)
            surplus = (
                "SELECT id FROM lessons WHERE kind = ? AND source = 'correction' ORDER BY id DESC LIMIT -1 OFFSET ?"
            )
            for (old,) in db.execute(surplus, (kind, MOST_CORRECTIONS)).fetchall():
                _delete(db, old)
        assert lesson
        return lesson

    def forget(self, lesson: int) -> None:
        with self.database.writing() as db:
            if not (0 < lesson < 2**63 and _delete(db, lesson)):
                raise BadInput("There is no lesson {lesson}.", lesson=lesson)

    def revision(self) -> tuple[int, int]:
        """Changes whenever the lessons do."""
        with self.database.reading() as db:
            count, total = db.execute("SELECT count(*), total(id) FROM lessons").fetchone()
        return count, int(total)

    def examples(self, model: str, network: str, first: int, last: int) -> list[Examples]:
        """From a model's `first` and `last` lessons, oldest first.

        Patches are left out where the digest is already of this `network`.
        """
        chosen = "SELECT lesson FROM (SELECT lesson FROM examples WHERE model = :model ORDER BY lesson {} LIMIT :{})"
        query = (
            "SELECT labels, iif(network = :network, x'', patches), network, digest FROM examples WHERE model = :model"
            f" AND lesson IN ({chosen.format('ASC', 'first')} UNION {chosen.format('DESC', 'last')}) ORDER BY lesson"
        )
        with self.database.reading() as db:
            found = db.execute(query, {"model": model, "network": network, "first": first, "last": last}).fetchall()
        return [Examples(self._loads(labels), *rest) for labels, *rest in found]


def _delete(db: sqlite3.Connection, lesson: int) -> bool:
    db.execute("DELETE FROM examples WHERE lesson = ?", (lesson,))
    return bool(db.execute("DELETE FROM lessons WHERE id = ?", (lesson,)).rowcount)
