"""Who is let in as the camera, and what becomes of its pictures. `tests/pages` has it in a browser."""

import html
import io
import re
import socket
import time
import zipfile
from urllib.parse import urlsplit

import numpy as np
import pytest
from werkzeug.test import Client

from device import phone_camera, station
from device.box import pairing
from device.camera import CameraError
from device.phone_camera import PhoneCamera
from tests.box.owner import unlock
from vision import photo
from web import secure_server

SECURE = "https://localhost:8443"


def jpeg(level, shape=(96, 128)):
    return photo.encode(np.full((*shape, 3), (level, 100, 50), np.uint8))


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def invitation(site):
    return urlsplit(html.unescape(re.search('href="(https:.*?)"', Client(site).get("/device/phone").text)[1]))


class Stand:
    def __init__(self, site, query):
        self.client = Client(site)
        self.query = query
        self.page = self.client.get(f"/stand?{query}", base_url=SECURE).text

    def send(self, picture=None):
        url = f"/stand/frame?{self.query}"
        return self.client.post(url, base_url=SECURE, data=picture or jpeg(0), content_type="image/jpeg").status_code


@pytest.fixture
def site(start):
    return start(host="127.0.0.1")


def test_only_the_newest_picture_is_given_and_only_once(monkeypatch):
    monkeypatch.setattr(phone_camera, "LOST_SECONDS", 0.05)
    camera = PhoneCamera()
    for level in (0, 100, 200):
        camera.receive(jpeg(level))
    assert abs(int(camera.capture()[0, 0, 0]) - 200) < 5
    with pytest.raises(CameraError, match="picture is lost"):
        camera.capture()


def test_a_code_lets_one_phone_in_and_the_next_takes_its_place(site):
    query = invitation(site).query
    first, also_scanned, stranger = Stand(site, query), Stand(site, query), Stand(site, "code=guess")
    assert "<video" in first.page and "<video" not in stranger.page and not site.station.has_camera
    assert [phone.send() for phone in (stranger, first, also_scanned)] == [410, 200, 410]
    assert Stand(site, invitation(site).query).send() == 200 and first.send() == 410


def test_a_code_runs_out_and_needs_the_pin_where_the_settings_do(site, home, monkeypatch):
    late = Stand(site, invitation(site).query)
    monkeypatch.setattr(pairing, "CODE_SECONDS", 0)
    assert late.send() == 410
    unlock(Client(site), home).post("/settings/pin/scope", data={"settings": "locked"})
    assert {Client(site).get(path).status_code for path in ("/device/phone", "/device/phone/stamp")} == {403}


def test_the_phone_stays_the_camera_through_a_restart_until_another_is_chosen(site, start, home):
    stand = Stand(site, invitation(site).query)
    stand.send()
    certificate = (home / "certificate.pem").read_bytes()
    site.close()
    again = stand.client.application = start(host="127.0.0.1")
    assert stand.send() == 200 and (home / "certificate.pem").read_bytes() == certificate
    assert "A phone on a stand" in Client(again).get("/device").text
    Client(again).post("/device/hardware", data={"camera": "none"})
    assert stand.send() == 410


def test_a_lost_picture_is_told_and_is_back_at_once_even_turned(site, monkeypatch):
    monkeypatch.setattr(phone_camera, "LOST_SECONDS", 0.3)
    monkeypatch.setattr(station, "FIRST_RETRY_SECONDS", 999)
    stand = Stand(site, invitation(site).query)
    for shape in ((96, 128), (128, 96)):
        stand.send(jpeg(0, shape))
        until(lambda shape=shape: getattr(site.station.frame, "shape", ())[:2] == shape)
        until(lambda: site.station.frame is None and "picture is lost" in Client(site).get("/device").text)


def test_the_secure_server_has_the_stand_and_nothing_else(site):
    client = Client(site)
    assert client.get("/history", base_url=SECURE).location == "http://localhost:8000/"
    assert client.post(f"/stand/frame?{invitation(site).query}").location == "/device/phone"
    assert Stand(site, invitation(site).query).send(bytes(5 * 10**6)) == 413


def test_a_busy_port_is_passed_over_and_the_key_stays_out_of_backups(site, home, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        monkeypatch.setattr(secure_server, "PORT", busy.getsockname()[1])
        assert invitation(site).port not in (0, secure_server.PORT)
    assert b"PRIVATE KEY" in (home / "certificate.pem").read_bytes()
    assert (home / "certificate.pem").stat().st_mode & 0o077 == 0
    with (
        unlock(Client(site), home).get("/device/backup") as download,
        zipfile.ZipFile(io.BytesIO(download.data)) as zipped,
    ):
        assert not any(b"PRIVATE KEY" in zipped.read(name) for name in zipped.namelist())
