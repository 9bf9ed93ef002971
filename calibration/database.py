"""Versioned SQLite files that either change whole or say why they could not."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from calibration import durable, room
from scoring.errors import Phrase, StorageError

_WAIT_SECONDS = 20  # for another writer to finish
_HIGHEST_FORMAT = 255  # a higher number in a file's header is damage, and no release's
_MIGRATION_COPIES = 4  # the room that a migration may take, in sizes of the old file
_COLUMNS = "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'"
_turns: dict[Path, threading.RLock] = {}

RowCheck = Callable[[sqlite3.Connection, sqlite3.Row], object]


class Damaged(StorageError):
    """A stored file is not what was written."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            "{path} is damaged ({cause}) and was left as it is. Restore a backup, or start the server, which mends what it can.",
            path=str(path),
            cause=cause if isinstance(cause, Phrase) else str(cause),
        )
        self.path = path


class NewerFormat(StorageError):
    """A stored file was written by a later release."""


def unusable(path: Path, cause: str | None) -> StorageError:
    """The error for a file that may be sound, but cannot be read or written now."""
    return StorageError("Cannot use {path}: {cause}. Nothing was changed.", path=str(path), cause=cause)


def format_of(db: sqlite3.Connection) -> int:
    """The number of the file's format."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


@dataclass(frozen=True)
class Database:
    """`schema` makes format `version`, which the file keeps as its `user_version`.

    A file of an older format is opened as it is, for its owner to migrate. Every method raises StorageError.
    `older_columns` are, for each older format, tables and columns that it must have. `row_checks` are, for
    some tables, a function that raises if a row's values cannot be ours, which SQLite itself cannot tell.
    `references` are a table, one of its columns, and the table whose ids that column holds.
    """

    path: Path
    version: int
    schema: tuple[str, ...]
    older_columns: Mapping[int, set[tuple[str, str]]] = field(default_factory=dict, compare=False)
    row_checks: Mapping[str, RowCheck] = field(default_factory=dict, compare=False)
    references: tuple[tuple[str, str, str], ...] = field(default=(), compare=False)

    @property
    def size(self) -> int:
        """In bytes."""
        return self.path.stat().st_size if self.path.exists() else 0

    @property
    def turn(self) -> threading.RLock:
        """Held by whichever thread of this process is changing the file."""
        return _turns.setdefault(self.path, threading.RLock())

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. A file that does not exist reads as empty, and is not created."""
        with self.errors(), closing(self._open()) as db:
            db.execute("BEGIN")
            self._check_format(db)
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends. Writers take turns. On a full disk, old photos make way."""
        with self.turn, self.errors():
            room.make(self.path)
            self.create()
            with closing(self._connect()) as db:
                db.execute("BEGIN IMMEDIATE")
                self._check_format(db)
                if format_of(db) < self.version:
                    room.make(self.path, _MIGRATION_COPIES * self.size)
                yield db
                db.execute("COMMIT")

    def check(self) -> None:
        """Raises Damaged unless every page of the file is sound, with all its tables and rows. Writers wait."""
        with self.errors(), closing(self._open()) as db:
            db.execute("BEGIN")
            self._inspect(db)

    def check_without_locking(self) -> None:
        """As `check`, but holds up no writer unless it finds something. If one comes, it finds nothing."""
        with self.errors():
            written_at = self.path.stat().st_mtime_ns
            db = sqlite3.connect(f"{self.path.absolute().as_uri()}?immutable=1", uri=True)
            try:
                self._inspect(db)
            except (sqlite3.DatabaseError, UnicodeDecodeError, StorageError):
                if self.path.stat().st_mtime_ns == written_at:
                    self.check()
            finally:
                with self.turn:  # closing a file drops every lock that this process has on it
                    db.close()

    def copy_to(self, target: Path) -> None:
        """Checks the file, and writes one consistent view of it to `target`. Safe while others write."""
        self.check()
        self.copy_unchecked(target)

    def copy_unchecked(self, target: Path) -> None:
        """As `copy_to`, whatever the file's format. A failure is put down to the target's disk."""
        try:
            with closing(self._open()) as db, closing(sqlite3.connect(target)) as copy:
                db.backup(copy)
        except sqlite3.OperationalError as error:
            folder = next(folder for folder in target.parents if not folder.name.startswith(durable.SCRATCH_PREFIX))
            raise StorageError("Cannot write {path}: {cause}.", path=str(folder), cause=str(error)) from error

    def create(self) -> None:
        """If there is no file. It appears with its tables already in it, so an empty one can only be a damaged one."""
        if self.path.exists():
            return
        durable.make_folder(self.path.parent)
        with durable.scratch(self.path.parent) as scratch:
            made = scratch / self.path.name
            self._new(made).close()
            try:
                os.link(made, self.path)  # unlike a rename, this fails if another writer got there first
            except OSError:
                if not self.path.exists():  # a file system with no links, such as a memory stick's
                    made.rename(self.path)
        durable.sync_folder(self.path.parent)

    def damaged(self, cause: object) -> Damaged:
        """The error for a file in which `cause` was found."""
        return Damaged(self.path, cause)

    def lacks_columns(self, db: sqlite3.Connection) -> bool:
        """Whether the file lacks any that its format should have."""
        needed = self.older_columns.get(format_of(db), set())
        if format_of(db) == self.version:
            with closing(self._new(":memory:")) as model:
                needed = set(model.execute(_COLUMNS))
        return not needed <= set(db.execute(_COLUMNS))

    def unsound_rows(self, db: sqlite3.Connection, table: str) -> list[int]:
        """The rowids of those that fail the table's check."""
        rows = db.cursor()
        rows.row_factory = sqlite3.Row
        unsound = []
        for row in rows.execute(f"SELECT rowid, * FROM {table}"):
            try:
                self.row_checks[table](db, row)
            except (AttributeError, LookupError, OSError, SyntaxError, TypeError, ValueError):
                unsound.append(row[0])
        return unsound

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turns what SQLite and the system raise into a StorageError that names this file."""
        try:
            yield
        except OSError as error:
            raise unusable(self.path, error.strerror) from error
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes
            raise self.damaged(Phrase("it holds unreadable text")) from error
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # a bug of ours, which must not send anyone to their backups
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")  # text that is not UTF-8 has no name
            if name.startswith("SQLITE_ERROR") and self._query_is_at_fault():
                raise
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                raise self.damaged(error) from error
            if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise unusable(self.path, Phrase("it or its folder is read-only, or out of reach")) from error
            raise unusable(self.path, str(error)) from error

    def _open(self) -> sqlite3.Connection:
        return self._connect() if self.path.exists() else self._new(":memory:")

    def _connect(self) -> sqlite3.Connection:
        return connect(self.path)

    def _new(self, path: Path | str) -> sqlite3.Connection:
        db = sqlite3.connect(path, isolation_level=None)
        for statement in ("BEGIN", *self.schema, f"PRAGMA user_version = {self.version}", "COMMIT"):
            db.execute(statement)
        return db

    def _inspect(self, db: sqlite3.Connection) -> None:
        if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise self.damaged(Phrase("it is not as it was written"))
        self._check_format(db)
        if self.lacks_columns(db):
            raise self.damaged(Phrase("a table is missing"))
        if any(self.unsound_rows(db, table) for table in self.row_checks):
            raise self.damaged(Phrase("it holds unreadable text"))

    def _check_format(self, db: sqlite3.Connection) -> None:
        found = format_of(db)
        if not 1 <= found <= _HIGHEST_FORMAT:
            has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchone()
            raise self.damaged(Phrase("it belongs to another program" if has_tables else "it is empty"))
        if found > self.version:
            raise NewerFormat(
                "{path} comes from a newer tablescore (format {found}; this one reads {known}). Upgrade to open it.",
                path=str(self.path),
                found=found,
                known=self.version,
            )

    def _query_is_at_fault(self) -> bool:
        """SQLite says "no such table" both of a damaged file and of a mistake in our own SQL."""
        try:
            with closing(self._open()) as db:
                return format_of(db) == self.version and not self.lacks_columns(db)
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            return False


def connect(path: Path) -> sqlite3.Connection:
    """A connection that begins no transaction by itself, and whose commits outlast a power cut."""
    db = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
    try:
        # A commit is the deletion of the journal. Only EXTRA waits until that deletion is on the disk;
        # without it, a power cut brings the journal back, and the last transaction is rolled back.
        db.execute("PRAGMA synchronous = EXTRA")
    except BaseException:
        db.close()
        raise
    return db
