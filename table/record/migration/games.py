"""Brings a `games.sqlite` of an earlier format up to date."""

import filecmp
import itertools
import sqlite3

from calibration import durable
from calibration.database import Database, format_of
from scoring.errors import BadInput
from table.errors import DamagedGame
from table.record import rows
from table.record.migration import format1, format2

_READERS = {1: (format1.KEPT_COLUMNS, format1.read), 2: (format2.KEPT_COLUMNS, format2.read)}


def is_due(db: sqlite3.Connection) -> bool:
    return format_of(db) in _READERS


def _put_aside(database: Database, old_format: int) -> None:
    """Copies the file beside itself, unless the same copy is there from an earlier try."""
    with durable.scratch(database.path.parent) as scratch:
        database.copy_to(copy := scratch / "copy")
        for number in itertools.count(1):
            aside = database.path.with_name(f"games-format-{old_format}{'' if number == 1 else f'-{number}'}.sqlite")
            if not aside.exists() or filecmp.cmp(aside, copy, shallow=False):
                durable.move(copy, aside)
                return


def migrate(database: Database, db: sqlite3.Connection) -> None:
    """Puts a copy aside, and migrates the file within the transaction `db`."""
    columns, read = _READERS[format_of(db)]
    _put_aside(database, format_of(db))
    for table in ("games", "events"):
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in rows.SCHEMA:
        db.execute(statement)
    # The ids of deleted games are not used again, as a phone may still have their addresses.
    db.execute("INSERT INTO sqlite_sequence SELECT 'games', seq FROM sqlite_sequence WHERE name = 'old_games'")
    for game_id, *kept, deleted in db.execute(f"SELECT {columns} FROM old_games ORDER BY id").fetchall():
        db.execute("INSERT INTO games (id, key, started, clock_offset) VALUES (?, ?, ?, ?)", (game_id, *kept))
        try:
            game, entries = read(db, game_id)
        except (BadInput, DamagedGame):
            pass  # with no opening, it shows as damaged; the copy keeps what is left of it
        else:
            db.execute("UPDATE games SET opening = ? WHERE id = ?", (rows.sealed(game.opening), game_id))
            for entry, at in entries:
                game = rows.append(db, game, entry, at, None)
            rows.save_outcome(db, game)
        if deleted:
            rows.hide(db, game_id, deleted)
    for table in ("games", "events"):
        db.execute(f"DROP TABLE old_{table}")
    db.execute(f"PRAGMA user_version = {rows.FORMAT}")
