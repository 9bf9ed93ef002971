"""Format 3 of `games.sqlite`: its tables, and a game's rows in them.

Every text of JSON is stored with a checksum. A game is damaged when one fails or a row is missing, and
never because of an exception, which would be a bug of ours.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from table.errors import DamagedGame, NoSuchGame
from table.names import same_name_key
from table.protocol import part_for
from table.record.dates import Dates
from table.record.log import Entry, Event, Game, Revision
from table.record.summary import Summary, export_of, summary_of

FORMAT = 3
SCHEMA = (
    # `deleted` counts up with each deletion. The columns from `version` to `export` follow from the log.
    # `waits` names the stand-in that a game in History needs the owner to replace, and `practised` the one that its
    # totals rest on.
    "CREATE TABLE games (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, deleted INTEGER, dates TEXT,"
    " version INTEGER NOT NULL DEFAULT 0, listed INTEGER NOT NULL DEFAULT 1, camera TEXT, waits TEXT, practised TEXT,"
    " summary TEXT, export TEXT, opening TEXT)",
    "CREATE INDEX games_listed ON games (listed, deleted, id)",
    "CREATE INDEX games_deleted ON games (deleted) WHERE deleted IS NOT NULL",
    "CREATE INDEX games_watched ON games (camera, id) WHERE camera IS NOT NULL",
    "CREATE INDEX games_waiting ON games (waits) WHERE waits IS NOT NULL",
    "CREATE INDEX games_practised ON games (practised) WHERE practised IS NOT NULL",
    # A `result` is null where the entry is a revision, such as an undo.
    "CREATE TABLE events (game INTEGER NOT NULL, version INTEGER NOT NULL, at TEXT NOT NULL, key TEXT,"
    " body TEXT NOT NULL, result TEXT, PRIMARY KEY (game, version), UNIQUE (game, key))",
    # The named seats of the games in History, which follow from `games`. `total` is null unless the game counts.
    "CREATE TABLE seats (game INTEGER NOT NULL, player TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,"
    " variant, total INTEGER, won INTEGER NOT NULL, marked INTEGER NOT NULL, PRIMARY KEY (game, player))",
    "CREATE INDEX seats_of_players ON seats (player, game)",
    "CREATE INDEX seats_that_count ON seats (player, kind, variant, total, won, marked) WHERE total IS NOT NULL",
)
_CHECKSUM_DIGITS = 8


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)


def sealed(data: Any) -> str:
    """JSON text, after its CRC-32 in hexadecimal."""
    text = json.dumps(data, separators=(",", ":")).encode()
    return (_checksum(text) + text).decode()


def unsealed(stored: bytes | None, game_id: int) -> Any:
    """Reads `sealed`. Columns are selected as blobs, since a damaged one may not be UTF-8. Raises DamagedGame."""
    if not stored or stored[:_CHECKSUM_DIGITS] != _checksum(stored[_CHECKSUM_DIGITS:]):
        raise DamagedGame(game_id)
    return json.loads(stored[_CHECKSUM_DIGITS:])


def storable(game_id: int) -> int:
    """An id that SQLite can take. One too long for it becomes 0, which no game has."""
    return game_id if abs(game_id) < 2**63 else 0


def game_row(db: sqlite3.Connection, game_id: int, columns: str) -> Any:
    """Some columns of a game that is not deleted. Raises NoSuchGame."""
    query = f"SELECT {columns} FROM games WHERE id = ? AND deleted IS NULL"
    if row := db.execute(query, (storable(game_id),)).fetchone():
        return row
    raise NoSuchGame()


def read(db: sqlite3.Connection, game_id: int, column: str) -> Any:
    """One sealed column. Raises NoSuchGame or DamagedGame."""
    return unsealed(game_row(db, game_id, f"CAST({column} AS BLOB)")[0], game_id)


def load(db: sqlite3.Connection, game_id: int) -> Game:
    """Raises NoSuchGame or DamagedGame."""
    (version,) = game_row(db, game_id, "CAST(version AS INTEGER)")
    opening = read(db, game_id, "opening")
    dates = Dates(**read(db, game_id, "dates"))
    query = "SELECT CAST(body AS BLOB), CAST(result AS BLOB) FROM events WHERE game = ? ORDER BY version"
    entries: list[Entry] = []
    for sealed_body, sealed_result in db.execute(query, (game_id,)).fetchall():
        body = unsealed(sealed_body, game_id)
        if "event" in body:
            entries.append(Event(body["event"], unsealed(sealed_result, game_id), body.get("joined", False)))
        else:
            entries.append(Revision(**body))
    if len(entries) != version:
        raise DamagedGame(game_id)
    return Game(game_id, part_for(opening["setup"]["kind"]), opening, dates).then(*entries)


def check(db: sqlite3.Connection, game_id: int) -> None:
    """Reads all that is stored of a game. Raises NoSuchGame or DamagedGame.

    What has no checksum must agree with the summary, which has.
    """
    load(db, game_id)
    summary = Summary(**read(db, game_id, "summary"))
    expected = _search_columns(summary, read(db, game_id, "export")["stand_ins"])
    db.text_factory = lambda text: text.decode(errors="replace")
    found = game_row(db, game_id, ", ".join(expected))
    seats = set(db.execute("SELECT * FROM seats WHERE game = ?", (game_id,)))
    if found != tuple(expected.values()) or seats != set(_seats(summary)):
        raise DamagedGame(game_id)


def insert(db: sqlite3.Connection, game: Game, key: str | None) -> Game:
    """Stores a game whose log is empty, and gives it an id if it has none. `save_outcome` must follow."""
    query = "INSERT INTO games (id, key, opening) VALUES (?, ?, ?)"
    return replace(game, id=db.execute(query, (game.id or None, key, sealed(game.opening))).lastrowid or 0)


def append(db: sqlite3.Connection, game: Game, entry: Entry, at: str, key: str | None) -> Game:
    """Adds an entry to a game's log. `save_outcome` must follow the last."""
    if isinstance(entry, Event):
        body = sealed({"event": entry.body, "joined": entry.joined})
        result = sealed(entry.result)
    else:
        body = sealed(vars(entry))
        result = None
    db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", (game.id, game.version + 1, at, key, body, result))
    return game.then(entry)


