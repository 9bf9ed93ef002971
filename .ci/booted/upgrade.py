"""The second boot: the service is back by itself; then uninstalling, and upgrading from the release."""

import json
from pathlib import Path

from owner import DATA, FORM, HOTSPOT, INSTALLER, OPTIONS, check, fetch, games, run, start_afresh, succeeds

RELEASE = Path("/results/release/systemd/install.sh")
OLD_PORT = 8001


def hotspot_is_gone() -> bool:
    return "tablescore" not in run("nmcli", "connection") + run("find", "/etc/NetworkManager") and not HOTSPOT.exists()


def starts_at_boot() -> None:
    """After being switched off and on, the service is running, with its games."""
    assert json.dumps(games()) == Path("/results/games.json").read_text()


def upgrades_in_place() -> None:
    """Installing again keeps the games, and the password on the printed card."""
    before = games(), HOTSPOT.read_text()
    run(INSTALLER)
    assert (games(), HOTSPOT.read_text()) == before


def uninstalls() -> None:
    """Uninstalling removes the program, its services, its rights and the hotspot, and keeps the data."""
    run("systemctl", "stop", "tablescore")
    before = (DATA / "games.sqlite").read_bytes()
    run("systemctl", "start", "tablescore")
    run(INSTALLER, "--uninstall")
    assert run("find", "/etc", "/opt", "/usr/local", "-name", "*tablescore*").split() == [str(OPTIONS)]
    assert hotspot_is_gone()
    assert not succeeds("systemctl", "is-active", "tablescore", "tablescore-hotspot")
    assert (DATA / "games.sqlite").read_bytes() == before


def upgrades_the_release() -> None:
    """An upgrade from the release keeps its game and its options, and can leave the hotspot out."""
    start_afresh()
    OPTIONS.write_text(f'OPTIONS="--port {OLD_PORT} --camera none --allow-host games.example"\n')
    run(RELEASE)
    fetch("/new/city", b"name=Fox&name=Owl&how=screen&side=landlocked&bonus=deal", FORM, OLD_PORT)
    before = games(OLD_PORT)
    assert [names for _, names, _ in before] == [["Fox", "Owl"]]
    run(INSTALLER, "--no-hotspot")
    assert games(OLD_PORT) == games() == before
    assert fetch("/", headers={"Host": "games.example"}).status == 200
    assert hotspot_is_gone()


if RELEASE.exists():
    check(starts_at_boot, upgrades_in_place, uninstalls, upgrades_the_release, uninstalls)
else:
    print("This clone does not have the release, so the upgrade from it is NOT TESTED.")
    check(starts_at_boot, upgrades_in_place, uninstalls)
