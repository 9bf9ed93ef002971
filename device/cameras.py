"""Which camera the owner asked for."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from device.camera import Camera, NoCamera
from device.phone_camera import PhoneCamera
from device.pi_camera import PiCamera
from device.recording import Replay
from device.webcam import Webcam
from scoring.errors import BadInput


class FirstConnected:
    """Whichever of several cameras is connected, decided afresh each time that it is opened."""

    def __init__(self, *cameras: Camera) -> None:
        self._cameras = cameras
        self._chosen = cameras[0]

    def open(self) -> None:
        for camera in self._cameras:
            self._chosen = camera
            try:
                return camera.open()
            except NoCamera:
                camera.close()
        raise NoCamera("No camera is connected. Plug in a webcam, or switch the Pi off and check the ribbon cable.")

    def meter(self) -> None:
        self._chosen.meter()

    def capture(self) -> np.ndarray:
        return self._chosen.capture()

    def close(self) -> None:
        self._chosen.close()


def choose(name: str) -> Camera | None:
    """The camera for a `--camera` option, not yet opened. Raises BadInput.

    "auto" picks a webcam only on a Pi, because a laptop's faces its owner.
    """
    if name == "auto":
        return FirstConnected(PiCamera(), Webcam()) if find_spec("picamera2") else None
    if name == "none":
        return None
    if name == "pi":
        return PiCamera()
    if name == "phone":
        return PhoneCamera()
    if name == "usb":
        return Webcam()
    if name.startswith("usb:") and name.removeprefix("usb:").isdecimal():
        return Webcam(int(name.removeprefix("usb:")))
    if not Path(name).exists():
        raise BadInput(
            "--camera must be auto, pi, usb, usb:N, phone, none, or a folder or video that exists, not {name}.",
            name=name,
        )
    return Replay(Path(name))
