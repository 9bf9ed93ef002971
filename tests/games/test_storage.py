import io
import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from PIL import Image
from table.city.actions import SetBoard
from table.model import Rename

from calibration.database import Database
from calibration.profile import Profile
from scoring.city import board as city_board
from scoring.city import moves as city_moves
from scoring.errors import BadInput, StorageError
from scoring.pier import cards, fish
from scoring.pier.settings import PierSettings
from table.album import Album, Snapshot
from table.city import rework as city_rework
from table.city import stored as city_stored
from table.errors import DamagedGame, NoSuchGame
from table.pier import rework as pier_rework
from table.record.store import Games
from tests import examples
from tests.examples import CITY, DROP
from tests.games.playing import board, city_setup, pier_setup, random_city_game, random_pier_game
from tests.phrases import ROOT
from vision import photo
from vision.reader import Reader

STORED = Path(__file__).parent / "stored"
SETUP = city_setup(["A"])
FIX = SetBoard(0, tuple(CITY))
STORES = {
    "games.sqlite": lambda home: Games(home).create(SETUP),
    "profile.sqlite": lambda home: Profile(home).save_pin_hash("x"),
}
WRITER = """
import itertools, pathlib, sys
from table.city.actions import SetBoard
from table.record.store import Games
games = Games(pathlib.Path(sys.argv[1]))
for n in itertools.count():
    print(games.act(1, SetBoard(0, ("HS"[n % 2] * 6,) * 6)).version, flush=True)
"""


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
    games.act(games.create(SETUP), FIX)
    monkeypatch.setattr(Database, "_connect", lambda self: connect(self).execute(f"PRAGMA {limit}").connection)
    with pytest.raises(StorageError, match=message):
        games.act(1, *[SetBoard(0, board("H")), SetBoard(0, board("S"))] * 30)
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
    assert [lesson.subject for lesson in profile.lessons.all()] == ["shake", "shake", "city", "pier"]
    settings = profile.settings(PierSettings)
    assert (settings.rules.two_colour, settings.tracks.worth(0, 1)) == ("red", 9)
    assert (profile.plan().north, profile.pin_hash()[:6]) == ("left", "pbkdf2")
    # The sample's lessons call red cubes shops, and blue ones homes.
    assert Reader(profile).read(photo.load(STORED / "drop.jpg"), "shake").rows == ["SHP", "RRF", "SSH"]


def test_format_1_opens_whole(home):
    with zipfile.ZipFile(STORED / "backup-1.zip") as zipped:
        zipped.extractall(home)
    assert_holds_the_sample(home)


def unpacked(name, home):
    """A sample of stored games, and each game's export as the release that wrote it gave it."""
    with zipfile.ZipFile(STORED / name) as zipped:
        zipped.extract("games.sqlite", home)
        return json.loads(zipped.read("exports.json"))


