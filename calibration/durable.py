"""Files that are whole and on the disk when a function returns, because a Pi is usually switched off at the wall."""

import os
from pathlib import Path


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


def write(path: Path, data: bytes) -> None:
    """For one writer at a time. A power cut can leave `path` with `.part` added, but never half of `path`."""
    part = path.with_name(path.name + ".part")
    try:
        part.write_bytes(data)
        move(part, path)
    finally:
        part.unlink(missing_ok=True)
