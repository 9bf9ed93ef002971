"""Recent photos, kept while players check and correct their readings."""

import contextlib
import io
import json
import os
import re
import secrets
import threading
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from calibration import durable, room
from calibration.database import Damaged, unusable
from calibration.plan import NORTHS
from scoring.errors import BadInput, Phrase
from table.zips import open_member
from vision import photo
from vision.reading import Reading

FORMAT = 2
FOLDER_NAME = "photos"  # within the data directory
BUDGET_BYTES = 100_000_000
_NOTE_BYTES = 4096  # what a photo's note takes up on the disk
_QUALITY = 92  # of the JPEG: high enough for a kept photo to read as it first did
_TICK_NS = 2_000_000_000  # the coarsest step in which a file system keeps times
_NAME = "[0-9a-f]{16}"
_CHECKSUM = "crc32"  # in a note, of its photo
_NOT_IN_A_SNAPSHOT = (_CHECKSUM, "unsure", "corners", "marked", "shape")  # notes of format 1 have the last four
_NOT_A_NOTE = (AttributeError, LookupError, TypeError, ValueError)


@dataclass(frozen=True)
class Snapshot:
    """What was read from a photo. With no `rows`, nothing was."""

    rows: list[str] = field(default_factory=list)
    north: str = "top"
    teaches: bool = True  # false for pictures of invented editions
    goals: list[str | None] = field(default_factory=list)
    format: int = FORMAT

    @classmethod
    def of(cls, reading: Reading, teaches: bool = True) -> "Snapshot":
        return cls(reading.rows, reading.north, teaches, list(reading.goals))


