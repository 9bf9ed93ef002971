"""The PIN that tells the owner from a guest.

Every data directory has a set-up PIN, in a file of its own, so that it holds when the profile cannot be read.
A PIN chosen on the page takes its place. The profile keeps that one's hash.
"""

import re
import secrets
from pathlib import Path

from calibration.json_file import JsonFile
from calibration.profile import Profile
from scoring import fields
from scoring.errors import BadInput

_MADE_DIGITS = 6
_LOCKS_SETTINGS = "locks settings"  # a document of the profile


def parse_pin(typed: str) -> str:
    """The digits alone, however wide or spaced they were typed. Raises BadInput."""
    digits = fields.text(typed[: fields.LONGEST_TEXT], "PIN").replace(" ", "")
    if not re.fullmatch("[0-9]{4,12}", digits):
        raise BadInput("A PIN is 4 to 12 digits.")
    return digits


def pin_file(home: Path) -> JsonFile[str]:
    """Where the set-up PIN is kept."""
    return JsonFile(home / "pin.json", 1, lambda stored: parse_pin(stored["pin"]))


def setup_pin(home: Path) -> str:
    """Makes one if there is none yet. Raises StorageError."""
    if not (pin := pin_file(home).read()):
        pin = f"{secrets.randbelow(10**_MADE_DIGITS):0{_MADE_DIGITS}}"
        pin_file(home).write(pin=pin)
    return pin


def locks_settings(profile: Profile) -> bool:
    """Whether the settings need the PIN too. Where the owner has not said, a chosen PIN was set for just that."""
    said = profile.document(_LOCKS_SETTINGS, bool)
    return profile.pin_hash() is not None if said is None else said


def lock_settings(profile: Profile, locked: bool) -> None:
    """Stores the answer of `locks_settings`."""
    profile.save_document(_LOCKS_SETTINGS, locked)
