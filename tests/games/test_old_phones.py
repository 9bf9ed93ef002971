"""The scores and hints that a release kept in each phone's entries become games."""

import pytest

from calibration.profile import Profile
from table.phones import Phones
from table.record.migration.phones import games_from
from tests.examples import CITY, DROP
from tests.games.samples import unpacked

ROADS = ("RRRRRR", "HS....", *["......"] * 4)
IN_HISTORY = [5, 3, 2, 1]


@pytest.fixture
def opened(home, games):
    """The states of a phone's games, the latest first. None of them may be a new game in History."""
    cookies = unpacked("phones-1.zip", home)

    def opening(phone, spoilt=lambda topic, entry: entry):
        def entries(topic):
            return spoilt(topic, Phones(home).recall(cookies[phone], topic))

        ids = games_from(entries, games, Profile(home / "profile"))
        assert [summary.id for summary in games.summaries()] == IN_HISTORY
        return [games.get(game_id) for game_id in ids]

    return opening


def boards(game):
    return [city.rows for city in game.state.cities]


def test_a_score_and_a_hint_of_each_game(opened):
    city_hint, pier_score, city_score, pier_hint = opened("unsaved")
    assert [game.setup.use for game in (city_hint, pier_score, city_score, pier_hint)] == [
        "hint",
        "score",
        "score",
        "hint",
    ]

    state = city_score.state  # a board was removed, a cell corrected, a tile flipped, and one cell is still in doubt
    assert boards(city_score) == [("P" + CITY[0][1:], *CITY[1:]), ROADS]
    assert (state.finished, state.result.totals, state.doubted_places(0)) == (True, [15, 13], ((2, 2),))

    state = city_hint.state
    assert (boards(city_hint), state.round, list(state.drop), state.offer(0).taken) == ([ROADS], 4, DROP, "P")

    state = pier_score.state
    assert (state.finished, len(state.pier.cards), state.pier.markers, state.pier.points) == (True, 9, (0, 0, 0, 2), 2)
    assert (1, 0) in state.doubted_places(0)

    state = pier_hint.state
    assert (state.finished, state.turn, state.level, state.card) == (False, 2, 1, "B7")


def test_a_saved_score_is_the_game_that_it_was_saved_as(opened):
    assert [(game.id, game.setup.names) for game in opened("saved")] == [(2, ("Jo",)), (1, ("Hal", "Ivy"))]


def test_a_correction_that_was_not_saved_again_is_kept_and_leaves_history_as_it_is(opened, games):
    (game,) = opened("corrected since it was saved")
    assert (game.setup.names, game.state.result.totals, game.setup.saved) == (("Kit",), [12], False)
    assert games.export(3)["totals"] == [10]


def test_a_score_whose_game_was_deleted_is_still_on_the_phone(opened):
    (game,) = opened("saved and deleted")
    assert (game.setup.names, boards(game), game.setup.saved) == (("Lee",), [ROADS], False)


def test_a_board_that_was_not_read_and_boards_whose_owner_was_not_yet_said(opened):
    score, hint = opened("odd")
    assert (score.setup.side, boards(score)[0], score.state.missing) == ("beachfront", ROADS, (1,))
    assert (boards(hint), list(hint.state.drop)) == ([ROADS, tuple(CITY)], DROP)


def test_a_hint_that_was_taken_as_laid(opened):
    (game,) = opened("a hint taken as laid")
    assert (game.state.round, game.state.cities[0].rows[3], game.state.drop) == (5, "....RR", ("HHH", "SSS", "FFR"))


def test_an_example_stays_one(opened):
    games = opened("unsaved", lambda topic, entry: entry | {"invented": True} if entry else entry)
    assert [game.setup.demo for game in games] == [True] * 4


def test_a_garbled_entry_costs_only_its_own_score(opened):
    games = opened("unsaved", lambda topic, entry: {"subject": "pier"} if topic == "sighting score-pier" else entry)
    assert [(game.setup.game, game.setup.use) for game in games] == [
        ("city", "hint"),
        ("city", "score"),
        ("pier", "hint"),
    ]
