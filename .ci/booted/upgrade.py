"""The second boot: the service is back by itself; then uninstalling, and upgrading from the releases."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from owner import DATA, HOTSPOT, INSTALLER, OPTIONS, check, fetch, games, run, start_a_game, start_afresh, succeeds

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


def fails_and_goes_back() -> None:
    """Runs the installer of a version whose service cannot start."""
    with tempfile.TemporaryDirectory() as folder:
        broken = Path(shutil.copytree("/project", f"{folder}/broken", ignore=shutil.ignore_patterns(".*")))
        with open(broken / "systemd/tablescore.service", "a") as unit:
            unit.write("[Service]\nExecStartPre=false\n")
        failed = subprocess.run([broken / "systemd/install.sh"], capture_output=True, text=True)
    assert failed.returncode and "The service did not start" in failed.stderr, failed


def upgrades_the_releases() -> None:
    """An upgrade from each release keeps its game and options, even after a failed one, and can omit the hotspot."""
    for release in sorted(Path("/results").glob("release-*")):
        start_afresh()
        OPTIONS.write_text(f'OPTIONS="--port {OLD_PORT} --camera none --allow-host games.example"\n')
        run(release / "systemd/install.sh")
        start_a_game(OLD_PORT)
        before = games(OLD_PORT)
        fails_and_goes_back()
        assert games(OLD_PORT) == before
        run(INSTALLER, "--no-hotspot")
        assert games(OLD_PORT) == games() == before
        assert fetch("/", headers={"Host": "games.example"}).status == 200
        assert hotspot_is_gone()
        uninstalls()
        print(f"      {release.name}")


check(starts_at_boot, upgrades_in_place, uninstalls, upgrades_the_releases)
