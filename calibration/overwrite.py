"""Gives several SQLite files new contents in one transaction, so that all of them change or none.

SQLite commits attached files together, whenever the disk fills or the power goes, and other processes
that have them open see the change as any other.
"""

import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from calibration.database import Database, connect

_OWN_OBJECTS = "SELECT type, name, sql FROM {}.sqlite_master WHERE name NOT LIKE 'sqlite^_%' ESCAPE '^' ORDER BY rowid"


def quoted(name: str) -> str:
    """A table's name, for use in SQL."""
    return '"' + name.replace('"', '""') + '"'


def last_ids(db: sqlite3.Connection, schema: str = "main") -> list[tuple[str, int]]:
    """The highest id that each AUTOINCREMENT table has given out."""
    with suppress(sqlite3.DatabaseError, UnicodeDecodeError):  # there may be no such table
        return db.execute(f"SELECT name, seq FROM {schema}.sqlite_sequence WHERE typeof(seq) = 'integer'").fetchall()
    return []


def skip_ids(db: sqlite3.Connection, used: list[tuple[str, int]], schema: str = "main") -> None:
    """Those ids are never given out again, as a phone may still have a page with one in its address."""
    for table, last in dict(sorted(used + last_ids(db, schema), key=lambda row: row[1])).items():
        db.execute(f"DELETE FROM {schema}.sqlite_sequence WHERE name = ?", (table,))
        db.execute(f"INSERT INTO {schema}.sqlite_sequence VALUES (?, ?)", (table, last))


def _replace_contents(db: sqlite3.Connection, target: str, source: str) -> None:
    used = last_ids(db, target) + last_ids(db, source)
    for kind, name, _ in db.execute(_OWN_OBJECTS.format(target)).fetchall():
        db.execute(f"DROP {kind} IF EXISTS {target}.{quoted(name)}")
    objects = db.execute(_OWN_OBJECTS.format(source)).fetchall()
    for kind, name, statement in sorted(objects, key=lambda found: found[0] != "table"):
        db.execute(re.sub(r"^CREATE (UNIQUE )?\w+ ", rf"\g<0>{target}.", statement))
        if kind == "table":
            db.execute(f"INSERT INTO {target}.{quoted(name)} SELECT * FROM {source}.{quoted(name)}")
    skip_ids(db, used, target)
    (version,) = db.execute(f"PRAGMA {source}.user_version").fetchone()
    db.execute(f"PRAGMA {target}.user_version = {version}")


@contextmanager
def overwriting(sources: Mapping[Database, Path]) -> Iterator[None]:
    """Each database takes on its source when the block ends. Within it they can be read, but nobody can write.

    Raises StorageError.
    """
    first = next(iter(sources))
    with ExitStack() as stack:
        for database in sources:
            stack.enter_context(database.turn)
            with database.errors():
                database.create()
        stack.enter_context(first.errors())
        db = stack.enter_context(closing(connect(first.path)))
        targets = ["main", *(f"target{number}" for number in range(1, len(sources)))]
        for target, (database, source) in zip(targets, sources.items(), strict=True):
            if database is not first:
                db.execute(f"ATTACH ? AS {target}", (str(database.path),))
                db.execute(f"PRAGMA {target}.synchronous = EXTRA")
            db.execute(f"ATTACH ? AS for_{target}", (str(source),))
        db.execute("PRAGMA secure_delete = ON")  # or the old data would travel on in later backups
        db.execute("BEGIN IMMEDIATE")
        yield
        for target in targets:
            _replace_contents(db, target, f"for_{target}")
        db.execute("COMMIT")
