"""A phone on a stand, whose page posts its pictures to the server."""

import math
import threading
import time

import numpy as np

from device.camera import CameraError
from vision import photo

LOST_SECONDS = 5.0  # with no picture


class PhoneCamera:
    """A `Camera`. It holds only the newest picture, and gives none twice: a frozen hand would pass for a still table."""

    def __init__(self) -> None:
        self._jpeg: bytes | None = None
        self._lost_at = -math.inf
        self._arrival = threading.Condition()

    def receive(self, jpeg: bytes) -> bool:
        """Safe from any thread. Says whether the picture had been lost until now."""
        with self._arrival:
            was_lost = time.monotonic() >= self._lost_at
            self._jpeg = jpeg
            self._lost_at = time.monotonic() + LOST_SECONDS
            self._arrival.notify()
        return was_lost

    def open(self) -> None:
        """The phone does that."""

    def meter(self) -> None:
        """The phone does that, all the time."""

    def capture(self) -> np.ndarray:
        with self._arrival:
            jpeg = self._arrival.wait_for(lambda: self._jpeg, max(self._lost_at - time.monotonic(), 0))
            self._jpeg = None
        if not jpeg:
            raise CameraError(
                "The picture is lost. Wake the phone on the stand and check its Wi-Fi, or choose a camera on the Device page."
            )
        return photo.decode(jpeg)

    def close(self) -> None:
        """Holds nothing."""
