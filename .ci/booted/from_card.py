"""Six boots of one card. `../card_in_computer.py` changes the card between them."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from owner import DATA, HOTSPOT, check, fetch, games, reads, run, start_a_game, succeeds, unlock, wait_until

BOOT = Path("/boot/firmware")
STATUS = BOOT / "tablescore-status.txt"
GAMES_BEFORE = Path("/results/games.json")
UPGRADE_PORT = 8090
PIN = re.findall(r"Your PIN +([0-9]+)", Path("/results/printed").read_text())[0]


def page(port: int = 80) -> str:
    try:
        return fetch("/", port=port).body.decode()
    except OSError:
        return ""


def wait_to_be_told(words: str, port: int = 80, seconds: float = 90) -> None:
    """Both on the page and in the file."""
    wait_until(lambda: words in page(port) and STATUS.exists() and words in STATUS.read_text(), seconds)


def wait_for_the_card() -> None:
    wait_until(lambda: not succeeds("systemctl", "is-active", "tablescore-card"), 120)


def connect() -> None:
    """The route leads only to the container's own loopback."""
    run("ip", "route", "add", "default", "dev", "lo")


def set_the_clock() -> None:
    Path("/run/clock-is-set").touch()


def start_the_mirror() -> None:
    run("systemd-run", "python3", "-m", "http.server", "--bind", "127.0.0.1", "--directory", "/mirror", "8099")


def cut_the_power() -> None:
    """Every process dies at once. Unlike a real cut, it loses nothing that was written."""
    subprocess.run(["systemctl", "poweroff", "--force", "--force"])
    time.sleep(30)
    Path("/results/passed").unlink()
    sys.exit("The power was not cut.")


def has_its_game() -> bool:
    return json.dumps(games()) == GAMES_BEFORE.read_text()


def is_newer() -> bool:
    return succeeds("/opt/tablescore/venv/bin/python", "-I", "-c", "from table import NEWER")


def keeps_imagers_settings() -> None:
    """cloud-init applies Imager's name, user and commands, once, and looks for no other source."""
    subprocess.run(["cloud-init", "status", "--wait"], capture_output=True)
    assert os.uname().nodename == "kitchen" and succeeds("id", "owner")
    assert Path("/var/lib/imager-runcmd").read_text() == "ran\n"
    searched = re.findall(r"start: init-\w+/search-(\w+)", Path("/var/log/cloud-init.log").read_text())
    assert searched == ["NoCloud"]  # and only at the first boot, as on a Pi
    assert "http://kitchen.local/" in Path("/results/printed").read_text()


def explains_a_damaged_card() -> None:
    """A first install that cannot finish says why, at the address and on the card."""
    wait_to_be_told("missing or damaged")
    assert "could not be installed" in page()


def waits() -> None:
    """The install waits for the network, and then for the clock."""
    wait_to_be_told("Waiting for the network")
    connect()
    wait_to_be_told("Waiting for the clock")
    assert "Installing the libraries" not in run("journalctl", "--boot", "--unit=tablescore-card")
    set_the_clock()


def tries_again() -> None:
    """With no internet it says so, and goes on when that comes. The power is then cut while apt unpacks."""
    wait_to_be_told("The Pi needs the internet")
    start_the_mirror()
    wait_until(lambda: "Unpacking lib" in page(), 300)


def finishes() -> None:
    """After the cut, the install finishes, and the table takes the progress page's place."""
    assert run("dpkg", "--audit")
    connect()
    set_the_clock()
    start_the_mirror()
    wait_to_be_told("tablescore is ready", UPGRADE_PORT, 800)
    wait_for_the_card()
    start_a_game()
    GAMES_BEFORE.write_text(json.dumps(games()))


def knows_the_pin() -> None:
    """The PIN that the command printed opens the hotspot's password. Neither is on the open page, or in the log."""
    password = json.loads(HOTSPOT.read_text())["password"]
    assert fetch("/device/card").status == 403
    assert password.encode() in fetch("/device/card", headers=unlock(PIN)).body
    told = page(UPGRADE_PORT) + STATUS.read_text() + run("journalctl", "--output=cat", "--unit=tablescore*")
    assert password not in told and not re.search(rf"\b{PIN}\b", told)


def loses_netplans_files() -> None:
    """netplan's files are emptied, as a power cut can leave them."""
    for path in Path("/etc/netplan").glob("*.yaml"):
        path.write_text("")


def keeps_the_wifi() -> None:
    """NetworkManager still has the home network, and its password."""
    wireless = [
        name for name in run("nmcli", "-g", "NAME", "connection").splitlines() if "wifi" in name or "wlan" in name
    ]
    assert len(wireless) == 1, wireless
    fields = "802-11-wireless.ssid,802-11-wireless-security.psk"
    kept = run("nmcli", "--show-secrets", "-g", fields, "connection", "show", wireless[0])
    assert kept.splitlines() == ["Home 2nd floor", "a-home-password"]


def meets_a_broken_version() -> None:
    """An upgrade to a broken version spoils the games. The power is then cut."""
    wait_until(lambda: (DATA / "games.sqlite").read_bytes() == b"spoilt", 300)


def goes_back() -> None:
    """The failed upgrade says why, and leaves the old version running, with its game."""
    wait_to_be_told("The upgrade failed", UPGRADE_PORT, 300)
    assert "This version is broken." in STATUS.read_text()
    assert has_its_game()
    run("systemctl", "is-active", "tablescore-hotspot")


def upgrades() -> None:
    """A newer version goes in with no network, keeps the game, and takes a PIN that was typed on the card."""
    wait_to_be_told("tablescore is ready", UPGRADE_PORT, 300)
    wait_for_the_card()
    assert is_newer() and has_its_game()
    assert PIN == "24681357" and unlock(PIN)
    assert len(list(Path("/opt/tablescore").iterdir())) == 2  # one version, and the link to it


def installs_only_once() -> None:
    """When the hook runs again, the service is left alone. A PIN that is too short is refused, until it is mended."""
    process = run("systemctl", "show", "--property=MainPID", "tablescore")
    for typed, told, holding in (("12", "4 to 12 digits", PIN), ("1234", "is ready", "1234")):
        (BOOT / "tablescore-pin.txt").write_text(typed)
        run("sh", BOOT / "tablescore/card/boot.sh")
        wait_for_the_card()
        assert told in STATUS.read_text() and unlock(holding)
    assert run("systemctl", "show", "--property=MainPID", "tablescore") == process


BOOTS = {
    "1": (keeps_imagers_settings, explains_a_damaged_card),
    "2": (waits, tries_again),
    "3": (finishes, reads, knows_the_pin, loses_netplans_files),
    "4": (keeps_the_wifi, meets_a_broken_version),
    "5": (goes_back,),
    "6": (upgrades, installs_only_once, keeps_imagers_settings),
}
check(*BOOTS[sys.argv[1]])
if sys.argv[1] in ("2", "4"):
    cut_the_power()
