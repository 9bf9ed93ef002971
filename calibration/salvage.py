"""Copies what can still be read of a damaged SQLite file into a sound one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from calibration.database import Database, format_of
from calibration.overwrite import last_ids, quoted, skip_ids

_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError)
_TABLES = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
_HIGHEST_ROW = 2**40  # a higher rowid is itself damage
_SKIP_GROWTH = 1.02  # of each jump over rows that cannot be read, so that few sound ones are jumped over too


def _rows(db: sqlite3.Connection, table: str, columns: list[str]) -> Iterator[tuple]:
    """One query for each row, as a query ends at the first damaged page."""
    query = f"SELECT rowid, {', '.join(columns)} FROM {quoted(table)} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    last = 0
    skip = 0.0
    while (after := last + int(skip)) < _HIGHEST_ROW:
        skip = skip * _SKIP_GROWTH + 1
        with suppress(*_UNREADABLE):
            row = db.execute(query, (after,)).fetchone()
            if not row:
                return
            if after < row[0] < _HIGHEST_ROW:
                last = row[0]
                skip = 0
                yield row


def _in_its_own_format(database: Database, damaged: sqlite3.Connection) -> Database:
    """A file of an older format stays in it, to be migrated as any other."""
    with suppress(*_UNREADABLE):
        if format_of(damaged) in database.older_columns and not database.lacks_columns(damaged):
            schema = tuple(statement for _, statement in damaged.execute(_TABLES))
            return replace(database, version=format_of(damaged), schema=schema)
    return database


def salvage(database: Database, target: Path) -> None:
    """Makes `target`, with every row that can be read, has its parent and passes its check. Raises StorageError."""
    with database.errors(), closing(sqlite3.connect(database.path)) as damaged:
        with suppress(*_UNREADABLE):
            damaged.execute("PRAGMA writable_schema = ON")  # without which SQLite refuses a file that is cut short
            damaged.execute("PRAGMA cell_size_check = ON")
        fresh = replace(_in_its_own_format(database, damaged), path=target)
        damaged.text_factory = lambda text: text.decode(errors="replace")
        with fresh.writing() as db:
            used = last_ids(damaged)
            for table, _ in db.execute(_TABLES).fetchall():
                columns = [quoted(name) for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
                insert = f"INSERT INTO {quoted(table)} VALUES ({', '.join('?' * len(columns))})"
                for row in _rows(damaged, table, [f"{quoted(table)}.{column}" for column in columns]):
                    with suppress(sqlite3.IntegrityError):
                        db.execute(insert, row[1:])
            for table, column, parent in database.references:
                if db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
                    db.execute(f"DELETE FROM {table} WHERE {column} NOT IN (SELECT id FROM {parent})")
            for table in database.row_checks:
                for rowid in database.unsound_rows(db, table):
                    db.execute(f"DELETE FROM {table} WHERE rowid = ?", (rowid,))
            skip_ids(db, used)
