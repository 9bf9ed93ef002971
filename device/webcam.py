"""A USB webcam, through OpenCV."""

import contextlib
import struct
import sys
from collections import deque
from pathlib import Path

import cv2
import numpy as np

from device import flicker
from device.camera import CameraError, NoCamera, stopped

DEVICES = Path("/dev")
_SIZE = (1920, 1080)
# A webcam reports neither its exposure nor its focus while they are automatic, so the picture itself must settle.
_LEAST_FRAMES, _STEADY_FRAMES, _MOST_FRAMES = 20, 8, 120
_STEADY, _SAME = 0.04, 0.15  # shares by which a settled picture may wander, and a locked one may differ from it

# Each automatic control, with its values for on and off. V4L2 calls automatic exposure 3, and manual 1.
_AUTOMATIC = {cv2.CAP_PROP_AUTO_EXPOSURE: (3, 1), cv2.CAP_PROP_AUTO_WB: (1, 0), cv2.CAP_PROP_AUTOFOCUS: (1, 0)}
# OpenCV has no name for the mains frequency, so it is set as in linux/videodev2.h.
_VIDIOC_S_CTRL, _POWER_LINE_FREQUENCY, _MAINS_MENU = 0xC008561C, 0x00980918, {50: 1, 60: 2}


def _first_plugged_in() -> int:
    """A Pi has many /dev/video nodes that are no cameras, so a webcam need not be number 0."""
    if sys.platform != "linux":
        return 0
    for link in sorted(DEVICES.glob("v4l/by-id/usb-*-video-index0")):
        return int(link.resolve().name.removeprefix("video"))
    raise NoCamera("No USB camera is connected. Plug it in.")


def _look(picture: np.ndarray) -> np.ndarray:
    """The mean blue, green and red, and the sharpness."""
    grey = picture[::2, ::2, 1]
    return np.array([*cv2.mean(picture)[:3], cv2.Laplacian(grey, cv2.CV_32F).std()]) + 1


class Webcam:
    """/dev/video`index`, or with no index, the first webcam that is plugged in."""

    def __init__(self, index: int | None = None) -> None:
        self._wanted, self._index, self._video = index, 0, cv2.VideoCapture()
        self._mains = flicker.MAINS_HERTZ[0]

    def open(self) -> None:
        self._index = _first_plugged_in() if self._wanted is None else self._wanted
        # Left to itself, Debian's OpenCV picks GStreamer, through which no control can be set.
        if not self._video.open(self._index, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY):
            raise CameraError(
                "USB camera {index} is missing or busy. Plug it in, and close other camera programs.", index=self._index
            )
        self._video.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, _SIZE[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, _SIZE[1])
        self._video.set(cv2.CAP_PROP_BUFFERSIZE, 1)

    def meter(self) -> None:
        """Some webcams jump to an old manual value when a control is locked. That control stays automatic."""
        for control, (on, _) in _AUTOMATIC.items():
            self._video.set(control, on)
        self._mains = flicker.steadiest(self._mains, self._expose_for, self.capture)
        settled = _look(self.capture())
        for control, (on, off) in _AUTOMATIC.items():
            if self._video.set(control, off) and not np.allclose(self._settle(), settled, rtol=_SAME):
                self._video.set(control, on)
                self._settle()

    def _expose_for(self, mains: int) -> None:
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(OSError), open(DEVICES / f"video{self._index}", "rb", buffering=0) as device:
                fcntl.ioctl(device, _VIDIOC_S_CTRL, struct.pack("Ii", _POWER_LINE_FREQUENCY, _MAINS_MENU[mains]))
        self._settle()

    def _settle(self) -> np.ndarray:
        recent: deque[np.ndarray] = deque(maxlen=_STEADY_FRAMES)
        for frame in range(1, _MOST_FRAMES + 1):
            recent.append(_look(self._next_frame()))
            if frame >= _LEAST_FRAMES and np.allclose(recent, recent[-1], rtol=_STEADY):
                break
        return recent[-1]

    def _next_frame(self) -> np.ndarray:
        arrived, picture = self._video.read()
        if not arrived:
            raise stopped()
        return picture

    def capture(self) -> np.ndarray:
        self._video.grab()  # the frame that has been waiting since the last capture
        return self._next_frame()

    def close(self) -> None:
        self._video.release()
