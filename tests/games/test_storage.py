import io
import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from calibration.database import Database
from calibration.profile import Profile
from scoring.errors import BadInput, StorageError
from scoring.settings import Settings
from table.album import Album, Snapshot
from table.games import Games
from table.setup import Setup
from tests import examples
from tests.examples import CITY, DROP, city
from tests.phrases import ROOT
from vision import photo
from vision.reader import Reader

STORED = Path(__file__).parent / "stored"
SETUP = Setup("city", ("A",), Settings())
FIX = {"type": "fix", "seat": 0, "rows": CITY}
STORES = {
    "games.sqlite": lambda home: Games(home).create(SETUP),
    "profile.sqlite": lambda home: Profile(home).save_pin_hash("x"),
}
WRITER = """
import itertools, pathlib, sys
from table.games import Games
games = Games(pathlib.Path(sys.argv[1]))
for n in itertools.count():
    print(games.act(1, {"type": "fix", "seat": 0, "rows": ["HS"[n % 2] * 6] * 6}).version, flush=True)
"""


def test_a_kill_at_any_moment_loses_no_confirmed_move(home):
    Games(home).create(SETUP)
    for moves in (1, 4, 9, 17):
        with subprocess.Popen([sys.executable, "-c", WRITER, home], cwd=ROOT, stdout=subprocess.PIPE) as writer:
            confirmed = [writer.stdout.readline() for _ in range(moves)]
            writer.kill()
            confirmed += writer.stdout.readlines()
        Games(home).database.check()
        assert Games(home).get(1).version >= int(confirmed[-1])


def newer(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize("name", STORES)
@pytest.mark.parametrize(
    "spoil, message",
    [
        (newer, "newer tablescore"),
        (lambda path: path.write_bytes(b"rubbish" * 999), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
    ],
)
def test_a_damaged_or_newer_store_is_left_as_it_is(home, name, spoil, message):
    STORES[name](home)
    spoil(home / name)
    before = (home / name).read_bytes()
    with pytest.raises(StorageError, match=message):
        STORES[name](home)
    assert (home / name).read_bytes() == before


@pytest.mark.parametrize("limit, message", [("max_page_count = 1", "disk is full"), ("query_only = 1", "read-only")])
def test_a_full_or_read_only_disk_loses_nothing(home, monkeypatch, limit, message):
    games, connect = Games(home), Database._connect
    games.act(games.create(SETUP), FIX)
    monkeypatch.setattr(Database, "_connect", lambda self: connect(self).execute(f"PRAGMA {limit}").connection)
    with pytest.raises(StorageError, match=message):
        games.act(1, *[FIX | {"rows": city("H")}] * 200)
    assert list(games.get(1).state.cities[0].rows) == CITY


def test_a_data_directory_that_cannot_be_made(run, home):
    home.write_text("a file")
    assert "Nothing was changed" in run("clear-pin").err and home.read_text() == "a file"


def assert_holds_the_sample(home):
    city_game, pier_game = Games(home).get(1), Games(home).get(2)
    expected = json.loads((STORED / "totals.json").read_text())
    assert (
        [city_game.state.totals, pier_game.state.totals]
        == expected
        == [s.totals for s in Games(home).summaries()[::-1]]
    )
    assert (city_game.setup.names, city_game.state.finished, len(pier_game.undone)) == (("Fox", "貓頭鷹"), True, 1)
    profile = Profile(home / "profile")
    assert [lesson.kind for lesson in profile.lessons.all()] == ["shake", "shake", "city", "pier"]
    assert (profile.settings().rules.two_colour, profile.settings().tracks.worth(0, 1)) == ("red", 9)
    assert (profile.plan().north, profile.pin_hash()[:6]) == ("left", "pbkdf2")
    # The sample's lessons call red cubes shops, and blue ones homes.
    assert Reader(profile).read(photo.load(STORED / "drop.jpg"), "shake").rows == ["SHP", "RRF", "SSH"]


def test_format_1_opens_whole(home):
    with zipfile.ZipFile(STORED / "backup-1.zip") as zipped:
        zipped.extractall(home)
    assert_holds_the_sample(home)


def test_a_photo_note_of_format_1_opens(home):
    home.mkdir()
    shutil.copy(STORED / "snapshot-1.json", home / f"{'0' * 16}.json")
    assert Album(home).snapshot("0" * 16).rows == DROP


def test_backup_and_restore_move_everything_and_set_the_old_aside(run, home, tmp_path, monkeypatch):
    assert run("restore", STORED / "backup-1.zip").status == run("backup", tmp_path / "b.zip").status == 0
    assert "already exists" in run("backup", tmp_path / "b.zip").err
    monkeypatch.setenv("TABLESCORE_HOME", str(other := tmp_path / "other"))
    Games(other).create(SETUP)
    assert run("restore", tmp_path / "b.zip").status == 0
    assert_holds_the_sample(other)
    assert Games(next(other.glob("before-restore-*"))).get(1).setup.names == ("A",)


def test_a_cut_off_backup_changes_nothing(run, home, tmp_path):
    Games(home).create(SETUP)
    (tmp_path / "b.zip").write_bytes((STORED / "backup-1.zip").read_bytes()[:9000])
    assert "not a whole tablescore backup" in run("restore", tmp_path / "b.zip").err
    assert Games(home).get(1).setup.names == ("A",)


def test_photos_lose_their_metadata_and_keep_within_the_budget(home):
    exif, album = Image.Exif(), Album(home, budget=400_000)
    exif[0x010F] = "A phone maker"
    Image.fromarray(examples.picture("city")).save(sent := io.BytesIO(), "JPEG", exif=exif)
    names = [album.add(photo.decode(sent.getvalue()), Snapshot()) for _ in range(12)]
    assert b"phone maker" in sent.getvalue() and b"phone maker" not in album.jpeg(names[-1])
    assert sum(path.stat().st_size for path in home.iterdir()) <= 400_000
    with pytest.raises(BadInput, match="no longer kept"):
        album.jpeg(names[0])
