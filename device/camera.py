"""What every camera offers."""

from typing import Protocol

import numpy as np

from scoring.errors import TablescoreError

FRAMES_PER_SECOND = 5


class CameraError(TablescoreError):
    """The camera is missing, busy, hung or unplugged. Opening it again may cure that."""


class NoCamera(CameraError):
    """No camera of this sort is connected."""


class Camera(Protocol):
    """One thread owns a camera. Every method but `close` may raise CameraError."""

    def open(self) -> None:
        """Takes the camera and starts it."""

    def meter(self) -> None:
        """Lets exposure, white balance and focus settle, then locks them. Takes a few seconds."""

    def capture(self) -> np.ndarray:
        """A BGR picture of the table as it is now."""

    def close(self) -> None:
        """Safe at any time, even after a failed `open`."""


def stopped() -> CameraError:
    """The error for a camera that opened and then went silent."""
    return CameraError("The camera has stopped sending pictures. Check its cable.")
