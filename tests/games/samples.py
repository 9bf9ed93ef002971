"""What the releases stored, as their own code wrote it, and what they then showed.

`games-N.zip` has a `games.sqlite` of format N and each game's export. `backup-of-games-N.zip` is a backup with more
kinds of game, and `shown.json` beside it. `phones-1.zip` has the entries of several phones, and the cookie of each.
"""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

STORED = Path(__file__).parent / "stored"


def unpacked(name, home):
    """Puts a sample's databases in a data directory, and returns its notes on them."""
    with zipfile.ZipFile(STORED / name) as zipped:
        zipped.extractall(home, [member for member in zipped.namelist() if member.endswith(".sqlite")])
        (notes,) = {"exports.json", "shown.json", "cookies.json"}.intersection(zipped.namelist())
        return json.loads(zipped.read(notes))


def differences(new, old, path=""):
    """Where `new` lacks something that `old` had, or has it otherwise."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [found for key in old for found in differences(new.get(key, "nothing"), old[key], f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [found for n in range(len(old)) for found in differences(new[n], old[n], f"{path}/{n}")]
    return [] if new == old else [path]


def spoil(home, statement):
    with closing(sqlite3.connect(home / "games.sqlite")) as db, db:
        assert db.execute(statement).rowcount
