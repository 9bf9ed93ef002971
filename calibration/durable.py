"""Files that are whole and on the disk when a function returns, because a Pi is usually switched off at the wall."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from calibration import room

SCRATCH_PREFIX = ".tablescore-scratch-"


def sync_folder(folder: Path) -> None:
    """Puts a folder's list of names on the disk. Until then, a new or renamed file can vanish in a power cut."""
    if os.name == "nt":  # Windows cannot open a folder, and journals its names itself
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_folder(folder: Path) -> None:
    """Makes the folder and any missing parents."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for path in missing:
        sync_folder(path.parent)


def move(source: Path, target: Path) -> None:
    """Within one file system. After a power cut, `target` is as it was or else all of `source`."""
    with source.open("rb+") as stream:
        os.fsync(stream.fileno())
    source.replace(target)
    sync_folder(target.parent)


def write(path: Path, data: bytes, private: bool = False) -> None:
    """For one writer at a time. A power cut can leave `path` with `.part` added, but never half of `path`."""
    part = path.with_name(path.name + ".part")
    make_folder(path.parent)
    room.make(path, len(data))
    try:
        part.touch(0o600 if private else 0o666)
        part.write_bytes(data)
        move(part, path)
    finally:
        part.unlink(missing_ok=True)


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """A temporary folder within `folder`, and so on its disk: the system's own may be in memory."""
    room.make(folder)
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as made:
        yield Path(made)
