"""A recorded table: a video, a folder of photos, or a saved report, which is a zip of such a folder."""

import math
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from device.camera import FRAMES_PER_SECOND, CameraError
from scoring.errors import BadInput
from vision import photo
from vision.errors import BadPhoto

SECONDS_PER_PHOTO = 2
_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".bmp", ".tif", ".tiff")
Frames = Iterator[tuple[float, np.ndarray]]


def _in_order(names: list[str]) -> list[str]:
    """The photos among these file names, with 9.jpg before 10.jpg. Hidden files are left out."""
    photos = [name for name in names if name.lower().endswith(_PHOTO_SUFFIXES) and not Path(name).name.startswith(".")]
    return sorted(photos, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))


class Recording:
    """`seconds` is its length, where the file says. Raises BadInput if it holds no pictures."""

    def __init__(self, source: Path) -> None:
        self._source, self._photos = source, list[str]()
        try:
            if source.is_dir():
                self._photos = _in_order([path.name for path in source.iterdir()])
            elif source.suffix.lower() == ".zip":
                with zipfile.ZipFile(source) as archive:
                    self._photos = _in_order(archive.namelist())
            else:
                source.open("rb").close()
        except (OSError, zipfile.BadZipFile) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error)
            raise BadInput("Cannot read {path}: {cause}.", path=str(source), cause=cause) from error
        self.seconds = float(len(self._photos) * SECONDS_PER_PHOTO) if self._photos else self._video_seconds()

    def _no_pictures(self) -> BadInput:
        return BadInput("{path} is not a video, and holds no pictures that can be read.", path=str(self._source))

    def _open_video(self) -> cv2.VideoCapture:
        video = cv2.VideoCapture(str(self._source.resolve()), cv2.CAP_FFMPEG)
        if not video.isOpened():
            raise self._no_pictures()
        return video

    def _video_seconds(self) -> float:
        video = self._open_video()
        seconds = video.get(cv2.CAP_PROP_FRAME_COUNT) / (video.get(cv2.CAP_PROP_FPS) or 1)
        video.release()
        return max(seconds, 0)

    def frames(self) -> Frames:
        """Pictures with their times in seconds, no more often than a live camera gives them."""
        shown = False
        for frame in self._stills() if self._photos else self._video():
            shown = True
            yield frame
        if not shown:
            raise self._no_pictures()

    def _load(self, name: str) -> np.ndarray:
        if self._source.is_dir():
            return photo.load(self._source / name)
        with zipfile.ZipFile(self._source) as archive, archive.open(name) as file:
            return photo.decode(file.read(photo.MOST_BYTES + 1))

    def _stills(self) -> Frames:
        """Each photo is shown twice, so that it counts as a table that has settled."""
        for n, name in enumerate(self._photos):
            try:
                picture = self._load(name)
            except (BadPhoto, zipfile.BadZipFile):
                continue
            yield n * SECONDS_PER_PHOTO, picture
            yield (n + 0.5) * SECONDS_PER_PHOTO, picture

    def _video(self) -> Frames:
        video, count, last_tick = self._open_video(), 0, -1
        try:
            rate = video.get(cv2.CAP_PROP_FPS) or 1
            while video.grab():
                at, count = count / rate, count + 1
                tick = math.floor(round(at * FRAMES_PER_SECOND, 6))
                if tick > last_tick:
                    last_tick = tick
                    yield at, video.retrieve()[1]
        finally:
            video.release()


class Replay:
    """A recording as a camera, at its own pace. The last picture stays."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._pictures: Iterator[np.ndarray] = iter(())

    def open(self) -> None:
        self._pictures = self._paced()

    def _paced(self) -> Iterator[np.ndarray]:
        frames, shown = Recording(self._source).frames(), 0
        _, picture = next(frames)
        for at, following in frames:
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
