"""Reads the games of a `games.sqlite` of format 1.

It stored actions without all their results, so each game's `format1.py` works those out as that release did.
"""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from scoring import fields
from scoring.errors import BadInput
from scoring.fields import Json
from scoring.games import NAMES
from table.errors import NotFormat1
from table.protocol import part_for
from table.record.log import OLD_SETUP, REDO, UNDO, Entry, Event, Game, Revision, as_json, changes
from table.record.state import State

Line = tuple[int, ...]  # the indexes in an old log of the events in force
KEPT_COLUMNS = "NULL, 0, NULL"  # for `ended`, `clock_offset` and `deleted`, which it lacks


def read(db: sqlite3.Connection, game_id: int) -> tuple[Game, list[tuple[Entry, str]]]:
    """A game before its first entry, and each entry with its time. Raises BadInput if it is damaged."""
    query = "SELECT CAST(summary AS BLOB), CAST(setup AS BLOB) FROM old_games WHERE id = ?"
    summary, setup = db.execute(query, (game_id,)).fetchone()
    query = "SELECT at, CAST(body AS BLOB) FROM old_events WHERE game = ? ORDER BY version"
    rows = db.execute(query, (game_id,)).fetchall()
    game, entries = _converted(game_id, summary, _object(setup), [_object(body) for _, body in rows])
    return game, list(zip(entries, (at for at, _ in rows), strict=True))


def _object(text: bytes | None) -> Json:
    try:
        return fields.mapping(json.loads(text or b""), "a stored row")
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise NotFormat1() from error


def _converted(game_id: int, summary: bytes, setup: Json, bodies: Sequence[Json]) -> tuple[Game, list[Entry]]:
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
    stored = {line: as_json(part.stored(state)) for line, state in states.items()}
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
    winners = fields.listed(summary.get("winners"), "winners", 0, seats) if state.finished else state.leaders
    return replace(state, scores=scores, leaders=tuple(winners), could_change=False)
