"""The stored games. Every piece of evidence is on disk before it is answered."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from calibration.database import Database
from table.errors import DamagedGame, NoSuchGame, Stale
from table.record import rows
from table.record.dates import Dates, as_text
from table.record.log import Entry, Game, beginning
from table.record.migration import games as migration
from table.record.state import Setup
from table.record.summary import Summary
from table.tracker.evidence import Evidence, Fitted, Picture

FILE_NAME = "games.sqlite"
KEPT_UNLISTED = 200  # scores and hints that nobody has saved; older ones make way
AN_EVENING = timedelta(hours=4)  # a game that has been left for longer is no longer on the table
_EXPORTS_A_READ = 25
_LOADED = 16  # games kept in memory
_SUMMARY = "id, CAST(dates AS BLOB), CAST(summary AS BLOB)"


class Games:
    """Safe to share between threads.

    A repeated `key` makes a repeated request harmless. `now` is the time on the phone that asks, in its own zone:
    this machine may have no way to know the time. Games are ordered by id, never by date.
    """

    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / FILE_NAME, rows.FORMAT, rows.SCHEMA)
        self._loaded: dict[int, tuple[Any, Game]] = {}  # by id: the row that a game was loaded from, and the game
        self._found_damaged: set[int] = set()

    def create(self, setup: Setup, *evidence: Evidence, key: str | None = None, now: datetime | None = None) -> int:
        """Starts a game, and returns its id. Its first `evidence` cannot be undone."""
        game = replace(beginning(setup), dates=Dates.starting(now))
        dealt = game.part.sequel(game.state)
        entries = game.entries_for([dealt, *evidence] if dealt else evidence, joined=True)
        with self._writing() as db:
            if found := db.execute("SELECT id FROM games WHERE key = ?", (key,)).fetchone():
                return int(found[0])
            query = "SELECT id FROM games WHERE listed = 0 ORDER BY id DESC LIMIT -1 OFFSET ?"
            for (oldest,) in db.execute(query, (KEPT_UNLISTED,)).fetchall():
                rows.remove(db, oldest)
            return self._extend(db, rows.insert(db, game, key), entries, None, now).id

    def get(self, game_id: int) -> Game:
        """Raises NoSuchGame or DamagedGame."""
        with self.reading() as db:
            return self._load(db, game_id)

    def change(
        self,
        game_id: int,
        entries: Callable[[Game], Sequence[Entry]],
        key: str | None = None,
        now: datetime | None = None,
    ) -> Game:
        """Adds to the log whatever `entries` makes of the game. Nothing else can change it meanwhile."""
        with self.database.turn:
            game = self.get(game_id)
            with self.reading() as db:
                if db.execute("SELECT 1 FROM events WHERE game = ? AND key = ?", (game_id, key)).fetchone():
                    return game
            found = entries(game)  # which may be slow, and must hold up no reader
            if not found and not now:
                return game
            with self._writing() as db:
                if self._load(db, game_id).version != game.version:  # by another process
                    raise Stale()
                return self._extend(db, game, found, key, now)

    def add(
        self,
        game_id: int,
        *evidence: Evidence,
        joined: bool = False,
        key: str | None = None,
        now: datetime | None = None,
    ) -> Game:
        """Adds some evidence, as one step for Undo unless it is `joined` to the last. Raises BadInput."""
        return self.change(game_id, lambda game: game.entries_for(evidence, joined), key, now)

    def see(
        self, game_id: int, picture: Picture, meant: bool, key: str | None = None, now: datetime | None = None
    ) -> Fitted | None:
        """Adds a picture, unless it shows another game. See `GamePart.fit`."""
        with self.database.turn:
            game = self.get(game_id)
            if fitted := game.part.fit(game.state, picture, meant):
                self.add(game_id, *fitted.evidence, key=key, now=now)
            return fitted

    def undo(self, game_id: int, step: int | None = None, key: str | None = None) -> Game:
        """Takes back the last step. Given the number of its first event, raises Stale if another has followed it."""

        def entries(game: Game) -> list[Entry]:
            if step is not None and not (game.last_step and game.last_step[0].number == step):
                raise Stale()
            return [game.undoing()]

        return self.change(game_id, entries, key)

    def redo(self, game_id: int, key: str | None = None) -> Game:
        """Brings back the step that was last undone."""
        return self.change(game_id, lambda game: [game.redoing()], key)

    def delete(self, game_id: int) -> None:
        """Puts a game, damaged or not, in the bin."""
        with self._writing() as db:
            (latest,) = db.execute("SELECT max(deleted) FROM games WHERE deleted IS NOT NULL").fetchone()
            rows.hide(db, rows.storable(game_id), (latest or 0) + 1)

    def undelete(self, game_id: int) -> None:
        """Takes a game out of the bin. Raises NoSuchGame if it has gone for good."""
        with self._writing() as db:
            if not db.execute("UPDATE games SET deleted = NULL WHERE id = ?", (rows.storable(game_id),)).rowcount:
                raise NoSuchGame()
            with suppress(DamagedGame):
                rows.save_outcome(db, self._load(db, game_id))

    def remove(self, *game_ids: int) -> None:
        """For good."""
        with self._writing() as db:
            for game_id in game_ids:
                rows.remove(db, game_id)

    def summaries(self, where: str = "listed = 1", *values: Any, most: int = -1, skip: int = 0) -> list[Summary]:
        """Of the games that meet an SQL condition, newest first. By default, of those in History."""
        query = f"SELECT {_SUMMARY} FROM games WHERE {where} AND deleted IS NULL ORDER BY id DESC LIMIT ? OFFSET ?"
        with self.reading() as db:
            return [self._summary(db, *row) for row in db.execute(query, (*values, most, skip)).fetchall()]

    def in_the_bin(self, most: int = -1, skip: int = 0) -> list[Summary]:
        """The games that were deleted from History. The last to be deleted comes first."""
        where = "deleted IS NOT NULL AND +listed = 1"  # the + keeps SQLite to the index of deleted games
        query = f"SELECT {_SUMMARY} FROM games WHERE {where} ORDER BY deleted DESC LIMIT ? OFFSET ?"
        with self.reading() as db:
            return [self._summary(db, *row) for row in db.execute(query, (most, skip)).fetchall()]

    def _summary(self, db: sqlite3.Connection, game_id: int, dates: bytes, summary: bytes) -> Summary:
        known = Dates()
        with suppress(DamagedGame):
            if not self._is_still_damaged(db, game_id):
                return Summary(**rows.unsealed(summary, game_id))
        self._found_damaged.add(game_id)
        with suppress(DamagedGame):
            known = Dates(**rows.unsealed(dates, game_id))
        return Summary(id=game_id, started=known.started, ended=known.ended, damaged=True)

    def watched(self, demo: bool) -> Game | None:
        """The newest game that the real camera, or the simulated one, should follow."""
        for summary in self.summaries("camera = ?", "demo" if demo else "real", most=1):
            with suppress(DamagedGame, NoSuchGame):
                return self.get(summary.id)
        return None

    def idle_for(self, game_id: int) -> timedelta:
        """How long ago anything was added to a game. Raises NoSuchGame or DamagedGame."""
        with self.reading() as db:
            return Dates(**rows.read(db, game_id, "dates")).idle_for

    def export(self, game_id: int) -> dict[str, Any]:
        """One game, for other programs. Raises NoSuchGame or DamagedGame."""
        with self.reading() as db:
            return self._export(db, game_id)

    def exports(self) -> Iterator[tuple[int, dict[str, Any] | None]]:
        """The id and export of each game in History, newest first. A damaged one has None. No read is a long one."""
        ids = self.ids("listed = 1")
        for first in range(0, len(ids), _EXPORTS_A_READ):
            found: dict[int, dict[str, Any] | None] = {}
            with self.reading() as db:
                for game_id in ids[first : first + _EXPORTS_A_READ]:
                    try:
                        found[game_id] = self._export(db, game_id)
                    except DamagedGame:
                        found[game_id] = None
                    except NoSuchGame:  # it has just been deleted
                        pass
            yield from found.items()

    def _export(self, db: sqlite3.Connection, game_id: int) -> dict[str, Any]:
        if self._is_still_damaged(db, game_id):
            raise DamagedGame(game_id)
        return dict(rows.read(db, game_id, "export"))

    def ids(self, where: str = "TRUE", *values: Any) -> list[int]:
        """Of the games that are not deleted and meet an SQL condition, newest first."""
        query = f"SELECT id FROM games WHERE {where} AND deleted IS NULL ORDER BY id DESC"
        with self.reading() as db:
            return [game_id for (game_id,) in db.execute(query, values)]

    def check(self, game_id: int, mending: bool = False) -> None:
        """Reads all that is stored of one game. If it is not as it was written, it is one of the `damaged`.

        What follows from a sound log can be mended.
        """
        with self.reading() as db:
            is_damaged = self._is_damaged(db, game_id)
        if is_damaged and mending:
            with suppress(DamagedGame, NoSuchGame), self._writing() as db:
                rows.save_outcome(db, rows.load(db, game_id))

    def damaged(self) -> list[int]:
        """The ids of the games in which damage has been met. It reads no other game."""
        for game_id in self._found_damaged.copy():
            self.check(game_id)
        return sorted(self._found_damaged)

    def _is_still_damaged(self, db: sqlite3.Connection, game_id: int) -> bool:
        """A restore may have mended it, at any moment."""
        return game_id in self._found_damaged and self._is_damaged(db, game_id)

    def _is_damaged(self, db: sqlite3.Connection, game_id: int) -> bool:
        try:
            with suppress(NoSuchGame):
                rows.check(db, game_id)
        except DamagedGame:
            self._found_damaged.add(game_id)
            return True
        self._found_damaged.discard(game_id)
        return False

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self.database.turn:
            with self.database.writing() as db:
                if not migration.is_due(db):
                    yield db
                    return
                migration.migrate(self.database, db)
            with self.database.writing() as db:  # a refused change must not roll the migration back
                yield db

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """The format is checked every time, as a restore may bring an old file at any moment."""
        with self.database.reading() as db:
            if not migration.is_due(db):
                yield db
                return
        with self._writing() as db:
            yield db

    def _stamp(self, db: sqlite3.Connection, game_id: int) -> Any:
        """Changes whenever the game does. The start of the export is its checksum."""
        return rows.game_row(
            db, game_id, "CAST(dates AS BLOB), CAST(version AS BLOB), substr(CAST(export AS BLOB), 1, 8)"
        )

    def _load(self, db: sqlite3.Connection, game_id: int) -> Game:
        stamp = self._stamp(db, game_id)
        known = self._loaded.get(game_id)
        if known and known[0] == stamp:
            return known[1]
        try:
            return self._remember(stamp, rows.load(db, game_id))
        except DamagedGame:
            self._found_damaged.add(game_id)
            raise

    def _remember(self, stamp: Any, game: Game) -> Game:
        others = [pair for pair in self._loaded.copy().items() if pair[0] != game.id]
        self._loaded = dict([*others[1 - _LOADED :], (game.id, (stamp, game))])
        return game

    def _extend(
        self, db: sqlite3.Connection, game: Game, entries: Sequence[Entry], key: str | None, now: datetime | None
    ) -> Game:
        dates = game.dates.set_by(now) if now else game.dates
        at = as_text(now or dates.now)
        for entry in entries:
            game = rows.append(db, game, entry, at, key)
            key = None  # the first entry stands for the request
        game = replace(game, dates=dates.changed_at(at, game.state.finished) if entries else dates)
        rows.save_outcome(db, game)
        return self._remember(self._stamp(db, game.id), game)
