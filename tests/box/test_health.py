"""`doctor`, and the checks that it shares with the Device page."""

import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import cv2
import pytest

from device.box import health, network, programs
from vision.reader import Reader

DOCTOR = ("doctor", "--host", "127.0.0.1", "--port", 0, "--camera", "none")
ROOT = Path(__file__).parents[2]


def finding(check):
    return next(health.findings({"it": check}), None)


def test_doctor_passes_a_healthy_machine_and_says_nothing_of_a_pi(run):
    ran = run(*DOCTOR)
    names = [line.split(":")[0].split() for line in ran.out.splitlines()]
    assert names == [["ok", name] for name in ("versions", "reading", "data", "damage", "port", "camera", "pins")]
    assert ran.status == 0


def test_doctor_names_each_fault_and_goes_on(run, home, monkeypatch):
    def refuse(*_, **__):
        raise cv2.error("Assertion failed in findCommonShape")

    monkeypatch.setattr(Reader, "read", refuse)
    ZipFile(ROOT / "tests/games/stored/backup-1.zip").extractall(home)
    with closing(sqlite3.connect(home / "games.sqlite")) as db, db:
        db.execute("UPDATE games SET setup = '{' WHERE id = 1")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        ran = run(*DOCTOR, "--port", busy.getsockname()[1])
    assert ran.status == 1
    assert "FAIL  reading: A test picture could not be read (Assertion failed in findCommonShape)" in ran.out
    assert "FAIL  damage: These games in games.sqlite are damaged: 1." in ran.out
    assert "is busy" in ran.out and "ok    pins" in ran.out


def test_doctor_names_a_library_that_will_not_load():
    script = "import sys; sys.modules['cv2'] = None; from tablescore import cli; sys.exit(cli.main(sys.argv[1:]))"
    ran = subprocess.run([sys.executable, "-c", script, *map(str, DOCTOR)], cwd=ROOT, capture_output=True, text=True)
    assert "FAIL  versions: cv2 cannot be loaded" in ran.stdout
    assert (ran.returncode, ran.stderr) == (1, "")


@pytest.mark.parametrize(
    "throttled, ok, words", [("0x0", True, "steady"), ("0x50005", False, "too low"), ("0x50000", False, "dipped")]
)
def test_a_pi_warns_of_low_voltage(machine, throttled, ok, words):
    machine.throttled = throttled
    assert finding(health.power) is None
    machine.be_a_pi()
    assert finding(health.power).ok == ok and words in finding(health.power).text


def test_a_pi_says_when_it_may_not_ask_for_the_voltage(machine, monkeypatch):
    def refuse(*command):
        raise programs.ProgramError("vcgencmd failed: Can't open device file: /dev/vcio")

    machine.be_a_pi()
    monkeypatch.setattr(programs, "run", refuse)
    assert not finding(health.power).ok and "/dev/vcio" in finding(health.power).text


@pytest.mark.parametrize("thousandths, ok", [(79_900, True), (82_300, False)])
def test_a_pi_warns_of_heat(machine, thousandths, ok):
    machine.write("class/thermal/thermal_zone0/temp", f"{thousandths}\n")
    assert finding(health.heat) is None
    machine.be_a_pi()
    assert finding(health.heat).ok == ok and f"{thousandths // 1000} °C" in finding(health.heat).text


def test_whatever_keeps_the_hotspot_off_is_explained(machine, monkeypatch, tmp_path):
    monkeypatch.setattr(network, "HOTSPOT_REFUSAL_FILE", tmp_path / "refused")

    def check():
        return health.hotspot(network.Hotspot("table", "password"))

    assert "no Wi-Fi" in finding(check).text
    machine.write("class/ieee80211/phy0/rfkill1/soft", "1\n")
    assert not finding(check).ok and "country" in finding(check).text
    machine.write("class/ieee80211/phy0/rfkill1/soft", "0\n")
    assert finding(check).ok and "starts by itself" in finding(check).text
    network.HOTSPOT_REFUSAL_FILE.write_text("nmcli failed: Not authorized to share connections")
    assert not finding(check).ok and "Not authorized" in finding(check).text
