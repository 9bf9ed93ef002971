"""What is listed and counted of the stored games, and what other programs are given."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta, timezone
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest

from scoring.city import bonus
from scoring.errors import BadInput
from table.errors import NoSuchGame
from table.names import clean_name, same_name_key
from table.record import players, sharing, store
from table.tracker.evidence import Said, Use
from tests.games.playing import (
    board,
    city_setup,
    drop,
    lay,
    photo_of,
    pier_setup,
    random_city_game,
    random_pier_game,
    save_score,
    scored_table,
)

HOME, TWO_HOMES, ROADS = board("H"), board("H.H"), board("RR")  # 2, 4 and 2 points; the roads leave fewer cells empty
EVENING = datetime(2031, 5, 6, 19, 0, tzinfo=UTC)
CUT_SHORT = Said("end", "cut short")
UNSAVED = city_setup([""], use=Use.SCORE, saved=False)


def sheet(games, *columns):
    rows = csv.DictReader(io.StringIO("".join(sharing.csv_lines(games.summaries())).removeprefix("\ufeff")))
    return [tuple(row[column] for column in columns) for row in rows]


def records(games):
    return [(one.name, one.games, one.wins, one.highest, one.average) for one in players.records(games)]


def bg_stats_play(games):
    link = urlsplit(sharing.bg_stats_link(games.summaries()[0]))
    assert (link.scheme, link.netloc, link.path) == ("https", "app.bgstatsapp.com", "/createPlay.html")
    return json.loads(parse_qs(link.query)["data"][0])


def test_records_follow_the_tie_breaks_and_leave_out_games_cut_short(games):
    games.create(city_setup(), drop(), lay(0, "P", (0, 0)), CUT_SHORT)
    save_score(games, ANN=TWO_HOMES, bo=HOME)
    save_score(games, Bo=HOME, Ann=ROADS)
    assert records(games) == [("Ann", 2, 2, 4, 3), ("Bo", 2, 0, 2, 2)]
    assert sheet(games, "cut_short") == [("0",)] * 4 + [("1",)] * 2


def test_a_shared_win_is_a_win_for_each_and_playing_alone_is_none(games):
    tied = save_score(games, Ann=HOME, Bo=HOME, Cy=board("P"))
    save_score(games, Cy=HOME)
    assert games.export(tied)["winners"] == [0, 1]
    assert [record.wins for record in players.records(games)] == [1, 1, 0]


def test_the_levels_of_the_pier_have_records_of_their_own(games):
    for level in (0, 0, 2):
        games.create(pier_setup(level), Said("total", 10 + level, 0))
    assert [(one.variant, one.games, one.highest) for one in players.records(games)] == [(0, 2, 10), (2, 1, 12)]


def test_a_player_who_only_leads_has_not_won_anywhere(games):
    hidden_tiles = [
        photo_of("city", board("SSSS"), 0, use=Use.SCORE),
        photo_of("city", board("SSS.H"), 1, use=Use.SCORE),
    ]
    game = games.create(city_setup(), *hidden_tiles)
    (summary,) = games.summaries()
    assert summary.finished and summary.leaders and not summary.winners
    assert not records(games) and not games.export(game)["winners"]
    assert sheet(games, "winner", "caveats")[0] == ("0", "bonus") and sheet(games, "winner")[1] == ("0",)
    games.add(game, *(Said("earned", [tile, False], seat) for tile in range(6) for seat in range(2)))
    assert sum(record.wins for record in players.records(games)) == 1 and ("1", "") in sheet(games, "winner", "caveats")


def test_a_score_is_listed_only_once_it_is_saved_and_an_example_never(games):
    score = games.create(UNSAVED, scored_table(HOME, ROADS), Said("name", "Ann", 0))
    example = city_setup([""], use=Use.SCORE, saved=False, demo=True)
    games.create(example, scored_table(HOME, ROADS), Said("name", "Ann", 0), Said("saved", True))
    assert not any(
        [
            games.summaries(),
            list(games.exports()),
            records(games),
            players.known_names(games),
            players.games_of(games, "Ann"),
        ]
    )
    games.add(score, Said("saved", True))
    assert [summary.id for summary in games.summaries()] == [score] and records(games) == [("Ann", 1, 0, 2, 2)]
    games.undo(score)
    assert not games.summaries() and not records(games)


def test_old_scores_that_nobody_saved_make_way_and_saved_ones_never(games, monkeypatch):
    monkeypatch.setattr(store, "KEPT_UNLISTED", 2)
    saved, deleted = save_score(games, Ann=HOME), save_score(games, Bo=HOME)
    games.delete(deleted)
    games.delete(thrown_away := games.create(UNSAVED))
    assert [summary.id for summary in games.in_the_bin()] == [deleted]
    scores = [games.create(UNSAVED) for _ in range(5)]
    assert games.ids() == [*scores[:-4:-1], saved]
    games.undelete(deleted)
    with pytest.raises(NoSuchGame):
        games.undelete(thrown_away)


def test_any_number_of_deleted_games_can_be_brought_back(games):
    ids = [save_score(games, Ann=TWO_HOMES, Bo=HOME) for _ in range(14)]
    before = games.summaries(), records(games)
    for game in ids:
        games.delete(game)
    assert not games.summaries() and not records(games) and not list(games.exports())
    assert [summary.id for summary in games.in_the_bin()] == ids[::-1]
    for game in ids:
        games.undelete(game)
    assert (games.summaries(), records(games)) == before


def test_a_player_is_renamed_through_history_or_not_at_all(games):
    save_score(games, Anne=HOME, Bo=HOME)
    save_score(games, Cy=HOME, anne=HOME)
    with pytest.raises(BadInput, match="same name"):
        players.rename(games, "Anne", "Bo")
    assert players.known_names(games) == ["Cy", "anne", "Bo"]
    assert players.rename(games, "ANNE", "Ann") == 2
    assert players.known_names(games) == ["Cy", "Ann", "Bo"]
    assert [summary.id for summary in players.games_of(games, "ann")] == [2, 1]


@pytest.mark.parametrize(
    "one, other", [("O'Neil", "O’Neil"), ("Kai", "Ｋａｉ"), ("Zoë", "ZOE\u0308"), ("Li  Na", "li\u3000na")]
)
def test_one_name_however_a_phone_types_it(games, one, other):
    for name in (one, other):
        save_score(games, **{clean_name(name): HOME})
    assert [record.games for record in players.records(games)] == [2] and len(players.known_names(games)) == 1
    assert len(players.games_of(games, clean_name(one))) == 2
    with pytest.raises(BadInput, match="same name"):
        save_score(games, **{clean_name(one): HOME, clean_name(other): ROADS})


@pytest.mark.parametrize("names", [("Player 2", ""), ("", "player 1", "Player 4", ""), ("", "", "Ｐｌａｙｅｒ 2")])
def test_an_unnamed_seat_is_never_shown_by_a_name_that_somebody_has(games, names):
    game = games.create(city_setup(names))
    shown = games.export(game)["setup"]["names"]
    assert len(set(map(same_name_key, shown))) == len(names)
    assert [(name,) for name in shown] == sheet(games, "player")


@pytest.mark.parametrize("name", ["\U00031350", "Bo \U0001fae8", "👩\u200d👩\u200d👧", "貓頭鷹", "=1+1", "'); --"])
def test_a_name_is_kept_whole(games, name):
    assert games.get(save_score(games, **{clean_name(name): HOME})).setup.names == (name,)
    assert [record.name for record in players.records(games, name)] == [name]


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u200d\ufe0f", "\x00", "x" * 25])
def test_a_name_that_shows_nothing_or_too_much_is_refused(name):
    with pytest.raises(BadInput, match="1 to 24"):
        clean_name(name)


def test_a_name_stays_text_in_a_spreadsheet(games):
    save_score(games, **{"=1+1": HOME, 'a","b': ROADS})
    assert sheet(games, "player") == [("'=1+1",), ('a","b',)]


def test_dates_come_from_the_phone_and_order_never_does(games):
    games.create(city_setup(), now=EVENING)
    games.create(city_setup(), now=datetime(1970, 1, 1, tzinfo=UTC))
    assert [summary.started[:10] for summary in games.summaries()] == ["1970-01-01", "2031-05-06"]
    assert games.idle_for(1) < timedelta(minutes=5) > games.idle_for(2)


def test_a_game_that_the_camera_began_and_ends_is_dated_by_the_first_phone(games):
    game = games.create(city_setup(["", ""], watched=True), drop())
    games.add(game, now=EVENING)
    dates = games.add(game, CUT_SHORT).dates
    assert dates.started[:10] == dates.ended[:10] == "2031-05-06"


@pytest.mark.parametrize("hours, day", [(8, "2031-05-07"), (-4, "2031-05-06")])
def test_the_spreadsheet_has_the_day_on_which_the_players_played_wherever_they_are_later(games, hours, day):
    game = games.create(city_setup(["Ann"]), CUT_SHORT, now=EVENING.astimezone(timezone(timedelta(hours=hours))))
    games.add(
        game, Said("name", "Anne", 0), now=(EVENING + timedelta(days=9)).astimezone(timezone(timedelta(hours=-hours)))
    )
    [(started,)] = sheet(games, "started")
    assert started[:10] == day and datetime.fromisoformat(started) == EVENING
    assert games.export(game)["started"] == games.export(game)["ended"] == "2031-05-06T19:00:00+00:00"


def test_the_bg_stats_link_has_every_field_that_the_app_needs(games):
    taipei = timezone(timedelta(hours=8))
    game = games.create(city_setup(["A&B", "貓"], starter=1), drop(), now=EVENING.astimezone(taipei))
    games.add(game, scored_table(HOME, ROADS), now=(EVENING + timedelta(minutes=25)).astimezone(taipei))
    play = bg_stats_play(games)
    assert (play["playDate"], play["durationMin"], play["board"]) == ("2031-05-06 19:25:00", 25, "landlocked")
    assert play["sourceName"] and play["sourcePlayId"]
    assert play["game"] == {
        "name": "Shake That City",
        "sourceGameId": "city",
        "bggId": 359764,
        "highestWins": True,
        "noPoints": False,
    }
    assert play["players"] == [
        {"name": "A&B", "sourcePlayerId": "a&b", "score": 2, "winner": False, "startPlayer": False, "rank": 2},
        {"name": "貓", "sourcePlayerId": "貓", "score": 2, "winner": True, "startPlayer": True, "rank": 1},
    ]


def test_a_total_from_the_practice_set_is_marked_wherever_it_goes(games):
    game = games.create(pier_setup(), *random_pier_game(Random(0), pier_setup()))
    assert games.export(game)["practice"] and games.summaries()[0].to_json()["practice"]
    assert sheet(games, "caveats") == [("practice",)] and [record.marked for record in players.records(games)] == [1]
    assert "practice set" in bg_stats_play(games)["board"]


@pytest.mark.parametrize(
    "setup, play", [(city_setup(bonus=bonus.deal(Random(3))), random_city_game), (pier_setup(2), random_pier_game)]
)
def test_the_log_gives_back_its_evidence_and_the_export_scores_as_it_says(home, games, run, setup, play):
    evidence = play(Random(3), setup)
    game = store.Games(home).get(games.create(setup, *evidence))
    assert game.evidence == evidence
    export = games.export(game.id)
    scored = [run("score", "--json", "--practice", typed=position).answers[0] for position in export["positions"]]
    assert [answer["total"] for answer in scored] == export["totals"]
    tapped = [said for said in evidence if isinstance(said, Said)]
    assert [event["type"] for event in export["events"] if event["type"] != "fix"] == [said.field for said in tapped]


def test_the_export_does_not_give_away_a_deck_still_in_play(games):
    game = games.get(games.create(pier_setup(3).dealt(Random(0))))
    assert len(game.setup.deals) == 24 and games.export(game.id)["setup"]["deals"] == []
