import csv
import io
import json
from datetime import UTC, datetime, timedelta
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest
from table.city.actions import SetDrop
from table.model import End, Rename

from scoring.city.board import City
from scoring.city.settings import CitySettings
from scoring.errors import BadInput
from scoring.pier import notation
from scoring.pier.settings import PierSettings
from table import history
from table.errors import NoSuchGame
from table.names import clean_name
from table.record.store import KEPT_DELETED
from tests.games.playing import DROP, board, city_setup, lay, pier_setup, random_city_game, random_pier_game

HOME, TWO_HOMES, ROADS = board("H"), board("H.H"), board("RR")  # 2, 4 and 2 points; the roads leave fewer cells empty
EVENING = datetime(2031, 5, 6, 19, 0, tzinfo=UTC)


@pytest.fixture
def save(games):
    def save(key=None, **boards):
        return games.save_table("city", [City(rows) for rows in boards.values()], list(boards), CitySettings(), key)

    return save


def test_records_have_wins_and_averages_by_building_and_leave_out_games_cut_short(games, save):
    save(Ann=TWO_HOMES, Bo=HOME)
    save(bo=HOME, ANN=ROADS)
    games.create(city_setup(), SetDrop(1, DROP), End())
    ann, bo = history.records(games.summaries())
    assert (ann.name, ann.totals, ann.wins, ann.parts["home"], ann.parts["road"]) == ("Ann", [4, 2], 2, 2, 1)
    assert (bo.average, bo.wins) == (2, 0)
    rows = list(csv.DictReader(io.StringIO(history.as_csv(games.summaries()).removeprefix("\ufeff"))))
    assert [row["cut_short"] for row in rows] == ["1", "1", "0", "0", "0", "0"]


def test_head_to_head_follows_the_tie_breaks_and_the_export_names_shared_winners(games, save):
    save(Ann=ROADS, Bo=HOME)
    tied = save(Ann=HOME, Bo=HOME, Cy=board())
    assert history.head_to_head(games.summaries())[0] == history.Rivalry("city", ("Ann", "Bo"), (1, 0), 1)
    assert games.export(tied)["winners"] == [0, 1]


def test_a_table_saved_twice_is_one_game_with_the_later_names(games, save):
    assert save("key", Ann=HOME) == save("key", Bo=TWO_HOMES)
    assert [(summary.names, summary.totals, summary.incomplete) for summary in games.summaries()] == [
        (["Bo"], [4], False)
    ]


def test_a_saved_table_keeps_its_flipped_tiles_and_a_saved_pier_its_markers(games):
    flipped = City(HOME, bonus_flipped=(True, True, *[False] * 4))
    assert games.get(games.save_table("city", [flipped], ["Ann"], CitySettings())).state.totals == [8]
    pier = notation.parse_pier({"rows": ["R8 B1 B2"], "markers": [1, 0, 0, 0], "points": 2})
    games.save_table("pier", [pier], ["Ann"], PierSettings())
    summary = games.summaries()[0]
    assert (summary.finished, summary.totals, summary.variant) == (True, [8], 1)


def test_a_player_is_renamed_through_history_or_not_at_all(games, save):
    save(Anne=HOME, Bo=HOME)
    save(Cy=HOME, anne=HOME)
    with pytest.raises(BadInput, match="same name"):
        games.rename_player("Anne", "Bo")
    assert games.rename_player("ANNE", "Ann") == 2
    assert history.known_names(games.summaries()) == ["Cy", "Ann", "Bo"]
    assert history.last_players(games.summaries(), "city") == ["Cy", "Ann"]


@pytest.mark.parametrize("name", ["\U00031350", "Bo \U0001fae8", "👩\u200d👩\u200d👧", "貓頭鷹", "=1+1"])
def test_a_name_is_kept_whole(games, save, name):
    assert games.get(save(**{name: HOME})).setup.names == (name,)


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u200d\ufe0f", "\x00", "x" * 25])
def test_a_name_that_shows_nothing_or_too_much_is_refused(name):
    with pytest.raises(BadInput, match="1 to 24"):
        clean_name(name)


def test_a_name_stays_text_in_a_spreadsheet(games, save):
    save(**{"=1+1": HOME})
    assert '''"'=1+1"''' in history.as_csv(games.summaries())


def test_a_deleted_game_can_be_brought_back_until_others_push_it_out(games, save):
    first, *others = (save(Ann=HOME) for _ in range(KEPT_DELETED + 1))
    games.delete(first)
    assert len(games.summaries()) == len(games.export_all()) == KEPT_DELETED
    games.undelete(first)
    assert games.get(first).state.totals == [2]
    for game in (first, *others):
        games.delete(game)
    with pytest.raises(NoSuchGame):
        games.undelete(first)


def test_only_a_game_that_never_had_a_move_is_discarded(games, save):
    idle = games.create(city_setup(), SetDrop(1, DROP))
    begun = games.create(city_setup(), SetDrop(1, DROP), lay(1, 0, "P", (0, 0)))
    assert [games.discard_if_unplayed(game) for game in (idle, begun, save(Ann=HOME))] == [True, False, False]
    assert len(games.summaries()) == 2


def test_dates_come_from_the_phone_and_order_never_does(games):
    games.create(city_setup(), now=EVENING)
    games.create(city_setup(), now=datetime(1970, 1, 1, tzinfo=UTC))
    assert [summary.started[:10] for summary in games.summaries()] == ["1970-01-01", "2031-05-06"]


def test_a_game_that_the_camera_began_and_ends_is_dated_by_the_first_phone(games):
    game = games.create(city_setup(["", ""], automatic=True))
    games.act(game, Rename(("Ann", "Bo")), now=EVENING)
    ended = games.act(game, End(complete=True), camera=True)
    assert ended.started[:10] == ended.ended[:10] == "2031-05-06" and games.summaries()[0].counts


def test_the_bg_stats_link(games):
    game = games.create(city_setup(["A&B", "貓"]), SetDrop(1, DROP), lay(1, 1, "R", (0, 0), (0, 1)), now=EVENING)
    games.act(game, End(complete=True), now=EVENING + timedelta(minutes=25))
    link = urlsplit(history.bg_stats_link(games.summaries()[0]))
    play = json.loads(parse_qs(link.query)["data"][0])
    assert (link.netloc, play["playDate"], play["durationMin"]) == ("app.bgstatsapp.com", "2031-05-06 19:25:00", 25)
    assert play["game"]["bggId"] == 359764
    assert [(p["name"], p["score"], p["winner"], p["rank"]) for p in play["players"]] == [
        ("A&B", 0, False, 2),
        ("貓", 2, True, 1),
    ]


@pytest.mark.parametrize("setup, play", [(city_setup(), random_city_game), (pier_setup(2), random_pier_game)])
def test_the_log_gives_back_its_actions_and_the_export_scores_as_it_says(games, run, setup, play):
    actions = play(Random(3), setup)
    game = games.get(games.create(setup, *actions))
    assert [game.action(event) for event in game.events] == actions
    export = games.export(game.id)
    assert [
        run("score", "--json", "--practice", typed=position).answers[0]["total"] for position in export["positions"]
    ] == export["totals"]
