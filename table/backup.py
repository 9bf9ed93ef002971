"""Moves games, profile and settings to another machine as one zip file. Both ways are safe on a running server."""

import json
import lzma
import re
import shutil
import zipfile
import zlib
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import IO

from calibration import durable, room
from calibration.database import Damaged, Database, NewerFormat
from calibration.overwrite import overwriting
from scoring.errors import StorageError
from table import stores
from table.zips import open_member

FORMAT = 1
MOST_BYTES = 2_000_000_000
MOST_SET_ASIDE = 5
_MANIFEST = "backup.json"
_LONGEST_MANIFEST = 10_000  # bytes
_ENCRYPTED = 0x1  # among a zip member's flags
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)
_BROKEN_CONTENTS = (LookupError, RecursionError, TypeError, ValueError, Damaged)


@dataclass(frozen=True, order=True)
class SetAside:
    """What a restore replaced. Restores are numbered, as a Pi's date can go back; the first releases' have 0."""

    number: int
    day: date
    folder: Path


def set_aside(home: Path) -> list[SetAside]:
    """Newest first."""
    found = []
    for folder in home.glob("before-restore-*"):
        if named := re.fullmatch(r"before-restore-([0-9]{8})-(?:([0-9]{1,7})|\w+)", folder.name):
            with suppress(ValueError):
                found.append(SetAside(int(named[2] or 0), date.fromisoformat(named[1]), folder))
    return sorted(found, reverse=True)


def _member(home: Path, database: Database) -> str:
    return database.path.relative_to(home).as_posix()


def _size(home: Path) -> int:
    return sum(database.size for database in stores.backed_up(home))


def write(home: Path, stream: IO[bytes], folder: Path) -> None:
    """Writes a backup to a file that is open in `folder`, where it needs room to work. Raises StorageError, OSError."""
    room.make(folder, 2 * _size(home))
    with durable.scratch(folder) as scratch, zipfile.ZipFile(stream, "w") as zipped:
        with open_member(zipped, _MANIFEST) as member:
            member.write(json.dumps({"format": FORMAT}).encode())
        for database in stores.backed_up(home):
            database.copy_to(scratch / "copy")
            with (scratch / "copy").open("rb") as copy, open_member(zipped, _member(home, database)) as member:
                shutil.copyfileobj(copy, member)
            (scratch / "copy").unlink()


def backup(home: Path, target: Path) -> None:
    """Writes the whole backup or nothing, and never replaces an existing file. Raises StorageError."""
    try:
        if target.exists():
            raise StorageError("{path} already exists. Choose another name.", path=str(target))
        with durable.scratch(target.absolute().parent) as scratch:
            with (scratch / "archive").open("wb") as archive:
                write(home, archive, scratch)
            durable.move(scratch / "archive", target)
    except OSError as error:
        raise StorageError("Cannot write {path}: {cause}.", path=str(target), cause=error.strerror) from error


def _unzip(source: Path | IO[bytes], called: str, home: Path, scratch: Path) -> None:
    with zipfile.ZipFile(source) as zipped:
        if any(member.flag_bits & _ENCRYPTED for member in zipped.infolist()):
            raise StorageError(
                "{path} is encrypted with a password. Give the backup as tablescore made it.", path=called
            )
        if (size := sum(member.file_size for member in zipped.infolist())) > MOST_BYTES:
            raise StorageError("{path} unpacks to more than the limit of 2 GB.", path=called)
        # Safari unzips a download, and zipping it again puts everything in a folder.
        (manifest,) = (name for name in zipped.namelist() if name.split("/")[-1] == _MANIFEST)
        with zipped.open(manifest) as stream:
            if json.loads(stream.read(_LONGEST_MANIFEST))["format"] > FORMAT:
                raise StorageError("{path} comes from a newer tablescore. Upgrade to restore it.", path=called)
        room.make(home, size)
        for database in stores.backed_up(home):
            member = manifest.removesuffix(_MANIFEST) + _member(home, database)
            with zipped.open(member) as stream, (scratch / database.path.name).open("wb") as unpacked:
                shutil.copyfileobj(stream, unpacked)


def _checked_copies(source: Path | IO[bytes], called: str, home: Path, scratch: Path) -> dict[Database, Path]:
    """For each database in `home`, a sound file in `scratch` with what the backup or set-aside folder has for it."""
    copies = {database: scratch / database.path.name for database in stores.backed_up(home)}
    try:
        if isinstance(source, Path) and source.is_dir():
            if not source.resolve().name.startswith("before-restore-"):
                raise ValueError("only a set-aside folder can be trusted to lack a file because there was none")
            for database, copy in copies.items():
                kept = replace(database, path=source / copy.name)
                room.make(home, kept.size)
                kept.copy_to(copy)
        else:
            _unzip(source, called, home, scratch)
        for database, copy in copies.items():
            replace(database, path=copy).check()
    except _BROKEN_ZIP + _BROKEN_CONTENTS as error:
        raise StorageError("{path} is not a whole tablescore backup.", path=called) from error
    return copies


def _thin_out(home: Path) -> None:
    """Of a run of restores, it is the first that set aside data that is nowhere else. So a day's first goes last."""
    numbered = [aside for aside in reversed(set_aside(home)) if aside.number]
    repeats = [later for earlier, later in zip(numbered, numbered[1:-1], strict=False) if later.day == earlier.day]
    if len(numbered) > MOST_SET_ASIDE:
        shutil.rmtree((repeats or numbered)[0].folder)


def restore(home: Path, source: Path | IO[bytes], name: str | None = None) -> Path | None:
    """Brings in a backup or a set-aside folder, all or nothing, having checked it.

    What was in `home` is set aside, in the folder that is returned. Raises StorageError, which calls the backup
    `name` if one is given.
    """
    number = 1 + max((aside.number for aside in set_aside(home)), default=0)
    aside = home / f"before-restore-{date.today():%Y%m%d}-{number}"
    try:
        durable.make_folder(home)
        with durable.scratch(home) as scratch:
            copies = _checked_copies(source, name or str(source), home, scratch)
            present = [database for database in copies if database.path.exists()]
            for database in present:
                with suppress(NewerFormat):
                    stores.mend(home, database)
            # The old data is copied, and then journalled. The new is written once more.
            room.make(home, 2 * _size(home) + sum(copy.stat().st_size for copy in copies.values()))
            with ExitStack() as unless_done:
                with overwriting(copies):
                    if present:
                        _copy_aside(present, aside)
                        unless_done.callback(shutil.rmtree, aside)
                unless_done.pop_all()
    except OSError as error:
        raise StorageError(
            "Cannot restore: {cause} ({path}). Nothing was changed.",
            path=str(error.filename or home),
            cause=error.strerror or str(error),
        ) from error
    with suppress(OSError):
        stores.mark_as_seen(home)
        _thin_out(home)
    return aside if present else None


def _copy_aside(present: list[Database], aside: Path) -> None:
    """The folder appears whole."""
    with durable.scratch(aside.parent) as scratch:
        folder = scratch / aside.name
        folder.mkdir()
        for database in present:
            database.copy_unchecked(scratch / "copy")
            durable.move(scratch / "copy", folder / database.path.name)
        folder.rename(aside)
    durable.sync_folder(aside.parent)