def holds(new, old):
    """Whether an export has everything that an older one had."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list) and len(old) == len(new):
        return all(map(holds, new, old))
    return new == old


def assert_shows(games, exports):
    assert len(games.summaries()) == len(exports) and not games.damaged()
    for export in exports:
        game = games.get(export["id"])
        assert holds(games.export(game.id), export)
        assert (game.state.totals, game.state.finished) == (export["totals"], export["finished"])
        assert [game.state.rows(game.setup.game, seat) for seat in range(len(export["positions"]))] == [
            tuple(position["rows"]) for position in export["positions"]
        ] or game.state.boards_missing


@pytest.fixture
def change_the_rules(monkeypatch):
    def change():
        monkeypatch.setattr(fish, "STAND_IN_TRACKS", fish.Tracks(((fish.Space(1),),) * 4, stand_in=True))
        monkeypatch.setattr(cards, "STAND_IN_DECK", cards.STAND_IN_DECK[3:])
        monkeypatch.setitem(city_board.SHIPPED_LAYOUTS, "beachfront", city_board.SHIPPED_LAYOUTS["landlocked"])
        monkeypatch.setattr(city_moves, "FREE_FROM_ROUND", 2)
        monkeypatch.setattr("scoring.city.score.BONUS_POINTS", 50)
        monkeypatch.setattr("scoring.pier.score.MOMO_PENALTY", 50)
        city_rework.score_of.cache_clear()

    yield change
    city_rework.score_of.cache_clear()


@pytest.mark.parametrize("sample", ["games-1.zip", "games-2.zip"])
@pytest.mark.parametrize("rules_changed", [False, True])
def test_varied_games_of_each_format_keep_their_positions_totals_and_events(
    home, change_the_rules, sample, rules_changed
):
    exports = unpacked(sample, home)
    if rules_changed:
        change_the_rules()
    assert_shows(Games(home), exports)


def test_changing_a_rule_and_the_stand_ins_moves_no_stored_game(home, games, change_the_rules):
    played = {}
    for setup, play in ((city_setup(side="beachfront"), random_city_game), (pier_setup(2), random_pier_game)):
        game = games.create(setup, *play(Random(1), setup))
        played[game] = games.get(game).state
    exports = games.export_all()
    change_the_rules()
    assert city_rework.scored(played[1]).totals != played[1].totals
    assert pier_rework.scored(played[2]).totals != played[2].totals
    assert {game: Games(home).get(game).state for game in played} == played
    assert Games(home).export_all() == exports
    assert Games(home).act(2, Rename(("Zed",))).state.totals == played[2].totals


def test_the_old_file_is_put_aside_once_and_ids_are_not_used_again(home, games):
    newest = max(export["id"] for export in unpacked("games-1.zip", home))
    with closing(sqlite3.connect(home / "games.sqlite")) as db:
        before = list(db.iterdump())
    assert games.create(SETUP) == newest + 2  # the sample's last game was deleted
    (aside,) = home.glob("games-format-1*")
    with closing(sqlite3.connect(aside)) as db:
        assert list(db.iterdump()) == before


def test_a_migrated_game_can_be_played_on_and_undone(home, games):
    unpacked("games-1.zip", home)
    unfinished = [games.get(summary.id) for summary in games.summaries() if not summary.finished]
    going = [game for game in unfinished if game.state.has_moves]
    assert {game.setup.game for game in going} == {"city", "pier"}
    for game in going:
        seat = game.state.waiting[0] if game.setup.game == "city" else 0
        assert games.undo(game.id).state == game.state_before(1) and games.redo(game.id).state == game.state
        if game.setup.game == "city":
            assert games.act(game.id, SetBoard(seat, tuple(CITY))).state.cities[seat].rows == tuple(CITY)


def spoil(home, statement):
    with closing(sqlite3.connect(home / "games.sqlite")) as db, db:
        assert db.execute(statement).rowcount


@pytest.mark.parametrize("sample", ["games-1.zip", "games-2.zip"])
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET body = replace(body, '\"type\"', '\"typo\"') WHERE game = 2 AND version = 1",
        "UPDATE events SET body = CAST(x'ff7b' AS TEXT) WHERE game = 2 AND version = 2",
    ],
)
def test_a_damaged_game_is_named_left_out_of_exports_and_can_be_deleted(home, games, sample, statement):
    others = [export for export in unpacked(sample, home) if export["id"] != 2]
    spoil(home, statement)
    with pytest.raises(DamagedGame, match="Game 2 is damaged"):
        games.get(2)
    assert games.damaged() == [2] and len(games.export_all()) == len(others)
    games.delete(2)
    assert_shows(games, others)


def test_a_lost_last_event_is_damage(home, games):
    games.act(games.create(SETUP), FIX)
    spoil(home, "DELETE FROM events")
    assert Games(home).damaged() == [1]


def test_a_bug_of_ours_is_never_called_damage(home, games, monkeypatch):
    def bug(*arguments):
        raise KeyError("ours")

    unpacked("games-1.zip", home)
    before = (home / "games.sqlite").read_bytes()
    with monkeypatch.context() as patch, pytest.raises(KeyError):
        patch.setattr(city_rework, "scored", bug)
        games.summaries()
    assert (home / "games.sqlite").read_bytes() == before and not games.damaged()
    assert len(list(home.glob("games-format-1*"))) == 1
    monkeypatch.setattr(city_stored, "_step", bug)
    with pytest.raises(KeyError):
        Games(home).act(2, Rename(("A",)))


@pytest.mark.parametrize("game_id", [10**30, -(10**30), 0, 7])
def test_an_id_that_no_game_has(games, game_id):
    games.create(SETUP)
    games.delete(game_id)
    for method in (games.get, games.export, games.undo, games.undelete):
        with pytest.raises(NoSuchGame):
            method(game_id)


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
