"""A game gets its total once the owner has entered what it waited for, and a marked one can be scored again."""

from random import Random

import pytest

from calibration.profile import Profile
from scoring import questions
from scoring.city.settings import CitySettings
from scoring.pier.settings import PierSettings
from table.record import players, rescoring
from table.tracker.evidence import Said
from tests.examples import CITY
from tests.games.playing import after, board, city_setup, pier_setup, random_pier_game, scored_table
from tests.games.samples import unpacked

TRACKS = {"fish": [["5", "10", "20"], ["2", "4", "4 up", "9"], ["1", "2", "3 up", "7"], ["+1", "up", "+1", "loop"]]}
LAYOUT = {"zones": ["333333"] * 6, "concrete": ["xxxxxx", *["......"] * 5], "beach": [*["......"] * 5, "xxxxxx"]}
TURNS = random_pier_game(Random(1), pier_setup())


@pytest.fixture
def profile(home):
    return Profile(home / "profile")


def enter_the_tracks(profile):
    profile.change_settings(PierSettings, lambda _: PierSettings.parse(TRACKS))


def by_the_tracks():
    return after(pier_setup(settings=PierSettings.parse(TRACKS), practice=False), *TURNS).result


def test_a_pier_waits_for_the_tracks_and_then_counts(games, profile):
    game = games.create(pier_setup(practice=False), *TURNS)
    assert (games.export(game)["totals"], games.export(game)["incomplete"]) == ([None], [["fish_tracks"]])
    assert not players.records(games) and not rescoring.ready(games, profile, "waits")
    ended = games.export(game)["ended"]
    enter_the_tracks(profile)
    rescoring.score_all_again(games, profile, "waits")
    assert games.get(game).state.result == by_the_tracks() and not by_the_tracks().practice
    assert [record.highest for record in players.records(games)] == by_the_tracks().totals
    assert games.export(game)["ended"] == ended and not rescoring.ready(games, profile, "waits")


def test_a_city_waits_for_its_layout_and_the_tracks_do_not_complete_it(games, profile):
    game = games.create(city_setup(side="beachfront"), scored_table(CITY, board("H")))
    enter_the_tracks(profile)
    assert not rescoring.ready(games, profile, "waits") and games.summaries()[0].totals == [None, None]
    profile.change_settings(CitySettings, lambda _: CitySettings.parse({"layouts": {"beachfront": LAYOUT}}))
    rescoring.score_all_again(games, profile, "waits")
    export = games.export(game)
    assert export["totals"] == [
        questions.score(position, profile.settings)["total"] for position in export["positions"]
    ]
    assert export["winners"] == [0] and not export["practice"]


def test_a_game_that_is_opened_is_completed_once_even_if_it_was_never_saved(games, profile):
    game = games.get(games.create(pier_setup(practice=False, saved=False), *TURNS))
    assert rescoring.completed(games, game, profile) is game
    enter_the_tracks(profile)
    game = rescoring.completed(games, game, profile)
    assert game.state.result == by_the_tracks() and rescoring.completed(games, game, profile) is game


def test_a_game_that_comes_back_from_the_bin_is_completed_too(games, profile):
    games.delete(game := games.create(pier_setup(practice=False), *TURNS))
    enter_the_tracks(profile)
    assert not rescoring.ready(games, profile, "waits")
    games.undelete(game)
    assert rescoring.ready(games, profile, "waits") == [game]


def test_a_marked_game_keeps_its_total_until_it_is_scored_again_and_that_can_be_undone(games, profile):
    game = games.create(pier_setup(), *TURNS)
    on_screen = games.create(pier_setup().dealt(Random(0)))
    typed = games.create(pier_setup(), *TURNS, Said("total", 41, 0))
    marked = games.get(game).state.result
    enter_the_tracks(profile)
    assert rescoring.completed(games, games.get(game), profile).state.result == marked != by_the_tracks()
    assert rescoring.ready(games, profile, "practised") == [game] and not rescoring.ready(games, profile, "waits")
    assert not rescoring.would_change(games.get(on_screen), profile) and not games.export(typed)["practice"]
    rescoring.score_all_again(games, profile, "practised")
    assert games.get(game).state.result == by_the_tracks() and not rescoring.ready(games, profile, "practised")
    assert games.undo(game).state.result == marked


def test_the_piers_of_a_release_are_marked_and_scoring_them_again_invents_no_markers(home, games, profile):
    ids = {label: int(number) for number, label in unpacked("backup-of-games-2.zip", home)["labels"].items()}
    marked = {summary.id for summary in games.summaries() if summary.practice}
    assert {ids["pier, whole"], ids["pier, a saved score"], ids["city, whole, Beachfront with goals"]} <= marked
    assert marked.isdisjoint({ids["pier, the owner's tracks"], ids["city, a saved score"]})
    enter_the_tracks(profile)
    rescoring.score_all_again(games, profile, "practised")
    whole = games.export(ids["pier, whole"])
    assert not whole["practice"] and whole["totals"] == [
        questions.score(whole["positions"][0], profile.settings)["total"]
    ]
    no_board = games.export(ids["pier, a saved score with no score board"])
    assert (no_board["totals"], no_board["incomplete"]) == ([None], [["markers"]])
