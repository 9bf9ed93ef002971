"""A recorded table: a film, a folder of photos, or a saved report, which is a zip of such a folder."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from device.camera import FRAMES_PER_SECOND, CameraError
from device.film import Film, Pictures
from device.report import RECORDED
from scoring.errors import BadInput, Phrase
from vision import photo
from vision.errors import BadPhoto

SECONDS_PER_PHOTO = 2
_REPORT_HELD = (0, 0.5, 1, 1.5)  # the seconds at which each picture of a report shows, so that it settles again
_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff")


def _in_order(names: list[str]) -> list[str]:
    """The photos among these file names, with 9.jpg before 10.jpg. Hidden files are left out."""
    photos = [name for name in names if name.lower().endswith(_PHOTO_SUFFIXES) and not Path(name).name.startswith(".")]
    return sorted(photos, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))


class Recording:
    """`seconds` is its length, or 0 if a film does not say. Raises BadInput if it cannot be opened.

    `warn` is told of whatever is lost on the way: a photo that cannot be read, or a film's damaged or missing part.
    The pictures of a `mirrored` one, as some front cameras take, are flipped back.
    """

    def __init__(
        self, source: Path, warn: Callable[[Phrase], None] = lambda problem: None, mirrored: bool = False
    ) -> None:
        self._source = source
        self._warn = warn
        self._mirrored = mirrored
        self._film: Film | None = None
        self._photos: list[str] = []
        self._is_report = False
        try:
            if source.is_dir():
                self._photos = _in_order([path.name for path in source.iterdir()])
            elif source.suffix.lower() == ".zip":
                with zipfile.ZipFile(source) as archive:
                    self._photos = _in_order(archive.namelist())
                    self._is_report = RECORDED in archive.namelist()
            else:
                self._film = Film(source)
        except (OSError, zipfile.BadZipFile) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error)
            raise BadInput("Cannot read {path}: {cause}.", path=str(source), cause=cause) from error
        self.seconds = self._film.seconds if self._film else float(len(self._photos) * SECONDS_PER_PHOTO)

    @property
    def is_steady(self) -> bool:
        """A film or a report is from a fixed camera, and may show hands. Other photos are from anywhere."""
        return self._film is not None or self._is_report

    def pictures(self) -> Pictures:
        """Upright pictures, each with its time in seconds. Raises BadInput if there is not one."""
        for at, picture in self._film.pictures(self._warn) if self._film else self._each_photo():
            yield at, cv2.flip(picture, 1) if self._mirrored else picture

    def _each_photo(self) -> Pictures:
        problems = []
        for number, name in enumerate(self._photos):
            try:
                picture = self._load(name)
            except BadPhoto as error:
                problems.append(Phrase("{name} is left out. {problem}", name=name, problem=error.phrase))
                if len(problems) == len(self._photos):
                    raise BadInput("{problem}", problem=problems[-1]) from error
                self._warn(problems[-1])
            else:
                for held in _REPORT_HELD if self._is_report else [0]:
                    yield number * SECONDS_PER_PHOTO + held, picture
        if not self._photos:
            raise BadInput("{path} holds no pictures.", path=str(self._source))

    def _load(self, name: str) -> np.ndarray:
        if self._source.is_dir():
            return photo.load(self._source / name)
        try:
            with zipfile.ZipFile(self._source) as archive, archive.open(name) as file:
                return photo.decode(file.read(photo.MOST_BYTES + 1))
        except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:  # the last is for a zip with a password
            raise BadPhoto("Cannot open the file: {cause}.", cause=str(error)) from error


class Replay:
    """A recording as a camera, at its own pace. The last picture stays."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._pictures: Iterator[np.ndarray] = iter(())

    def open(self) -> None:
        self._pictures = self._paced()

    def _paced(self) -> Iterator[np.ndarray]:
        pictures = Recording(self._source).pictures()
        shown = 0
        _, picture = next(pictures)
        for at, following in pictures:
            while shown / FRAMES_PER_SECOND < at:
                shown += 1
                yield picture
            picture = following
        while True:
            yield picture

    def meter(self) -> None:
        """A recording's exposure is what it is."""

    def capture(self) -> np.ndarray:
        try:
            return next(self._pictures)
        except BadInput as error:
            raise CameraError("{problem}", problem=error.phrase) from error

    def close(self) -> None:
        self._pictures = iter(())
