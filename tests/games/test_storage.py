"""Nothing that was confirmed is lost, and damage is found, named, and mended where it can be."""

import io
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from PIL import Image

from calibration.database import Database
from calibration.profile import Profile
from scoring.errors import BadInput, StorageError
from table import backup
from table.album import Album, Snapshot
from table.errors import DamagedGame, NoSuchGame
from table.record import players, sharing
from table.record.store import Games
from table.tracker.evidence import Said
from tests import examples
from tests.games.playing import board, cell, city_setup, save_score
from tests.games.samples import STORED, spoil
from tests.phrases import ROOT
from vision import photo

SETUP = city_setup(["A"])
STORES = {
    "games.sqlite": lambda home: Games(home).create(SETUP),
    "profile.sqlite": lambda home: Profile(home).save_pin_hash("x"),
}
WRITER = """
import itertools, pathlib, sys
from table.record.store import Games
from table.tracker.evidence import Said
games = Games(pathlib.Path(sys.argv[1]))
for n in itertools.count():
    print(games.add(1, Said("name", str(n), 0)).version, flush=True)
"""
RUBBISH = ["'x7!'", "CAST(x'ff7b' AS TEXT)"]


def test_a_kill_at_any_moment_loses_no_confirmed_move(home):
    Games(home).create(SETUP)
    for moves in (1, 9):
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
        (lambda path: path.write_bytes(b""), "it is empty"),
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
    games.add(games.create(SETUP), cell(0, "H", (0, 0)))
    monkeypatch.setattr(Database, "_connect", lambda self: connect(self).execute(f"PRAGMA {limit}").connection)
    with pytest.raises(StorageError, match=message):
        games.add(1, *[cell(0, "P", (0, 0)), cell(0, "S", (0, 0))] * 60)
    assert games.get(1).state.cities[0].rows == board("H")


def test_a_data_directory_that_cannot_be_made(run, home):
    home.write_text("a file")
    assert "Nothing was changed" in run("clear-pin").err and home.read_text() == "a file"


@pytest.fixture
def two_games(games):
    """The first is the one to be damaged."""
    return [save_score(games, Ann=board("H.H"), Bo=board("H")) for _ in range(2)]


def shown(games):
    return games.summaries(), list(games.exports()), players.records(games), games.watched(demo=False)


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM events WHERE game = 1",
        "UPDATE events SET body = replace(body, 'H', 'S') WHERE game = 1",
        "UPDATE events SET result = replace(result, 'total', 'tota1') WHERE game = 1",
        *(
            f"UPDATE games SET {name} = {value} WHERE id = 1"
            for name in ("dates", "opening", "version")
            for value in RUBBISH
        ),
    ],
)
def test_a_damaged_game_is_named_and_the_others_are_unharmed(home, two_games, statement):
    spoil(home, statement)
    games = Games(home)
    for game in two_games:
        games.check(game, mending=True)
    assert games.damaged() == [1] == [summary.id for summary in games.summaries() if summary.damaged]
    assert [game for game, export in games.exports() if export] == [2]
    assert len(list(sharing.csv_lines(games.summaries()))) == 3
    with pytest.raises(DamagedGame, match="Game 1 is damaged"):
        games.get(1)
    games.delete(1)
    assert not games.damaged() and games.in_the_bin()


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM seats WHERE game = 1",
        *(
            f"UPDATE seats SET {name} = 'x7!' WHERE game = 1 AND name = 'Bo'"
            for name in ("player", "name", "kind", "total", "won")
        ),
        *(
            f"UPDATE games SET {name} = {value} WHERE id = 1"
            for name in ("listed", "waits", "summary", "export")
            for value in RUBBISH
        ),
    ],
)
def test_what_follows_from_a_sound_log_is_found_damaged_and_mended(home, games, two_games, statement):
    before = shown(games)
    spoil(home, statement)
    assert {record.game for record in players.records(games)} == {"city"}
    spoilt = (home / "games.sqlite").read_bytes()
    games.check(1)
    assert games.damaged() == [1] and (home / "games.sqlite").read_bytes() == spoilt
    games.check(1, mending=True)
    assert not games.damaged() and shown(games) == before


def test_a_restore_mends_a_game_that_a_running_server_has_found_damaged(home, games, two_games, tmp_path):
    before = shown(games)
    backup.backup(home, tmp_path / "sound.zip")
    spoil(home, "DELETE FROM events WHERE game = 1")
    games.check(1)
    assert games.damaged() == [1]
    backup.restore(home, tmp_path / "sound.zip")
    assert shown(games) == before


def test_a_page_left_open_across_a_restore_reaches_no_other_game(home, games, two_games, tmp_path):
    backup.backup(home, tmp_path / "earlier.zip")
    lost = games.create(SETUP)
    games.add(1, Said("name", "Cy", 0))
    backup.restore(home, tmp_path / "earlier.zip")
    assert games.create(SETUP) > lost and games.get(1).setup.names == ("Ann", "Bo")
    with pytest.raises(NoSuchGame):
        games.add(lost, cell(0, "H", (0, 0)))


@pytest.mark.parametrize("game_id", [10**30, -(10**30), 0, 7])
def test_an_id_that_no_game_has(games, game_id):
    games.create(SETUP)
    games.delete(game_id)
    for method in (games.get, games.export, games.undo, games.undelete):
        with pytest.raises(NoSuchGame):
            method(game_id)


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
