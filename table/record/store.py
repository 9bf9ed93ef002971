"""The stored games. Every piece of evidence is on disk before it is answered."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from calibration.database import Database
from table.errors import DamagedGame, NoSuchGame, Stale
from table.record import rows
from table.record.log import Entry, Game, beginning
from table.record.migration import games as migration
from table.record.state import Setup
from table.record.summary import Summary
from table.tracker.evidence import Evidence, Fitted, Picture

FILE_NAME = "games.sqlite"
KEPT_UNLISTED = 200  # scores and hints that nobody has saved; older ones make way
AN_EVENING = timedelta(hours=4)  # a game that has been left for longer is no longer on the table
_LOADED = 16  # games kept in memory
_SUMMARY = "id, started, ended, CAST(summary AS BLOB)"


def _text(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def _later(moment: str, seconds: float) -> str:
    return _text(datetime.fromisoformat(moment) + timedelta(seconds=seconds))


class Games:
    """Safe to share between threads.

    A repeated `key` makes a repeated request harmless. `now` is the time on the phone that asks, in its own zone:
    this machine may have no way to know the time. Games are ordered by id, never by date.
    """

    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / FILE_NAME, rows.FORMAT, rows.SCHEMA)
        self._loaded: dict[int, tuple[Any, Game]] = {}  # by id: the row that a game was loaded from, and the game
        self.found_damaged: set[int] = set()

    def create(self, setup: Setup, *evidence: Evidence, key: str | None = None, now: datetime | None = None) -> int:
        """Starts a game, and returns its id. Its first `evidence` cannot be undone."""
        game = replace(beginning(setup), started=_text(now or datetime.now(UTC)))
        entries = game.entries_for(evidence or [*filter(None, [game.part.sequel(game.state)])], joined=True)
        with self._writing() as db:
            if found := db.execute("SELECT id FROM games WHERE key = ?", (key,)).fetchone():
                return int(found[0])
            query = "SELECT id FROM games WHERE listed = 0 AND deleted IS NULL ORDER BY id DESC LIMIT -1 OFFSET ?"
            for (oldest,) in db.execute(query, (KEPT_UNLISTED,)).fetchall():
                rows.remove(db, oldest)
            row = key, game.started, now and 0, rows.sealed(game.opening)
            cursor = db.execute("INSERT INTO games (key, started, clock_offset, opening) VALUES (?, ?, ?, ?)", row)
            return self._extend(db, replace(game, id=cursor.lastrowid or 0), entries, None, now).id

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
            if step is not None and step not in [event.number for event in game.last_step[:1]]:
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
            return [self._summary(*row) for row in db.execute(query, (*values, most, skip)).fetchall()]

    def in_the_bin(self, most: int = -1, skip: int = 0) -> list[Summary]:
        """The last to be deleted comes first."""
        query = f"SELECT {_SUMMARY} FROM games WHERE deleted IS NOT NULL ORDER BY deleted DESC LIMIT ? OFFSET ?"
        with self.reading() as db:
            return [self._summary(*row) for row in db.execute(query, (most, skip)).fetchall()]

    def _summary(self, game_id: int, started: str, ended: str | None, stored: bytes) -> Summary:
        with suppress(DamagedGame):
            if game_id not in self.found_damaged:
                return Summary(**rows.unsealed(stored, game_id))
        return Summary(id=game_id, started=started, ended=ended, damaged=True)

    def watched(self, demo: bool) -> Game | None:
        """The newest game that the real camera, or the simulated one, should follow."""
        for summary in self.summaries("camera = ?", "demo" if demo else "real", most=1):
            with suppress(DamagedGame, NoSuchGame):
                return self.get(summary.id)
        return None

    def idle_for(self, game_id: int) -> timedelta:
        """How long ago anything was added to a game. Its dates may be a phone's, whose clock differs from ours."""
        last = "(SELECT at FROM events WHERE game = games.id ORDER BY version DESC LIMIT 1)"
        with self.reading() as db:
            at, offset = rows.game_row(db, game_id, f"ifnull({last}, started), ifnull(clock_offset, 0)")
        return abs(datetime.now(UTC) + timedelta(seconds=offset) - datetime.fromisoformat(at))

    def export(self, game_id: int) -> dict[str, Any]:
        """One game, for other programs. Raises NoSuchGame or DamagedGame."""
        if game_id in self.found_damaged:
            raise DamagedGame(game_id)
        with self.reading() as db:
            return dict(rows.unsealed(rows.game_row(db, game_id, "CAST(export AS BLOB)")[0], game_id))

    def ids(self, where: str = "TRUE") -> list[int]:
        """Of the games that are not deleted and meet an SQL condition, newest first."""
        with self.reading() as db:
            return [
                row[0] for row in db.execute(f"SELECT id FROM games WHERE {where} AND deleted IS NULL ORDER BY id DESC")
            ]

    def check(self, game_id: int) -> None:
        """Reads all that is stored of one game. Raises NoSuchGame, or DamagedGame, which `summaries` then shows."""
        try:
            with self.reading() as db:
                rows.load(db, game_id)
                for stored in rows.game_row(db, game_id, "CAST(summary AS BLOB), CAST(export AS BLOB)"):
                    rows.unsealed(stored, game_id)
        except DamagedGame:
            self.found_damaged.add(game_id)
            raise
        self.found_damaged.discard(game_id)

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
        return rows.game_row(db, game_id, "started, version, substr(CAST(export AS BLOB), 1, 8)")

    def _load(self, db: sqlite3.Connection, game_id: int) -> Game:
        stamp, known = self._stamp(db, game_id), self._loaded.get(game_id)
        if known and known[0] == stamp:
            return known[1]
        try:
            return self._remember(stamp, rows.load(db, game_id))
        except DamagedGame:
            self.found_damaged.add(game_id)
            raise

    def _remember(self, stamp: Any, game: Game) -> Game:
        others = [pair for pair in self._loaded.copy().items() if pair[0] != game.id]
        self._loaded = dict([*others[1 - _LOADED :], (game.id, (stamp, game))])
        return game

    def _extend(
        self, db: sqlite3.Connection, game: Game, entries: Sequence[Entry], key: str | None, now: datetime | None
    ) -> Game:
        (offset,) = rows.game_row(db, game.id, "clock_offset")
        if now:
            ahead = (now - datetime.now(UTC)).total_seconds()
            if offset is None:  # the camera began it, so its dates are by this machine's clock
                ended = game.ended and _later(game.ended, ahead)
                game = replace(game, started=_later(game.started, ahead), ended=ended)
            zone = (now.utcoffset() or timedelta()) // timedelta(minutes=1)
            if not game.ended or offset is None:
                db.execute("UPDATE games SET clock_offset = ?, utc_offset = ? WHERE id = ?", (ahead, zone, game.id))
        at = _text(now or datetime.now(UTC) + timedelta(seconds=offset or 0))
        for entry in entries:
            game, key = rows.append(db, game, entry, at, key), None
        if bool(game.ended) != game.state.finished:
            game = replace(game, ended=None if game.ended else at)
        rows.save_outcome(db, game)
        return self._remember(self._stamp(db, game.id), game)
