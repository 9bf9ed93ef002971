"""Whatever a release stored opens whole, and can be gone on with. `samples.py` describes the data."""

import csv
import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime
from random import Random

import pytest

from calibration.profile import Profile
from scoring.city import board as city_board
from scoring.city import moves as city_moves
from scoring.pier import cards, fish
from scoring.pier import moves as pier_moves
from scoring.pier.settings import PierSettings
from table import backup
from table.album import Album
from table.city import rework as city_rework
from table.city import stored as city_stored
from table.errors import DamagedGame
from table.pier import rework as pier_rework
from table.record import players, sharing
from table.record.store import Games
from table.tracker.evidence import Said
from tests.examples import DROP
from tests.games.playing import (
    cell,
    city_setup,
    drop,
    lay,
    pier_move,
    pier_setup,
    played,
    random_city_game,
    random_pier_game,
)
from tests.games.samples import STORED, differences, spoil, unpacked
from vision import photo
from vision.reader import Reader

BACKUPS = ["backup-of-games-1.zip", "backup-of-games-2.zip"]
GAMES = ["games-1.zip", "games-2.zip"]


@pytest.fixture(scope="module", params=BACKUPS)
def restored(request, tmp_path_factory):
    """A release's backup once it is restored, and what that release showed. Tests change its games only in memory."""
    home = tmp_path_factory.mktemp("restored")
    backup.restore(home, STORED / request.param)
    return Games(home), unpacked(request.param, tmp_path_factory.mktemp("unused"))


def old_games(restored):
    games, shown = restored
    return [games.get(summary["id"]) for summary in shown["games"]]


def labelled(home, label):
    """The id of one game of the newer backup, which is put in `home`."""
    return next(int(number) for number, text in unpacked(BACKUPS[1], home)["labels"].items() if text == label)


def lost(export, old):
    """Markers that nobody had entered were once exported as if they were on 0."""
    unknown = {"/positions/0/markers", "/positions/0/points"} if ["markers"] in old.get("incomplete", ()) else set()
    return set(differences(export, old)) - unknown


def test_the_exports_have_all_that_they_had(restored):
    games, shown = restored
    assert [game_id for game_id, _ in games.exports()] == shown["history"]
    for old in shown["exports"]:
        assert old["id"] in shown["deleted"] or not lost(games.export(old["id"]), old), old["id"]
    summaries = [summary.to_json() for summary in games.summaries()]
    assert not differences(summaries, [summary for summary in shown["games"] if not summary["demo"]])


def test_the_spreadsheet_has_the_same_columns_first_and_the_same_moments(restored):
    games, shown = restored
    old, new = (
        list(csv.reader(io.StringIO(text))) for text in (shown["csv"], "".join(sharing.csv_lines(games.summaries())))
    )
    for row in (*old[1:], *new[1:]):
        row[1] = datetime.fromisoformat(row[1])
    assert [row[: len(old[0])] for row in new] == old


def test_deleted_games_come_back_whole(home, games):
    shown = unpacked(BACKUPS[1], home)
    assert [summary.id for summary in games.in_the_bin()] == shown["deleted"][::-1] != []
    for old in (old for old in shown["exports"] if old["id"] in shown["deleted"]):
        games.undelete(old["id"])
        assert not lost(games.export(old["id"]), old)


def test_undone_events_can_be_redone_and_old_steps_undone(restored):
    _, shown = restored
    redone = {
        str(game.id): game.then(game.redoing()).state.result.totals for game in old_games(restored) if game.undone
    }
    assert redone == shown["totals after redo"]
    for game in (game for game in old_games(restored) if game.events):
        undone = game.then(game.undoing())
        assert game.undo_text and undone.then(undone.redoing()).state == game.state
        # Format 1 stored no totals on the way, so those are by today's rules.
        assert "format 1" in game.opening or undone.state.result.totals == shown["totals after undo"][str(game.id)]


def test_naming_the_players_changes_nothing_else_of_a_finished_game(restored):
    finished = [game for game in old_games(restored) if game.state.finished]
    assert len(finished) > 10
    for game in finished:
        names = ["Wu", "Xi", "Yo", "Zu"][: len(game.state.seats)]
        named = played(game, *map(Said, ["name"] * len(names), names, game.state.ids), Said("owners"))
        assert vars(named.state.result) == vars(game.state.result) | {"names": names}, game.id
        assert named.exported_events == game.exported_events


def pieces(state):
    return [state.tokens(seat) for seat in state.seats]


def test_a_city_can_be_corrected_and_the_rest_stays(restored):
    for game in old_games(restored):
        if game.setup.game == "city" and game.state.tokens(0):
            expected = pieces(game.state)
            place, letter = min(expected[0].items())
            expected[0][place] = "S" if letter == "H" else "H"
            corrected = played(game, cell(0, expected[0][place], place))
            assert (pieces(corrected.state), corrected.state.finished) == (expected, game.state.finished), game.id
            assert corrected.then(corrected.undoing()).state == game.state


