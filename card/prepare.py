"""`python3 run.py card FOLDER`. It keeps to Python 3.8, since macOS and older Windows PCs have no 3.11."""

from __future__ import annotations

import argparse
import io
import json
import re
import secrets
import sys
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from card import FOLDER, PIN_FILE, PROGRAM, PROGRESS_PORT, STATUS_FILE, files

ROOT = Path(__file__).resolve().parent.parent
PROJECT_FILES = ("pyproject.toml", "README.md", "LICENSE")  # what building needs, beside the packages
# cloud-init remembers this from the first boot and never reads it again, so it must never need to change.
HOOK = f"""#cloud-boothook
#!/bin/sh
# Written by tablescore.
sh /boot/firmware/{FOLDER}/card/boot.sh
"""
_WHERE = (
    "It is the drive called bootfs: /Volumes/bootfs on macOS, /media/YOU/bootfs on Linux, or such as E: on Windows."
)
_FLASH_AGAIN = (
    "Flash it again with Raspberry Pi Imager 2 or later, from raspberrypi.com/software. Choose Raspberry Pi OS Lite"
    " (64-bit), and give a host name, a user and your Wi-Fi."
)
_PIN_TEXT = """# The owner's PIN for tablescore. To change it, or if one chosen on the page is forgotten,
# put 4 to 12 other digits here, and start the Pi.
{pin}
"""


class Refused(Exception):
    """The folder is not a card that tablescore can start from. Nothing has been written."""


def _settings(path: Path) -> str:
    """A file without its comments and blank lines."""
    lines = files.read_text(path).splitlines()
    return "\n".join(line for line in lines if line.strip() and not line.lstrip().startswith("#"))


def check(boot: Path) -> None:
    """Raises Refused, with the cause and the cure."""
    if not boot.is_dir():
        raise Refused(
            f"There is no folder {boot}. Imager ejects the card, so take it out and put it in again. {_WHERE}"
        )
    if not ((boot / "config.txt").is_file() and (boot / "cmdline.txt").is_file()):
        raise Refused(f"{boot} is not a Pi's boot partition, which has config.txt and cmdline.txt. {_WHERE}")
    if (boot / "firstrun.sh").exists():
        raise Refused(
            f"This card was written by Imager 1, or has an older system than Trixie: it has firstrun.sh. {_FLASH_AGAIN}"
        )
    if not ((boot / "user-data").is_file() and (boot / "meta-data").is_file()):
        raise Refused(f"This card has no cloud-init files, so its system is older than Trixie. {_FLASH_AGAIN}")
    if not _settings(boot / "user-data"):
        raise Refused(f"This card has no settings: they were skipped, or it was written by Imager 1. {_FLASH_AGAIN}")
    if _settings(boot / "vendor-data") and files.read_text(boot / "vendor-data") != HOOK:
        raise Refused(f"{boot / 'vendor-data'} belongs to another program, and tablescore needs it. {_FLASH_AGAIN}")


def _files_in(folder: str) -> Iterator[tuple[str, bytes]]:
    """Each one's name from the project's root, and its bytes."""
    for path in sorted((ROOT / folder).rglob("*")):
        name = path.relative_to(ROOT)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            data = path.read_bytes()
            # Git on Windows gives scripts line ends that a shell cannot read.
            yield name.as_posix(), data.replace(b"\r\n", b"\n") if folder in ("card", "systemd") else data


def _program() -> bytes:
    """A zip of what the installer needs. No two are alike, so the Pi installs each time that the command is run."""
    (packages,) = re.findall(r"^packages = (\[.*\])", files.read_text(ROOT / "pyproject.toml"), re.MULTILINE)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.comment = secrets.token_hex(8).encode()
        for name in PROJECT_FILES:
            archive.write(ROOT / name, name)
        for folder in (*json.loads(packages), "systemd"):
            for name, content in _files_in(folder):
                archive.writestr(name, content)
    return data.getvalue()


def _pin(boot: Path) -> str:
    """The one on the card, or else a new one. Raises Refused."""
    pin = "".join(unicodedata.normalize("NFKC", _settings(boot / PIN_FILE)).split())
    if not pin:
        pin = f"{secrets.randbelow(10**6):06}"
        files.write_text(boot / PIN_FILE, _PIN_TEXT.format(pin=pin))
    elif not re.fullmatch(r"[0-9]{4,12}", pin):
        raise Refused(f"{boot / PIN_FILE} must hold 4 to 12 digits. Correct it, or delete it to get a new PIN.")
    return pin


def _copy(boot: Path) -> None:
    """The hook goes last, so that a first copy that fails leaves a card that starts as Imager made it."""
    (boot / FOLDER / "card").mkdir(parents=True, exist_ok=True)
    files.write(boot / PROGRAM, _program())
    for name, content in _files_in("card"):
        files.write(boot / FOLDER / name, content)
    files.write(boot / "vendor-data", HOOK.encode())


def _what_next(boot: Path, pin: str, has_run: bool) -> str:
    named = re.search(r"""^hostname: *["']?([\w-]+)""", _settings(boot / "user-data"), re.MULTILINE)
    address = f"http://{named[1] if named else 'raspberrypi'}.local"
    lines = [
        "tablescore is on the card. Eject the card, put it in the Pi, and switch on.",
        "",
        f"    Open      {address}/",
        f"    Your PIN  {pin}  (for backups and the hotspot's password; it is in {PIN_FILE} too)",
        "",
    ]
    if has_run:
        lines.append(f"The Pi keeps its games, and upgrades itself. Watch that at {address}:{PROGRESS_PORT}/")
        lines.append("A PIN that you chose on the page stays in place of this one.")
    else:
        lines.append("Within a few minutes that page shows the install, which needs the internet, and then the table.")
    lines.append(f"If no page opens, put the card back in this computer and read {STATUS_FILE} on it.")
    if "wifis:" not in _settings(boot / "network-config"):
        lines += ["", "Imager put no Wi-Fi on this card, so plug a network cable into the Pi."]
    # Raspberry Pi OS takes this word out at its first boot.
    if not has_run and "resize" not in files.read_text(boot / "cmdline.txt").split():
        lines += [
            "",
            "WARNING: this card seems to have been started in a Pi already. If so, NOTHING WILL BE INSTALLED, since the",
            "Pi looks for new instructions only at its first start. Back up any games, flash the card again, and run this",
            "command before the card goes into the Pi. Or keep the card as it is, and install over SSH: see docs/pi.md.",
        ]
    return "\n".join(lines)


def main(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(
        prog="python3 run.py card", description="Puts tablescore on a Raspberry Pi's card, or upgrades it there."
    )
    parser.add_argument("folder", nargs="?", help=f"the card's boot partition. {_WHERE}")
    folder = parser.parse_args(arguments).folder
    if not folder:
        parser.error(f"name the card's boot partition. {_WHERE}")
    boot = Path(folder.strip().strip('"')).expanduser()  # Windows turns "E:\" into E:"
    try:
        check(boot)
        has_run = (boot / STATUS_FILE).exists()
        pin = _pin(boot)
        _copy(boot)
        print(_what_next(boot, pin, has_run))
    except Refused as refusal:
        print(refusal, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"Cannot write to {boot}: {error.strerror}. Is the card full, or its lock switch on?", file=sys.stderr)
        return 1
    return 0
