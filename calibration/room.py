"""Room on a full disk. Whatever writes in a data directory asks here first, and old photos make way."""

import shutil
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Protocol

SPARE_BYTES = 8_000_000  # more than any ordinary transaction takes, with its journal


class Expendable(Protocol):
    """A folder of files that matter less than anything else that we write."""

    folder: Path

    def give_up(self, wanted_bytes: int) -> None:
        """Removes about so much, if it can."""


expendables: weakref.WeakSet[Expendable] = weakref.WeakSet()


def make(path: Path, needed_bytes: int = 0) -> None:
    """Does what it can to leave so much free, and some to spare, on the disk where `path` is to be written."""
    for expendable in list(expendables):
        with suppress(OSError):  # the write itself will say what is wrong
            lacking = needed_bytes + SPARE_BYTES - shutil.disk_usage(expendable.folder).free
            if lacking > 0 and _disk_of(path) == _disk_of(expendable.folder):
                expendable.give_up(lacking)


def _disk_of(path: Path) -> int:
    return next(place for place in (path, *path.absolute().parents) if place.exists()).stat().st_dev