class Album:
    """Pictures are encoded afresh, which leaves their metadata behind.

    The oldest make way, to keep within the budget or for any other write on a full disk.
    """

    def __init__(self, folder: Path, budget: int = BUDGET_BYTES) -> None:
        self.folder = folder
        self._budget = budget
        self._lock = threading.RLock()  # adding a photo may ask the album itself for room
        room.expendables.add(self)

    def add(self, picture: np.ndarray, snapshot: Snapshot) -> str:
        """Keeps a picture through a power cut, and returns its name. Raises StorageError."""
        name = secrets.token_hex(8)
        jpeg = photo.encode(picture, _QUALITY, max(picture.shape))
        note = asdict(snapshot) | {_CHECKSUM: zlib.crc32(jpeg)}
        try:
            with self._lock:
                for unfinished in self.folder.glob("*.part"):
                    unfinished.unlink()
                kept = self._newest_first()
                self.give_up(sum(kept.values()) + len(jpeg) + _NOTE_BYTES - self._budget)
                newest = self._path(next(iter(kept)), "jpg").stat() if kept else None
                durable.write(self._path(name, "jpg"), jpeg)
                if newest:
                    _date_after(self._path(name, "jpg"), newest)
                durable.write(self._path(name, "json"), json.dumps(note).encode())
        except OSError as error:
            with contextlib.suppress(OSError):
                self._remove(name)
            raise unusable(self.folder, error.strerror) from error
        return name

    def hold(self, group: int, names: Iterable[str]) -> None:
        """These photos will not make way, in place of those that `group` held before. An empty file marks each."""
        with self._lock, contextlib.suppress(OSError):  # a photo that goes too early is no reason to refuse a move
            marks = {self._path(name, f"{group}.held") for name in names if re.fullmatch(_NAME, name)}
            for mark in marks ^ set(self.folder.glob(f"*.{group}.held")):
                if mark in marks:
                    mark.touch()
                else:
                    mark.unlink()

    def give_up(self, wanted_bytes: int) -> None:
        """Removes the oldest photos, but never the newest, which somebody may be looking at.

        Held photos stay, as far as half the budget goes: abandoned games must not fill the album.
        """
        with self._lock:
            held = {mark.name.split(".")[0] for mark in self.folder.glob("*.held")}
            held_bytes = 0
            expendable = []
            for name, size in list(self._newest_first().items())[1:]:
                held_bytes += size if name in held else 0
                if name not in held or held_bytes > self._budget / 2:
                    expendable.append((name, size))
            while wanted_bytes > 0 and expendable:
                name, size = expendable.pop()
                self._remove(name)
                wanted_bytes -= size

    def files(self) -> list[Path]:
        """Every photo and note."""
        return [path for path in self.folder.glob("*") if re.fullmatch(rf"{_NAME}\.(jpg|json)", path.name)]

    def check(self, path: Path) -> None:
        """Raises Damaged unless one of the `files` is whole, or has gone. A note of format 1 has no checksum."""
        try:
            if path.suffix == ".json":
                _snapshot_in(path.read_bytes())
                return
            jpeg = path.read_bytes()
        except OSError:
            return
        except _NOT_A_NOTE as error:
            raise Damaged(path, error) from error
        whole = jpeg.startswith(b"\xff\xd8") and jpeg.endswith(b"\xff\xd9")
        with contextlib.suppress(OSError, *_NOT_A_NOTE):
            whole = json.loads(path.with_suffix(".json").read_bytes())[_CHECKSUM] == zlib.crc32(jpeg)
        if not whole:
            raise Damaged(path, Phrase("it is not as it was written"))

    def has(self, name: str) -> bool:
        """Whether a photo is still kept."""
        return self._path(name, "jpg").exists()

    def jpeg(self, name: str) -> bytes:
        """Raises BadInput once the photo has made way, as `picture` and `snapshot` do."""
        try:
            return self._path(name, "jpg").read_bytes()
        except OSError as error:
            raise _gone() from error

    def picture(self, name: str) -> np.ndarray:
        return photo.decode_own(self.jpeg(name))

    def snapshot(self, name: str) -> Snapshot:
        try:
            return _snapshot_in(self._path(name, "json").read_bytes())
        except (OSError, *_NOT_A_NOTE) as error:
            raise _gone() from error

    def report(self, name: str, subject: str, rows: list[str]) -> bytes:
        """A zip of a folder with the photo and its truth, as practice photos come."""
        snapshot = self.snapshot(name)
        archive = io.BytesIO()
        truth = {
            "photo": f"{subject}.jpg",
            "kind": subject,
            "use": "real",
            "rows": rows,
            "read": snapshot.rows,
        }
        jpeg = self.jpeg(name)
        if snapshot.north != "top" and not snapshot.goals:  # nothing in the photo says where north is
            jpeg = photo.encode(np.rot90(self.picture(name), NORTHS.index(snapshot.north)).copy(), _QUALITY)
        with zipfile.ZipFile(archive, "w") as folder:
            for file_name, data in ((f"{subject}.jpg", jpeg), ("truth.jsonl", f"{json.dumps(truth)}\n".encode())):
                with open_member(folder, f"misread-{name}/{file_name}") as member:
                    member.write(data)
        return archive.getvalue()

    def _path(self, name: str, suffix: str) -> Path:
        if not re.fullmatch(_NAME, name):
            raise _gone()
        return self.folder / f"{name}.{suffix}"

    def _remove(self, name: str) -> None:
        for path in self.folder.glob(f"{name}.*"):
            path.unlink(missing_ok=True)

    def _newest_first(self) -> dict[str, int]:
        """The bytes that each photo takes up, with its note, by name."""
        photos = [(path.stem, path.stat()) for path in self.files() if path.suffix == ".jpg"]
        photos.sort(key=lambda found: found[1].st_mtime_ns, reverse=True)
        return {name: stat.st_size + _NOTE_BYTES for name, stat in photos}


def _snapshot_in(note: bytes) -> Snapshot:
    return Snapshot(**{name: value for name, value in json.loads(note).items() if name not in _NOT_IN_A_SNAPSHOT})


def _date_after(path: Path, newest: os.stat_result) -> None:
    """The files' times are their order, so a new photo must come last even when the clock has gone back."""
    if path.stat().st_mtime_ns <= newest.st_mtime_ns:
        os.utime(path, ns=(newest.st_mtime_ns + _TICK_NS,) * 2)


def _gone() -> BadInput:
    return BadInput("That photo is no longer kept. Take it again.")
