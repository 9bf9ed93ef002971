"""Brings a `games.sqlite` of an earlier format up to date."""

import sqlite3
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from calibration import durable
from calibration.database import Database, format_of
from scoring.errors import BadInput
from table.errors import DamagedGame
from table.record import rows
from table.record.dates import Dates, as_text
from table.record.log import Entry, Game
from table.record.migration import format1, format2

_READERS = {1: (format1.KEPT_COLUMNS, format1.read), 2: (format2.KEPT_COLUMNS, format2.read)}


def is_due(db: sqlite3.Connection) -> bool:
    return format_of(db) in _READERS


def _put_aside(database: Database, old_format: int) -> None:
    """Copies the file beside itself. Each restore of an old backup comes here, so only the first and latest are kept."""
    first = database.path.with_name(f"games-format-{old_format}.sqlite")
    with durable.scratch(database.path.parent) as scratch:
        database.copy_to(scratch / "copy")
        durable.move(scratch / "copy", first.with_stem(f"{first.stem}-latest") if first.exists() else first)


def _first_date(*texts: str | None) -> str:
    """The first that can be read, or else now. The old formats' dates have no checksum."""
    for text in texts:
        with suppress(TypeError, ValueError, OverflowError):
            return as_text(datetime.fromisoformat(text or ""))
    return as_text(datetime.now(UTC))


def _store(db: sqlite3.Connection, game: Game, entries: list[tuple[Entry, str]], key: str | None) -> None:
    """The game's dates are as the old file has them."""
    old = game.dates
    times = [at for _, at in entries]
    game = rows.insert(db, game, key)
    for entry, at in entries:
        game = rows.append(db, game, entry, at, None)
    started = _first_date(old.started, *times, old.ended)
    changed = _first_date(*reversed(times), started)
    ended = _first_date(old.ended, changed) if game.state.finished else None
    rows.save_outcome(db, replace(game, dates=Dates(started, changed, ended, old.clock_offset)))


def migrate(database: Database, db: sqlite3.Connection) -> None:
    """Puts a copy aside, and migrates the file within the transaction `db`."""
    columns, read = _READERS[format_of(db)]
    _put_aside(database, format_of(db))
    db.text_factory = lambda text: text.decode(errors="replace")
    for table in ("games", "events"):
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in rows.SCHEMA:
        db.execute(statement)
    # The ids of deleted games are not used again, as a phone may still have their addresses.
    db.execute("INSERT INTO sqlite_sequence SELECT 'games', seq FROM sqlite_sequence WHERE name = 'old_games'")
    old_games = db.execute(f"SELECT id, key, started, {columns} FROM old_games ORDER BY id").fetchall()
    for game_id, key, started, ended, clock_offset, deleted in old_games:
        try:
            game, entries = read(db, game_id)
        except (BadInput, DamagedGame):  # with no opening, it shows as damaged; the copy keeps what is left of it
            known = rows.sealed(vars(Dates(_first_date(started))))
            db.execute("INSERT INTO games (id, dates) VALUES (?, ?)", (game_id, known))
        else:
            _store(db, replace(game, dates=Dates(started, "", ended, clock_offset)), entries, key)
        if deleted:
            rows.hide(db, game_id, deleted)
    for table in ("games", "events"):
        db.execute(f"DROP TABLE old_{table}")
    db.execute(f"PRAGMA user_version = {rows.FORMAT}")
