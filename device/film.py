"""A video file as people have it: turned by a tag, at an uneven rate, with damaged frames, or cut off."""

import math
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from device.camera import FRAMES_PER_SECOND
from scoring.errors import BadInput, Phrase

Pictures = Iterator[tuple[float, np.ndarray]]

# The decoder fails alike on a damaged frame and at the end, so only this many failures in a row mean the end.
_MOST_BAD_FRAMES = 1000
# A film may be this much shorter than its header says: trimming and a longer sound track both do that.
_SLACK_SECONDS = 3.0
# Some recorders write no frames while nothing moves. After a longer gap than this, the picture was at rest.
_HELD_SECONDS = 1.5
# How MP4 and QuickTime, AVI, and Matroska and WebM begin: each has its offset and its bytes.
_SIGNATURES = ((4, b"ftyp"), (8, b"AVI "), (0, b"\x1a\x45\xdf\xa3"))
_ERRORS_ONLY = 2
_CLOCKWISE = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _silence_the_decoder() -> None:
    """Damage is reported in our own words. FFmpeg's level is read when OpenCV first uses it."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    getattr(cv2.utils, "logging", cv2).setLogLevel(_ERRORS_ONLY)  # older versions have it at the top level


def _turn(video: cv2.VideoCapture) -> int | None:
    """The turn that the film's tag asks for. OpenCV 4.6 gives the angle anticlockwise, and later versions clockwise."""
    degrees = round(video.get(cv2.CAP_PROP_ORIENTATION_META))
    return _CLOCKWISE.get((-degrees if cv2.__version__.startswith("4.6.") else degrees) % 360)


class Film:
    """`seconds` is its length, or 0 if it does not say. Raises OSError, or BadInput if it is no film."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._start = file.read(12)
        video = self._open()
        self._rate = video.get(cv2.CAP_PROP_FPS) or 1
        self._frame_count = max(video.get(cv2.CAP_PROP_FRAME_COUNT), 0)
        video.release()
        self.seconds = self._frame_count / self._rate

    def _open(self) -> cv2.VideoCapture:
        _silence_the_decoder()
        video = cv2.VideoCapture(str(self._path.resolve()), cv2.CAP_FFMPEG)
        if not video.isOpened():
            raise self._unplayable()
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)  # OpenCV 4.6 turns it the wrong way, and 4.11 not at all
        return video

    def _unplayable(self) -> BadInput:
        if any(self._start.startswith(signature, offset) for offset, signature in _SIGNATURES):
            return BadInput(
                "{path} is cut off or damaged, or in a format that cannot be played. Copy it again, or save it as H.264.",
                path=str(self._path),
            )
        return BadInput("{path} is not a video, or a folder of photos.", path=str(self._path))

    def pictures(self, warn: Callable[[Phrase], None]) -> Pictures:
        """Upright pictures with their times in seconds, no more often than a live camera gives them."""
        video = self._open()
        turn = _turn(video)
        picture = None
        shown_at = 0.0
        try:
            for at in self._times(video, warn):
                if picture is not None and _tick(at) == _tick(shown_at):
                    continue
                if picture is not None and at - shown_at > _HELD_SECONDS:
                    yield shown_at + 1, picture
                stored = video.retrieve()[1]
                picture = stored if turn is None else cv2.rotate(stored, turn)
                shown_at = at
                yield at, picture
        finally:
            video.release()

    def _times(self, video: cv2.VideoCapture, warn: Callable[[Phrase], None]) -> Iterator[float]:
        """Steps to each frame that can be decoded, and gives its time."""
        at = -1 / self._rate
        frames = 0
        failures = 0
        while failures < _MOST_BAD_FRAMES:
            if not video.grab():
                failures += 1
                continue
            stamp = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
            at = stamp if stamp > at else at + 1 / self._rate  # some frames have no stamp, such as 4.6's last two
            if failures:
                warn(Phrase("The film is damaged just before {time}. That part is left out.", time=_clock(at)))
            frames += failures + 1
            failures = 0
            yield at
        if not frames:
            raise self._unplayable()
        # At an uneven rate, either the count or the length in a header may be an estimate, but not both.
        if frames < self._frame_count and at < self.seconds - _SLACK_SECONDS:
            warn(Phrase("The film is cut off at {time}. What came later is missing.", time=_clock(at)))


def _tick(seconds: float) -> int:
    """Which of a live camera's frames this time falls in."""
    return math.floor(round(seconds * FRAMES_PER_SECOND, 6))
