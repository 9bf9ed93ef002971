"""Recent photos, kept while players check and correct their readings."""

import contextlib
import io
import json
import os
import re
import secrets
import threading
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from calibration import durable
from calibration.plan import NORTHS
from scoring.errors import BadInput, StorageError
from table.zips import open_member
from vision import photo
from vision.reader import Marked
from vision.reading import Reading

FORMAT = 1
BUDGET_BYTES = 100_000_000
_NOTE_BYTES = 4096  # what a photo's note takes up on the disk
_QUALITY = 92  # of the JPEG: high enough for a kept photo to read as it first did
_TICK_NS = 2_000_000_000  # the coarsest step in which a file system keeps times


@dataclass(frozen=True)
class Snapshot:
    """What was read from a photo. With no `rows`, nothing was."""

    rows: list[str] = field(default_factory=list)
    unsure: list[list[int]] = field(default_factory=list)
    corners: list[list[float]] = field(default_factory=list)  # in pixels, clockwise from north-west
    north: str = "top"
    marked: bool = False  # a player dragged the corners
    teaches: bool = True  # false for pictures of invented editions
    goals: list[str | None] = field(default_factory=list)
    shape: Sequence[int] = (0, 0)
    format: int = FORMAT

    @classmethod
    def of(cls, reading: Reading, marked: bool = False, teaches: bool = True) -> "Snapshot":
        unsure, corners = [list(place) for place in reading.unsure], reading.corners.round(1).tolist()
        return cls(reading.rows, unsure, corners, reading.north, marked, teaches, list(reading.goals), reading.shape)

    def marks(self) -> Marked | None:
        """The dragged corners, as the photo had them before north was turned to the top."""
        if not self.marked:
            return None
        quarters, (rows, columns) = NORTHS.index(self.north), self.shape
        return Marked(np.roll(self.corners, quarters, axis=0), (columns, rows) if quarters % 2 else (rows, columns))


class Album:
    """Pictures are encoded afresh, which leaves their metadata behind. The oldest make way."""

    def __init__(self, folder: Path, budget: int = BUDGET_BYTES) -> None:
        self._folder, self._budget, self._lock = folder, budget, threading.Lock()

    def add(self, picture: np.ndarray, snapshot: Snapshot) -> str:
        """Keeps a picture through a power cut, and returns its name. Raises StorageError."""
        name, jpeg = secrets.token_hex(8), photo.encode(picture, _QUALITY, max(picture.shape))
        try:
            with self._lock:
                durable.make_folder(self._folder)
                kept = self._newest_first()
                self._make_room(len(jpeg), kept)
                durable.write(self._path(name, "jpg"), jpeg)
                if kept:
                    _date_after(self._path(name, "jpg"), kept[0][1])
                durable.write(self._path(name, "json"), json.dumps(asdict(snapshot)).encode())
        except OSError as error:
            with contextlib.suppress(OSError):
                self._remove(name)
            raise StorageError(
                "Cannot use {path}: {cause}. Nothing was changed.", path=str(self._folder), cause=error.strerror
            ) from error
        return name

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
            return Snapshot(**json.loads(self._path(name, "json").read_text()))
        except (OSError, TypeError, ValueError) as error:
            raise _gone() from error

    def report(self, name: str, subject: str, rows: list[str]) -> bytes:
        """A zip of a folder with the photo and its truth, as practice photos come."""
        snapshot, archive = self.snapshot(name), io.BytesIO()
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
        if not re.fullmatch("[0-9a-f]{16}", name):
            raise _gone()
        return self._folder / f"{name}.{suffix}"

    def _remove(self, name: str) -> None:
        for suffix in ("jpg", "json"):
            (self._folder / f"{name}.{suffix}").unlink(missing_ok=True)

    def _newest_first(self) -> list[tuple[Path, os.stat_result]]:
        photos = [(path, path.stat()) for path in self._folder.glob("*.jpg")]
        return sorted(photos, key=lambda found: found[1].st_mtime_ns, reverse=True)

    def _make_room(self, needed: int, newest_first: list[tuple[Path, os.stat_result]]) -> None:
        for unfinished in self._folder.glob("*.part"):
            unfinished.unlink()
        used = needed + _NOTE_BYTES
        for path, stat in newest_first:
            used += stat.st_size + _NOTE_BYTES
            if used > self._budget:
                self._remove(path.stem)


def _date_after(path: Path, newest: os.stat_result) -> None:
    """The files' times are their order, so a new photo must come last even when the clock has gone back."""
    if path.stat().st_mtime_ns <= newest.st_mtime_ns:
        os.utime(path, ns=(newest.st_mtime_ns + _TICK_NS,) * 2)


def _gone() -> BadInput:
    return BadInput("That photo is no longer kept. Take it again.")
