"""Versioned SQLite files that either change whole or say why they could not."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from calibration import durable, room
from scoring.errors import Phrase, StorageError

_WAIT_SECONDS = 20  # for another writer to finish
_COLUMNS = "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'"


class Damaged(StorageError):
    """A stored file is not what was written."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            "{path} is damaged ({cause}) and was left as it is. Restore a backup, or move it away to start afresh.",
            path=str(path),
            cause=cause if isinstance(cause, Phrase) else str(cause),
        )
        self.path = path


def unusable(path: Path, cause: str | None) -> StorageError:
    """The error for a file that may be sound, but cannot be read or written now."""
    return StorageError("Cannot use {path}: {cause}. Nothing was changed.", path=str(path), cause=cause)


@dataclass(frozen=True)
class Database:
    """`schema` makes format `version`, which the file keeps as its `user_version`.

    A file of an older format is opened as it is, for its owner to migrate. Every method raises StorageError.
    """

    path: Path
    version: int
    schema: tuple[str, ...]

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. A file that does not exist reads as empty, and is not created."""
        with self._errors():
            if not self.path.exists():
                with closing(self._new(":memory:")) as db:
                    yield db
                return
            with closing(self._connect()) as db:
                db.execute("BEGIN")
                self._check_format(db)
                yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends. Writers in other processes take turns."""
        with self._errors():
            room.make(self.path)
            if not self.path.exists():
                self._create()
            with closing(self._connect()) as db:
                db.execute("BEGIN IMMEDIATE")
                self._check_format(db)
                yield db
                db.execute("COMMIT")

    def check(self) -> None:
        """Raises Damaged unless every page of the file is sound, and it has all its tables."""
        with self.reading() as db:
            if (verdict := db.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
                raise self.damaged(verdict)
            if self._lacks_columns(db):
                raise self.damaged(Phrase("a table is missing"))

    def copy_to(self, target: Path) -> None:
        """Checks the file, and writes one consistent view of it to `target`. Safe while others write."""
        self.check()
        with self.reading() as db, closing(sqlite3.connect(target)) as copy:
            db.backup(copy)

    def overwrite_from(self, source: Path) -> None:
        """Takes on the whole of another SQLite file, in one transaction. Safe while others read and write."""
        with self._errors():
            if not self.path.exists():
                self._create()
            with closing(sqlite3.connect(source)) as original, closing(self._connect()) as db:
                original.backup(db)

    def damaged(self, cause: object) -> Damaged:
        """The error for a file in which `cause` was found."""
        return Damaged(self.path, cause)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)
        try:
            # A commit is the deletion of the journal. Only EXTRA waits until that deletion is on the disk;
            # without it, a power cut brings the journal back, and the last transaction is rolled back.
            db.execute("PRAGMA synchronous = EXTRA")
        except BaseException:
            db.close()
            raise
        return db

    def _new(self, path: Path | str) -> sqlite3.Connection:
        db = sqlite3.connect(path, isolation_level=None)
        for statement in ("BEGIN", *self.schema, f"PRAGMA user_version = {self.version}", "COMMIT"):
            db.execute(statement)
        return db

    def _create(self) -> None:
        """The file appears with its tables already in it, so an empty one can only be a damaged one."""
        durable.make_folder(self.path.parent)
        with tempfile.TemporaryDirectory(dir=self.path.parent) as scratch:
            made = Path(scratch, self.path.name)
            self._new(made).close()
            try:
                os.link(made, self.path)  # unlike a rename, this fails if another writer got there first
            except OSError:
                if not self.path.exists():  # a file system with no links, such as a memory stick's
                    made.rename(self.path)
        durable.sync_folder(self.path.parent)

    def _check_format(self, db: sqlite3.Connection) -> None:
        found = db.execute("PRAGMA user_version").fetchone()[0]
        if found > self.version:
            raise StorageError(
                "{path} comes from a newer tablescore (format {found}; this one reads {known}). Upgrade to open it.",
                path=str(self.path),
                found=found,
                known=self.version,
            )
        if found < 1:
            has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchone()
            raise self.damaged(Phrase("it belongs to another program" if has_tables else "it is empty"))

    def _lacks_columns(self, db: sqlite3.Connection) -> bool:
        """Only today's format can be judged: an older one has other tables."""
        if db.execute("PRAGMA user_version").fetchone()[0] != self.version:
            return False
        with closing(self._new(":memory:")) as model:
            return not set(model.execute(_COLUMNS)) <= set(db.execute(_COLUMNS))

    def _query_is_at_fault(self) -> bool:
        """SQLite says "no such table" both of a damaged file and of a mistake in our own SQL."""
        if not self.path.exists():
            return True
        try:
            with closing(self._connect()) as db:
                return db.execute("PRAGMA user_version").fetchone()[0] == self.version and not self._lacks_columns(db)
        except sqlite3.DatabaseError:
            return False

    @contextmanager
    def _errors(self) -> Iterator[None]:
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
