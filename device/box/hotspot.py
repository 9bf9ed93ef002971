"""Starts the hotspot when no known network is in reach, and goes back to one when no phone needs the hotspot.

NetworkManager can do the first alone, but never the second. This runs as a service and a user of its own
(`python -m device.box.hotspot`), so that the web server needs no rights over the network.
"""

import logging
import time
from dataclasses import dataclass

from device.box import network, programs

PROFILE = "7ab1e5c0-7e00-4a42-8001-686f7473706f"  # the UUID in systemd/hotspot.nmconnection
STEP_SECONDS = 3
OFFLINE_SECONDS = 5  # enough for a change of network. NetworkManager has already taken 20 s to give one up
UNUSED_SECONDS = 120  # with no phone for this long, the hotspot pauses to look for a known network
JOIN_SECONDS = 30
_log = logging.getLogger("hotspot")


@dataclass(frozen=True)
class Link:
    """A network device, in NetworkManager's words. `profile` is the UUID of the connection that it is using."""

    type: str
    state: str
    profile: str
    device: str

    @property
    def online(self) -> bool:
        """Connected to somebody else's network, by cable or by radio."""
        return self.type in ("ethernet", "wifi") and self.state.startswith("connected") and self.profile != PROFILE


def _nmcli(*arguments: str) -> list[str]:
    return programs.run("nmcli", "--escape", "no", "--wait", str(JOIN_SECONDS), *arguments).splitlines()


def _links() -> list[Link]:
    return [Link(*line.split(":", 3)) for line in _nmcli("--get-values", "TYPE,STATE,CON-UUID,DEVICE", "device")]


def _free_radio() -> str | None:
    """A Wi-Fi device with nothing to do, unless the machine is online or a radio is joining a network."""
    links = _links()
    if any(link.online or (link.type == "wifi" and link.profile) for link in links):
        return None
    return next((link.device for link in links if link.type == "wifi" and link.state == "disconnected"), None)


def _known_in_reach(radio: str) -> list[str]:
    """The profiles of the networks that a fresh scan finds, among those that the owner lets the machine join."""
    in_reach = _nmcli("--get-values", "SSID", "device", "wifi", "list", "ifname", radio, "--rescan", "yes")
    known = []
    for line in _nmcli("--get-values", "UUID,TYPE,AUTOCONNECT", "connection", "show"):
        profile, medium, automatic = line.split(":")
        if medium == "802-11-wireless" and automatic == "yes":
            name = _nmcli("--get-values", "802-11-wireless.ssid", "connection", "show", "uuid", profile)
            if name and name[0] in in_reach:
                known.append(profile)
    return known


def _connect(radio: str) -> None:
    """Joins a known network, or else starts the hotspot."""
    try:
        known = _known_in_reach(radio)
    except programs.ProgramError as error:  # a radio that cannot scan may still be a hotspot
        _log.warning("%s", error)
        known = []
    for profile in (*known, PROFILE):
        # Scanning and joining take seconds, in which NetworkManager may have found a network by itself.
        if _free_radio() != radio:
            return
        _log.info("Starting the hotspot" if profile == PROFILE else "Joining a known network")
        try:
            _nmcli("connection", "up", "uuid", profile, "ifname", radio)
        except programs.ProgramError as error:
            _log.warning("%s", error)
            if profile == PROFILE and str(error) != network.hotspot_refusal():  # writing at every try wears the card
                network.HOTSPOT_REFUSAL_FILE.write_text(str(error), encoding="utf-8")  # for the Device page


class Fallback:
    """Call `step` every few seconds. The only connection that it ever takes down is the hotspot."""

    def __init__(self, now: float) -> None:
        self._in_use_at = now  # when the machine was last online, or last had a phone on its hotspot

    def step(self, now: float) -> None:
        """`now` is in seconds, on a clock that never goes back. Raises ProgramError."""
        links = _links()
        if hotspot := next((link for link in links if link.profile == PROFILE), None):
            if hotspot.state.startswith("connected"):
                network.HOTSPOT_REFUSAL_FILE.unlink(missing_ok=True)
            if programs.run("iw", "dev", hotspot.device, "station", "dump").strip():
                self._in_use_at = now
            elif now - self._in_use_at >= UNUSED_SECONDS:
                # NetworkManager does not scan on a radio that is a hotspot.
                _log.info("No phone is joined: looking for a known network")
                _nmcli("connection", "down", "uuid", PROFILE)
                self._in_use_at = now
                _connect(hotspot.device)
        elif any(link.online for link in links):
            self._in_use_at = now
        elif now - self._in_use_at >= OFFLINE_SECONDS and (radio := _free_radio()):
            self._in_use_at = now
            _connect(radio)


def main() -> None:
    """Runs until it is stopped."""
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    fallback = Fallback(time.monotonic())
    while True:
        try:
            fallback.step(time.monotonic())
        except programs.ProgramError as error:  # NetworkManager may be restarting
            _log.warning("%s", error)
        time.sleep(STEP_SECONDS)


if __name__ == "__main__":
    main()
