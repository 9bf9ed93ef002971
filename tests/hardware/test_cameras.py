import fcntl
import os
import struct

import cv2
import numpy as np
import pytest

from device import cameras, webcam
from device.camera import CameraError
from device.pi_camera import PiCamera
from device.recording import Replay
from device.webcam import Webcam
from scoring.errors import BadInput
from tests.hardware.fake_picamera2 import MODULE, RED, WEBCAM, Picamera2


@pytest.fixture
def pi(room):
    camera = PiCamera()
    yield camera
    camera.close()


def metered(pi, room):
    """The camera's state well after metering, when the locks have taken effect."""
    pi.meter()
    light, dioptres = room.light, room.dioptres
    room.light, room.dioptres = 5 * light, 9
    for _ in range(40):
        pi.capture()
    room.light, room.dioptres = light, dioptres
    return room.opened[-1].state


def test_a_pi_camera_gives_its_whole_view_in_blue_green_red(pi, room):
    room.sensor, room.cameras = (4608, 2592), [WEBCAM, MODULE]
    pi.open()
    picture = pi.capture()
    assert (picture.shape, tuple(picture[0, 0])) == ((1296, 2304, 3), RED[::-1])
    assert room.opened[0].configuration["sensor"] == {"output_size": (2304, 1296)}


@pytest.mark.parametrize("lacks", [(), ("AfMode", "LensPosition"), ("AeFlickerMode", "AeFlickerPeriod")])
def test_metering_again_after_the_lamp_and_the_mounting_locks_the_new_values(pi, room, lacks):
    room.lacks = lacks
    pi.open()
    for room.light, room.dioptres in ((66_000, 4.0), (14_000, 1.4)):
        state = metered(pi, room)
        assert state["ExposureTime"] * state["AnalogueGain"] == pytest.approx(room.light, rel=0.02)
        assert "AfMode" in lacks or state["LensPosition"] == room.dioptres


@pytest.mark.parametrize("mains, flicker", [(50, 10_000), (60, 8_333)])
def test_the_exposure_is_a_whole_number_of_the_lamps_flickers(pi, room, mains, flicker):
    room.mains = mains
    pi.open()
    assert metered(pi, room)["ExposureTime"] % flicker == 0
    assert np.ptp(pi.capture()[:, 0, 2]) <= 1


def open_files():
    return len(os.listdir("/dev/fd"))


@pytest.mark.parametrize("connected, fault, message", [([], None, "ribbon cable"), ([MODULE], "busy", "busy")])
def test_a_pi_camera_that_will_not_open_says_why_and_uses_up_nothing(pi, room, connected, fault, message):
    room.cameras, room.fault, before = connected, fault, open_files()
    for _ in range(50):
        with pytest.raises(CameraError, match=message):
            pi.open()
        pi.close()
    assert open_files() <= before
    before = open_files()
    with pytest.raises(RuntimeError):
        Picamera2()
    assert open_files() > before, "the fake must leak as the real one does"


def test_a_hung_pi_camera_is_flushed_and_closed(pi, room):
    pi.open()
    room.fault = "hung"
    with pytest.raises(CameraError, match="stopped sending"):
        pi.capture()
    pi.close()
    assert room.opened[0].calls == ["start", "flush", "close"]


