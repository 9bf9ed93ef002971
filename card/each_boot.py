"""Runs on the Pi, as root, at every boot: installs the card's program if it is new, and takes the card's PIN."""

import hashlib
import io
import os
import shutil
import socket
import subprocess
import time
import traceback
import zipfile
import zlib
from collections import deque
from contextlib import suppress
from pathlib import Path

from card import PIN_FILE, PROGRAM, STATUS_FILE, files, wifi
from card.progress import Progress

BOOT = Path("/boot/firmware")
DEALT_WITH = Path("/var/lib/tablescore-card")  # the hash of the last program that needs no further try
UNPACKED = Path("/var/lib/tablescore-card.unpacked")
WORTH_ANOTHER_TRY = 75  # install.sh's exit status when apt fails
FIRST_PAUSE_SECONDS = 10
LONGEST_PAUSE_SECONDS = 300
CLOCK_SECONDS = 180  # some networks block time servers, and the clock may be good enough for apt without
_STEP = "==> "  # how install.sh begins a heading
_APT_PROGRESS = ("Get:", "Unpacking ", "Setting up ")
_LAST_LINES = 25
_NO_NETWORK = (
    "If this stays for more than five minutes, the Pi cannot join your Wi-Fi. Move it nearer, or plug in a network"
    " cable, or flash the card again and check the Wi-Fi's name, password and country."
)


class Failed(Exception):
    """Its text is for the owner."""


class AptFailed(Failed):
    """Most likely for want of the internet or the right time."""


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def _is_installed() -> bool:
    return _output("systemctl", "is-enabled", "tablescore") == "enabled"


def _wait_for_the_network(progress: Progress) -> None:
    if not _output("ip", "route", "show", "default"):
        progress.report("Waiting for the network", _NO_NETWORK)
        while not _output("ip", "route", "show", "default"):
            time.sleep(2)


def _wait_for_the_clock(progress: Progress) -> None:
    """A Pi has no clock of its own, and apt refuses lists that seem to come from the future."""
    progress.report("Waiting for the clock to be set")
    deadline = time.monotonic() + CLOCK_SECONDS
    while _output("timedatectl", "show", "--property=NTPSynchronized", "--value") != "yes":
        if time.monotonic() > deadline:
            return
        time.sleep(2)


def _run_installer(progress: Progress) -> None:
    """Raises Failed. What the installer prints on success has passwords in it, and is not kept."""
    last_lines: deque[str] = deque(maxlen=_LAST_LINES)
    command = ["sh", f"{UNPACKED}/systemd/install.sh"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as installer:
        for line in installer.stdout or ():
            if line.startswith(_STEP):
                progress.report(line.removeprefix(_STEP).strip())
                last_lines.clear()
            else:
                last_lines.append(line)
            if line.startswith(_APT_PROGRESS):
                progress.show(line)
    if installer.returncode:
        raise (AptFailed if installer.returncode == WORTH_ANOTHER_TRY else Failed)("".join(last_lines))


def _install_when_possible(progress: Progress) -> None:
    """Goes on trying for as long as it is apt that fails. Raises Failed."""
    if _is_installed():
        with suppress(AptFailed):
            return _run_installer(progress)  # an upgrade with no new library needs no network
    _wait_for_the_network(progress)
    _wait_for_the_clock(progress)
    progress.report("Waiting for the Pi's own set-up")
    _output("timeout", "10m", "cloud-init", "status", "--wait")  # it may be using apt, or waiting for a keyboard
    pause = FIRST_PAUSE_SECONDS
    while True:
        try:
            return _run_installer(progress)
        except AptFailed as failure:
            clock = time.strftime("%Y-%m-%d %H:%M %Z")
            advice = f"The Pi needs the internet, free space and the right time. Its clock says {clock}."
            progress.report("The libraries could not be installed. Trying again soon", f"{advice}\n\n{failure}")
        time.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)


def _unpack(program: bytes) -> None:
    shutil.rmtree(UNPACKED, ignore_errors=True)
    try:
        with zipfile.ZipFile(io.BytesIO(program)) as archive:
            archive.extractall(UNPACKED)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise Failed(
            f"The program on the card is missing or damaged ({error}). Was the card pulled out without ejecting?"
        ) from error


def _report_ready(progress: Progress) -> None:
    progress.report("tablescore is ready", f"Open http://{socket.gethostname()}.local/", "ready")


def _install(program: bytes, progress: Progress) -> None:
    progress.report("Waiting for the Pi's own set-up")
    progress.serve(on_port_80=not _is_installed())
    try:
        _unpack(program)
        _install_when_possible(progress)
    except Exception as error:  # whatever it is, the owner has no other way to learn of it
        cause = str(error) if isinstance(error, Failed) else traceback.format_exc()
        advice = "To try again, put the card in your computer and run: python3 run.py card FOLDER"
        upgrade = "The upgrade failed, so the version from before is running"
        heading = upgrade if _is_installed() else "tablescore could not be installed"
        progress.report(heading, f"{advice}\n\n{cause}", "failed")
        progress.serve(on_port_80=not _is_installed())  # a version that failed to start has taken the port away
    else:
        _report_ready(progress)
    shutil.rmtree(UNPACKED, ignore_errors=True)


def _take_the_pin(progress: Progress) -> None:
    """The same digits as last time change nothing, so a PIN that was chosen on the page stays."""
    if _is_installed() and (digits := files.read_bytes(BOOT / PIN_FILE)):
        taken = subprocess.run(["/usr/local/bin/tablescore", "pin", "--set"], input=digits, capture_output=True)
        if taken.returncode:
            progress.report("The PIN on the card was not taken", f"{PIN_FILE}: {taken.stderr.decode()}", "failed")
        elif PIN_FILE in files.read_text(BOOT / STATUS_FILE):  # that complaint is out of date
            _report_ready(progress)


def main() -> None:
    """An install that is cut short, or a first one that fails, is tried again at the next boot."""
    progress = Progress(BOOT)
    with suppress(OSError):  # a full disk is for the install to report
        wifi.keep_spares()
    _take_the_pin(progress)  # first too, since an upgrade may wait for a network that never comes
    program = files.read_bytes(BOOT / PROGRAM)
    fingerprint = hashlib.sha256(program).hexdigest()
    if fingerprint != files.read_text(DEALT_WITH):
        _install(program, progress)
        _take_the_pin(progress)
        if _is_installed():
            os.sync()
            files.write(DEALT_WITH, fingerprint.encode())


if __name__ == "__main__":
    main()
