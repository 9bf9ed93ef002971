"""A Raspberry Pi camera module, through picamera2."""

import concurrent.futures
import contextlib
import logging
import os
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from device import flicker
from device.camera import CameraError, NoCamera, stopped

WAIT_SECONDS = 4.0  # a loose cable would otherwise block for ever
_WIDEST = 2400  # pixels; a larger sensor is read at half size

# Frame lengths in microseconds. The first is a whole number of flickers at both 50 and 60 Hz, so any bands that are
# left in very bright light stand still. The second is half a flicker more at both, so bands move and can be measured.
_FRAME, _METERING_FRAME = 100_000, 104_500

# A changed control first shows in frame 6 or 7, and autofocus on a bare table starts its scan only after frame 16.
_CONTROL_FRAMES, _FOCUS_FRAMES = 12, 20
_STEADY_FRAMES, _MOST_FRAMES = 5, 80
_STEADY = 0.02  # the share by which a settled value may still wander
# What is locked, with a stand-in for a frame that does not report it.
_LOCKED = {"ExposureTime": 0, "AnalogueGain": 0, "ColourGains": (0, 0), "LensPosition": 0}

# From libcamera's AfModeEnum, AfStateEnum and AeFlickerModeEnum.
_FOCUS_MANUAL, _FOCUS_CONTINUOUS, _FOCUS_SCANNING, _FLICKER_MANUAL = 0, 2, 1, 1
# Zero hands a control back to its algorithm.
_AUTOMATIC = {
    "AeEnable": True,
    "AwbEnable": True,
    "ExposureTime": 0,
    "AnalogueGain": 0.0,
    "ColourGains": (0.0, 0.0),
    "AfMode": _FOCUS_CONTINUOUS,
}


def _acquire(picamera2: Any, number: int) -> Any:
    """`Picamera2(number)`, but closing the pipe that a failed constructor leaves open for good."""
    camera = picamera2.__new__(picamera2)
    try:
        camera.__init__(number)
    except RuntimeError:
        if not camera.is_open:
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        raise
    return camera


class PiCamera:
    """The first camera on a ribbon cable. picamera2 lists USB webcams too, but cannot control them."""

    def __init__(self) -> None:
        self._camera: Any = None
        self._mains = flicker.MAINS_HERTZ[0]
        self._settled: dict[str, Any] = {}

    def open(self) -> None:
        try:
            from picamera2 import Picamera2
        except (ImportError, ValueError) as error:  # ValueError: built for another numpy
            raise CameraError(
                "picamera2 cannot be loaded ({cause}). Run the install script again.", cause=str(error)
            ) from error
        logging.getLogger("picamera2").setLevel(logging.CRITICAL)  # it would log every retry; we report the first
        try:
            modules = [n for n, info in enumerate(Picamera2.global_camera_info()) if "usb" not in info["Id"]]
            if not modules:
                raise NoCamera("No camera is connected. Switch the Pi off and check the ribbon cable.")
            self._camera = _acquire(Picamera2, modules[0])
            self._start()
        except (RuntimeError, OSError) as error:
            raise CameraError(
                "The camera is busy or would not start ({cause}). Close other camera programs.", cause=str(error)
            ) from error

    def _start(self) -> None:
        width, height = self._camera.sensor_resolution
        size = (width // 2, height // 2) if width > _WIDEST else (width, height)
        configuration = self._camera.create_video_configuration(
            main={"size": size, "format": "RGB888"},  # which is B, G, R in memory
            sensor={"output_size": size},  # keeps the whole view; a small output alone would pick a cropping mode
            controls={"FrameDurationLimits": (_FRAME, _FRAME)},
            buffer_count=3,
        )
        self._camera.configure(configuration)
        self._camera.start()

    def meter(self) -> None:
        self._set(_AUTOMATIC | {"FrameDurationLimits": (_METERING_FRAME, _METERING_FRAME)})
        self._mains = flicker.steadiest(self._mains, self._settle, self.capture)
        self._set(self._settled | {"AfMode": _FOCUS_MANUAL, "FrameDurationLimits": (_FRAME, _FRAME)})

    def _set(self, controls: dict[str, Any]) -> None:
        """Sets those of the controls that this camera has: any other would raise."""
        self._camera.set_controls({name: controls[name] for name in controls if name in self._camera.camera_controls})

    def _settle(self, mains: int) -> None:
        """Waits until every value has been steady for several frames. In restless light it takes the last."""
        self._set({"AeFlickerMode": _FLICKER_MANUAL, "AeFlickerPeriod": 1_000_000 // (2 * mains)})
        least = _FOCUS_FRAMES if "AfMode" in self._camera.camera_controls else _CONTROL_FRAMES
        recent: deque[np.ndarray] = deque(maxlen=_STEADY_FRAMES)
        for frame in range(1, _MOST_FRAMES + 1):
            metadata = self._wait_for(self._camera.capture_metadata)
            self._settled = {name: metadata[name] for name in _LOCKED if name in metadata}
            recent.append(np.hstack([metadata.get(name, absent) for name, absent in _LOCKED.items()]))
            if metadata.get("AfState") == _FOCUS_SCANNING:
                recent.clear()
            if frame >= least and len(recent) == _STEADY_FRAMES and np.allclose(recent, recent[-1], rtol=_STEADY):
                return

    def capture(self) -> np.ndarray:
        return np.asarray(self._wait_for(self._camera.capture_array))

    def _wait_for(self, capture: Callable[..., Any]) -> Any:
        try:
            return capture(wait=WAIT_SECONDS)
        except (TimeoutError, concurrent.futures.CancelledError, RuntimeError, OSError) as error:
            self._camera.cancel_all_and_flush()
            raise stopped() from error

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if camera:
            with contextlib.suppress(RuntimeError, OSError):
                camera.close()
