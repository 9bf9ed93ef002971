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
_LEAST_FRAMES = 20
_STEADY_FRAMES = 8
_MOST_FRAMES = 120
_STEADY = 0.04  # the share by which a settled picture may wander
_SAME = 0.15  # the share by which a locked picture may differ from the settled one

# Each automatic control, with its values for on and off. V4L2 calls automatic exposure 3, and manual 1.
_AUTOMATIC = {cv2.CAP_PROP_AUTO_EXPOSURE: (3, 1), cv2.CAP_PROP_AUTO_WB: (1, 0), cv2.CAP_PROP_AUTOFOCUS: (1, 0)}
# The manual control that each of them takes over.
_MANUAL = {
    cv2.CAP_PROP_AUTO_EXPOSURE: cv2.CAP_PROP_EXPOSURE,
    cv2.CAP_PROP_AUTO_WB: cv2.CAP_PROP_WB_TEMPERATURE,
    cv2.CAP_PROP_AUTOFOCUS: cv2.CAP_PROP_FOCUS,
}
# OpenCV has no name for the mains frequency, so it is read and set as in linux/videodev2.h.
_VIDIOC_G_CTRL = 0xC008561B
_VIDIOC_S_CTRL = 0xC008561C
_POWER_LINE_FREQUENCY = 0x00980918
_MAINS_MENU = {50: 1, 60: 2}


def _device_index(number: int) -> int:
    """The N of a webcam's /dev/videoN. Each webcam has two such nodes, and a Pi has many that are no cameras."""
    if sys.platform != "linux":
        return number
    links = DEVICES.glob("v4l/by-*/*usb*-video-index0")  # by path too, since two of one model may share an id
    indexes = sorted({int(link.resolve().name.removeprefix("video")) for link in links})
    if not indexes:
        raise NoCamera("No USB camera is connected. Plug it in.")
    if number >= len(indexes):
        raise NoCamera(
            "There is no camera usb:{number}. They count from usb:0, and the last is usb:{last}.",
            number=number,
            last=len(indexes) - 1,
        )
    return indexes[number]


def _look(picture: np.ndarray) -> np.ndarray:
    """The mean blue, green and red, and the sharpness."""
    grey = picture[::2, ::2, 1]
    return np.array([*cv2.mean(picture)[:3], cv2.Laplacian(grey, cv2.CV_32F).std()]) + 1


class Webcam:
    """One of the webcams that are plugged in, counting from 0. Closing it puts its controls back as they were."""

    def __init__(self, number: int = 0) -> None:
        self._number = number
        self._index = 0
        self._video = cv2.VideoCapture()
        self._mains = flicker.MAINS_HERTZ[0]
        self._controls_found: dict[int, float] = {}
        self._mains_found: int | None = None

    def open(self) -> None:
        self._index = _device_index(self._number)
        # Left to itself, Debian's OpenCV picks GStreamer, through which no control can be set.
        if not self._video.open(self._index, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY):
            raise CameraError(
                "USB camera {index} is missing or busy. Plug it in, and close other camera programs.",
                index=self._number,
            )
        self._video.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, _SIZE[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, _SIZE[1])
        self._video.set(cv2.CAP_PROP_BUFFERSIZE, 1)
        for control, (_, off) in _AUTOMATIC.items():
            self._controls_found[control] = self._video.get(control)
            if self._controls_found[control] == off:
                self._controls_found[_MANUAL[control]] = self._video.get(_MANUAL[control])
        self._mains_found = self._mains_control(_VIDIOC_G_CTRL)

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
        self._mains_control(_VIDIOC_S_CTRL, _MAINS_MENU[mains])
        self._settle()

    def _mains_control(self, request: int, value: int = 0) -> int | None:
        """Reads or sets the mains frequency's control. Returns its value, or None if there is no such control."""
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(OSError), open(DEVICES / f"video{self._index}", "rb", buffering=0) as device:
                answer = fcntl.ioctl(device, request, struct.pack("Ii", _POWER_LINE_FREQUENCY, value))
                return int(struct.unpack("Ii", answer)[1])
        return None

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
        for control, value in self._controls_found.items():  # they outlive the program that set them
            self._video.set(control, value)
        if self._mains_found is not None:
            self._mains_control(_VIDIOC_S_CTRL, self._mains_found)
        self._controls_found = {}
        self._mains_found = None
        self._video.release()