class FakeVideo:
    """A webcam at /dev/video8, under 60 Hz lamps. It brightens slowly, and its manual white balance is far too blue."""

    def __init__(self):
        self.plugged = True
        self.controls = {cv2.CAP_PROP_AUTO_EXPOSURE: 3, cv2.CAP_PROP_AUTO_WB: 1}
        self.controls |= {cv2.CAP_PROP_AUTOFOCUS: 0, cv2.CAP_PROP_FOCUS: 40}
        self.backend = None
        self.level = 10.0
        self.mains = 0
        self.frames = 0

    def open(self, index, backend=cv2.CAP_GSTREAMER):
        self.backend = backend
        return self.plugged and index == 8

    def get(self, name):
        return self.controls[name]

    def set(self, name, value):
        if (name, value) == (cv2.CAP_PROP_AUTOFOCUS, 1):
            self.controls[cv2.CAP_PROP_FOCUS] = 90
        if self.backend == cv2.CAP_V4L2:
            self.controls[name] = value
        return self.backend == cv2.CAP_V4L2

    def ioctl(self, device, request, control):
        name, value = struct.unpack("Ii", control)
        assert name == 0x00980918
        self.mains = {0xC008561B: self.mains, 0xC008561C: value}[request]
        return struct.pack("Ii", name, self.mains)

    def grab(self):
        return self.plugged

    def read(self):
        self.frames += 1
        if self.controls.get(cv2.CAP_PROP_AUTO_EXPOSURE) != 1:
            self.level += (120 - self.level) * 0.08
        bands = 1 + (self.mains != 2) * 0.1 * np.sin(np.linspace(0, 4 * np.pi, 64) + self.frames)
        tint = (1.6 if self.controls.get(cv2.CAP_PROP_AUTO_WB) == 0 else 1, 1, 1)
        return self.plugged, (np.ones((64, 64, 3)) * bands[:, None, None] * tint * self.level).astype(np.uint8)

    def release(self):
        self.backend = None


@pytest.fixture
def video(monkeypatch, tmp_path):
    fake = FakeVideo()
    (tmp_path / "v4l/by-id").mkdir(parents=True)
    (tmp_path / "video8").touch()
    (tmp_path / "v4l/by-id/usb-Maker_Webcam-video-index0").symlink_to("../../video8")
    monkeypatch.setattr(webcam, "DEVICES", tmp_path)
    monkeypatch.setattr(cv2, "VideoCapture", lambda: fake)
    monkeypatch.setattr(fcntl, "ioctl", fake.ioctl)
    return fake


def test_a_webcam_on_a_pi_works_with_the_default_option(video, room, monkeypatch):
    monkeypatch.setattr(cameras, "find_spec", lambda name: True)
    room.cameras = [WEBCAM]
    camera = cameras.choose("auto")
    camera.open()
    camera.meter()
    assert camera.capture() == pytest.approx(np.full((64, 64, 3), 120), abs=4)
    locks = [cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_WB]
    assert [video.controls[name] for name in locks] == [1, 0, 1]


def test_a_webcam_is_left_as_it_was_found(video):
    found = dict(video.controls)
    camera = Webcam()
    camera.open()
    camera.meter()
    assert video.mains == 2 and not found.items() <= video.controls.items()
    camera.close()
    assert video.mains == 0 and found.items() <= video.controls.items()


def test_webcams_are_counted_and_not_their_device_nodes(video, tmp_path):
    (tmp_path / "v4l/by-path").mkdir()
    for name, node in (("1-video-index0", 0), ("1-video-index1", 1), ("2-video-index0", 8)):
        (tmp_path / f"v4l/by-path/platform-xhci-usb-0:{name}").symlink_to(f"../../video{node}")
    cameras.choose("usb:1").open()
    assert video.backend == cv2.CAP_V4L2
    with pytest.raises(CameraError, match="the last is usb:1"):
        cameras.choose("usb:2").open()


def test_a_webcam_says_when_it_is_unplugged(video):
    camera = Webcam()
    camera.open()
    video.plugged = False
    with pytest.raises(CameraError, match="stopped sending"):
        camera.capture()
    with pytest.raises(CameraError, match="USB camera 0 is missing"):
        camera.open()


def test_the_camera_option(tmp_path):
    chosen = [type(cameras.choose(name)) for name in ("pi", "usb:1", "none", str(tmp_path))]
    assert chosen == [PiCamera, Webcam, type(None), Replay]
    with pytest.raises(BadInput, match="usb:x"):
        cameras.choose("usb:x")
