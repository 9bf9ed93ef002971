"""When the hotspot starts and stops, against a fake NetworkManager. `.ci/run hotspot` tries the real one."""

import configparser
import ipaddress
from pathlib import Path

import pytest

from device.box import hotspot, network, programs

HOME = "11111111-1111-4111-8111-111111111111"
HOME_NAME = "Home: 2nd floor"
SYSTEMD = Path(__file__).parents[2] / "systemd"


class Networks:
    """Answers as nmcli and iw do. It never joins a network unasked."""

    def __init__(self):
        self.active, self.state, self.cable = "", "disconnected", "unavailable"
        self.in_reach, self.phones, self.refused, self.changes = ["Cafe"], 0, set(), []
        self.on_scan = lambda: None
        self.fallback, self.now = hotspot.Fallback(0), 0

    def connect(self, profile, state="connected"):
        self.active, self.state = profile, state if profile else "disconnected"

    def run(self, program, *words):
        if program == "iw":
            return "Station 02:00:00:00:02:00 (on wlan0)\n" * self.phones
        match words[4:]:  # after the options that every call has
            case ["--get-values", _, "device"]:
                others = f"loopback:connected (externally):x:lo\nethernet:{self.cable}::eth0\n"
                return f"{others}wifi:{self.state}:{self.active}:wlan0\nwifi-p2p:disconnected::p2p-dev-wlan0\n"
            case ["--get-values", "SSID", *_]:
                self.on_scan()
                return "\n".join(self.in_reach)
            case ["--get-values", _, "connection", "show"]:
                return f"{HOME}:802-11-wireless:yes\n{hotspot.PROFILE}:802-11-wireless:no\nx:loopback:no\n"
            case ["--get-values", _, "connection", "show", "uuid", _]:
                return HOME_NAME
            case ["connection", way, "uuid", profile, *_]:
                self.changes.append((way, profile))
                if profile in self.refused:
                    raise programs.ProgramError("Secrets were required")
                self.connect(profile if way == "up" else "")
                return ""
        raise AssertionError(words)

    def wait(self, seconds):
        for _ in range(seconds // hotspot.STEP_SECONDS):
            self.now += hotspot.STEP_SECONDS
            self.fallback.step(self.now)


@pytest.fixture
def networks(monkeypatch, tmp_path):
    fake = Networks()
    monkeypatch.setattr(network, "HOTSPOT_REFUSAL_FILE", tmp_path / "refused")
    monkeypatch.setattr(programs, "run", fake.run)
    return fake


def test_it_starts_away_from_home_but_not_before_networkmanager_has_tried(networks):
    networks.wait(3)
    assert not networks.changes
    networks.wait(3)
    assert networks.changes == [("up", hotspot.PROFILE)]


@pytest.mark.parametrize("state", ["connected", "connecting (getting IP configuration)"])
def test_another_connection_is_never_touched(networks, state):
    networks.connect(HOME, state)
    networks.wait(600)
    assert not networks.changes


def test_a_cable_or_a_radio_that_is_off_means_no_hotspot(networks):
    networks.cable = "connected"
    networks.wait(300)
    networks.cable = networks.state = "unavailable"
    networks.wait(300)
    assert not networks.changes


def test_a_refusal_of_the_hotspot_is_on_record_until_it_starts(networks):
    networks.refused = {hotspot.PROFILE}
    networks.wait(30)
    assert "Secrets were required" in network.HOTSPOT_REFUSAL_FILE.read_text()
    networks.refused = set()
    networks.wait(30)
    assert networks.active == hotspot.PROFILE and not network.HOTSPOT_REFUSAL_FILE.exists()


def test_a_network_joined_during_the_scan_is_left_alone(networks):
    networks.on_scan = lambda: networks.connect(HOME)
    networks.wait(60)
    assert networks.active == HOME and not networks.changes


def test_it_goes_home_only_once_the_phones_have_left(networks):
    networks.wait(30)
    networks.phones, networks.in_reach = 2, ["Cafe", HOME_NAME]
    networks.wait(3600)
    networks.phones = 0
    networks.wait(60)
    assert networks.changes == [("up", hotspot.PROFILE)]
    networks.wait(90)
    assert networks.active == HOME


@pytest.mark.parametrize("in_reach", [[], [HOME_NAME]])
def test_it_comes_straight_back_if_home_is_absent_or_refuses(networks, in_reach):
    networks.in_reach, networks.refused = in_reach, {HOME}
    networks.wait(30)
    for _ in range(100):
        networks.wait(hotspot.STEP_SECONDS)
        assert networks.active == hotspot.PROFILE
    assert networks.changes.count(("down", hotspot.PROFILE)) == 2


def test_a_failed_scan_does_not_keep_it_from_starting(networks):
    def refuse():
        raise programs.ProgramError("Scanning not allowed")

    networks.on_scan = refuse
    networks.wait(30)
    assert networks.active == hotspot.PROFILE


def test_the_installers_files_agree_with_the_code():
    profile = configparser.ConfigParser()
    profile.read(SYSTEMD / "hotspot.nmconnection")
    interface = ipaddress.ip_interface(profile["ipv4"]["address1"])
    assert profile["connection"]["uuid"] == hotspot.PROFILE
    assert (str(interface.ip), interface.network) == (network.HOTSPOT_ADDRESS, network.HOTSPOT_NETWORK)
    assert f"address=/#/{network.HOTSPOT_ADDRESS}\n" in (SYSTEMD / "hotspot-dns.conf").read_text()
