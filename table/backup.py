"""Moves games, profile and settings to another machine as one zip file. Both ways are safe on a running server."""

import json
import lzma
import shutil
import tempfile
import zipfile
import zlib
from datetime import date
from pathlib import Path

from calibration import durable
from calibration.database import Damaged, Database
from calibration.profile import FOLDER_NAME, Profile
from scoring.errors import StorageError
from table.games import Games
from table.zips import open_member

FORMAT = 1
MOST_BYTES = 2_000_000_000
_MANIFEST = "backup.json"
_LONGEST_MANIFEST = 10_000  # bytes
_ENCRYPTED = 0x1  # among a zip member's flags
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)
_BROKEN_CONTENTS = (LookupError, RecursionError, TypeError, ValueError, Damaged)


def _databases(home: Path) -> dict[str, Database]:
    stores = Games(home).database, Profile(home / FOLDER_NAME).database
    return {database.path.relative_to(home).as_posix(): database for database in stores}


def backup(home: Path, target: Path) -> None:
    """Writes the whole backup or nothing, and never replaces an existing file. Raises StorageError."""
    try:
        if target.exists():
            raise StorageError("{path} already exists. Choose another name.", path=str(target))
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            copy, archive = Path(scratch, "copy"), Path(scratch, "archive")
            with zipfile.ZipFile(archive, "w") as zipped:
                with open_member(zipped, _MANIFEST) as member:
                    member.write(json.dumps({"format": FORMAT}).encode())
                for name, database in _databases(home).items():
                    database.copy_to(copy)
                    with copy.open("rb") as stream, open_member(zipped, name) as member:
                        shutil.copyfileobj(stream, member)
                    copy.unlink()
            durable.move(archive, target)
    except OSError as error:
        raise StorageError("Cannot write {path}: {cause}.", path=str(target), cause=error.strerror) from error


def _unpack(source: Path, called: str, folder: Path) -> None:
    """Unpacks and checks a backup."""
    try:
        with zipfile.ZipFile(source) as zipped:
            if any(member.flag_bits & _ENCRYPTED for member in zipped.infolist()):
                raise StorageError(
                    "{path} is encrypted with a password. Give the backup as tablescore made it.", path=called
                )
            if sum(member.file_size for member in zipped.infolist()) > MOST_BYTES:
                raise StorageError("{path} unpacks to more than the limit of 2 GB.", path=called)
            with zipped.open(_MANIFEST) as manifest:
                if json.loads(manifest.read(_LONGEST_MANIFEST))["format"] > FORMAT:
                    raise StorageError("{path} comes from a newer tablescore. Upgrade to restore it.", path=called)
            for name, database in _databases(folder).items():
                zipped.extract(name, folder)
                database.check()
    except _BROKEN_ZIP + _BROKEN_CONTENTS as error:
        raise StorageError("{path} is not a whole tablescore backup.", path=called) from error


def _set_aside(database: Database, folder: Path) -> None:
    """A sound file is copied, as a server may have it open. One that cannot be opened is moved, with its journal."""
    try:
        database.check()
    except StorageError:
        for path in (database.path, Path(f"{database.path}-journal")):
            if path.exists():
                path.replace(folder / path.name)
    else:
        database.copy_to(folder / database.path.name)


def restore(home: Path, source: Path, name: str | None = None) -> Path | None:
    """Checks the backup first. What was in `home` is set aside, in the folder that is returned.

    Raises StorageError, which calls the backup `name` if one is given.
    """
    try:
        durable.make_folder(home)
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            databases, aside = _databases(home), None
            _unpack(source, name or str(source), Path(scratch))
            if present := [database for database in databases.values() if database.path.exists()]:
                aside = Path(tempfile.mkdtemp(prefix=f"before-restore-{date.today():%Y%m%d}-", dir=home))
                for database in present:
                    _set_aside(database, aside)
                durable.sync_folder(aside)
                durable.sync_folder(home)
            for member, database in databases.items():
                database.overwrite_from(Path(scratch, member))
    except OSError as error:
        raise StorageError(
            "Cannot restore: {cause} ({path}).", path=str(error.filename or home), cause=error.strerror or str(error)
        ) from error
    return aside
