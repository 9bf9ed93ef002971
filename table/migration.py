"""Brings a `games.sqlite` of format 1 up to format 2.

Format 1 stored actions without all their results, so each game's `format1.py` works those out as that release did.
"""

import filecmp
import itertools
import json
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from calibration import durable
from calibration.database import Database
from scoring import fields
from scoring.errors import BadInput
from scoring.fields import Json
from scoring.games import NAMES
from table import format2
from table.log import OLD_SETUP, REDO, UNDO, Entry, Event, Game, Revision, as_stored, changes
from table.model import State
from table.protocol import part_for

Line = tuple[int, ...]  # the indexes in an old log of the events in force
_OLD_GAMES = "SELECT id, key, started, CAST(summary AS BLOB), CAST(setup AS BLOB) FROM old_games ORDER BY id"
_OLD_EVENTS = "SELECT at, key, CAST(body AS BLOB) FROM old_events WHERE game = ? ORDER BY version"


def is_due(db: sqlite3.Connection) -> bool:
    """Whether the file is of format 1."""
    return db.execute("PRAGMA user_version").fetchone()[0] == 1


def _put_aside(database: Database) -> None:
    """Copies the file beside itself, unless the same copy is there from an earlier try."""
    with tempfile.TemporaryDirectory(dir=database.path.parent) as scratch:
        database.copy_to(copy := Path(scratch, "copy"))
        for number in itertools.count(1):
            aside = database.path.with_name(f"games-format-1{'' if number == 1 else f'-{number}'}.sqlite")
            if not aside.exists() or filecmp.cmp(aside, copy, shallow=False):
                copy.replace(aside)
                break
    durable.sync_folder(database.path.parent)


def migrate(database: Database, db: sqlite3.Connection) -> None:
    """Puts a copy aside, and migrates the file within the transaction `db`."""
    _put_aside(database)
    for table in ("games", "events"):
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in format2.SCHEMA:
        db.execute(statement)
    # The ids of deleted games are not used again, as a phone may still have their addresses.
    db.execute("INSERT INTO sqlite_sequence SELECT 'games', seq FROM sqlite_sequence WHERE name = 'old_games'")
    for game_id, key, started, summary, setup in db.execute(_OLD_GAMES).fetchall():
        # A game that stops here has no opening, so it shows as damaged. The copy keeps what is left of it.
        db.execute("INSERT INTO games (id, key, started, clock_offset) VALUES (?, ?, ?, 0)", (game_id, key, started))
        rows = db.execute(_OLD_EVENTS, (game_id,)).fetchall()
        try:
            game, entries = _converted(game_id, summary, _object(setup), [_object(row[2]) for row in rows])
        except BadInput:
            continue
        db.execute("UPDATE games SET opening = ? WHERE id = ?", (format2.sealed(game.opening), game_id))
        for (at, event_key, _), entry in zip(rows, entries, strict=True):
            game = format2.append(db, game, entry, at, event_key)
        last_change = rows[-1][0] if rows else started
        format2.save_outcome(db, replace(game, started=started, ended=last_change if game.state.finished else None))
    for table in ("games", "events"):
        db.execute(f"DROP TABLE old_{table}")
    db.execute(f"PRAGMA user_version = {format2.FORMAT}")


def _object(text: bytes | None) -> Json:
    try:
        return fields.mapping(json.loads(text or b""), "a stored row")
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise not_format_1() from error


def not_format_1() -> BadInput:
    """The error for something that format 1 could not have written."""
    return BadInput("The stored game cannot be read.")


def _converted(game_id: int, summary: bytes, setup: Json, bodies: Sequence[Json]) -> tuple[Game, list[Entry]]:
    """An old game before its first entry, and its entries. Raises BadInput if it is damaged."""
    part = part_for(fields.choice(setup.get("kind"), "kind", NAMES))
    lines = _lines_of_play(bodies)
    states: dict[Line, State] = {}
    for line in sorted(set(lines), key=len, reverse=True):  # a replay gives the states of every shorter line too
        if line not in states:
            known = sum(line[:length] in states for length in range(len(line)))
            replay = part.format_1_states(setup, [bodies[index] for index in line], known)
            states |= {line[:length]: state for length, state in enumerate(replay, start=known)}
    with suppress(BadInput):  # a damaged summary is no reason to give up a sound log
        states[lines[-1]] = _with_stored_result(states[lines[-1]], _object(summary))
    stored = {line: as_stored(part, state) for line, state in states.items()}
    entries: list[Entry] = [
        Event(body, changes(stored[line[:-1]], stored[line])) if index in line else Revision(body["type"], 1)
        for index, (body, line) in enumerate(zip(bodies, lines[1:], strict=True))
    ]
    return Game(game_id, part, stored[()] | {OLD_SETUP: setup}), entries


def _lines_of_play(bodies: Sequence[Json]) -> list[Line]:
    """The events in force before the first entry of an old log, and after each."""
    lines: list[Line] = [()]
    undone: list[int] = []
    for index, body in enumerate(bodies):
        line = lines[-1]
        if body.get("type") == UNDO and line:
            undone.append(line[-1])
            lines.append(line[:-1])
        elif body.get("type") == REDO and undone:
            lines.append((*line, undone.pop()))
        else:
            undone = []
            lines.append((*line, index))
    return lines


def _with_stored_result(state: State, summary: Json) -> State:
    """The totals and winners that the players were shown stand, whatever today's rules make of the positions."""
    seats = len(state.seats)
    totals = [
        fields.whole(n, "totals", -999, 99_999) for n in fields.listed(summary.get("totals"), "totals", seats, seats)
    ]
    scores = tuple(replace(score, total=total) for score, total in zip(state.scores, totals, strict=True))
    winners = fields.listed(summary.get("winners"), "winners", 0, seats) if state.finished else state.winners
    return replace(state, scores=scores, winners=tuple(winners))