def next_city_move(game):
    """The game once every board has been looked at and a drop lies on the table, and a move."""
    game = played(game, *(Said("board", None, seat) for seat in game.state.missing))
    game = game if game.state.drop else played(game, drop())
    seat = game.state.waiting[0]
    move = city_moves.legal_moves(game.state.cities[seat], game.state.offer(seat))[0]
    return game, seat, move


def test_a_city_under_way_is_played_on(restored):
    going = [game for game in old_games(restored) if game.setup.game == "city" and not game.state.over]
    assert len(going) > 3
    for old in going:
        expected = pieces(old.state)
        game, seat, move = next_city_move(old)
        expected[seat] |= dict.fromkeys(move.cells, move.type)
        game = played(game, lay(seat, move.type, *move.cells))
        assert pieces(game.state) == expected, old.id
        assert game.state.played(seat, old.state.round).move.cells == move.cells, old.id
        added = game.exported_events[len(old.exported_events) :]
        assert [event["type"] for event in added if event["type"] != "drop"] == ["move"], old.id


def test_a_pier_under_way_is_played_on(restored):
    piers = [game for game in old_games(restored) if game.setup.game == "pier"]
    going = [game for game in piers if game.state.pier and not game.state.over]
    assert len(going) > 3
    for old in going:
        pier, card = old.state.pier, old.state.card or old.state.unseen()[0]
        move = pier_moves.legal_moves(pier, card)[0]
        expected = pier_moves.play(pier, card, move)
        state = played(old, pier_move(pier, card, move)).state
        assert sorted(state.pier.cards.values()) == sorted(expected.cards.values()), old.id
        assert (state.pier.markers, state.pier.points) == (expected.markers, expected.points), old.id
        assert state.turns[-1].card == card


def test_a_guess_of_the_old_camera_stays_marked_until_somebody_checks_it(home, games):
    game = labelled(home, "city, the camera's, whole, with a guess")
    totals = games.get(game).state.result.totals
    assert games.add(game, Said("name", "Ann", 0), Said("owners")).state.result.doubtful
    checked = games.add(game, Said("checked")).state.result
    assert (checked.doubtful, checked.totals) == (False, totals)
    assert games.undo(game).state.result.doubtful


def test_names_that_were_told_apart_are_one_player_and_can_be_put_right(home, games):
    game = labelled(home, "city, whole, goals unknown")
    assert games.get(game).setup.names == ("D'Arcy", "D’Arcy", "Ｍｅｉ")
    assert [record.games for name in ("d’arcy", "Mei") for record in players.records(games, name)] == [1, 1]
    assert games.add(game, Said("name", "Dee", 1)).setup.names == ("D'Arcy", "Dee", "Ｍｅｉ")


def assert_holds_the_first_backup(home):
    city_game, pier_game = Games(home).get(1), Games(home).get(2)
    expected = json.loads((STORED / "totals.json").read_text())
    assert [city_game.state.result.totals, pier_game.state.result.totals] == expected
    assert [summary.totals for summary in Games(home).summaries()[::-1]] == expected
    assert (city_game.setup.names, city_game.state.finished, len(pier_game.undone)) == (("Fox", "貓頭鷹"), True, 1)
    profile = Profile(home / "profile")
    assert [lesson.subject for lesson in profile.lessons.all()] == ["shake", "shake", "city", "pier"]
    settings = profile.settings(PierSettings)
    assert (settings.rules.two_colour, settings.tracks.worth(0, 1)) == ("red", 9)
    assert (profile.plan().north, profile.pin_hash()[:6]) == ("left", "pbkdf2")
    # The sample's lessons call red cubes shops, and blue ones homes.
    assert Reader(profile).read(photo.load(STORED / "drop.jpg"), "shake").rows == ["SHP", "RRF", "SSH"]


def test_a_data_directory_of_the_first_release_opens_whole(home):
    with zipfile.ZipFile(STORED / "backup-1.zip") as zipped:
        zipped.extractall(home)
    assert_holds_the_first_backup(home)


def test_backup_and_restore_move_everything_and_set_the_old_aside(run, home, tmp_path, monkeypatch):
    assert run("restore", STORED / "backup-1.zip").status == run("backup", tmp_path / "b.zip").status == 0
    assert "already exists" in run("backup", tmp_path / "b.zip").err
    monkeypatch.setenv("TABLESCORE_HOME", str(other := tmp_path / "other"))
    Games(other).create(city_setup(["A"]))
    assert run("restore", tmp_path / "b.zip").status == 0
    assert_holds_the_first_backup(other)
    assert Games(next(other.glob("before-restore-*"))).get(1).setup.names == ("A",)


def test_a_photo_note_of_format_1_opens(home):
    home.mkdir()
    shutil.copy(STORED / "snapshot-1.json", home / f"{'0' * 16}.json")
    assert Album(home).snapshot("0" * 16).rows == DROP


def assert_shows(games, exports):
    assert len(games.ids()) == len(exports)
    for old in exports:
        games.check(old["id"])
        state = games.get(old["id"]).state
        assert not lost(games.export(old["id"]), old), old["id"]
        assert (state.result.totals, state.finished) == (old["totals"], old["finished"])
    assert not games.damaged()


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


