"""Room on a full disk. Whatever writes in a data directory asks here first, and old photos make way."""

import shutil
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Protocol

SPARE_BYTES = 8_000_000  # more than any ordinary transaction takes, with its journal


class Expendable(Protocol):
    """A folder, within a data directory, of files that matter less than anything else there."""

    folder: Path

    def give_up(self, wanted_bytes: int) -> None:
        """Removes about so much, if it can."""


expendables: weakref.WeakSet[Expendable] = weakref.WeakSet()


def make(path: Path, needed_bytes: int = 0) -> None:
    """Does what it can to leave so much free, and some to spare, on the disk where `path` is to be written."""
    for expendable in list(expendables):
        if path.is_relative_to(expendable.folder.parent):
            with suppress(OSError):  # the write itself will say what is wrong
                lacking = needed_bytes + SPARE_BYTES - shutil.disk_usage(expendable.folder).free
                if lacking > 0:
                    expendable.give_up(lacking)