def save_outcome(db: sqlite3.Connection, game: Game) -> None:
    """Stores what History and the exports show of a game, so that neither has to go through its log."""
    summary = summary_of(game)
    columns = _search_columns(summary, game.state.stand_ins) | {
        "dates": sealed(vars(game.dates)),
        "version": game.version,
        "summary": sealed(vars(summary)),
        "export": sealed(export_of(game)),
    }
    assignments = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE games SET {assignments} WHERE id = ?", (*columns.values(), game.id))
    db.execute("DELETE FROM seats WHERE game = ?", (game.id,))
    db.executemany("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?)", _seats(summary))


def _search_columns(summary: Summary, stand_ins: Sequence[str]) -> dict[str, object]:
    stand_in = stand_ins[0] if stand_ins and summary.is_listed else None
    camera = "demo" if summary.demo else "real"
    return {
        "listed": summary.is_listed,
        "camera": camera if summary.watched else None,
        "waits": stand_in if any(stand_in in lacks for lacks in summary.lacks) else None,
        "practised": stand_in if summary.practice and not summary.on_screen else None,
    }


def _seats(summary: Summary) -> Iterable[tuple[object, ...]]:
    """An earlier release told names apart that are now one player's. The first such seat is theirs."""
    variant = None if part_for(summary.game).variants_compare else summary.variant
    seats: dict[str, tuple[object, ...]] = {}
    for seat, name in enumerate(summary.names):
        player = same_name_key(name)
        total = summary.totals[seat] if summary.counts else None
        won = seat in summary.winners and len(summary.names) > 1
        if name and summary.is_listed:
            seats.setdefault(player, (summary.id, player, name, summary.game, variant, total, won, summary.is_marked))
    return seats.values()


def remove(db: sqlite3.Connection, game_id: int) -> None:
    """Removes a game for good."""
    db.execute("DELETE FROM events WHERE game = ?", (game_id,))
    db.execute("DELETE FROM seats WHERE game = ?", (game_id,))
    db.execute("DELETE FROM games WHERE id = ?", (game_id,))


def hide(db: sqlite3.Connection, game_id: int, order: int) -> None:
    """Puts a game in the bin, where the highest `order` is the latest."""
    query = "UPDATE games SET key = NULL, camera = NULL, waits = NULL, practised = NULL, deleted = ? WHERE id = ?"
    db.execute(query, (order, game_id))
    db.execute("DELETE FROM seats WHERE game = ?", (game_id,))
