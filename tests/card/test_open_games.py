"""The installer puts the old version back unless this succeeds."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).parents[2]


def open_games(folder):
    command = [sys.executable, "-m", "tablescore.open_games", folder]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_old_games_are_converted_and_those_of_a_later_version_are_refused(tmp_path):
    ZipFile(ROOT / "tests/games/stored/backup-1.zip").extractall(tmp_path)
    assert open_games(tmp_path).returncode == 0
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as db:
        (converted,) = db.execute("PRAGMA user_version").fetchone()
        db.execute(f"PRAGMA user_version = {converted + 1}")
    refused = open_games(tmp_path)
    assert converted > 1 and refused.returncode and "newer tablescore" in refused.stderr


def test_damage_does_not_keep_out_the_version_that_can_mend_it(tmp_path):
    (tmp_path / "games.sqlite").write_text("garbled")
    assert open_games(tmp_path).returncode == 0
