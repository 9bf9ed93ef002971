"""What every game's log does: repeated requests, phones at once, Undo and Redo."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from scoring.errors import IllegalMove
from table.errors import Stale
from table.record.store import Games
from table.tracker.evidence import Said
from tests.games.playing import DROP, board, city_setup, drop, lay, photo_of

SOLO = city_setup(["Ann"])


def test_a_repeated_request_starts_plays_and_undoes_nothing_twice(games):
    (game,) = {games.create(SOLO, drop(), key="start") for _ in range(2)}
    games.add(game, Said("name", "Bo", 0))
    assert [games.add(game, lay(0, "P", (0, 0)), key="tap").version for _ in range(2)] == [3, 3]
    assert [games.undo(game, key="undo").setup.names for _ in range(2)] == [("Bo",)] * 2


def test_undo_takes_back_only_the_step_that_its_button_named(games):
    game = games.create(city_setup(), drop())
    (named,) = games.add(game, lay(0, "P", (0, 0))).last_step
    games.add(game, lay(1, "F", (0, 0)))
    with pytest.raises(Stale):
        games.undo(game, named.number)
    games.undo(game)
    assert games.undo(game, named.number).state.waiting == [0, 1]


def test_what_a_game_began_with_cannot_be_undone_and_new_evidence_ends_redo(games):
    game = games.create(SOLO, drop())
    with pytest.raises(IllegalMove, match="nothing to undo"):
        games.undo(game)
    games.add(game, lay(0, "P", (0, 0)))
    games.undo(game)
    games.add(game, lay(0, "F", (0, 0)))
    with pytest.raises(IllegalMove, match="nothing to undo or redo"):
        games.redo(game)


def test_players_moving_at_once_all_count(games, home):
    game = games.create(city_setup("ABCD"), drop(), lay(0, "P", (0, 0)))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda seat: Games(home).add(game, lay(seat, "F", (seat, 0))), (1, 2, 3)))
    assert [city.cells_of("F") for city in games.get(game).state.cities] == [[], [(1, 0)], [(2, 0)], [(3, 0)]]


def test_undo_says_whose_move_it_takes_back_and_redo_survives_a_restart(games, home):
    game = games.create(city_setup(["Ann", ""]), drop(), lay(0, "R", (0, 0), (0, 1)))
    moved = games.add(game, lay(1, "P", (0, 0)), Said("side", "beachfront"))
    assert moved.undo_text == "Round 1: Player 2 takes the park cubes."
    undone = games.undo(game).state
    assert (undone.result.totals, undone.waiting, undone.setup.side) == ([2, 0], [1], "landlocked")
    assert Games(home).redo(game).state == moved.state


def test_ending_early_can_be_undone(games):
    game = games.create(SOLO, drop())
    assert games.add(game, Said("end", "cut short")).state.cut_short and games.summaries()[0].ended
    assert games.undo(game).state.drop == DROP and games.summaries()[0].ended is None


def test_undoing_the_cameras_move_leaves_the_names_and_the_side_that_were_given_before_it(games):
    game = games.create(city_setup(["", ""], watched=True), drop())
    games.add(game, Said("name", "Cy", 0), Said("side", "beachfront"))
    for _ in range(3):  # the later pictures show nothing new, so they are no steps of their own
        seen = games.add(game, replace(photo_of("city", board("RR"), 0), steady=True))
    assert seen.undo_text == "Round 1: Cy takes the road cubes."
    state = games.undo(game).state
    assert (state.cities[0].rows, state.setup.names, state.setup.side) == (board(), ("Cy", ""), "beachfront")
