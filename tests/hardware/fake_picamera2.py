"""Stands in for picamera2, with its awkward ways. `.ci/check_picamera2.py` compares the signatures with the real ones.

- A control takes effect seven frames after it is set, and one that the camera lacks raises.
- Exposure creeps to its goal. Autofocus claims to be focused, and starts its scan only after 16 frames.
- A constructor that fails leaves a file descriptor open.
- Under mains light, an exposure that is no whole number of flickers shows bands.
- USB webcams are listed too.
"""

import math
import os
from dataclasses import dataclass, field

import numpy as np

RED = (200, 30, 10)  # the table's red, green and blue
MODULE = {"Model": "imx708", "Id": "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a", "Num": 0}
WEBCAM = {"Model": "C920", "Id": "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:082d", "Num": 1}
_BYTE_ORDER = {"RGB888": (2, 1, 0), "BGR888": (0, 1, 2)}
_LATE_FRAMES, _SCAN = 7, range(16, 26)
_ROW_MICROSECONDS = 30_000  # for the shutter to roll down the whole picture


@dataclass
class Room:
    """What a test may change. `fault` is "busy" or "hung"; `light` is the exposure times gain that the table needs."""

    cameras: list = field(default_factory=lambda: [MODULE])
    fault: str | None = None
    lacks: tuple = ()
    sensor: tuple = (320, 240)
    light: float = 28_000
    dioptres: float = 1.4
    mains: int | None = None
    opened: list = field(default_factory=list)


room = Room()


class Picamera2:
    def __init__(self, camera_num=0, verbose_console=None, tuning=None, allocator=None):
        self.notifyme_r, self.notifyme_w = os.pipe()
        self.notifymeread = os.fdopen(self.notifyme_r, "rb")
        self.is_open = False
        if camera_num >= len(room.cameras):
            raise RuntimeError(f"No camera number {camera_num} found")
        if room.fault == "busy":
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self.is_open, self.sensor_resolution, self._info = True, room.sensor, room.cameras[camera_num]
        self.calls, self.configuration, self.in_force = [], None, {}
        self.state = {"ExposureTime": 1000, "AnalogueGain": 1.0, "ColourGains": (1.8, 1.5), "LensPosition": 1.0}
        self._pending, self._frame, self._clock, self._focusing_since, self._level = [], 0, 0, None, 1000
        room.opened.append(self)

    @staticmethod
    def global_camera_info():
        return list(room.cameras)

    @property
    def camera_controls(self):
        names = ["AeEnable", "ExposureTime", "AnalogueGain"]
        if self._info is MODULE:
            names += ["AwbEnable", "ColourGains", "FrameDurationLimits", "AeFlickerMode", "AeFlickerPeriod"]
            names += ["AfMode", "LensPosition"]
        return dict.fromkeys(name for name in names if name not in room.lacks)

    def create_video_configuration(self, main={}, controls={}, buffer_count=6, sensor={}):  # noqa: B006
        return {"main": main, "controls": controls, "sensor": sensor}

    def configure(self, camera_config=None):
        self.configuration = camera_config
        self.set_controls(camera_config["controls"])

    def start(self, config=None, show_preview=False):
        self.calls.append("start")

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self._pending.append((self._frame + _LATE_FRAMES, controls))

    def _next_frame(self, wait):
        assert "start" in self.calls and isinstance(wait, float), "the real one would block for ever"
        if room.fault == "hung":
            raise TimeoutError
        self._frame += 1
        while self._pending and self._pending[0][0] <= self._frame:
            self.in_force |= self._pending.pop(0)[1]
        self._clock += self.in_force.get("FrameDurationLimits", (33_333,))[0]
        self._expose()
        self._focus()

    def _expose(self):
        if self.in_force.get("ExposureTime"):
            self.state |= {name: self.in_force[name] for name in ("ExposureTime", "AnalogueGain")}
            return
        self._level += (room.light - self._level) * 0.4
        period = self.in_force.get("AeFlickerMode") == 1 and self.in_force["AeFlickerPeriod"]
        exposure = self._level // period * period if period and self._level > period else self._level
        self.state |= {"ExposureTime": int(exposure), "AnalogueGain": self._level / exposure}

    def _focus(self):
        if self.in_force.get("AfMode") != 2:
            self._focusing_since, self.state["AfState"] = None, 0
            self.state["LensPosition"] = self.in_force.get("LensPosition", self.state["LensPosition"])
            return
        self._focusing_since = self._focusing_since or self._frame - _LATE_FRAMES
        waited = self._frame - self._focusing_since
        self.state["AfState"] = 1 if waited in _SCAN else 2
        if waited >= _SCAN.start:
            self.state["LensPosition"] = 5.0 if waited in _SCAN else room.dioptres

    def capture_metadata(self, wait=None, signal_function=None):
        self._next_frame(wait)
        absent = ("AfState", "LensPosition") if "AfMode" in room.lacks else ()
        return {name: value for name, value in self.state.items() if name not in absent}

    def capture_array(self, name="main", wait=None, signal_function=None):
        self._next_frame(wait)
        stream = self.configuration[name]
        width, height = stream["size"]
        light = np.ones(height)
        if room.mains:
            turn, exposure = 2 * math.tau * room.mains / 1e6, self.state["ExposureTime"]
            starts = self._clock + np.linspace(0, _ROW_MICROSECONDS, height)
            light += (np.sin(turn * (starts + exposure)) - np.sin(turn * starts)) / (turn * exposure)
        colour = np.array([RED[n] for n in _BYTE_ORDER[stream["format"]]])
        return np.repeat(np.rint(light[:, None, None] * colour).clip(0, 255).astype(np.uint8), width, axis=1)

    def cancel_all_and_flush(self):
        self.calls.append("flush")

    def close(self):
        if self.is_open:
            self.is_open = False
            self.calls.append("close")
            self.notifymeread.close()
            os.close(self.notifyme_w)
