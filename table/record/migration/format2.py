"""Reads the games of a `games.sqlite` of format 2.

It stored each action with its results, which stay as they are. The camera could withdraw its own events, or mark them
as guesses without saying why.
"""

import sqlite3
from dataclasses import asdict, replace

from table.errors import DamagedGame
from table.protocol import part_for
from table.record.log import REDO, UNDO, Entry, Event, Game, Revision
from table.record.rows import unsealed
from table.tracker.doubts import About, Doubt

KEPT_COLUMNS = "ended, CAST(clock_offset AS REAL), CAST(deleted AS INTEGER)"
_Logged = list[tuple[Event, str, bool]]  # each event, its time, and whether it was marked


def _revised(kind: str, count: int, events: _Logged, undone: _Logged) -> tuple[_Logged, _Logged]:
    """Those in force and those undone, after a revision."""
    if kind == REDO:
        return events + undone[:count], undone[count:]
    earlier = events[: len(events) - count]
    latest = events[len(events) - count :]
    if kind in ("doubt", "settle"):
        return earlier + [(event, at, kind == "doubt") for event, at, _ in latest], undone
    return earlier, latest + undone if kind == UNDO else []


def read(db: sqlite3.Connection, game_id: int) -> tuple[Game, list[tuple[Entry, str]]]:
    """A game before its first entry, and each entry with its time. Raises DamagedGame."""
    query = "SELECT version, CAST(opening AS BLOB) FROM old_games WHERE id = ?"
    version, sealed_opening = db.execute(query, (game_id,)).fetchone()
    opening = unsealed(sealed_opening, game_id)
    query = "SELECT at, CAST(body AS BLOB), CAST(result AS BLOB) FROM old_events WHERE game = ? ORDER BY version"
    rows = db.execute(query, (game_id,)).fetchall()
    if len(rows) != version:
        raise DamagedGame(game_id)
    events: _Logged = []
    undone: _Logged = []
    for at, sealed_body, sealed_result in rows:
        if "event" in (body := unsealed(sealed_body, game_id)):
            event = Event(body["event"], unsealed(sealed_result, game_id), body.get("joined", False))
            events = [*events, (event, at, body.get("doubtful", False))]
            undone = []
        else:
            events, undone = _revised(body["type"], body["count"], events, undone)
    mark = {"doubts": [asdict(Doubt(About.OLD_GUESS, lasted=True))]}
    entries: list[tuple[Entry, str]] = [
        (replace(event, result={**event.result, **mark}) if marked else event, at)
        for event, at, marked in events + undone
    ]
    entries += [(Revision(UNDO, len(undone)), rows[-1][0])] if undone else []
    return Game(game_id, part_for(opening["setup"]["kind"]), opening), entries
