"""Format 2 of `games.sqlite`: its tables, and a game's rows in them.

Every text of JSON is stored with a checksum. A game is damaged when one fails or a row is missing, and
never because of an exception, which would be a bug of ours.
"""

import json
import sqlite3
import zlib
from typing import Any

from table import history
from table.errors import DamagedGame, NoSuchGame
from table.log import Entry, Event, Game, Revision
from table.protocol import part_for

FORMAT = 2
SCHEMA = (
    # `clock_offset` is the seconds by which a player's phone was ahead of this machine, once one has said.
    # `deleted` counts up with each deletion. `version`, `summary` and `export` follow from the log.
    "CREATE TABLE games (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, started TEXT NOT NULL, ended TEXT,"
    " clock_offset REAL, deleted INTEGER, version INTEGER NOT NULL DEFAULT 0, summary TEXT, export TEXT, opening TEXT)",
    # A `result` is null where the entry is a revision, such as an undo.
    "CREATE TABLE events (game INTEGER NOT NULL, version INTEGER NOT NULL, at TEXT NOT NULL, key TEXT,"
    " body TEXT NOT NULL, result TEXT, PRIMARY KEY (game, version), UNIQUE (game, key))",
)
_CHECKSUM_DIGITS = 8


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)


def sealed(data: Any) -> str:
    """JSON text, after its CRC-32 in hexadecimal."""
    text = json.dumps(data, separators=(",", ":")).encode()
    return (_checksum(text) + text).decode()


def _checked(stored: bytes | None, game_id: int) -> bytes:
    """The JSON of a `sealed` text. Columns are selected as blobs, since a damaged one may not be UTF-8."""
    if not stored or stored[:_CHECKSUM_DIGITS] != _checksum(stored[_CHECKSUM_DIGITS:]):
        raise DamagedGame(game_id)
    return stored[_CHECKSUM_DIGITS:]


def unsealed(stored: bytes | None, game_id: int) -> Any:
    """Reads `sealed`. Raises DamagedGame."""
    return json.loads(_checked(stored, game_id))


def storable(game_id: int) -> int:
    """An id that SQLite can take. One too long for it becomes 0, which no game has."""
    return game_id if abs(game_id) < 2**63 else 0


def game_row(db: sqlite3.Connection, game_id: int, columns: str) -> Any:
    """Some columns of a game that is not deleted. Raises NoSuchGame."""
    query = f"SELECT {columns} FROM games WHERE id = ? AND deleted IS NULL"
    if row := db.execute(query, (storable(game_id),)).fetchone():
        return row
    raise NoSuchGame()


def load(db: sqlite3.Connection, game_id: int, with_results: bool = True) -> Game:
    """Raises NoSuchGame or DamagedGame. Without results it is quicker, but has only its events' bodies."""
    started, ended, version, sealed_opening = game_row(db, game_id, "started, ended, version, CAST(opening AS BLOB)")
    opening = unsealed(sealed_opening, game_id)
    game = Game(game_id, part_for(opening["setup"]["kind"]), opening, started, ended)
    query = "SELECT CAST(body AS BLOB), CAST(result AS BLOB) FROM events WHERE game = ? ORDER BY version"
    entries: list[Entry] = []
    for sealed_body, sealed_result in db.execute(query, (game_id,)).fetchall():
        body = unsealed(sealed_body, game_id)
        if "event" in body:
            result = _checked(sealed_result, game_id)
            entries.append(Event(body.pop("event"), json.loads(result) if with_results else {}, **body))
        else:
            entries.append(Revision(**body))
    if len(entries) != version:
        raise DamagedGame(game_id)
    return game.then(*entries)


def append(db: sqlite3.Connection, game: Game, entry: Entry, at: str, key: str | None) -> Game:
    """Adds an entry to a game's log. `save_outcome` must follow the last."""
    if isinstance(entry, Event):
        marks = {name: True for name in ("joined", "camera", "doubtful") if getattr(entry, name)}
        body, result = sealed({"event": entry.body, **marks}), sealed(entry.result)
    else:
        body, result = sealed(vars(entry)), None
    db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", (game.id, game.version + 1, at, key, body, result))
    return game.then(entry)


def save_outcome(db: sqlite3.Connection, game: Game) -> None:
    """Stores what the history and the exports show of a game, so that neither has to go through its log."""
    summary, export = sealed(history.summary_json(game)), sealed(history.export_json(game))
    db.execute(
        "UPDATE games SET started = ?, ended = ?, version = ?, summary = ?, export = ? WHERE id = ?",
        (game.started, game.ended, game.version, summary, export, game.id),
    )


def remove(db: sqlite3.Connection, game_id: int) -> None:
    """Removes a game for good."""
    db.execute("DELETE FROM events WHERE game = ?", (game_id,))
    db.execute("DELETE FROM games WHERE id = ?", (game_id,))