@pytest.mark.parametrize("sample", [*GAMES, "games-3.zip"])
@pytest.mark.parametrize("rules_changed", [False, True])
def test_games_of_each_format_keep_their_positions_totals_and_events(home, change_the_rules, sample, rules_changed):
    exports = unpacked(sample, home)
    if rules_changed:
        change_the_rules()
    assert_shows(Games(home), exports)


def test_the_evidence_of_format_3_still_tells_its_games(home, games):
    unpacked("games-3.zip", home)
    (deleted,) = games.in_the_bin()
    games.undelete(deleted.id)
    stored = [games.get(game_id) for game_id in games.ids()]
    assert any(game.undone for game in stored)
    for game in stored:
        assert pieces(played(game, Said("owners")).state) == pieces(game.state), game.id


def test_changing_a_rule_and_the_stand_ins_moves_no_stored_game(home, games, change_the_rules):
    city, states = city_setup(side="beachfront", practice=True), {}
    for setup, play in ((city, random_city_game), (pier_setup(2), random_pier_game)):
        game = games.create(setup, *play(Random(1), setup))
        states[game] = games.get(game).state
    states[1] = games.add(1, Said("earned", [0, True], 0)).state
    exports = list(games.exports())
    change_the_rules()
    assert city_rework.scored(states[1]).result.totals != states[1].result.totals
    assert pier_rework.scored(states[2]).result.totals != states[2].result.totals
    assert {game: Games(home).get(game).state for game in states} == states
    assert list(Games(home).exports()) == exports
    for game, state in states.items():
        assert Games(home).add(game, Said("name", "Zed", 0), Said("owners")).state.result.totals == state.result.totals


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


@pytest.mark.parametrize("sample", GAMES)
def test_the_old_file_is_put_aside_and_ids_are_not_used_again(home, games, sample):
    unpacked(sample, home)
    spoil(home, "UPDATE sqlite_sequence SET seq = 70")
    before = dump(home / "games.sqlite")
    assert games.create(city_setup()) == 71
    (aside,) = home.glob("games-format-*")
    assert dump(aside) == before


def test_restoring_old_backups_again_and_again_keeps_only_the_first_copy_and_the_latest(home, games):
    unpacked(GAMES[0], home)
    first = dump(home / "games.sqlite")
    for _ in range(4):
        games.create(city_setup())
        backup.restore(home, STORED / "backup-1.zip")
    assert games.create(city_setup()) > 15
    assert {path.name for path in home.glob("games-*")} == {"games-format-1.sqlite", "games-format-1-latest.sqlite"}
    assert dump(home / "games-format-1.sqlite") == first


@pytest.mark.parametrize("sample", GAMES)
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET body = replace(body, '\"type\"', '\"typo\"') WHERE game = 2 AND version = 1",
        "UPDATE events SET body = CAST(x'ff7b' AS TEXT) WHERE game = 2 AND version = 2",
    ],
)
def test_a_game_that_was_damaged_before_the_upgrade_is_named_and_can_be_deleted(home, games, sample, statement):
    others = [export for export in unpacked(sample, home) if export["id"] != 2]
    spoil(home, statement)
    assert [summary.id for summary in games.summaries() if summary.damaged] == games.damaged() == [2]
    with pytest.raises(DamagedGame, match="Game 2 is damaged"):
        games.get(2)
    assert [game_id for game_id, export in games.exports() if not export] == [2]
    games.delete(2)
    assert_shows(games, others)


@pytest.mark.parametrize("sample", GAMES)
@pytest.mark.parametrize("rubbish", ["'x7!'", "CAST(x'ff7b' AS TEXT)", "x'00ff'", "'0001-01-01T00:00:00+09:00'"])
def test_a_garbled_date_of_an_old_game_gives_way_to_the_time_of_its_events(home, games, sample, rubbish):
    (old,) = (export for export in unpacked(sample, home) if export["id"] == 2)
    spoil(home, f"UPDATE games SET started = {rubbish} WHERE id = 2")
    spoil(home, f"UPDATE events SET at = {rubbish} WHERE game = 2 AND version = 1")
    if sample == "games-2.zip":
        spoil(home, f"UPDATE games SET ended = {rubbish}, clock_offset = {rubbish} WHERE id = 2")
    export = games.export(2)
    assert (export["totals"], export["started"][:10]) == (old["totals"], old["started"][:10])
    assert bool(export["ended"]) == old["finished"] and games.idle_for(2)


def test_a_bug_of_ours_is_never_called_damage(home, games, monkeypatch):
    def bug(*arguments):
        raise KeyError("ours")

    unpacked("games-1.zip", home)
    before = (home / "games.sqlite").read_bytes()
    with monkeypatch.context() as patch, pytest.raises(KeyError):
        patch.setattr(city_rework, "scored", bug)
        games.summaries()
    assert (home / "games.sqlite").read_bytes() == before
    assert not any(summary.damaged for summary in games.summaries())
    monkeypatch.setattr(city_stored, "_step", bug)
    with pytest.raises(KeyError):
        Games(home).add(2, Said("name", "A", 0))
