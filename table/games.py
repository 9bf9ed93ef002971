"""The stored games. Every action is on disk before it is answered."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from calibration.database import Database
from scoring.errors import BadInput
from table import format2, migration
from table.errors import DamagedGame, NoSuchGame, Stale
from table.history import Summary
from table.log import DOUBT, SETTLE, Entry, Game, Revision, beginning
from table.model import Action, Rename, Setup, State
from table.names import clean_name, clean_names
from table.protocol import part_for

FILE_NAME = "games.sqlite"
KEPT_DELETED = 10  # deleted games that can still be brought back
_RECENT = 16  # games kept in memory, and searched for one that the camera follows


def _text(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def _ahead(now: datetime | None) -> float | None:
    """The seconds by which a phone's clock is ahead of this machine's, which may have no way to know the time."""
    return (now - datetime.now(UTC)).total_seconds() if now else None


class Games:
    """Safe to share between threads.

    A repeated `key` makes a repeated request harmless. `now` is the time on the phone that asks. Given a
    `version`, a method raises Stale unless the game is exactly there. Games are ordered by id, never by date.
    """

    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / FILE_NAME, format2.FORMAT, format2.SCHEMA)
        self._loaded: dict[int, tuple[Any, Game]] = {}  # by id: the row that a game was loaded from, and the game
        self._found_damaged: set[int] = set()
        self._writer = threading.Lock()  # quicker to hand over than SQLite's own lock, which polls

    def create(self, setup: Setup, *actions: Action, key: str | None = None, now: datetime | None = None) -> int:
        """Starts a game, with its first actions if any, and returns its id."""
        state = part_for(setup.game).start(replace(setup, names=clean_names(setup.names)))
        with self._writing() as db:
            return self._with_key(db, key) or self._insert(db, state, actions, key, now)

    def save_table(
        self,
        game: str,
        positions: Sequence[Any],
        names: Sequence[str],
        settings: Any,
        key: str | None = None,
        now: datetime | None = None,
    ) -> int:
        """Stores a finished table as a game, and returns its id. The same `key` again replaces that game."""
        if len(names) != len(positions):
            raise BadInput("This game has {count} players.", count=len(positions))
        state = part_for(game).finished_table(positions, clean_names(names), settings)
        with self._writing() as db:
            if game_id := self._with_key(db, key):
                now = datetime.fromisoformat(format2.game_row(db, game_id, "started")[0])
                format2.remove(db, game_id)
            return self._insert(db, state, (), key, now, game_id)

    def get(self, game_id: int) -> Game:
        """Raises NoSuchGame or DamagedGame."""
        with self._reading() as db:
            return self._load(db, game_id)

    def act(
        self,
        game_id: int,
        *actions: Action,
        key: str | None = None,
        version: int | None = None,
        now: datetime | None = None,
        camera: bool = False,
        doubtful: bool = False,
        replacing: int = 0,
    ) -> Game:
        """Does all of `actions` or none, and one undo takes them all back. Raises BadInput, IllegalMove or Stale.

        The `camera` may mark its actions `doubtful`, and later put better ones in their place by `replacing`
        that many of the latest events.
        """
        return self.change(
            game_id, lambda game: game.entries_for(actions, camera, doubtful, replacing), key, version, now
        )

    def undo(self, game_id: int, key: str | None = None, version: int | None = None) -> Game:
        """Takes back what `Game.undo_text` describes."""
        return self.change(game_id, lambda game: [game.undoing()], key, version)

    def redo(self, game_id: int, key: str | None = None, version: int | None = None) -> Game:
        """Brings back what `Game.redo_text` describes."""
        return self.change(game_id, lambda game: [game.redoing()], key, version)

    def mark(self, game_id: int, doubtful: bool) -> Game:
        """Says whether the record rests on a guess of the camera's. It is no step for undo."""

        def entries(game: Game) -> list[Entry]:
            if game.doubtful == doubtful or not game.events:
                return []
            return [Revision(DOUBT, 1) if doubtful else Revision(SETTLE, len(game.events))]

        return self.change(game_id, entries)

    def change(
        self,
        game_id: int,
        entries: Callable[[Game], Sequence[Entry]],
        key: str | None = None,
        version: int | None = None,
        now: datetime | None = None,
    ) -> Game:
        """Adds to the log whatever `entries` makes of the game. Nothing else can change it meanwhile."""
        with self._writing() as db:
            game = self._load(db, game_id)
            if db.execute("SELECT 1 FROM events WHERE game = ? AND key = ?", (game_id, key)).fetchone():
                return game
            if version not in (None, game.version):
                raise Stale()
            return self._extend(db, game, entries(game), key, now)

    def rename_player(self, old: str, new: str) -> int:
        """Changes a name in every game, and returns how many there were. Raises BadInput if two would share one."""
        old, new, count = clean_name(old).casefold(), clean_name(new), 0
        with self._writing() as db:
            for summary in self._summaries(db):
                names = tuple(new if old and name.casefold() == old else name for name in summary.names)
                if names != tuple(summary.names):
                    with suppress(DamagedGame):
                        game = self._load(db, summary.id)
                        self._extend(db, game, game.entries_for([Rename(names)]), None, None)
                        count += 1
        return count

    def delete(self, game_id: int) -> None:
        """Hides a game, damaged or not. It goes for good once KEPT_DELETED more have been deleted."""
        with self._writing() as db:
            query = (
                "UPDATE games SET key = NULL, deleted = (SELECT ifnull(max(deleted), 0) + 1 FROM games) WHERE id = ?"
            )
            db.execute(query, (format2.storable(game_id),))
            query = "SELECT id FROM games WHERE deleted ORDER BY deleted DESC LIMIT -1 OFFSET ?"
            for (oldest,) in db.execute(query, (KEPT_DELETED,)).fetchall():
                format2.remove(db, oldest)

    def undelete(self, game_id: int) -> None:
        """Brings back a deleted game. Raises NoSuchGame if it has gone for good."""
        with self._writing() as db:
            query = "UPDATE games SET deleted = NULL WHERE id = ?"
            if not db.execute(query, (format2.storable(game_id),)).rowcount:
                raise NoSuchGame()

    def discard_if_unplayed(self, game_id: int) -> bool:
        """Removes a game that is not finished and never had a move, and says whether it did."""
        with self._writing() as db:
            state = self._load(db, game_id).state
            unplayed = not state.has_moves and (state.cut_short or not state.finished)
            if unplayed:
                format2.remove(db, game_id)
        return unplayed

    def summaries(self, most: int = -1) -> list[Summary]:
        """Newest first."""
        with self._reading() as db:
            return self._summaries(db, most)

    def watched(self, demo: bool) -> Game | None:
        """The newest game that the real camera, or the simulated one, should follow."""
        for summary in self.summaries(_RECENT):
            if summary.watched and summary.demo == demo:
                with suppress(DamagedGame, NoSuchGame):
                    return self.get(summary.id)
        return None

    def export(self, game_id: int) -> dict[str, Any]:
        """One game, for other programs. Raises NoSuchGame or DamagedGame."""
        with self._reading() as db:
            return self._export(db, game_id)

    def export_all(self) -> list[dict[str, Any]]:
        """Every game but the demos and the `damaged`, newest first."""
        exports = []
        with self._reading() as db:
            for summary in self._summaries(db):
                with suppress(DamagedGame):
                    exports += [] if summary.demo else [self._export(db, summary.id)]
        return exports

    def damaged(self) -> list[int]:
        """The ids of the games that cannot be opened. It checks every log."""
        found = []
        with self._reading() as db:
            for summary in self._summaries(db):
                try:
                    self._export(db, summary.id)
                except DamagedGame:
                    found.append(summary.id)
        return found

    def ids(self) -> list[int]:
        """Of every game that is not deleted, newest first."""
        with self._reading() as db:
            return [row[0] for row in db.execute("SELECT id FROM games WHERE deleted IS NULL ORDER BY id DESC")]

    def check(self, game_id: int) -> None:
        """Reads all that is stored of one game. Raises NoSuchGame, or DamagedGame, which `summaries` then shows."""
        try:
            with self._reading() as db:
                self._export(db, game_id)
                format2.unsealed(format2.game_row(db, game_id, "CAST(summary AS BLOB)")[0], game_id)
        except DamagedGame:
            self._found_damaged.add(game_id)
            raise

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._writer:
            with self.database.writing() as db:
                if not migration.is_due(db):
                    yield db
                    return
                migration.migrate(self.database, db)
            with self.database.writing() as db:  # a refused action must not roll the migration back
                yield db

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """The format is checked every time, as a restore may bring an old file at any moment."""
        with self.database.reading() as db:
            if not migration.is_due(db):
                yield db
                return
        with self._writing() as db:
            yield db

    def _load(self, db: sqlite3.Connection, game_id: int) -> Game:
        row = format2.game_row(db, game_id, "started, version, CAST(export AS BLOB)")
        known = self._loaded.get(game_id)
        if not known or known[0] != row:
            if len(self._loaded) > _RECENT:
                self._loaded = {}
            known = self._loaded[game_id] = row, format2.load(db, game_id)
        return known[1]

    def _with_key(self, db: sqlite3.Connection, key: str | None) -> int | None:
        found = db.execute("SELECT id FROM games WHERE key = ?", (key,)).fetchone()
        return found[0] if found else None

    def _insert(
        self,
        db: sqlite3.Connection,
        state: State,
        actions: Sequence[Action],
        key: str | None,
        now: datetime | None,
        game_id: int | None = None,
    ) -> int:
        game = replace(beginning(0, state), started=_text(now or datetime.now(UTC)))
        row = game_id, key, game.started, _ahead(now), format2.sealed(game.opening)
        cursor = db.execute("INSERT INTO games (id, key, started, clock_offset, opening) VALUES (?, ?, ?, ?, ?)", row)
        game = replace(game, id=cursor.lastrowid or 0)
        return self._extend(db, game, game.entries_for(actions, camera=state.setup.automatic), None, now).id

    def _extend(
        self, db: sqlite3.Connection, game: Game, entries: Sequence[Entry], key: str | None, now: datetime | None
    ) -> Game:
        (offset,) = format2.game_row(db, game.id, "clock_offset")
        if (ahead := _ahead(now)) is not None:
            if offset is None:  # the camera began it, so its dates are by this machine's clock
                game = replace(
                    game, started=_later(game.started, ahead), ended=game.ended and _later(game.ended, ahead)
                )
            db.execute("UPDATE games SET clock_offset = ? WHERE id = ?", (ahead, game.id))
        at = _text(now or datetime.now(UTC) + timedelta(seconds=offset or 0))
        for entry in entries:
            game, key = format2.append(db, game, entry, at, key), None
        game = replace(game, ended=(game.ended or at) if game.state.finished else None)
        format2.save_outcome(db, game)
        return game

    def _summaries(self, db: sqlite3.Connection, most: int = -1) -> list[Summary]:
        query = (
            "SELECT id, started, ended, CAST(summary AS BLOB) FROM games WHERE deleted IS NULL ORDER BY id DESC LIMIT ?"
        )
        summaries = []
        for game_id, started, ended, summary in db.execute(query, (most,)).fetchall():
            try:
                fields = {"damaged": True} if game_id in self._found_damaged else format2.unsealed(summary, game_id)
                summaries.append(Summary(game_id, started, ended, **fields))
            except DamagedGame:
                summaries.append(Summary(game_id, started, ended, damaged=True))
        return summaries

    def _export(self, db: sqlite3.Connection, game_id: int) -> dict[str, Any]:
        game = format2.load(db, game_id, with_results=False)
        outcome = format2.unsealed(format2.game_row(db, game_id, "CAST(export AS BLOB)")[0], game_id)
        return outcome | {"events": [event.body for event in game.events]}


def _later(moment: str, seconds: float) -> str:
    return _text(datetime.fromisoformat(moment) + timedelta(seconds=seconds))
